"""The document's pages in one continuous scroll."""

from collections.abc import Sequence
from functools import lru_cache

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QNativeGestureEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from fieldmark.app.window import parts, theme
from fieldmark.app.window.pages.frames import MARGIN, Stack
from fieldmark.app.window.pages.outlines import Outlines
from fieldmark.app.window.pages.pictures import Pictures
from fieldmark.extraction.geometry import Place
from fieldmark.review.desk.desk import AHEAD, Desk
from fieldmark.review.desk.notice import Notice
from fieldmark.review.desk.sheet import Sheet, Spot
from fieldmark.review.events import View
from fieldmark.review.translation import _

ZOOM_STEP = 1.25
ZOOMS = (0.3, 8.0)


class PageView(QAbstractScrollArea):
    def __init__(self, desk: Desk, pictures: Pictures) -> None:
        super().__init__()
        self._desk, self._pictures = desk, pictures
        self.zoom = 1.0
        """1 fits the pages to the window's width."""
        self.stack: Stack | None = None
        self._stacks = lru_cache(AHEAD + 1)(Stack)
        self.outlines: Outlines | None = None
        self._followed: Sequence[Place] = ()
        self._turned: tuple[int, QPoint] | None = None
        """A page that she has turned stays hers until she scrolls, though another may now be in the middle."""
        self.painted: Notice[[QPainter]] = Notice()
        """Lets others paint on top, in the stack's coordinates."""
        self.moved: Notice[[]] = Notice()
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAccessibleName(_("Pages of the document"))
        # A bar that came and went would change the pages' width, and with it every picture made ahead.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        for bar in (self.verticalScrollBar(), self.horizontalScrollBar()):
            bar.setSingleStep(40)
            bar.valueChanged.connect(lambda: self.moved.send())
        desk.opened.listen(self._open)
        desk.changed.listen(self._refresh)
        desk.typed.listen(self._refresh)
        pictures.arrived.listen(lambda document: self.viewport().update() if self._shows(document) else None)

    @property
    def offset(self) -> QPoint:
        return QPoint(self.horizontalScrollBar().value(), self.verticalScrollBar().value())

    @property
    def visible(self) -> QRectF:
        return QRectF(self.offset, self.viewport().size())

    @property
    def page(self) -> int:
        """The one in the middle of the view or, near either end of the scroll, nearer to that edge."""
        if self._turned and self._turned[1] == self.offset:
            return self._turned[0]
        top, end, half = self.offset.y(), self.verticalScrollBar().maximum(), self.viewport().height() / 2
        edge = max(1, min(half, end / 2))
        depth = half * (min(top / edge, 1) + max(0, 1 - (end - top) / edge)) if end else 0
        return self.stack.frame_at(top + depth).number if self.stack else 0

    def show_turned(self, page: int) -> None:
        self._lay_out()
        if self.stack:
            self._scroll(QPoint(self.stack.home.x(), round(self.stack.frames[page].rect.top()) - MARGIN))
            self._turned = page, self.offset
            self.moved.send()

    def _shows(self, document: int) -> bool:
        return bool(self._desk.entry and self._desk.entry.id == document)

    def _stack_of(self, sheet: Sheet) -> Stack:
        return self._stacks(sheet.printed.shown, self.viewport().size(), self.zoom, self.devicePixelRatioF())

    def _lay_out(self) -> None:
        sheet = self._desk.sheet
        self.stack = self._stack_of(sheet) if sheet and sheet.document.pages else None
        self.outlines = Outlines(sheet, self._desk.typing, self.stack) if sheet and self.stack else None
        size = self.viewport().size()
        for bar, whole, shown in (
            (self.horizontalScrollBar(), self.stack.width if self.stack else 0, size.width()),
            (self.verticalScrollBar(), self.stack.height if self.stack else 0, size.height()),
        ):
            bar.setRange(0, max(0, whole - shown))
            bar.setPageStep(round(shown * 0.9))
        self.viewport().update()
        self.moved.send()

    def _open(self) -> None:
        self._turned = None
        problem = self._pictures.problems.get(self._desk.entry.id) if self._desk.entry else None
        if problem and not problem.needs_password:
            self._pictures.try_again(problem.view.document)
        self._lay_out()
        self._scroll(self.stack.home if self.stack else QPoint())
        self._followed = ()
        if self._desk.sheet:
            self.reveal(self._desk.sheet.places_to_show(self._desk.spot))

    def _refresh(self) -> None:
        sheet, typing = self._desk.sheet, self._desk.typing
        if sheet and self.stack:
            self.outlines = Outlines(sheet, typing, self.stack)
            if typing and (places := typing.places or sheet.places_to_show(typing.spot)) != self._followed:
                self.reveal(places)
        self.viewport().update()

    def reveal(self, places: Sequence[Place]) -> None:
        self._followed = places
        if self.stack:
            self._scroll(self.stack.scroll_to(places, self.offset))

    def _scroll(self, to: QPoint) -> None:
        self.horizontalScrollBar().setValue(to.x())
        self.verticalScrollBar().setValue(to.y())

    def tiles_at(self, sheet: Sheet, spots: Sequence[Spot | None]) -> list[View]:
        """The pictures that will be in view when a document is opened at each of these spots."""
        stack, size = self._stack_of(sheet), self.viewport().size()
        offsets = (stack.scroll_to(sheet.places_to_show(spot), stack.home) for spot in spots if stack.frames)
        return [view for offset in offsets for view in stack.tiles(sheet.record.entry.id, QRectF(offset, size))]

    def zoom_by(self, factor: float, about: QPointF | None = None) -> None:
        """The point under the mouse stays still, or else the value that she is on."""
        if not self.stack:
            return
        middle = self.stack.rect_of(self._followed[0]).center() if self._followed else self.visible.center()
        if about is None:
            about = (middle if self.visible.contains(middle) else self.visible.center()) - QPointF(self.offset)
        frame = self.stack.frame_at(about.y() + self.offset.y())
        on_page = frame.point_of(about + QPointF(self.offset))
        self.zoom = min(max(self.zoom * factor, ZOOMS[0]), ZOOMS[1])
        self._lay_out()
        self._scroll((self.stack.frames[frame.number].to_screen.map(on_page) - about).toPoint())

    def fit(self) -> None:
        self.zoom_by(1 / self.zoom)

    def leaf(self, screens: int) -> None:
        bar = self.verticalScrollBar()
        bar.setValue(bar.value() + screens * bar.pageStep())

    def resizeEvent(self, event: QResizeEvent) -> None:
        following = self.stack and self._followed and self.visible.intersects(self.stack.rect_of(self._followed[0]))
        share = self.offset.y() / self.stack.height if self.stack else 0
        self._lay_out()
        if self.stack:
            self.verticalScrollBar().setValue(round(share * self.stack.height))
        if following or event.oldSize().width() <= 0:
            self.reveal(self._followed)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom_by(ZOOM_STEP ** (event.angleDelta().y() / 120), event.position())
        else:
            super().wheelEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self.zoom_by(1 + event.value(), event.position())
        elif event.type() == QEvent.Type.DevicePixelRatioChange:
            self._lay_out()
        return super().viewportEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        entry, stack, area = self._desk.entry, self.stack, self.visible
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), QColor(theme.colours().backdrop))
            if not (entry and stack and self.outlines):
                return
            tiles = stack.tiles(entry.id, area)
            self._pictures.want("pages", tiles)
            self._pictures.want(
                "nearby", stack.tiles(entry.id, area.adjusted(0, -area.height() / 3, 0, area.height() / 2))
            )
            painter.translate(-area.topLeft())
            for frame in stack.frames_in(area):
                painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
                painter.fillRect(frame.rect.adjusted(-1, -1, 1, 2), theme.thinned("#000000", 0.12))
                self._pictures.paint(painter, frame, [tile for tile in tiles if tile.page == frame.number])
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                if not self._desk.on_clauses:
                    self.outlines.paint(painter, frame)
            self.painted.send(painter)
            if problem := self._pictures.problems.get(entry.id):
                parts.write(painter, area, problem.message, theme.font(), theme.PAPER.failing, parts.CENTRE)
