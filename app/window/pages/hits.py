"""What a search hits, marked on the pages."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter

from fieldmark.app.window import marks, theme
from fieldmark.app.window.pages.outlines import padded
from fieldmark.app.window.pages.view import PageView
from fieldmark.review.desk.searching import Searching

MARKER = "#ff8ad4"
"""Yellow is taken: it marks a value's sentence or row."""


class Hits:
    def __init__(self, view: PageView, searching: Searching) -> None:
        self._view, self._searching = view, searching
        view.painted.listen(self._paint)
        searching.moved.listen(self._follow)

    def _follow(self) -> None:
        if self._searching.at is not None:
            self._view.reveal(self._searching.hits[self._searching.at])
        self._view.viewport().update()

    def _paint(self, painter: QPainter) -> None:
        if not (stack := self._view.stack):
            return
        in_view = {frame.number for frame in stack.frames_in(self._view.visible)}
        for index, places in enumerate(self._searching.hits):
            for rect in (padded(stack.rect_of(place)) for place in places if place.page in in_view):
                chosen = index == self._searching.at
                painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Multiply)
                painter.fillRect(rect, theme.thinned(MARKER, 0.8 if chosen else 0.45))
                painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
                if chosen:
                    painter.setPen(marks.pen(theme.PAPER.text, 2))
                    painter.setBrush(Qt.BrushStyle.NoBrush)
                    painter.drawRect(rect.adjusted(-3, -3, 3, 3))
