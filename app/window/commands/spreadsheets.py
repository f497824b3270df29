"""Importing values that were keyed earlier."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFileDialog

from fieldmark.app.window.commands import dialogs
from fieldmark.review.translation import _

if TYPE_CHECKING:
    from fieldmark.app.window.main import MainWindow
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
