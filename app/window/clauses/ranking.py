"""The ranked list of a contract's points."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter
from PySide6.QtWidgets import QFrame, QListWidget, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from fieldmark.app.window import parts, theme
from fieldmark.app.window.clauses import badges
from fieldmark.app.window.parts import Index
from fieldmark.review.clauses import telling
from fieldmark.review.clauses.points import Point
from fieldmark.review.desk import reasons
from fieldmark.review.desk.clauses.desk import ClauseDesk
from fieldmark.review.translation import _

TALLEST = 0.25
"""As a share of the window's height. Half a row more shows that others follow."""


def _gist(point: Point) -> str:
    if point.ruling:
        return reasons.verdict_name(point.ruling) + ("" if point.note else f" – {point.finding.text}")
    return telling.differences(point.finding) or point.finding.text


def _row_height() -> int:
    return 2 * QFontMetrics(theme.font()).height() + 8


class _Line(QStyledItemDelegate):
    def __init__(self, ranking: "Ranking", clauses: ClauseDesk) -> None:
        super().__init__(ranking)
        self._ranking, self._clauses = ranking, clauses

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(1, _row_height())

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        point, colours = self._ranking.points[index.row()], theme.colours()
        area, chosen = QRectF(option.rect).adjusted(0, 1, -2, -1), point == self._clauses.point
        if chosen or option.state & QStyle.StateFlag.State_MouseOver:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.wash if chosen else colours.window))
            painter.drawRoundedRect(area, 6, 6)
        centre = QPointF(area.left() + 8 + badges.SIZE / 2, area.center().y())
        badges.paint_badge(painter, centre, point, index.row() + 1, colours)
        area.adjust(badges.SIZE + 16, 3, -8, -3)
        upper, lower = area.adjusted(0, 0, 0, -area.height() / 2), area.adjusted(0, area.height() / 2, 0, 0)
        page = _("p. {number}").format(number=point.finding.page + 1)
        upper.adjust(0, 0, -parts.write(painter, upper, page, theme.font(0.85), colours.faint, parts.RIGHT) - 8, 0)
        colour = colours.faint if point.verdict == "accepted" else colours.text
        parts.write(painter, upper, telling.title(point.finding), theme.font(0.95, bold=chosen), colour)
        parts.write(painter, lower, _gist(point), theme.font(0.85), colours.faint)


class Ranking(QListWidget):
    def __init__(self, clauses: ClauseDesk) -> None:
        super().__init__()
        self._clauses = clauses
        self.points: list[Point] = []
        self.setItemDelegate(_Line(self, clauses))
        self.setAccessibleName(_("Findings, the most suspect first"))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.pressed.connect(self._choose)
        clauses.changed.listen(self._refresh)

    def _choose(self, index: Index) -> None:
        with self._clauses.desk.attempt():
            self._clauses.go_to(self.points[index.row()].finding)

    def _refresh(self) -> None:
        points, point = self._clauses.points, self._clauses.point
        if points != self.points:
            scrolled = self.verticalScrollBar().value()
            self.clear()
            self.points = points
            self.addItems([f"{telling.title(one.finding)}. {_gist(one)}" for one in points])
            self.doItemsLayout()
            self.verticalScrollBar().setValue(scrolled)
        in_sight = TALLEST * self.window().height() // _row_height() + 0.5
        self.setFixedHeight(round(min(len(points), in_sight) * _row_height()))
        self.setCurrentRow(points.index(point) if point in points else -1)
        self.viewport().update()
