"""What is drawn over the pages: each value's outline and chip, and the tint on its sentence or row."""

from collections.abc import Sequence
from functools import reduce

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPen, QTransform

from fieldmark.app.window import marks, theme
from fieldmark.app.window.pages.chips import Chip, paint_chip, place_chip
from fieldmark.app.window.pages.frames import Frame, Stack, line_height, slant
from fieldmark.extraction.answers import Answer
from fieldmark.extraction.geometry import Place
from fieldmark.review.desk.sheet import Mark, Sheet, Spot
from fieldmark.review.desk.typing import Typing

PAD = 2
_STYLES: dict[Mark, tuple[float, Qt.PenStyle]] = {
    "doubtful": (1.3, Qt.PenStyle.DashLine),
    "sure": (1.0, Qt.PenStyle.SolidLine),
    "confirmed": (1.6, Qt.PenStyle.SolidLine),
    "accepted": (1.4, Qt.PenStyle.DotLine),
    "failing": (2.0, Qt.PenStyle.DashDotLine),
}


def padded(rect: QRectF) -> QRectF:
    return rect.adjusted(-PAD, -PAD / 2, PAD, PAD / 2)


def paint_outline(
    painter: QPainter,
    rects: Sequence[QRectF],
    mark: Mark,
    *,
    focused: bool = False,
    light: bool = False,
    slope: float = 0,
) -> None:
    """One outline for all lines of a value. Where their boxes overlap, one for each would strike the print through."""
    width, style = (2.0, Qt.PenStyle.SolidLine) if focused else _STYLES[mark]
    colour = theme.PAPER.accent if focused else getattr(theme.PAPER, mark)
    path = reduce(QPainterPath.united, (_around_line(rect, slope) for rect in rects), QPainterPath())
    # The pale edge shows the outline on dark print, and is not seen on white.
    painter.strokePath(path, QPen(theme.thinned(theme.PAPER.panel, 0.6), width + 1.2))
    painter.fillPath(path, theme.thinned(colour, 0.1 if focused else 0.06))
    painter.strokePath(path, marks.pen(colour, width * (0.7 if light and not focused else 1), style))


def _around_line(rect: QRectF, slope: float) -> QPainterPath:
    """On a skewed scan it slopes with the print, or it would take in the lines above and below."""
    height, path = line_height(rect.width(), rect.height(), slope), QPainterPath()
    path.addRoundedRect(padded(QRectF(-rect.width() / 2, -height / 2, rect.width(), height)), 3, 3)
    return QTransform().translate(rect.center().x(), rect.center().y()).rotate(slope).map(path)


def tint(painter: QPainter, rect: QRectF, strength: float) -> None:
    """Like a highlighter pen: the paper takes the colour, and the ink stays black."""
    painter.save()
    painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Multiply)
    painter.fillRect(rect, theme.thinned("#ffe07a", strength))
    painter.restore()


class Outlines:
    """Made anew whenever the values, the spot or the pages' size change."""

    def __init__(self, sheet: Sheet, typing: Typing | None, stack: Stack) -> None:
        self._sheet, self._typing, self._stack = sheet, typing, stack
        self._spot = typing.spot if typing else None
        self._answers: dict[Spot, Answer] = {spot: sheet.answer(spot) for spot in sheet.spots}
        if typing:
            self._answers[typing.spot] = typing.answer or ()
        self._chips: dict[int, list[Chip]] = {}

    def _rects(self, places: Sequence[Place], frame: Frame) -> list[QRectF]:
        outline = self._sheet.printed.outline
        return [frame.rect_of(outline(place).box) for place in places if place.page == frame.number]

    def _rects_of(self, spot: Spot, frame: Frame) -> list[QRectF]:
        return self._rects([place for value in self._answers.get(spot, ()) for place in value.places], frame)

    def chips(self, frame: Frame) -> list[Chip]:
        if frame.number not in self._chips:
            self._chips[frame.number] = chips = []
            taken = [frame.rect_of(box) for box, _words in self._sheet.printed.lines_on(frame.number)]
            bounds = self._stack.room_for_chips(frame)
            for name, field in self._sheet.schema.fields.items():
                for value in self._answers[Spot(name)]:
                    if rects := self._rects(value.places, frame):
                        mark, target = self._sheet.mark(Spot(name)), padded(max(rects, key=QRectF.right))
                        if chip := place_chip(Spot(name), mark, field.label, value.canonical, target, taken, bounds):
                            chips.append(chip)
                            taken.append(chip.rect.adjusted(-1, -1, 1, 1))
        return self._chips[frame.number]

    def chip_at(self, point: QPointF) -> Spot | None:
        chips = self.chips(self._stack.frame_at(point.y()))
        return next((chip.spot for chip in chips if chip.rect.contains(point)), None)

    def value_at(self, point: QPointF) -> Spot | None:
        frame = self._stack.frame_at(point.y())
        hits = (spot for spot in self._answers for rect in self._rects_of(spot, frame) if padded(rect).contains(point))
        return next(hits, None)

    def paint(self, painter: QPainter, frame: Frame) -> None:
        self._paint_tints(painter, frame)
        for spot in sorted(self._answers, key=lambda spot: spot == self._spot):
            if rects := self._rects_of(spot, frame):
                mark, focused = self._sheet.mark(spot), spot == self._spot
                paint_outline(painter, rects, mark, focused=focused, light=spot.in_table, slope=slant(frame.page))
        if self._typing and self._typing.box:
            paint_outline(painter, self._rects(self._typing.box, frame), "doubtful", focused=True)
        elif self._typing and self._typing.absent and not self._typing.spot.in_table:
            # The page has moved to the likeliest reading that was not taken.
            rects = self._rects(self._sheet.places_to_show(self._spot), frame)
            paint_outline(painter, rects, "doubtful", light=True, slope=slant(frame.page))
        for chip in self.chips(frame):
            paint_chip(painter, chip, chip.spot == self._spot)

    def _paint_tints(self, painter: QPainter, frame: Frame) -> None:
        strengths: dict[Place, float] = {}
        for name in self._sheet.schema.fields:
            for value in self._answers[Spot(name)]:
                # A sentence may begin on the page before its value, or end on the next.
                if any(abs(place.page - frame.number) <= 1 for place in value.places):
                    for place in self._sheet.printed.sentence_places(value):
                        strengths[place] = max(strengths.get(place, 0), 0.5 if Spot(name) == self._spot else 0.2)
        for place, strength in strengths.items():
            for rect in self._rects([place], frame):
                tint(painter, rect, strength)
        if self._spot and self._spot.in_table:
            band = QRectF()
            for cell in self._sheet.row_of(self._spot):
                for rect in self._rects_of(cell, frame):
                    band |= rect
            if not band.isEmpty():
                tint(painter, QRectF(frame.rect.left(), band.top() - 2, frame.rect.width(), band.height() + 4), 0.4)
