"""Choosing words on the page with the arrow keys."""

from PySide6.QtCore import QEvent, QLineF, QObject, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QPainter

from fieldmark.app.window import marks, theme
from fieldmark.app.window.pages.mouse import paint_pick
from fieldmark.app.window.pages.outlines import padded
from fieldmark.app.window.pages.view import PageView
from fieldmark.extraction.geometry import Place
from fieldmark.review.desk import picking, pointing
from fieldmark.review.desk.desk import Desk
from fieldmark.review.desk.pointing import Pick
from fieldmark.review.translation import _

Key = Qt.Key
ARROWS = {Key.Key_Left: (-1, 0), Key.Key_Right: (1, 0), Key.Key_Up: (0, -1), Key.Key_Down: (0, 1)}
TAKE = (Key.Key_Return, Key.Key_Enter)
LEAF = {Key.Key_PageUp: -1, Key.Key_PageDown: 1}
OWN_KEYS = {*ARROWS, *TAKE, *LEAF, Key.Key_Escape, Key.Key_Space, Key.Key_Home, Key.Key_End}


class WordCursor(QObject):
    def __init__(self, view: PageView, desk: Desk) -> None:
        super().__init__(view)
        self._view, self._desk = view, desk
        self._word: int | None = None
        self._anchor: int | None = None
        view.installEventFilter(self)
        view.painted.listen(self._paint)
        desk.changed.listen(self._end)

    def begin(self) -> None:
        """At the value that stands, or else in the middle of what is in view."""
        sheet, typing = self._desk.sheet, self._desk.typing
        if not sheet or not (typing or self._desk.marker):
            return
        words = sheet.document.words_at(typing.places if typing else ())
        self._anchor = None
        self._go(words[0] if words else self._middle_word())
        if self._word is None:
            self._desk.say(_("No words were read on this page. Type the value instead."))
        else:
            self._view.setFocus()
            self._desk.say(_("Arrows move, Shift+arrows select, Enter takes the words, Esc goes back."))

    def _end(self) -> None:
        self._word = None

    def _middle_word(self) -> int | None:
        stack, sheet, middle = self._view.stack, self._desk.sheet, self._view.visible.center()
        if not (stack and sheet):
            return None
        frame = stack.frame_at(middle.y())
        return min(
            picking.page_words(sheet.document, frame.number),
            key=lambda word: QLineF(frame.rect_of(sheet.document.words[word].box).center(), middle).length(),
            default=None,
        )

    def _place(self, word: int) -> Place:
        assert self._desk.sheet
        return Place(self._desk.sheet.document.page_of[word], self._desk.sheet.document.words[word].box)

    def _go(self, word: int | None) -> None:
        if word is not None:
            self._word = word
            self._view.reveal([self._place(word)])
            self._view.viewport().update()

    def _pick(self) -> Pick | None:
        if self._word is None or not self._desk.sheet:
            return None
        if self._anchor is None:
            return pointing.pick_word(self._desk, self._word)
        return pointing.pick_words(
            self._desk, picking.words_between(self._desk.sheet.printed, self._anchor, self._word)
        )

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFocusEvent):
            self._view.viewport().update()
        if not isinstance(event, QKeyEvent) or self._word is None or event.key() not in OWN_KEYS:
            return False
        if event.type() == QEvent.Type.KeyPress:
            with self._desk.attempt():
                self._press(Key(event.key()), bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier), self._word)
        event.accept()
        return True

    def _press(self, key: Key, shift: bool, word: int) -> None:
        desk = self._desk
        assert desk.sheet
        if key in TAKE:
            pointing.take(desk, self._pick())
        elif key == Key.Key_Escape:
            desk.changed.send()
        elif key == Key.Key_Space:
            self._anchor = word if self._anchor is None else None
            self._go(word)
        elif key in LEAF:
            self._view.leaf(LEAF[key])
            self._anchor = None
            self._go(self._middle_word())
        else:
            self._anchor = None if not shift else word if self._anchor is None else self._anchor
            line = desk.sheet.printed.line(word)
            ends = {Key.Key_Home: line[0], Key.Key_End: line[-1]}
            self._go(ends[key] if key in ends else picking.neighbour(desk.sheet.document, word, *ARROWS[key]))

    def _paint(self, painter: QPainter) -> None:
        if self._word is not None and self._view.stack and self._view.hasFocus():
            paint_pick(painter, self._view, self._pick())
            painter.setPen(marks.pen(theme.PAPER.text, 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(padded(self._view.stack.rect_of(self._place(self._word))))
