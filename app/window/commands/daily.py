"""Review by column, the overview, and exporting."""

from datetime import date
from functools import partial
from typing import TYPE_CHECKING

from fieldmark.app.window.commands import dialogs
from fieldmark.app.window.daily.by_column import ByColumn
from fieldmark.app.window.daily.overview import Overview
from fieldmark.app.window.daily.pile_view import PileView
from fieldmark.review.desk import exported
from fieldmark.review.translation import _, ngettext

if TYPE_CHECKING:
    from fieldmark.app.window.daily.export_dialog import ExportDialog
    from fieldmark.app.window.main import MainWindow
    from fieldmark.app.window.queue import QueuePanel
    from fieldmark.review.spreadsheets.exporting import ExportReport, Outlook


def by_column(window: "MainWindow") -> None:
    bench, spot = window.bench, window.desk.spot
    if not bench.desk.project.has_fields:
        bench.desk.say(_("This project has no fields to review by column."))
    elif not bench.desk.project.schema.fields:
        bench.desk.say(_("This project has only line items, which are reviewed on their document."))
    elif not isinstance(bench.views.currentWidget(), ByColumn):
        (bench.findChild(ByColumn) or ByColumn(bench)).start(spot.name if spot else None)


def overview(window: "MainWindow") -> None:
    (window.bench.findChild(Overview) or Overview(window.bench)).start()


def at_the_list(window: "MainWindow") -> "QueuePanel":
    """The list is hidden behind a view of the whole pile, so a key that needs it leaves that view."""
    if isinstance(view := window.bench.views.currentWidget(), PileView):
        view.leave()
    return window.bench.queue


def export(window: "MainWindow") -> None:
    from fieldmark.app.window.daily.export_dialog import ExportDialog
    from fieldmark.review.spreadsheets.arrangement import remember
    from fieldmark.review.spreadsheets.exporting import outlook

    bench, project = window.bench, window.desk.project
    dialog, answered = ExportDialog(window, window.desk), False
    before = dialog.columns.arrangement

    def look(taken_back: int | None = None) -> "Outlook":
        if taken_back:
            project.batches.take_back(taken_back)
        project.batches.settle()
        return outlook(project)

    def show(ahead: "Outlook") -> None:
        bench.desk.queue_changed.send()
        if not answered:
            dialog.show_outlook(ahead)

    dialog.taking_back.connect(lambda number: bench.in_background(partial(look, number), show))
    bench.in_background(look, show)
    agreed, answered = dialog.exec(), True
    try:
        if dialog.columns.arrangement != before and not dialog.columns.problem:
            with bench.desk.attempt():
                remember(project, dialog.columns.arrangement)
        if agreed:
            _send(window, dialog)
    finally:
        dialog.deleteLater()


def _send(window: "MainWindow", dialog: "ExportDialog") -> None:
    from fieldmark.review.spreadsheets.exporting import export_again, export_values
    from fieldmark.review.spreadsheets.formats import FORMATS

    desk, project = window.desk, window.desk.project
    kind, batch, held_back, hers = dialog.kind, dialog.batch, dialog.held_back, dialog.columns.arrangement
    latest = next(iter(project.batches.all()), None)
    if batch:
        name, suffix = batch.path.name, batch.path.suffix.lower()
    else:
        what = {"new": _("batch {number}").format(number=project.batches.next_number()), "changed": _("corrections")}
        name, suffix = f"{project.path.stem} {date.today()} {what.get(kind or '', _('all'))}{hers.suffix}", hers.suffix
    if latest and latest.path.parent.is_dir():
        name = str(latest.path.parent / name)
    kinds = {one[1:]: FORMATS[one].title for one in sorted(FORMATS, key=lambda one: one != suffix)}
    if not (path := dialogs.choose_new_file(window, _("Export"), name, kinds, replaces=True)):
        return

    def write() -> "ExportReport":
        if batch:
            return export_again(project, batch.id, path)
        return export_values(project, path, kind=kind or "new", arrangement=hers, held_back=held_back)

    def written(report: "ExportReport") -> None:
        done = ngettext("Exported {n} document to {name}.", "Exported {n} documents to {name}.", report.documents)
        lines = [done.format(name=path.name), exported.left_out(report.left) if report.left else ""]
        if held_back:
            lines.append(
                ngettext("{n} likely duplicate is held back.", "{n} likely duplicates are held back.", len(held_back))
            )
        desk.queue_changed.send()
        desk.say(" ".join(filter(None, lines)))
        for note in report.notes:
            desk.say(note, trouble=True)

    desk.say(_("Exporting…"))
    window.bench.in_background(write, written)
