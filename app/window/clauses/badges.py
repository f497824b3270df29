"""The numbered sign of a point, in the list and in the page's margin. Each kind has a shape of its own."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPolygonF

from fieldmark.app.window import marks, parts, theme
from fieldmark.extraction.clauses.findings import Kind
from fieldmark.review.clauses.points import Point

SIZE = 22
_FLAG = ((-4, 5.5), (-4, -5), (5, -2), (-4, 1))


def area_at(centre: QPointF) -> QRectF:
    return QRectF(centre.x() - SIZE / 2, centre.y() - SIZE / 2, SIZE, SIZE)


def paint_badge(painter: QPainter, centre: QPointF, point: Point, number: int, colours: theme.Colours) -> None:
    """A disc if unusual, a square if reworded, a dashed ring if missing; once decided, a tick or a flag."""
    finding, area = point.finding, area_at(centre).adjusted(1.5, 1.5, -1.5, -1.5)
    if point.verdict == "accepted":
        marks.paint_mark(painter, centre, "confirmed", colours)
        return
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    if point.verdict == "flagged":
        painter.setPen(marks.pen(colours.failing, 1.8))
        painter.setBrush(QColor(colours.failing))
        painter.drawPolygon(QPolygonF([centre + QPointF(x, y) * 1.3 for x, y in _FLAG]))
    else:
        colour = colours.failing if finding.turns_meaning else colours.doubtful if finding.shown else colours.faint
        hollow = finding.kind == Kind.MISSING
        painter.setPen(marks.pen(colour, 1.4, Qt.PenStyle.DashLine if hollow else Qt.PenStyle.SolidLine))
        painter.setBrush(QColor(colours.panel if hollow else colour))
        corner = 3 if finding.kind == Kind.REWORDED else SIZE
        painter.drawRoundedRect(area, corner, corner)
        font = theme.font(0.8 if number < 100 else 0.6, bold=True)
        parts.write(painter, area_at(centre), str(number), font, colour if hollow else colours.panel, parts.CENTRE)
    painter.restore()
