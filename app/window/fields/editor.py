"""The line in which a value is typed. One serves all fields, and another all cells."""

from PySide6.QtCore import QEvent, QRect, Qt, QTimer
from PySide6.QtGui import QAction, QInputMethodEvent, QKeyEvent, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QLineEdit

from fieldmark.app.window import parts, theme
from fieldmark.review.desk import reasons, steps, tables
from fieldmark.review.desk.desk import Desk
from fieldmark.review.desk.typing import Typing
from fieldmark.review.desk.wording import _

DRAFT_PAUSE = 1500
"""Milliseconds without a key, after which typed text is stored as a draft."""


class Editor(QLineEdit):
    def __init__(self, desk: Desk, *, cells: bool) -> None:
        super().__init__()
        self._desk, self._cells = desk, cells
        self._composing = ""
        self.setObjectName("editor")
        self.setProperty("cell", cells)
        self.setFont(theme.font(1 if cells else 1.2))
        self._pause = QTimer(self, singleShot=True, interval=DRAFT_PAUSE)
        self._pause.timeout.connect(desk.keep_draft)
        self.textEdited.connect(self._edited)
        desk.changed.listen(self._load)
        desk.typed.listen(self._show_typing)

    @property
    def _typing(self) -> Typing | None:
        typing = self._desk.typing
        return typing if typing and typing.spot.in_table == self._cells else None

    def _load(self) -> None:
        if not (typing := self._typing):
            return
        if typing.text is not None and not self._composing and typing.text != self.text():
            self.setText(typing.text)
        self.setAccessibleName(reasons.spot_label(typing.sheet, typing.spot))
        self.setAccessibleDescription(". ".join(reasons.account(typing.sheet, typing.spot)[1:]))
        self._show_typing()
        if typing.box:
            self.selectAll()

    def _show_typing(self) -> None:
        if not (typing := self._typing):
            return
        if typing.text is None and not self._composing:
            self.setText("" if typing.field.many else reasons.shown(typing.answer or ()))
            # Selected backwards, so that typing replaces it and a long value shows its start.
            self.setSelection(len(self.text()), -len(self.text()))
        absent = typing.answer == () and (typing.touched or typing.sheet.cell(typing.spot)) and not typing.field.keyed
        self.setPlaceholderText(_("Not on this document") if absent else reasons.example(typing.field))
        parts.restyle(self, "wrong", typing.answer is None)
        self.update()

    def _edited(self) -> None:
        at = self.cursorPosition()
        self._desk.type(self.text()[:at] + self._composing + self.text()[at:])
        self._pause.start()

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        """A syllable that is still being composed completes too, or Enter would take an offer that she never saw."""
        before, self._composing = self._composing, event.preeditString()
        super().inputMethodEvent(event)
        if self._composing != before:
            self._edited()

    def event(self, event: QEvent) -> bool:
        # A line edit keeps keys such as Ctrl+Z and Ctrl+E to itself, and those are the window's.
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            keys = QKeySequence(event.keyCombination())
            if any(keys in action.shortcuts() for action in self.window().findChildren(QAction)):
                return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        typing, key = self._typing, event.key()
        ticking = typing and typing.field.type == "checkbox" and key == Qt.Key.Key_Space
        untouched = typing and typing.text is None and self.selectedText() == self.text()
        plain = not event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        with self._desk.attempt():
            if ticking:
                self.setText("no" if self.text() == "yes" else "yes")
                self._edited()
            elif not (typing and untouched and plain):
                super().keyPressEvent(event)
            elif self._cells and key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
                tables.move(self._desk, columns=1 if key == Qt.Key.Key_Right else -1)
            elif typing.field.many and key == Qt.Key.Key_Backspace:
                # A key that is held to clear the text must not go on to clear the values.
                if not event.isAutoRepeat():
                    steps.remove_value(self._desk, -1)
            else:
                super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        """What Enter will store stands at the right, when it is not simply what she typed."""
        super().paintEvent(event)
        typing = self._typing
        value = typing.offer.value if typing and typing.text and typing.offer else None
        if value and value.canonical != self.text():
            used = self.fontMetrics().horizontalAdvance(self.text() + self._composing) + 28
            with QPainter(self) as painter:
                area = QRect(used, 0, self.width() - used - 10, self.height())
                parts.write(painter, area, value.canonical, self.font(), theme.colours().accent, parts.RIGHT)
