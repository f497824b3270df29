"""Importing values that were keyed earlier, and exporting."""

from datetime import date
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog

from fieldmark.app.window.commands import dialogs
from fieldmark.review.desk import exported
from fieldmark.review.translation import _, ngettext

if TYPE_CHECKING:
    from fieldmark.app.window.daily.export_dialog import ExportDialog
    from fieldmark.app.window.main import MainWindow
    from fieldmark.review.spreadsheets.exporting import ExportReport, Outlook
    from fieldmark.review.spreadsheets.importing import ImportReport


def bring_in(window: "MainWindow") -> None:
    from fieldmark.review.spreadsheets.importing import import_values

    desk, kinds = window.desk, _("Spreadsheets") + " (*.csv *.xlsx *.tsv *.txt)"

    def imported(report: "ImportReport") -> None:
        desk.open(desk.entry.id if desk.entry else None)
        desk.queue_changed.send()
        desk.relearn()
        desk.say(" ".join(report.messages))
        for refusal in report.refusals:
            desk.say(refusal, trouble=True)

    if paths := dialogs.choose_files(window, _("Import values"), kinds, QFileDialog.FileMode.ExistingFile):
        desk.say(_("Importing…"))
        window.bench.in_background(lambda: import_values(desk.project, paths[0]), imported)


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
        lines = [
            done.format(name=", ".join(one.name for one in report.paths)),
            exported.left_out(report.left) if report.left else "",
        ]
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


def show_latest(window: "MainWindow") -> None:
    """The folder, and not the file, which a spreadsheet program might save again in another form."""
    latest = next(iter(window.desk.project.batches.all()), None)
    if not latest:
        window.desk.say(_("Nothing has been exported yet."))
    elif latest.path.is_file() and QDesktopServices.openUrl(QUrl.fromLocalFile(latest.path.parent)):
        window.desk.say(_("The latest export is {name}.").format(name=latest.path.name))
    else:
        window.desk.say(_("The latest export was saved as {path}.").format(path=latest.path))
