"""The chip that names a value on the page. It goes wherever it covers no print."""

import math
from collections.abc import Iterator, Sequence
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
    best, least = None, math.inf
    for name, shown, loss in ((label, value, 0), (label, "", NO_VALUE), ("", "", NO_LABEL)):
        if loss >= least:
            break
        width = marks.SIZE + 6 + (plain.horizontalAdvance(name) + 6) * bool(name)
        width += (bold.horizontalAdvance(shown) + 6) * bool(shown)
        cost, left, top = min(_free_spots(target, width, height, taken, bounds), default=(math.inf, 0, 0))
        if cost + loss < least:
            best, least = Chip(spot, mark, name, shown, target, QRectF(left, top, width, height)), cost + loss
    return best


def _free_spots(
    target: QRectF, width: float, height: float, taken: Sequence[QRectF], bounds: QRectF
) -> Iterator[tuple[float, float, float]]:
    """The cost, left and top of each place where a chip fits. Beside its value is best, and to the right."""
    level = target.center().y() - height / 2
    tops = [level, level - 4, level + 4]
    for step in range(0, 60, 8):
        tops += [target.top() - height - GAP - step, target.bottom() + GAP + step]
    near = sorted(
        (rect.left(), rect.right(), rect.top(), rect.bottom())
        for rect in (*taken, target)
        if rect.bottom() > min(tops) and rect.top() < max(tops) + height
    )
    for top in tops:
        if not bounds.top() <= top <= bounds.bottom() - height:
            continue
        start = bounds.left()
        in_the_way = [(x0, x1) for x0, x1, y0, y1 in near if y1 > top and y0 < top + height]
        for x0, x1 in (*in_the_way, (bounds.right(), bounds.right())):
            if x0 - start >= width + 2 * GAP:
                beside = abs(top - level) <= 4
                left = min(max(target.right() + BESIDE if beside else target.left(), start + GAP), x0 - GAP - width)
                apart = max(left - target.right(), target.left() - left - width, 0)
                yield apart + 3 * abs(top - level) + 15 * (left + width < target.left()), left, top
            start = max(start, x1)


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
