"""All that the window can do. This one table feeds the menus, the keys, the buttons and the F1 sheet."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from fieldmark.app.window import theme
from fieldmark.app.window.commands import (
    clauses,
    documents,
    help,
    history,
    labels,
    pages,
    pile_views,
    projects,
    spreadsheets,
    training,
    watching,
)
from fieldmark.app.window.menus import Action
from fieldmark.app.window.pages.view import ZOOM_STEP
from fieldmark.review.demo import DEMOS, make_demo
from fieldmark.review.desk import document_steps, page_steps, steps, tables
from fieldmark.review.desk.clauses import steps as checking
from fieldmark.review.translation import _

if TYPE_CHECKING:
    from fieldmark.app.window.main import MainWindow


def at_desk(step: Callable[..., object], *more: object) -> "Callable[[MainWindow], object]":
    return lambda window: step(window.desk, *more)


def at_clauses(step: Callable[..., object], *more: object) -> "Callable[[MainWindow], object]":
    return lambda window: step(window.bench.clauses, *more)


def _in_either_view(
    on_fields: Callable[..., object], on_clauses: Callable[..., object], *more: object
) -> "Callable[[MainWindow], object]":
    return lambda w: on_clauses(w.bench.clauses, *more) if w.desk.on_clauses else on_fields(w.desk, *more)


def _moving(title: str, keys: str, on_fields: Callable[..., object], step: int, parted: bool = False) -> Action:
    return Action(title, keys, "pages", _in_either_view(on_fields, checking.move, step), local=True, parted=parted)


def _export(window: "MainWindow") -> None:
    (clauses.export_findings if window.desk.project.only_clauses else spreadsheets.export)(window)


def _escape(window: "MainWindow") -> None:
    if window.desk.typing and (window.desk.typing.touched or window.desk.typing.box):
        steps.revert(window.desk)
    elif window.bench.trouble.isVisible():
        window.bench.trouble.dismiss()
    else:
        document_steps.go_back(window.desk)


def _reading(number: int) -> Action:
    title, run = _("Take the first other reading, and so on"), at_desk(steps.take_offer, number - 1)
    return Action(title, f"Ctrl+{number}", "field", run, listed=number == 1)


def _demo(name: str) -> Action:
    return Action(DEMOS[name].title, "", "nothing", lambda window: window.open_project(make_demo(name)))


def _appearance(name: theme.Appearance, title: str) -> Action:
    def choose(window: "MainWindow") -> None:
        theme.choose_appearance(name)

    return Action(title, "", "nothing", choose, ticked=lambda w: theme.appearance() == name, parted=name == "system")


MENUS = {
    _("&File"): {
        "new": Action(_("New project…"), "Ctrl+N", "nothing", projects.new),
        "open": Action(_("Open a project…"), "Ctrl+O", "nothing", projects.choose),
        **{f"demo_{name}": _demo(name) for name in DEMOS},
        "add_files": Action(_("Add files…"), "Ctrl+I", "project", documents.add_files, parted=True),
        "add_folder": Action(_("Add a folder…"), "Ctrl+Shift+I", "project", documents.add_folder),
        "watch": Action(_("Watch a folder…"), "", "project", watching.start),
        "stop_watching": Action(_("Stop watching the folder"), "", "watch", watching.stop, _("Stop")),
        "import": Action(_("Import values keyed earlier…"), "", "project", spreadsheets.bring_in),
        "export": Action(_("Export to CSV or Excel…"), "Ctrl+E", "project", _export, _("Export…")),
        "show_export": Action(_("Show the latest export"), "", "project", spreadsheets.show_latest),
        "labels": Action(_("Write training labels…"), "", "project", labels.write),
        "close": Action(_("Close the project"), "Ctrl+W", "project", lambda w: w.close_project(), parted=True),
        "quit": Action(_("Quit"), "Ctrl+Q", "nothing", lambda w: w.close()),
    },
    _("F&ields"): {
        "fields": Action(_("Fields and rules…"), "Ctrl+,", "project", projects.edit_fields, _("Change the fields…")),
        "mark": Action(
            _("Mark new fields on this page…"), "Ctrl+Shift+M", "pages", projects.mark, _("Mark a new one…")
        ),
        "list": Action(_("Supplier list…"), "", "project", projects.use_list),
    },
    _("V&alue"): {
        "enter": Action(
            _("Confirm, and go to the next doubt"),
            "Return",
            "pages",
            _in_either_view(steps.enter, checking.go_on),
            local=True,
        ),
        "next_field": _moving(_("Next field, or finding"), "Tab", steps.visit, 1),
        "previous_field": _moving(_("Previous field, or finding"), "Shift+Tab", steps.visit, -1),
        "down": _moving(_("Next reading, row or finding"), "Down", steps.arrow, 1, parted=True),
        "up": _moving(_("Previous reading, row or finding"), "Up", steps.arrow, -1),
        **{f"reading_{number}": _reading(number) for number in range(1, 10)},
        "choose_words": Action(_("Choose words on the page"), "F2", "field", lambda w: w.bench.word_cursor.begin()),
        "absent": Action(_("Not on this document"), "F4", "field", at_desk(steps.mark_absent)),
        "escape": Action(_("Drop what is typed"), "Esc", "project", _escape),
        "undo": Action(_("Undo"), "Ctrl+Z", "project", at_desk(document_steps.undo), parted=True),
        "redo": Action(_("Redo"), "Ctrl+Shift+Z Ctrl+Y", "project", at_desk(document_steps.redo)),
        "history": Action(_("Why, and who changed it…"), "F3", "pages", history.show, parted=True),
        "open_guide": Action(
            _("Open the document that guided it"), "Ctrl+G", "field", at_desk(document_steps.open_guide)
        ),
    },
    _("&Line items"): {
        "confirm_table": Action(_("All rows are right"), "Shift+Return", "table", at_desk(tables.confirm_table)),
        "add_row": Action(_("Add a row below"), "F5", "row", at_desk(tables.reshape, "add"), _("Add"), parted=True),
        "delete_row": Action(_("Delete the row"), "Shift+F5", "row", at_desk(tables.reshape, "delete"), _("Delete")),
        "split_row": Action(_("Split the row"), "F6", "row", at_desk(tables.reshape, "split"), _("Split")),
        "merge_rows": Action(
            _("Merge with the row below"), "Shift+F6", "row", at_desk(tables.reshape, "merge"), _("Merge")
        ),
    },
    _("&Clauses"): {
        "clauses": Action(
            _("Clauses view"), "Ctrl+U", "project", at_clauses(checking.switch), ticked=lambda w: w.desk.checking
        ),
        "accept_finding": Action(
            _("Accept the finding"),
            "A",
            "clauses",
            at_clauses(checking.accept),
            _("Accept (A)"),
            local=True,
            parted=True,
        ),
        "accept_everywhere": Action(
            _("Accept it on every contract"), "Shift+A", "clauses", at_clauses(checking.accept_everywhere), local=True
        ),
        "flag": Action(_("Flag it"), "F", "clauses", at_clauses(checking.flag), _("Flag (F)"), local=True),
        "note": Action(_("Flag it with a note…"), "N", "clauses", clauses.flag_with_note, _("Note… (N)"), local=True),
        "withdraw": Action(
            _("Take the decision back"), "Del Backspace", "clauses", at_clauses(checking.withdraw), local=True
        ),
        "open_usual": Action(
            _("Open a contract with the usual wording"),
            "O",
            "clauses",
            at_clauses(checking.open_usual),
            local=True,
            parted=True,
        ),
        "copy_usual": Action(
            _("Copy the usual wording"), "C", "clauses", clauses.copy_usual, _("Copy it (C)"), local=True
        ),
        "weaker": Action(
            _("List weaker findings too"),
            "W",
            "clauses",
            at_clauses(checking.show_weaker),
            local=True,
            ticked=lambda w: w.bench.clauses.weaker,
        ),
        "marked_copy": Action(_("Save a marked copy…"), "Ctrl+S", "clauses", clauses.save_marked_copy, parted=True),
        "export_findings": Action(_("Export the findings…"), "", "project", clauses.export_findings),
        "add_reference": Action(
            _("Add approved contracts as reference…"),
            "",
            "project",
            clauses.add_reference,
            _("Add approved…"),
            parted=True,
        ),
        "reference": Action(
            _("This contract is a reference"),
            "",
            "pages",
            at_desk(checking.switch_reference),
            ticked=lambda w: bool(w.desk.entry and w.desk.entry.state == "reference"),
        ),
    },
    _("&Document"): {
        "confirm_document": Action(
            _("Confirm document"), "Ctrl+Return", "pages", _in_either_view(steps.confirm_document, checking.finish)
        ),
        "set_aside": Action(_("Set aside…"), "F8", "pages", documents.set_aside),
        "reopen": Action(_("Review again"), "Ctrl+R", "finished document", at_desk(document_steps.reopen)),
        "remove": Action(_("Remove from the project…"), "", "document", documents.remove, _("Remove…")),
        "next_to_review": Action(_("Next to review"), "Ctrl+J", "project", lambda w: w.desk.open_next(), parted=True),
        "next": Action(_("Next in the list"), "Ctrl+PgDown Alt+Down", "project", at_desk(document_steps.leaf, 1)),
        "previous": Action(_("Previous in the list"), "Ctrl+PgUp Alt+Up", "project", at_desk(document_steps.leaf, -1)),
        "open_duplicate": Action(
            _("Open its duplicate"), "Ctrl+D", "document", at_desk(document_steps.open_duplicate), _("Open the other")
        ),
        "go_back": Action(_("Back (Esc)"), "", "document", at_desk(document_steps.go_back), listed=False),
        "accept": Action(
            _("Let the machine accept sure documents"),
            "",
            "project",
            documents.switch_accepting,
            ticked=documents.accepting,
            parted=True,
        ),
    },
    _("&Pages"): {
        "turn_right": Action(_("Turn the page right"), "F9", "pages", lambda w: pages.turn(w, 1)),
        "turn_left": Action(_("Turn the page left"), "Shift+F9", "pages", lambda w: pages.turn(w, -1)),
        "split_here": Action(_("Begin a new document on this page"), "Ctrl+K", "pages", pages.split_here, parted=True),
        "split": Action(_("Split into several documents…"), "Ctrl+Shift+K", "pages", pages.spread_out),
        "join": Action(_("Join with the part before"), "Ctrl+M", "pages", at_desk(page_steps.join)),
        "join_all": Action(_("Join all its parts"), "", "pages", at_desk(page_steps.join_all)),
    },
    _("Fi&nd"): {
        "search": Action(_("Search all documents"), "Ctrl+F", "project", lambda w: pile_views.search_bar(w).begin()),
        "next_hit": Action(_("Next hit"), "F7", "project", lambda w: pile_views.search_bar(w).step(1)),
        "previous_hit": Action(_("Previous hit"), "Shift+F7", "project", lambda w: pile_views.search_bar(w).step(-1)),
        "filter": Action(
            _("Filter the list…"),
            "Ctrl+Shift+F",
            "project",
            lambda w: pile_views.search_bar(w).offer_filters(),
            parted=True,
        ),
        "order": Action(
            _("Sort the list…"), "Ctrl+Shift+O", "project", lambda w: pile_views.search_bar(w).offer_orders()
        ),
        "show_all": Action(_("Show all documents"), "", "project", lambda w: pile_views.search_bar(w).show_all()),
    },
    _("&View"): {
        "by_column": Action(_("Review by column"), "Ctrl+L", "project", pile_views.by_column, _("By column")),
        "overview": Action(_("Overview"), "Ctrl+T", "project", pile_views.overview),
        "learning": Action(_("Learning…"), "Ctrl+Shift+L", "project", training.show),
        "zoom_in": Action(
            _("Zoom in"), "Ctrl++ Ctrl+=", "pages", lambda w: w.bench.pages.zoom_by(ZOOM_STEP), " + ", parted=True
        ),
        "zoom_out": Action(_("Zoom out"), "Ctrl+-", "pages", lambda w: w.bench.pages.zoom_by(1 / ZOOM_STEP), " − "),
        "fit_width": Action(_("Fit the page"), "Ctrl+0", "pages", lambda w: w.bench.pages.fit(), _("Fit")),
        "page_down": Action(_("Scroll down"), "PgDown", "pages", lambda w: w.bench.pages.leaf(1), local=True),
        "page_up": Action(_("Scroll up"), "PgUp", "pages", lambda w: w.bench.pages.leaf(-1), local=True),
        "system": _appearance("system", _("Colours of the system")),
        "light": _appearance("light", _("Light")),
        "dark": _appearance("dark", _("Dark")),
    },
    _("&Help"): {
        "keys": Action(_("Keys and signs"), "F1", "nothing", help.show_keys, _("Keys (F1)")),
        "about": Action(_("About Fieldmark"), "", "nothing", help.about),
    },
}
