"""A view of the whole pile, which stands in place of the document and its list until she opens a document."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QPushButton, QWidget

from fieldmark.app.window import parts
from fieldmark.app.window.workbench import Workbench
from fieldmark.review.desk.desk import Desk

_SAME_KEYS: dict[int, int] = {Qt.Key.Key_Enter: Qt.Key.Key_Return, Qt.Key.Key_Backtab: Qt.Key.Key_Tab}


class Key(NamedTuple):
    title: str
    keys: str
    """Separated by spaces. The first is the one that is shown."""
    run: Callable[[Any], object]
    """Is given the view. If it says False, the key keeps its usual meaning."""
    repeats: bool = False

    @property
    def key(self) -> str:
        return parts.key_name(self.keys.split()[0])


class PileView(QWidget):
    """No document is open behind it, so no key can decide anything on one that she does not see."""

    def __init__(self, bench: Workbench, keys: Mapping[str, Key], desk: Desk) -> None:
        super().__init__()
        self.bench, self._keys, self._attempt = bench, keys, desk.attempt
        self._pressed = {QKeySequence(one).toString(): key for key in keys.values() for one in key.keys.split()}
        self._left: tuple[int, str | None] | None = None
        self.installEventFilter(self)
        bench.views.addWidget(self)
        bench.desk.changed.listen(lambda: bench.queue.setVisible(not bench.desk.away))

    def come_up(self) -> None:
        desk, before = self.bench.desk, self.bench.views.currentWidget()
        if isinstance(before, PileView):
            self._left = before._left
        else:
            self._left = (desk.entry.id, desk.spot.name if desk.spot else None) if desk.entry else None
        desk.away = True
        desk.open(None)
        self.bench.views.setCurrentWidget(self)

    def leave(self) -> None:
        """Back to the document that she came from, unless that has been dealt with."""
        desk = self.bench.desk
        desk.away = False
        with desk.attempt():
            entries = desk.project.queue.entries([self._left[0]] if self._left else [])
            if self._left and entries and entries[0].state == "to review":
                document, name = self._left
                desk.open(document, None if name in desk.project.record(document).fields else name)
            else:
                desk.open_next()

    def escape(self) -> None:
        if self.bench.trouble.isVisible():
            self.bench.trouble.dismiss()
        else:
            self.leave()

    def link(self, name: str, words: str = "") -> QPushButton:
        key = self._keys[name]
        return parts.button(f"{words or key.title} ({key.key})", lambda: self.run(key), "quiet", focus=False)

    def run(self, key: Key) -> object:
        QGuiApplication.inputMethod().commit()
        with self._attempt():
            return key.run(self)
        return None

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() == QEvent.Type.KeyRelease:
            return False
        code = _SAME_KEYS.get(event.key(), event.key())
        keys = QKeySequence(event.modifiers().value & ~Qt.KeyboardModifier.KeypadModifier.value | code)
        key = self._pressed.get(keys.toString())
        if not key:
            return False
        event.accept()
        if event.type() == QEvent.Type.ShortcutOverride or (event.isAutoRepeat() and not key.repeats):
            return True
        return self.run(key) is not False
