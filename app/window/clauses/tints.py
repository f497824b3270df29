"""What the Clauses view draws over the pages, and what a click on them does."""

from itertools import zip_longest

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QHelpEvent, QMouseEvent, QPainter, QPainterPath
from PySide6.QtWidgets import QToolTip

from fieldmark.app.window import marks, parts, theme
from fieldmark.app.window.clauses import badges
from fieldmark.app.window.pages.frames import Stack
from fieldmark.app.window.pages.outlines import padded
from fieldmark.app.window.pages.view import PageView
from fieldmark.extraction.clauses.findings import SHOWN, Finding, Kind
from fieldmark.extraction.geometry import Box, Place
from fieldmark.review.clauses import telling
from fieldmark.review.clauses.points import Point, lies_on, standing
from fieldmark.review.desk.clauses.desk import ClauseDesk

PALEST = 0.15
"""A sentence that scores less is left white."""
USUAL = "#a9dcbb"
"""The tint of the usual wording, in the contract that she is visiting."""


def shade(score: float) -> QColor:
    """From a pale yellow to a deep orange, on which black print is still easy to read.

    There is a step where findings begin: on other people's paper, half a page may be a little unusual.
    """
    if score < SHOWN:
        return QColor.fromRgbF(1, 1 - 0.02 * score, 0.97 - 0.16 * score)
    return QColor.fromRgbF(1, 1 - 0.22 * score**2, 0.9 - 0.47 * score)


