"""Exporting values, and importing those that were keyed earlier."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFileDialog

from fieldmark.app.window.commands import dialogs
from fieldmark.review.desk.wording import _

if TYPE_CHECKING:
    from fieldmark.app.window.main import MainWindow
    from fieldmark.review.spreadsheets import ImportReport


def export(window: "MainWindow") -> None:
    from fieldmark.review.spreadsheets import export_values

    desk, kinds = window.desk, {"csv": _("CSV"), "xlsx": _("Excel workbook")}
    counts = desk.project.queue.counts()
    if not counts["confirmed"] + counts["accepted"]:
        desk.say(_("There is nothing to export yet. Confirm a document first."))
    elif path := dialogs.choose_new_file(window, _("Export"), desk.project.path.stem, kinds, replaces=True):
        desk.say(_("Exporting…"))
        window.bench.in_background(lambda: export_values(desk.project, path), lambda report: desk.say(report.message))


def bring_in(window: "MainWindow") -> None:
    from fieldmark.review.spreadsheets import import_values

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
