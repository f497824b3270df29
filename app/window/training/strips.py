"""A note about models and the progress of training. Under the documents, neither takes the keyboard from her."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QWidget

from fieldmark.app.window import parts
from fieldmark.review.desk.desk import Desk
from fieldmark.review.training import wording
from fieldmark.review.training.trainer import Trainer
from fieldmark.review.translation import _

BETWEEN_LOOKS = 2000
"""Milliseconds."""


class Training(QObject):
    """Joins the trainer to the window's thread."""

    changed = Signal()
    _posted = Signal(object)

    def __init__(self, parent: QWidget, desk: Desk) -> None:
        super().__init__(parent)
        self._desk, self._closed = desk, False
        self._posted.connect(self._run, Qt.ConnectionType.QueuedConnection)
        self.trainer = Trainer(desk, self._posted.emit)
        self.trainer.changed.listen(self.changed.emit)
        look = parts.soon(self, self.trainer.look_for_offer, BETWEEN_LOOKS)
        desk.queue_changed.listen(look)
        look()

    def shut(self) -> None:
        self._closed = True
        self.trainer.close()

    def _run(self, work: Callable[[], object]) -> None:
        if not self._closed:
            with self._desk.attempt():
                work()


class NoteStrip(QWidget):
    def __init__(self, training: Training, *more: QWidget, focus: bool = False) -> None:
        super().__init__()
        self._trainer = training.trainer
        self.text = parts.label(scale=0.95, wrap=True)
        self.text.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.go_on = parts.button("", self._agree, focus=focus)
        self.go_on.setProperty("kind", "hint")
        self.away = parts.button("", self._trainer.dismiss, "quiet", focus=focus)
        parts.styled(self, "banner", parts.row(self.text, self.go_on, *more, self.away, margins=(14, 7)))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.hide()
        training.changed.connect(self.refresh)

    def _agree(self) -> None:
        if self._trainer.note and self._trainer.note.agreed:
            self._trainer.note.agreed()

    def refresh(self) -> None:
        note = self._trainer.note
        self.setVisible(bool(note))
        if note:
            if note.text != self.text.text():
                QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, note.text))
            self.text.setText(note.text)
            self.go_on.setText(note.go_on)
            self.go_on.setVisible(bool(note.go_on))
            self.away.setText(_("Not now") if note.go_on else _("OK"))
            parts.restyle(self, "trouble", note.trouble)


class Progress(QWidget):
    def __init__(self, training: Training, *, focus: bool = False) -> None:
        super().__init__()
        self._trainer = training.trainer
        self.text, self.bar = parts.label(scale=0.9), QProgressBar(textVisible=False)
        self.text.setMinimumWidth(0)
        self.bar.setFixedWidth(120)
        self.bar.setAccessibleName(_("Progress of training"))
        self.cancel = parts.button(_("Stop"), self._trainer.cancel, "quiet", focus=focus)
        self.setLayout(parts.row(self.text, self.bar, self.cancel))
        self.hide()
        training.changed.connect(self.refresh)

    def refresh(self) -> None:
        step = self._trainer.step
        self.setVisible(bool(step))
        if step:
            self.text.setText(wording.doing(step))
            self.bar.setMaximum(0 if step.share is None else 1000)
            self.bar.setValue(round(1000 * (step.share or 0)))