class Tints(QObject):
    def __init__(self, view: PageView, clauses: ClauseDesk) -> None:
        super().__init__(view)
        self._view, self._clauses = view, clauses
        self._badges: list[tuple[QRectF, Point]] = []
        view.viewport().installEventFilter(self)
        view.painted.listen(self._paint)
        clauses.changed.listen(view.viewport().update)
        clauses.moved.listen(self._follow)

    def _follow(self) -> None:
        if (stack := self._view.stack) and self._clauses.desk.on_clauses:
            self._view.reveal([place for place in self._clauses.places if place.page < len(stack.frames)])

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """It takes the mouse away from the fields, for which a click would pick a value."""
        if not (self._clauses.desk.on_clauses and isinstance(event, QMouseEvent | QHelpEvent)):
            return False
        spot = QPointF(event.pos()) if isinstance(event, QHelpEvent) else event.position()
        finding = self._finding_at(spot + QPointF(self._view.offset))
        self._view.viewport().setCursor(Qt.CursorShape.PointingHandCursor if finding else Qt.CursorShape.ArrowCursor)
        if isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), parts.tip(finding.reason) if finding else "", self._view)
        elif finding and event.type() == QEvent.Type.MouseButtonPress:
            with self._clauses.desk.attempt():
                self._clauses.go_to(finding)
        return True

    def _finding_at(self, spot: QPointF) -> Finding | None:
        if self._clauses.visit or not self._view.stack:
            return None
        frame = self._view.stack.frame_at(spot.y())
        x, y = frame.point_of(spot).x(), frame.point_of(spot).y()
        badged = (point.finding for area, point in self._badges if area.contains(spot))
        return next(badged, None) or self._clauses.finding_at(Place(frame.number, Box(x, y, x, y)))

    def _paint(self, painter: QPainter) -> None:
        clauses, stack = self._clauses, self._view.stack
        if not (stack and clauses.desk.on_clauses):
            return
        in_view = {frame.number for frame in stack.frames_in(self._view.visible)}

        def rects(places: tuple[Place, ...]) -> list[QRectF]:
            return [padded(stack.rect_of(place)) for place in places if place.page in in_view]

        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Darken)
        for places, colour in self._shades():
            for rect in rects(places):
                painter.fillRect(rect, colour)
        painter.restore()
        if clauses.visit or (clauses.point and clauses.point.finding.kind != Kind.MISSING):
            self._paint_bar(painter, stack, [place for place in clauses.places if place.page in in_view])
        self._badges = []
        for number, point in enumerate([] if clauses.visit else clauses.points, 1):
            self._paint_point(painter, stack, point, number)
        painter.setPen(marks.pen(theme.PAPER.failing, 1.8))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for finding in (point.finding for point in standing([] if clauses.visit else clauses.points)):
            for change in finding.diff if finding.kind == Kind.REWORDED else ():
                for rect in rects(change.places):
                    painter.drawRoundedRect(rect, 3, 3)

    def _shades(self) -> list[tuple[tuple[Place, ...], QColor]]:
        clauses = self._clauses
        if clauses.visit:
            return [(clauses.visit.places, QColor(USUAL))]
        accepted = [place for one in clauses.points if one.verdict == "accepted" for place in one.finding.places]
        flagged = [one.finding for one in clauses.points if one.verdict == "flagged"]
        return [
            (sentence.places, shade(sentence.score))
            for sentence in (clauses.checked.sentences if clauses.checked else ())
            if sentence.score >= PALEST
            and sentence.key not in clauses.results.accepted
            and not lies_on(sentence.places[0], accepted)
        ] + [(finding.places, shade(1)) for finding in flagged if finding.kind != Kind.MISSING]

    def _margin(self, stack: Stack, page: int) -> float:
        """Where the print begins."""
        lines = self._clauses.desk.sheet.printed.lines_on(page) if self._clauses.desk.sheet else []
        frame = stack.frames[page]
        return min((frame.rect_of(box).left() for box, _text in lines), default=frame.rect.left())

    def _paint_point(self, painter: QPainter, stack: Stack, point: Point, number: int) -> None:
        first = point.finding.places[0]
        rect = stack.rect_of(first)
        if not stack.frames[first.page].rect.intersects(self._view.visible):
            return
        if point.finding.kind == Kind.MISSING and point.verdict != "accepted":
            colour = theme.PAPER.accent if point == self._clauses.point else theme.PAPER.doubtful
            y, words, font = rect.center().y(), telling.kind_name(point.finding), theme.font(0.85, bold=True)
            painter.setPen(marks.pen(colour, 1.8, Qt.PenStyle.DashLine))
            painter.drawLine(QPointF(rect.left(), y), QPointF(rect.right(), y))
            beside = QRectF(rect.right() + 6, y - 10, stack.frames[first.page].rect.right() - rect.right() - 8, 20)
            if QFontMetrics(font).horizontalAdvance(words) < beside.width():
                parts.write(painter, beside, words, font, colour)
        centre = QPointF(max(self._margin(stack, first.page) - badges.SIZE - 2, badges.SIZE / 2), rect.center().y())
        while any(area.intersects(badges.area_at(centre)) for area, _point in self._badges):
            centre += QPointF(0, badges.SIZE / 2)
        self._badges.append((badges.area_at(centre), point))
        badges.paint_badge(painter, centre, point, number, theme.PAPER)

    def _paint_bar(self, painter: QPainter, stack: Stack, places: list[Place]) -> None:
        """Marks the sentence that she is on, as a change bar in the margin and a line around it."""
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for page in {place.page for place in places}:
            rects = [padded(stack.rect_of(place)) for place in places if place.page == page]
            x = self._margin(stack, page) - 7
            painter.setPen(marks.pen(theme.PAPER.accent, 3.5))
            painter.drawLine(
                QPointF(x, min(one.top() for one in rects)), QPointF(x, max(one.bottom() for one in rects))
            )
            painter.setPen(marks.pen(theme.PAPER.accent, 1.4))
            painter.drawPath(_around(rects))


def _around(lines: list[QRectF]) -> QPainterPath:
    """One outline for all lines of a sentence."""
    path = QPainterPath()
    for line, below in zip_longest(lines, lines[1:]):
        follows = below and 0 < below.top() - line.top() < 2.5 * line.height()
        piece = QPainterPath()
        piece.addRect(line.adjusted(0, 0, 0, max(0, below.top() - line.bottom() + 0.5) if follows else 0))
        path |= piece
    return path.simplified()
