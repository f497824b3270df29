"""Real key and mouse events, and their count."""

import math
from collections import Counter
from collections.abc import Callable

from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from fieldmark.app.window.pages.view import PageView
from replay.stopwatch import Stopwatch

CLICK, DRAG = 2, 4
LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


class Hands:
    def __init__(self, pages: PageView, watch: Stopwatch, pace: float) -> None:
        self._pages, self._watch, self._pace = pages, watch, pace
        self.spent: Counter[tuple[str, str]] = Counter()
        """Actions by field or table, and by what they were for."""
        self.purpose = ("", "")
        self.chords = 0

    def _act(self, cost: int, event: Callable[[], object]) -> None:
        self.spent[self.purpose] += cost
        self._watch.act(event)
        self._watch.pause(cost * self._pace)

    def press(self, keys: str, times: int = 1) -> None:
        both = QKeySequence(keys)[0]
        for _ in range(times):
            self.chords += both.keyboardModifiers() != PLAIN
            self._act(1, lambda: QTest.keyClick(QApplication.focusWidget(), both.key(), both.keyboardModifiers()))

    def type(self, text: str) -> None:
        def strike(character: str) -> None:
            key = Qt.Key(ord(character.upper())) if character.isascii() else Qt.Key.Key_unknown
            QTest.sendKeyEvent(QTest.KeyAction.Click, QApplication.focusWidget(), key, character, PLAIN)

        for character in text:
            self._act(1, lambda character=character: strike(character))

    def click(self, widget: QWidget, point: QPoint, keys: Qt.KeyboardModifier = PLAIN) -> None:
        self.chords += keys != PLAIN
        self._watch.turn(lambda: QTest.mouseMove(widget, point))
        self._act(CLICK, lambda: QTest.mouseClick(widget, LEFT, keys, point))

    def screens_to(self, *points: QPointF) -> int | None:
        """How often she must press PgDown, or if negative PgUp, to have points of the pages in view together."""
        view, bar = self._pages.visible, self._pages.verticalScrollBar()
        beyond = max(point.y() for point in points) - view.bottom() + 2
        before = view.top() + 2 - min(point.y() for point in points)
        screens = math.ceil(beyond / bar.pageStep()) if beyond > 0 else -math.ceil(max(before, 0) / bar.pageStep())
        top = min(max(view.top() + screens * bar.pageStep(), 0), bar.maximum())
        then = QRectF(view.left(), top, view.width(), view.height())
        return screens if all(map(then.contains, points)) else None

    def _bring(self, *points: QPointF) -> list[QPoint]:
        screens = self.screens_to(*points) or 0
        self.press("PgDown" if screens > 0 else "PgUp", abs(screens))
        return [point.toPoint() - self._pages.offset for point in points]

    def click_page(self, point: QPointF, keys: Qt.KeyboardModifier = PLAIN) -> None:
        self.click(self._pages.viewport(), *self._bring(point), keys)

    def drag(self, start: QPointF, end: QPointF) -> None:
        viewport, (first, last) = self._pages.viewport(), self._bring(start, end)
        self._watch.turn(lambda: QTest.mousePress(viewport, LEFT, PLAIN, first))
        self._watch.turn(lambda: QTest.mouseMove(viewport, last))
        self._act(DRAG, lambda: QTest.mouseRelease(viewport, LEFT, PLAIN, last))
