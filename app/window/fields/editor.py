"""Where a value is typed. One editor serves all fields, and another all cells."""

import math

from PySide6.QtCore import QEvent, QMimeData, QRect, Qt, QTimer
from PySide6.QtGui import (
    QAction,
    QFontMetricsF,
    QInputMethodEvent,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextCursor,
)
from PySide6.QtWidgets import QPlainTextEdit

from fieldmark.app.window import parts, theme
from fieldmark.review.desk import reasons, steps, tables
from fieldmark.review.desk.desk import Desk
from fieldmark.review.desk.typing import Typing

DRAFT_PAUSE = 1500
"""Milliseconds without a key, after which typed text is stored as a draft."""
MOST_LINES = 6
Key = Qt.Key


class Editor(QPlainTextEdit):
    """A field's editor grows with its text, since she must see all of an address to confirm it."""

    def __init__(self, desk: Desk, *, cells: bool) -> None:
        super().__init__(undoRedoEnabled=False, tabChangesFocus=True)
        self._desk, self._cells = desk, cells
        self._composing, self._text = "", ""
        self.setObjectName("editor")
        self.setProperty("cell", cells)
        self.setFont(theme.font(1 if cells else 1.15))
        self.document().setDocumentMargin(2)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        if cells:
            self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        else:
            self.document().documentLayout().documentSizeChanged.connect(self._grow)
        self._pause = QTimer(self, singleShot=True, interval=DRAFT_PAUSE)
        self._pause.timeout.connect(desk.keep_draft)
        self.textChanged.connect(lambda: self._edited() if self.toPlainText() != self._text else None)
        desk.changed.listen(self._load)
        desk.typed.listen(self._show_typing)

    @property
    def _typing(self) -> Typing | None:
        typing = self._desk.typing
        return typing if typing and typing.spot.in_table == self._cells else None

    def _grow(self) -> None:
        # Asking for a block's box has its lines broken now, and not only when it is painted.
        self.blockBoundingRect(self.document().firstBlock())
        lines = min(max(1, self.document().lineCount()), MOST_LINES)
        edges = self.contentsMargins().top() + self.contentsMargins().bottom() + 6
        self.setFixedHeight(lines * math.ceil(QFontMetricsF(self.font()).lineSpacing()) + edges)
        if lines < MOST_LINES:
            self.verticalScrollBar().setValue(0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if not self._cells:
            self._grow()

    def _put(self, text: str, *, selected: bool) -> None:
        self._text = text
        self.setPlainText(text)
        self.moveCursor(QTextCursor.MoveOperation.End)
        if selected:
            # Backwards, so that a long value shows its start.
            self.moveCursor(QTextCursor.MoveOperation.Start, QTextCursor.MoveMode.KeepAnchor)
        if not self._cells:
            self._grow()

    def _load(self) -> None:
        if not (typing := self._typing):
            return
        if typing.text is not None and not self._composing and typing.text != self.toPlainText():
            self._put(typing.text, selected=bool(typing.box))
        self.setAccessibleName(reasons.spot_label(typing.sheet, typing.spot))
        self.setAccessibleDescription(". ".join(reasons.account(typing.sheet, typing.spot)[1:]))
        self._show_typing()

    def _show_typing(self) -> None:
        if not (typing := self._typing):
            return
        if typing.text is None and not self._composing:
            self._put("" if typing.field.many else reasons.shown(typing.answer or ()), selected=True)
        absent = typing.absent and not typing.field.keyed
        self.setPlaceholderText(reasons.absence(typing.spot) if absent else reasons.example(typing.field))
        parts.restyle(self, "wrong", typing.answer is None)
        self.viewport().update()

    def _edited(self) -> None:
        self._text, at = self.toPlainText(), self.textCursor().position()
        self._desk.type(self._text[:at] + self._composing + self._text[at:])
        self._pause.start()

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        """A syllable that is still being composed completes too, or Enter would take an offer that she never saw."""
        before, self._composing = self._composing, event.preeditString()
        super().inputMethodEvent(event)
        if self._composing != before:
            self._edited()

    def insertFromMimeData(self, source: QMimeData) -> None:
        self.insertPlainText(" ".join(source.text().split()))

    def event(self, event: QEvent) -> bool:
        # A text box keeps keys such as Ctrl+Z and Enter to itself, and those are the window's.
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            keys = QKeySequence(event.modifiers().value & ~Qt.KeyboardModifier.KeypadModifier.value | event.key())
            if any(keys in action.shortcuts() for action in self.window().findChildren(QAction)):
                return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        typing, key = self._typing, event.key()
        if not typing or key in (Key.Key_Return, Key.Key_Enter):
            return
        plain = not event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        untouched = plain and typing.text is None and self.textCursor().selectedText() == self._text
        with self._desk.attempt():
            if typing.field.type == "checkbox" and key == Key.Key_Space:
                self._put("no" if self._text == "yes" else "yes", selected=True)
                self._edited()
            elif untouched and self._cells and key in (Key.Key_Left, Key.Key_Right):
                tables.move(self._desk, columns=1 if key == Key.Key_Right else -1)
            elif untouched and typing.field.many and key == Key.Key_Backspace:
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
        if value and value.canonical != self._text.strip():
            used = self.fontMetrics().horizontalAdvance(self._text + self._composing) + 20
            with QPainter(self.viewport()) as painter:
                area = QRect(used, 2, self.viewport().width() - used - 4, self.fontMetrics().height())
                parts.write(
                    painter, area, value.canonical, self.font(), theme.colours().accent, parts.RIGHT, parts.MIDDLE
                )
