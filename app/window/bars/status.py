"""The status line, and its note on the watched folder."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QStatusBar, QWidget

from fieldmark.app.window import parts
from fieldmark.app.window.marks import MarkIcon
from fieldmark.app.window.parts import Links
from fieldmark.review.desk.activity import Activity
from fieldmark.review.desk.desk import Desk, Message
from fieldmark.review.events import Watching
from fieldmark.review.translation import _, ngettext

MESSAGE_TIME = 7000
WATCHED = "watched folder"
"""The project's setting with that folder's bare name. It serves only to say that the folder is not watched here."""
NAME_WIDTH = 160


class StatusLine(QStatusBar):
    def __init__(self, desk: Desk, activity: Activity, link: Links) -> None:
        super().__init__(sizeGripEnabled=False)
        self._desk, self._activity = desk, activity
        self.message, self.summary = parts.label(scale=0.9), parts.label(scale=0.9, tone="faint")
        for label in (self.summary, self.message):
            label.setIndent(10)
        self.addWidget(self.summary)
        self.addWidget(self.message, 1)
        self.addPermanentWidget(link("keys"))
        self._fade = QTimer(self, singleShot=True, interval=MESSAGE_TIME)
        self._fade.timeout.connect(self.message.clear)
        desk.said.listen(self._hear)
        desk.changed.listen(self.message.clear)
        for notice in (desk.queue_changed, desk.opened):
            notice.listen(parts.soon(self, self._refresh, 250))

    def add_note(self, note: QWidget) -> None:
        """At the right, before those that are there. Qt's index also counts the two labels at the left."""
        self.insertPermanentWidget(2, note)

    def _hear(self, message: Message) -> None:
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, message.text))
        if not message.trouble:
            self.message.setText(message.text)
            self._fade.start()

    def _refresh(self) -> None:
        with self._desk.attempt():
            self.summary.setText("  ·  ".join(self._activity.summary()))
            self.summary.setVisible(bool(self.summary.text()))


class WatchNote(QWidget):
    def __init__(self, desk: Desk, link: Links) -> None:
        super().__init__()
        self._desk = desk
        self._mark, self.text = MarkIcon("failing"), parts.label(scale=0.9, tone="faint")
        self.text.setMinimumWidth(0)
        self._start, self._stop = link("watch"), link("stop_watching")
        self.setLayout(parts.row(self._mark, self.text, self._start, self._stop, gap=4))
        self.hide()

    def reset(self) -> None:
        """Call it when another folder, or none, is watched."""
        if folder := self._desk.background.watched:
            self.hear(Watching(folder))
            return
        name = self._desk.project.settings.get(WATCHED)
        why = _("This project was set to watch it on another computer, or before the project was moved or copied.")
        self._show(_("{name} is not watched here"), str(name), why, watching=False)
        self.setVisible(bool(name))

    def hear(self, state: Watching) -> None:
        if state.folder != self._desk.background.watched:
            return
        words, why = _("Watching {name}"), ""
        if not state.reachable:
            words, why = _("{name} cannot be reached"), _("Its new files are added as soon as it is back.")
        elif state.waiting:
            words = ngettext("Watching {name}: {n} file arriving", "Watching {name}: {n} files arriving", state.waiting)
        self._show(words, state.folder.name or str(state.folder), str(state.folder), why, failing=not state.reachable)
        self.show()

    def _show(self, words: str, name: str, *tip: str, watching: bool = True, failing: bool = False) -> None:
        short = self.text.fontMetrics().elidedText(" ".join(name.split()), Qt.TextElideMode.ElideMiddle, NAME_WIDTH)
        self.text.setText(words.format(name=short))
        self.text.setToolTip(parts.tip(*tip))
        parts.restyle(self.text, "tone", "failing" if failing else "faint")
        self._mark.setVisible(failing)
        self._start.setVisible(not watching)
        self._stop.setVisible(watching)
