"""Writing training labels, while she goes on with her work."""

import threading
from concurrent.futures import CancelledError, Future
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFileDialog, QProgressBar, QWidget

from fieldmark.app.window import parts
from fieldmark.app.window.commands import dialogs
from fieldmark.app.window.workbench import Workbench
from fieldmark.review.labels.folder import place_in
from fieldmark.review.translation import _, ngettext

if TYPE_CHECKING:
    from fieldmark.app.window.main import MainWindow
    from fieldmark.review.labels.writing import LabelsReport


def write(window: "MainWindow") -> None:
    bench = window.bench
    writing = bench.findChild(Writing) or Writing(bench)
    if writing.isVisible():
        bench.desk.say(_("The labels are being written already."))
        return
    title, mode = _("Choose where to put the training labels"), QFileDialog.FileMode.Directory
    for chosen in dialogs.choose_files(window, title, "", mode, dialogs.HER_OWN):
        writing.begin(place_in(chosen, bench.desk.project.path))


class Writing(QWidget):
    """Stands in the status line for as long as it takes."""

    _advanced = Signal(int, int)
    _ended = Signal(object, object)

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._desk, self._stop = bench.desk, threading.Event()
        self.text, self._bar = parts.label(scale=0.9, tone="faint"), QProgressBar(textVisible=False)
        self.text.setMinimumWidth(0)
        self._bar.setFixedWidth(90)
        self._bar.setAccessibleName(_("Writing labels"))
        self.stop = parts.button(_("Stop"), self._stop.set, "quiet", focus=False)
        self.setLayout(parts.row(self.text, self._bar, self.stop))
        self._advanced.connect(self._show, Qt.ConnectionType.QueuedConnection)
        self._ended.connect(self._end, Qt.ConnectionType.QueuedConnection)
        bench.status.add_note(self)
        self.hide()

    def begin(self, folder: Path) -> None:
        self._stop.clear()
        self._show(0, 0)
        self.show()
        future = self._desk.background.write_labels(folder, self._advance)
        future.add_done_callback(lambda _future: self._ended.emit(future, folder))

    def _advance(self, done: int, total: int) -> None:
        if self._stop.is_set():
            raise CancelledError
        self._advanced.emit(done, total)

    def _show(self, done: int, total: int) -> None:
        counted = _("Writing labels: {done} of {total} pages").format(done=done, total=total)
        self.text.setText(counted if total else _("Writing labels"))
        self._bar.setRange(0, total)
        self._bar.setValue(done)

    def _end(self, future: "Future[LabelsReport]", folder: Path) -> None:
        desk = self._desk
        self.hide()
        if isinstance(future.exception(), CancelledError):
            desk.say(_("Stopped. The folder is as it was."))
            return
        with desk.attempt():
            report = future.result()
            for refusal in report.refused:
                remedy = _("Choose it in the list, type the password, and write the labels again.")
                desk.say(f"{refusal.message} {remedy}" if refusal.needs_password else refusal.message, trouble=True)
            if count := report.documents:
                done = ngettext(
                    "Labels of {n} document are in {folder}.", "Labels of {n} documents are in {folder}.", count
                )
                desk.say(done.format(folder=folder))
            elif not report.refused:
                desk.say(_("There are no labels to write yet. Confirm a document first."))
