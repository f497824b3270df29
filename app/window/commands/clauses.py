"""Reference contracts, notes on findings, and the findings as a spreadsheet or as a marked copy."""

from datetime import date
from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLineEdit

from fieldmark.app.window import parts
from fieldmark.app.window.commands import dialogs
from fieldmark.app.window.commands.documents import choose_documents
from fieldmark.review.clauses import telling
from fieldmark.review.clauses.points import standing
from fieldmark.review.desk.clauses import steps
from fieldmark.review.translation import _, ngettext

if TYPE_CHECKING:
    from fieldmark.app.window.main import MainWindow
    from fieldmark.review.clauses.reporting import Findings

LONGEST_NOTE = 2000


def add_reference(window: "MainWindow") -> None:
    if paths := choose_documents(window, _("Add approved contracts as reference")):
        window.desk.background.add(paths, reference=True)
        window.desk.say(_("Reference contracts stay out of the list. Its filter shows them."))


def flag_with_note(window: "MainWindow") -> None:
    clauses = window.bench.clauses
    if not ((point := clauses.point) and (entry := clauses.entry)):
        return
    note = QLineEdit(point.note, placeholderText=_("What should be done about it?"), maxLength=LONGEST_NOTE)
    note.setObjectName("editor")
    note.setAccessibleName(_("Note"))
    about = parts.label(telling.title(point.finding), wrap=True)
    advice = parts.label(_("The note goes into the marked copy."), tone="faint")
    if not dialogs.ask(window, _("Flag with a note"), about, note, advice, agree=_("Flag")):
        return
    if clauses.entry and clauses.entry.id == entry.id:
        steps.flag(clauses, point, note.text().strip())
    else:
        text = _("{name} was removed or changed meanwhile, so this note was not saved: {note}")
        window.desk.say(text.format(name=entry.name, note=note.text()), trouble=True)


def copy_usual(window: "MainWindow") -> None:
    point = window.bench.clauses.point
    if point and point.finding.suggestion:
        QGuiApplication.clipboard().setText(point.finding.suggestion)
        window.desk.say(_("Copied the usual wording."))
    else:
        window.desk.say(_("There is no usual wording for this sentence."))


def save_marked_copy(window: "MainWindow") -> None:
    from fieldmark.review.clauses.copies import copy_names

    desk, clauses = window.desk, window.bench.clauses
    entry = clauses.entry
    points = standing(point for point in clauses.points if point.ruling or point.finding.shown)
    if not (entry and points):
        desk.say(_("There is no open or flagged finding to mark."))
        return
    [name], title = copy_names([entry.name]), _("Save a marked copy")
    if path := dialogs.choose_new_file(window, title, name, {"pdf": _("PDF")}, replaces=True):
        done = ngettext("Saved {name}, with {n} finding.", "Saved {name}, with {n} findings.", len(points))
        window.bench.in_background(
            lambda: desk.background.save_marked_copy(entry.id, points, path),
            lambda _nothing: desk.say(done.format(name=path.name)),
        )


def export_findings(window: "MainWindow") -> None:
    from fieldmark.review.spreadsheets.formats import FORMATS

    desk = window.desk
    name = f"{desk.project.path.stem} {date.today()} {_('findings')}.csv"
    kinds = {suffix[1:]: FORMATS[suffix].title for suffix in FORMATS}
    if not (path := dialogs.choose_new_file(window, _("Export the findings"), name, kinds, replaces=True)):
        return

    def written(findings: "Findings") -> None:
        count = sum(map(len, findings.points.values()))
        done = ngettext("Exported {n} finding to {name}.", "Exported {n} findings to {name}.", count)
        desk.say(done.format(name=path.name))
        if left := findings.unchecked:
            one = "{n} contract was not checked, since too few are like it or it is not read."
            several = "{n} contracts were not checked, since too few are like them or they are not read."
            desk.say(ngettext(one, several, left), trouble=True)

    desk.say(_("Checking every contract…"))
    window.bench.when_done(desk.background.write_findings(path), written)
