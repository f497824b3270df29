"""A document's pages spread out side by side, to choose those on which a new document begins."""

from bisect import bisect_right
from collections.abc import Sequence

from PySide6.QtCore import QAbstractListModel, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QListView, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from fieldmark.app.window import marks, parts, theme
from fieldmark.app.window.pages.frames import Frame, aspect
from fieldmark.app.window.pages.pictures import Pictures
from fieldmark.app.window.parts import TOP, Index
from fieldmark.extraction.document import Page
from fieldmark.review.events import View
from fieldmark.review.translation import _

CELL = QSize(138, 188)
CAPTION = 26
Role = Qt.ItemDataRole


class Starts(QAbstractListModel):
    """A row for each page, which is checked where a document begins."""

    def __init__(self, count: int) -> None:
        super().__init__()
        self._count, self.pages = count, [0]

    def choose(self, pages: Sequence[int]) -> None:
        self.pages = sorted({0, *pages})
        self.dataChanged.emit(self.index(0), self.index(self._count - 1))

    def switch(self, page: int) -> None:
        self.choose(list({*self.pages} ^ {page}))

    def document_of(self, page: int) -> int:
        return bisect_right(self.pages, page)

    def told(self, page: int) -> str:
        text = (
            _("Page {page} begins document {number}")
            if page in self.pages
            else _("Page {page} is part of document {number}")
        )
        return text.format(page=page + 1, number=self.document_of(page))

    def rowCount(self, parent: Index = TOP) -> int:
        return 0 if parent.isValid() else self._count

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        if role == Role.CheckStateRole:
            return Qt.CheckState.Checked if index.row() in self.pages else Qt.CheckState.Unchecked
        return self.told(index.row()) if role in (Role.DisplayRole, Role.AccessibleTextRole) else None


class Pages:
    """Paints any of a document's pages into any room."""

    def __init__(self, document: int, pages: Sequence[Page], pictures: Pictures) -> None:
        self._document, self._pages, self._pictures = document, pages, pictures
        self._wanted: dict[QWidget, list[View]] = {}

    def begin(self, widget: QWidget) -> None:
        self._wanted[widget] = []

    def paint(self, widget: QWidget, painter: QPainter, number: int, room: QRectF) -> None:
        page = self._pages[number]
        width = min(room.width(), room.height() / aspect(page))
        corner = QPointF(room.center().x() - width / 2, room.top())
        frame = Frame(number, page, corner, width, widget.devicePixelRatioF())
        views = [View(self._document, number, frame.pixels.width())]
        self._wanted.setdefault(widget, []).extend(views)
        painter.fillRect(frame.rect.adjusted(-1, -1, 1, 2), theme.thinned("#000000", 0.18))
        self._pictures.paint(painter, frame, views)

    def ask(self) -> None:
        self._pictures.want("spread", [view for views in sorted(self._wanted.values(), key=len) for view in views])


class _Cell(QStyledItemDelegate):
    def __init__(self, spread: "Spread", pages: Pages) -> None:
        super().__init__(spread)
        self._spread, self._pages = spread, pages

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return CELL

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        """A document is a tray under its pages, which is open at a side where it goes on."""
        starts, page, colours = self._spread.starts, index.row(), theme.colours()
        first, last = page in starts.pages, page + 1 in (*starts.pages, starts.rowCount())
        cell = QRectF(option.rect).adjusted(0, 4, 0, -4)
        painter.save()
        painter.setClipRect(option.rect)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(marks.pen(colours.faint, 1))
        painter.setBrush(QColor(colours.panel))
        painter.drawRoundedRect(cell.adjusted(5.5 if first else -20, 0.5, -5.5 if last else 20, -0.5), 7, 7)
        caption = QRectF(cell.left() + 14, cell.top() + 2, cell.width() - 28, CAPTION)
        box = QRectF(caption.left(), caption.center().y() - 6.5, 13, 13)
        painter.setPen(marks.pen(colours.accent if first else colours.faint, 1))
        painter.setBrush(QColor(colours.accent if first else colours.panel))
        painter.drawRoundedRect(box, 3, 3)
        if first:
            painter.setPen(marks.pen(colours.on_accent, 1.6))
            painter.drawPolyline([box.topLeft() + QPointF(x, y) for x, y in ((3, 6.8), (5.5, 9.3), (10, 4))])
        words = _("Document {number}").format(number=starts.document_of(page)) if first else _("goes on")
        font = theme.font(0.82, bold=first)
        parts.write(painter, caption.adjusted(19, 0, 8, 0), words, font, colours.text if first else colours.faint)
        room = QRectF(caption.left(), caption.bottom() + 1, caption.width(), cell.height() - CAPTION - 24)
        self._pages.paint(self._spread, painter, page, room)
        foot = QRectF(room.left(), room.bottom() + 2, room.width(), 17)
        parts.write(painter, foot, str(page + 1), theme.font(0.8), colours.faint, parts.CENTRE)
        if page == self._spread.currentIndex().row():
            painter.setPen(marks.pen(colours.accent, 2.5))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(cell.adjusted(7, 2, -7, -2), 6, 6)
        painter.restore()


class Spread(QListView):
    def __init__(self, starts: Starts, pages: Pages) -> None:
        super().__init__(uniformItemSizes=True, isWrapping=True)
        self.starts, self._pages = starts, pages
        self.setModel(starts)
        self.setItemDelegate(_Cell(self, pages))
        self.setFlow(QListView.Flow.LeftToRight)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.viewport().setAutoFillBackground(False)
        self.setAccessibleName(_("Pages. Space marks one as the first of a document, or takes the mark away."))
        self.setCurrentIndex(starts.index(0))
        self.doubleClicked.connect(lambda index: starts.switch(index.row()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Left and right go on round the end of a row, as reading does."""
        page, steps = self.currentIndex().row(), {Qt.Key.Key_Left.value: -1, Qt.Key.Key_Right.value: 1}
        if event.key() == Qt.Key.Key_Space:
            self.starts.switch(page)
        elif event.key() in steps:
            self.setCurrentIndex(self.starts.index(min(max(page + steps[event.key()], 0), self.starts.rowCount() - 1)))
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        if index.isValid() and event.position().y() - self.visualRect(index).top() < CAPTION + 6:
            self.starts.switch(index.row())
        super().mousePressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if event.rect() == self.viewport().rect():
            self._pages.begin(self)
        super().paintEvent(event)
        self._pages.ask()


class Closeup(QWidget):
    """The page that she is on, large enough to read."""

    def __init__(self, spread: Spread, pages: Pages) -> None:
        super().__init__()
        self._spread, self._pages = spread, pages
        self.setAccessibleName(_("The page, enlarged"))

    def paintEvent(self, event: QPaintEvent) -> None:
        self._pages.begin(self)
        with QPainter(self) as painter:
            page = max(0, self._spread.currentIndex().row())
            self._pages.paint(self, painter, page, QRectF(self.rect()).adjusted(1, 1, -1, -2))
        self._pages.ask()
