"""The sign for each state of a value or a document. Each has a shape of its own, so colour is never needed."""

from typing import Literal

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from fieldmark.app.window import theme
from fieldmark.review.desk.sheet import Mark
from fieldmark.review.records import State

SIZE = 16
Shape = Literal["disc", "ring", "dots", "diamond", "triangle", "square"]
Sign = Mark | State | Literal["duplicate", "empty"]
Points = tuple[tuple[float, float], ...]

_TICK: tuple[Points, ...] = (((5, 8.3), (7.1, 10.4), (11, 5.9)),)
_DASH: tuple[Points, ...] = (((5.2, 8), (10.8, 8)),)
_QUERY = (((6.3, 6.4), (6.9, 5.2), (8.2, 4.9), (9.4, 5.4), (9.6, 6.7), (8, 8), (8, 8.8)), ((8, 11.1), (8, 11.2)))
_SIGNS: dict[Sign, tuple[Shape, str, tuple[Points, ...]]] = {
    "doubtful": ("diamond", "doubtful", _QUERY),
    "sure": ("ring", "sure", _TICK),
    "confirmed": ("disc", "confirmed", _TICK),
    "accepted": ("square", "accepted", _TICK),
    "failing": ("triangle", "failing", (((8, 6), (8, 9.4)), ((8, 11.9), (8, 12)))),
    "duplicate": ("square", "doubtful", (((5.2, 6.4), (10.8, 6.4)), ((5.2, 9.6), (10.8, 9.6)))),
    "to review": ("ring", "faint", ()),
    "empty": ("square", "faint", (((8, 4.8), (8, 10.8)), ((5.6, 8.6), (8, 11), (10.4, 8.6)))),
    "unread": ("dots", "faint", ()),
    "set aside": ("ring", "doubtful", (((6.4, 5.7), (6.4, 10.3)), ((9.6, 5.7), (9.6, 10.3)))),
    "reference": ("square", "sure", (((5.8, 11), (5.8, 5), (10.2, 5), (10.2, 11), (8, 9), (5.8, 11)),)),
    "locked": ("square", "doubtful", (((7.4, 6.2), (8, 5.5), (8.6, 6.2), (8, 6.9), (8, 10.6)),)),
    "unreadable": ("ring", "failing", (((5.7, 5.7), (10.3, 10.3)), ((10.3, 5.7), (5.7, 10.3)))),
}


def _polygon(points: Points) -> QPolygonF:
    return QPolygonF([QPointF(*point) for point in points])


def pen(colour: str, width: float, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> QPen:
    return QPen(QColor(colour), width, style, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin)


def paint_mark(painter: QPainter, centre: QPointF, mark: Sign, colours: theme.Colours, *, absent: bool = False) -> None:
    """A value that is not on the document has a dash in place of the tick."""
    shape, colour_name, strokes = _SIGNS[mark]
    colour, filled = getattr(colours, colour_name), shape in ("disc", "diamond", "triangle")
    path = QPainterPath()
    if shape == "diamond":
        path.addPolygon(_polygon(((8, 0.8), (15.2, 8), (8, 15.2), (0.8, 8), (8, 0.8))))
    elif shape == "triangle":
        path.addPolygon(_polygon(((8, 1.6), (15, 14), (1, 14), (8, 1.6))))
    elif shape == "square":
        path.addRoundedRect(QRectF(1.8, 1.8, 12.4, 12.4), 2, 2)
    else:
        path.addEllipse(QPointF(8, 8), 6.6, 6.6)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.translate(centre - QPointF(SIZE / 2, SIZE / 2))
    painter.setPen(pen(colour, 1.3, Qt.PenStyle.DotLine if shape == "dots" else Qt.PenStyle.SolidLine))
    painter.setBrush(QColor(colour) if filled else Qt.BrushStyle.NoBrush)
    painter.drawPath(path)
    painter.setPen(pen(colours.panel if filled else colour, 1.5))
    for stroke in _DASH if absent and mark != "failing" else strokes:
        painter.drawPolyline(_polygon(stroke))
    painter.restore()


class MarkIcon(QWidget):
    def __init__(self, mark: Sign = "doubtful", scale: float = 1) -> None:
        super().__init__()
        self._mark, self._absent, self._scale = mark, False, scale
        self.setFixedSize(QSize(SIZE, SIZE) * scale)

    def show_mark(self, mark: Sign, absent: bool = False) -> None:
        self._mark, self._absent = mark, absent
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.scale(self._scale, self._scale)
            paint_mark(painter, QPointF(SIZE / 2, SIZE / 2), self._mark, theme.colours(), absent=self._absent)
