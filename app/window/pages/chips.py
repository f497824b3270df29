"""The chip that names a value on the page. It goes wherever it covers no print."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter

from fieldmark.app.window import marks, parts, theme
from fieldmark.review.desk.sheet import Mark, Spot

GAP = 3
LONGEST_VALUE = 170
TEXT = 0.85
NO_VALUE = 120
"""How many pixels nearer a chip must come, to make up for leaving out its value."""
NO_LABEL = 330
BESIDE = 10
MISLEADING = 150
"""The cost of standing beside another line's print, which the chip would seem to name."""


@dataclass(frozen=True)
class Chip:
    spot: Spot
    mark: Mark
    label: str
    value: str
    target: QRectF
    rect: QRectF


def place_chip(
    spot: Spot, mark: Mark, label: str, value: str, target: QRectF, taken: Sequence[QRectF], bounds: QRectF
) -> Chip | None:
    """In full where there is room near the value. Else with its label alone or, in a crowd, just its sign."""
    plain, bold = QFontMetrics(theme.font(TEXT)), QFontMetrics(theme.font(TEXT, bold=True))
    value = bold.elidedText(value, Qt.TextElideMode.ElideRight, LONGEST_VALUE)
    height = max(marks.SIZE + 4, plain.height() + 2)
    best, least, gaps = None, math.inf, _Gaps(target, height, taken, bounds)
    for name, shown, loss in ((label, value, 0), (label, "", NO_VALUE), ("", "", NO_LABEL)):
        if loss >= least:
            break
        width = marks.SIZE + 6 + (plain.horizontalAdvance(name) + 6) * bool(name)
        width += (bold.horizontalAdvance(shown) + 6) * bool(shown)
        cost, left, top = gaps.nearest(width, least - loss)
        if cost + loss < least:
            best, least = Chip(spot, mark, name, shown, target, QRectF(left, top, width, height)), cost + loss
    return best


class _Gaps:
    """The room between the print around a value. Beside the value is best, and to the right."""

    def __init__(self, target: QRectF, height: float, taken: Sequence[QRectF], bounds: QRectF) -> None:
        self._height, self._edges = height, (bounds.left(), bounds.right())
        self._left, self._right, self._level = target.left(), target.right(), target.center().y() - height / 2
        tops = [self._level, self._level - 4, self._level + 4]
        for step in range(0, 60, 8):
            tops += [target.top() - height - GAP - step, target.bottom() + GAP + step]
        self._tops = [top for top in tops if bounds.top() <= top <= bounds.bottom() - height]
        band = QRectF(bounds.left(), min(tops), bounds.width(), max(tops) + height - min(tops))
        self._near = sorted(
            (rect.left(), rect.right(), rect.top(), rect.bottom()) for rect in filter(band.intersects, (*taken, target))
        )

    def nearest(self, width: float, worth: float) -> tuple[float, float, float]:
        """The cost, left and top of the best place for a chip. Rows that must cost more than `worth` are not tried."""
        best = (math.inf, 0.0, 0.0)
        for top in self._tops:
            off, bottom, start = abs(top - self._level), top + self._height, self._edges[0]
            if 3 * off > min(worth, best[0]):
                continue
            in_the_way = [(x0, x1) for x0, x1, y0, y1 in self._near if y1 > top and y0 < bottom]
            middle = top + self._height / 2
            others = [(x0, x1) for x0, x1, y0, y1 in self._near if y0 < middle < y1] if off > 4 else []
            for x0, x1 in (*in_the_way, (self._edges[1], self._edges[1])):
                if x0 - start >= width + 2 * GAP:
                    left = min(max(self._right + BESIDE if off <= 4 else self._left, start + GAP), x0 - GAP - width)
                    apart = max(left - self._right, self._left - left - width, 0)
                    misleads = any(max(a - left - width, left - b) < 4 * BESIDE for a, b in others)
                    cost = apart + 3 * off + 15 * (left + width < self._left) + MISLEADING * misleads
                    best = min(best, (cost, left, top))
                start = max(start, x1)
        return best


def paint_chip(painter: QPainter, chip: Chip, focused: bool) -> None:
    paper, rect, target = theme.PAPER, chip.rect, chip.target
    colour = paper.accent if focused else getattr(paper, chip.mark)
    start = _nearest(target, rect.center())
    thread = marks.pen(colour, 1, Qt.PenStyle.DotLine)
    thread.setColor(theme.thinned(colour, 0.7))
    painter.setPen(thread)
    if rect.top() < target.center().y() < rect.bottom() and abs(start.x() - _nearest(rect, start).x()) > 2 * BESIDE:
        # Along the foot of the line, so as not to strike out the words in between.
        start.setY(min(target.bottom(), rect.bottom() - 1))
    painter.drawLine(start, _nearest(rect, start))
    painter.setPen(marks.pen(colour, 1.5 if focused else 0.8))
    painter.setBrush(QColor(paper.wash if focused else paper.panel))
    painter.drawRoundedRect(rect, rect.height() / 2, rect.height() / 2)
    marks.paint_mark(painter, QPointF(rect.left() + 3 + marks.SIZE / 2, rect.center().y()), chip.mark, paper)
    text = rect.adjusted(marks.SIZE + 6, 0, 0, 0)
    used = parts.write(painter, text, chip.label, theme.font(TEXT), paper.faint if chip.value else paper.text)
    parts.write(painter, text.adjusted(used + 5, 0, 0, 0), chip.value, theme.font(TEXT, bold=True), paper.text)


def _nearest(rect: QRectF, point: QPointF) -> QPointF:
    return QPointF(min(max(point.x(), rect.left()), rect.right()), min(max(point.y(), rect.top()), rect.bottom()))
