"""The list of documents, and how much of the pile is done."""

from PySide6.QtCore import QAbstractListModel, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter
from PySide6.QtWidgets import (
    QFrame,
    QProgressBar,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from fieldmark.app.window import marks, parts, theme
from fieldmark.app.window.parts import TOP, Index, Links
from fieldmark.app.window.search_bar import SearchBar
from fieldmark.review.desk import reasons
from fieldmark.review.desk.desk import Desk
from fieldmark.review.desk.searching import Searching
from fieldmark.review.documents.queue import Selection
from fieldmark.review.records import Entry
from fieldmark.review.translation import _, ngettext

BATCH = 40
Role = Qt.ItemDataRole


class Documents(QAbstractListModel):
    """Holds the ids of all, and loads entries only for the rows in view."""

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self.ids: list[int] = []
        self.standing = reasons.standing
        """Gives the line under a document's name."""
        self._entries: dict[int, Entry] = {}
        self._gone: set[int] = set()
        self._drop_gone = parts.soon(self, lambda: desk.lineup.drop(self._gone), 0)
        desk.lineup.changed.listen(self._follow)
        desk.queue_changed.listen(self._forget)

    def _follow(self) -> None:
        """Rows are added and taken away at the end, which leaves the list scrolled as it is."""
        ids, count = self._desk.lineup.ids, len(self.ids)
        if len(ids) > count:
            self.beginInsertRows(TOP, count, len(ids) - 1)
            self.ids = ids
            self.endInsertRows()
        elif len(ids) < count:
            self.beginRemoveRows(TOP, len(ids), count - 1)
            self.ids = ids
            self.endRemoveRows()
        self.ids = ids

    def _forget(self) -> None:
        self._entries = {}

    def entry(self, row: int) -> Entry | None:
        id = self.ids[row]
        if id not in self._entries and id not in self._gone:
            with self._desk.attempt():
                batch = self.ids[row : row + BATCH]
                self._entries.update((entry.id, entry) for entry in self._desk.project.queue.entries(batch))
                self._gone.update(one for one in batch if one not in self._entries)
        if id in self._gone:
            self._drop_gone()
        return self._entries.get(id)

    def rowCount(self, parent: Index = TOP) -> int:
        return len(self.ids)

    def data(self, index: Index, role: int = Role.DisplayRole) -> str | None:
        if role not in (Role.DisplayRole, Role.AccessibleTextRole, Role.ToolTipRole):
            return None
        if not (entry := self.entry(index.row())):
            return None
        if role == Role.ToolTipRole:
            return parts.tip(entry.name, reasons.state_name(entry.state), entry.note)
        return f"{entry.name}, {self.standing(entry)}"


class _Line(QStyledItemDelegate):
    def __init__(self, documents: Documents, desk: Desk) -> None:
        super().__init__(documents)
        self._documents, self._desk = documents, desk

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if not (entry := self._documents.entry(index.row())):
            return
        colours, area = theme.colours(), QRectF(option.rect).adjusted(6, 1, -4, -1)
        shown = bool(self._desk.entry and self._desk.entry.id == entry.id)
        if shown or option.state & QStyle.StateFlag.State_MouseOver:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(marks.pen(colours.line, 1) if shown else Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.panel if shown else colours.wash))
            painter.drawRoundedRect(area.adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
        sign: marks.Sign = entry.state
        if entry.state == "to review" and (entry.duplicate_of or entry.failures):
            sign = "duplicate" if entry.duplicate_of else "failing"
        centre = QPointF(area.left() + 8 + marks.SIZE / 2, area.center().y())
        marks.paint_mark(painter, centre, sign, colours)
        area.adjust(marks.SIZE + 16, 3, -6, -3)
        upper, lower = area.adjusted(0, 0, 0, -area.height() / 2), area.adjusted(0, area.height() / 2, 0, 0)
        # Names in one pile often differ only at their ends.
        parts.write(painter, upper, entry.name, theme.font(0.95, bold=shown), colours.text, cut=parts.MIDDLE)
        parts.write(painter, lower, self._documents.standing(entry), theme.font(0.82), colours.faint)


class QueuePanel(QWidget):
    def __init__(self, desk: Desk, link: Links) -> None:
        super().__init__()
        self._desk, self.documents, self.searching = desk, Documents(desk), Searching(desk)
        self.documents.setParent(self)
        self.search_bar = SearchBar(desk, self.searching)
        self.count, self._done = parts.label(scale=1.1, bold=True), parts.label(scale=0.85, tone="faint")
        self._progress = QProgressBar(textVisible=False)
        self._progress.setAccessibleName(_("Documents done"))
        # A list view would lay out every row, which takes a second for 100,000.
        self.list = QTableView(showGrid=False)
        self.list.setModel(self.documents)
        self.list.setItemDelegate(_Line(self.documents, desk))
        self.list.horizontalHeader().setStretchLastSection(True)
        self.list.verticalHeader().setDefaultSectionSize(2 * QFontMetrics(theme.font()).height() + 8)
        for header in (self.list.horizontalHeader(), self.list.verticalHeader()):
            header.hide()
        self.list.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.list.setAutoScroll(False)
        self.list.setAccessibleName(_("Documents"))
        self.list.setFrameShape(QFrame.Shape.NoFrame)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.viewport().setAutoFillBackground(False)
        self.list.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.list.pressed.connect(self._open)
        self.head = parts.column(self.count, self._progress, self._done, margins=(14, 10), gap=5)
        rows = (["add_reference"] if desk.project.only_clauses else ["by_column", "overview"], ["add_files", "export"])
        foot = parts.column(
            *(parts.row(link(a), parts.STRETCH, *map(link, b), gap=0) for a, *b in rows), margins=(8, 8)
        )
        self.setLayout(parts.column(self.head, self.search_bar, self.list, foot))
        self.setMinimumWidth(170)
        self._followed: tuple[int | None, Selection] | None = None
        refresh = parts.soon(self, self.refresh, 60)
        for notice in (desk.queue_changed, desk.opened):
            notice.listen(refresh)
        desk.lineup.changed.listen(parts.soon(self, self._follow, 0))

    def _open(self, index: Index) -> None:
        with self._desk.attempt():
            self.searching.open(self.documents.ids[index.row()])

    def refresh(self) -> None:
        with self._desk.attempt():
            self._desk.lineup.refresh()
            counts = self._desk.project.queue.counts()
            total, done, left = counts.total(), counts["confirmed"] + counts["accepted"], counts["to review"]
            left += counts["unread"]
            self.count.setText(ngettext("{n} to review", "{n} to review", left) if total else _("No documents"))
            self._done.setText(_("{done} of {total} done").format(done=done, total=total) if total else "")
            self._progress.setRange(0, max(1, total))
            self._progress.setValue(done)
            self.search_bar.setVisible(
                bool(total or self._desk.project.queue.count_references()) or self._desk.lineup.narrowed
            )
        self._follow()

    def _follow(self) -> None:
        """It scrolls only when she goes to another document or asks for another list, and no further than it must."""
        lineup = self._desk.lineup
        if lineup.ready and self._followed != (self._desk.shown, lineup.selection):
            row = lineup.row_of(self._desk.shown)
            if row is None and (not self._followed or self._followed[1] != lineup.selection):
                self.list.scrollToTop()
            elif row is not None:
                if not self.list.underMouse():
                    self.list.scrollTo(self.documents.index(min(row + 2, len(lineup.ids) - 1)))
                self.list.scrollTo(self.documents.index(row))
                self.list.setCurrentIndex(self.documents.index(row))
            self._followed = self._desk.shown, lineup.selection
        self.list.viewport().update()
