"""Clicking and dragging on the pages. What a click would take is outlined before she clicks."""

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt
from PySide6.QtGui import QGuiApplication, QHelpEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QApplication, QToolTip

from fieldmark.app.window import marks, parts, theme
from fieldmark.app.window.pages.frames import slant
from fieldmark.app.window.pages.outlines import paint_outline
from fieldmark.app.window.pages.view import PageView
from fieldmark.extraction.geometry import Place
from fieldmark.review.desk import picking, pointing, reasons
from fieldmark.review.desk.desk import Desk
from fieldmark.review.desk.pointing import Pick


def paint_pick(painter: QPainter, view: PageView, pick: Pick | None) -> None:
    if pick and pick.places and view.stack:
        slope = slant(view.stack.frames[pick.places[0].page].page) if pick.words else 0
        rects = [view.stack.rect_of(place) for place in pick.places]
        paint_outline(painter, rects, "doubtful", focused=bool(pick.value), slope=slope)


class Mouse(QObject):
    def __init__(self, view: PageView, desk: Desk) -> None:
        super().__init__(view)
        self._view, self._desk = view, desk
        self._start: QPointF | None = None
        self._drawn: QRectF | None = None
        self._pick: Pick | None = None
        self._behind = False
        """The pointer came here while another window was in front, so its click only fetches this one."""
        view.viewport().setMouseTracking(True)
        view.viewport().installEventFilter(self)
        view.painted.listen(self._paint)
        desk.opened.listen(self._let_go)
        desk.changed.listen(lambda: self._show(None))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._show(None)
        elif event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            self._explain(event)
            return True
        elif isinstance(event, QMouseEvent) and self._view.stack:
            point = event.position() + QPointF(self._view.offset)
            # The second half of a double click is let pass, or it would give the same word to the next field too.
            if event.type() == QEvent.Type.MouseButtonPress and event.button() == Qt.MouseButton.LeftButton:
                QGuiApplication.inputMethod().commit()
                self._start, self._behind = None if self._behind else point, False
            elif event.type() == QEvent.Type.MouseMove:
                self._move(point, event.modifiers())
            elif event.type() == QEvent.Type.MouseButtonRelease and self._start is not None:
                with self._desk.attempt():
                    self._release(point, event.modifiers())
        return False

    def _word_at(self, point: QPointF) -> int | None:
        if not (self._view.stack and self._desk.sheet):
            return None
        frame = self._view.stack.frame_at(point.y())
        on_page = frame.point_of(point)
        return picking.word_at(self._desk.sheet.document, frame.number, on_page.x(), on_page.y())

    def _pick_at(self, point: QPointF, keys: Qt.KeyboardModifier) -> Pick | None:
        desk, start, word = self._desk, self._start, self._word_at(point)
        if start is not None and (point - start).manhattanLength() >= QApplication.startDragDistance():
            self._drawn = QRectF(start, point).normalized()
        if start is None or self._drawn is None or not (desk.sheet and self._view.stack):
            if word is None:
                return None
            exact = keys & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier)
            return pointing.pick_words(desk, [word]) if exact else pointing.pick_word(desk, word)
        first, frame = self._word_at(start), self._view.stack.frame_at(start.y())
        if first is not None and word is not None:
            return pointing.pick_words(desk, picking.words_between(desk.sheet.printed, first, word))
        region = Place(frame.number, frame.box_of(self._drawn))
        words = picking.words_in(desk.sheet.document, region)
        return pointing.pick_words(desk, words, region if region.box.width and region.box.height else None)

    def _move(self, point: QPointF, keys: Qt.KeyboardModifier) -> None:
        self._behind = self._start is None and not self._view.isActiveWindow()
        on_chip = self._start is None and self._view.outlines and self._view.outlines.chip_at(point)
        self._show(None if on_chip or self._behind else self._pick_at(point, keys))
        hand = on_chip or (self._pick and not self._drawn)
        self._view.viewport().setCursor(Qt.CursorShape.PointingHandCursor if hand else Qt.CursorShape.CrossCursor)
        if self._drawn:
            self._view.viewport().update()

    def _release(self, point: QPointF, keys: Qt.KeyboardModifier) -> None:
        pick, outlines = self._pick_at(point, keys), self._view.outlines
        clicked = self._drawn is None
        self._let_go()
        spot = outlines.chip_at(point) if outlines and clicked else None
        if outlines and not spot and not self._desk.spot:
            spot = outlines.value_at(point)
        if spot:
            self._desk.go_to(spot)
        elif pick and keys & Qt.KeyboardModifier.ShiftModifier:
            pointing.extend(self._desk, pick.words)
        else:
            pointing.take(self._desk, pick)

    def _let_go(self) -> None:
        self._start = self._drawn = self._pick = None
        self._view.viewport().update()

    def _show(self, pick: Pick | None) -> None:
        if pick != self._pick:
            self._pick = pick
            self._view.viewport().update()

    def _explain(self, event: QHelpEvent) -> None:
        outlines, sheet, point = self._view.outlines, self._desk.sheet, QPointF(event.pos() + self._view.offset)
        spot = (outlines.chip_at(point) or outlines.value_at(point)) if outlines else None
        text = parts.tip(*reasons.account(sheet, spot)) if sheet and spot else ""
        QToolTip.showText(event.globalPos(), text, self._view)

    def _paint(self, painter: QPainter) -> None:
        paint_pick(painter, self._view, self._pick)
        if self._drawn:
            painter.setPen(marks.pen(theme.PAPER.accent, 1, Qt.PenStyle.DashLine))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(self._drawn)
