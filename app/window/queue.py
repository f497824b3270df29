"""The list of documents, and how much of the pile is done."""

from PySide6.QtCore import QAbstractListModel, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter
from PySide6.QtWidgets import (
    QFrame,
    QListView,
    QProgressBar,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from fieldmark.app.window import marks, parts, theme
from fieldmark.app.window.parts import TOP, Index, Links
from fieldmark.review.desk import reasons
from fieldmark.review.desk.desk import Desk
from fieldmark.review.desk.wording import _, ngettext
from fieldmark.review.records import Entry

BATCH = 40
Role = Qt.ItemDataRole


class Documents(QAbstractListModel):
    """Holds the ids of all, and loads entries only for the rows in view."""

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self.ids: list[int] = []
        self._entries: dict[int, Entry] = {}

    def refresh(self) -> None:
        ids = self._desk.project.queue.ids(self._desk.selection)
        self._entries = {}
        if ids[: len(self.ids)] != self.ids:
            self.beginResetModel()
            self.ids = ids
            self.endResetModel()
        elif len(ids) > len(self.ids):
            self.beginInsertRows(TOP, len(self.ids), len(ids) - 1)
            self.ids = ids
            self.endInsertRows()

    def entry(self, row: int) -> Entry | None:
        if self.ids[row] not in self._entries:
            with self._desk.attempt():
                batch = self._desk.project.queue.entries(self.ids[row : row + BATCH])
                self._entries.update((entry.id, entry) for entry in batch)
        return self._entries.get(self.ids[row])

    def rowCount(self, parent: Index = TOP) -> int:
        return len(self.ids)

    def data(self, index: Index, role: int = Role.DisplayRole) -> str | None:
        if role not in (Role.DisplayRole, Role.AccessibleTextRole, Role.ToolTipRole):
            return None
        if not (entry := self.entry(index.row())):
            return None
        if role == Role.ToolTipRole:
            return parts.tip(entry.name, reasons.state_name(entry.state), entry.note)
        return f"{entry.name}, {reasons.standing(entry)}"


class _Line(QStyledItemDelegate):
    def __init__(self, documents: Documents, desk: Desk) -> None:
        super().__init__(documents)
        self._documents, self._desk = documents, desk

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(10, 2 * QFontMetrics(theme.font()).height() + 8)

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
        failing = entry.state == "to review" and entry.failures
        centre = QPointF(area.left() + 8 + marks.SIZE / 2, area.center().y())
        marks.paint_mark(painter, centre, "failing" if failing else entry.state, colours)
        area.adjust(marks.SIZE + 16, 3, -6, -3)
        upper, lower = area.adjusted(0, 0, 0, -area.height() / 2), area.adjusted(0, area.height() / 2, 0, 0)
        # Names in one pile often differ only at their ends.
        font = theme.font(0.95, bold=shown)
        name = QFontMetrics(font).elidedText(entry.name, Qt.TextElideMode.ElideMiddle, int(area.width()) - 1)
        parts.write(painter, upper, name, font, colours.text)
        parts.write(painter, lower, reasons.standing(entry), theme.font(0.82), colours.faint)


class QueuePanel(QWidget):
    def __init__(self, desk: Desk, link: Links) -> None:
        super().__init__()
        self._desk, self.documents = desk, Documents(desk)
        self.count, self._done = parts.label(scale=1.1, bold=True), parts.label(scale=0.85, tone="faint")
        self._progress = QProgressBar(textVisible=False)
        self._progress.setAccessibleName(_("Documents done"))
        self.list = QListView(uniformItemSizes=True)
        self.list.setModel(self.documents)
        self.list.setItemDelegate(_Line(self.documents, desk))
        self.list.setAccessibleName(_("Documents"))
        self.list.setFrameShape(QFrame.Shape.NoFrame)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.viewport().setAutoFillBackground(False)
        self.list.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.list.pressed.connect(self._open)
        self.head = parts.column(self.count, self._progress, self._done, margins=(14, 10), gap=5)
        foot = parts.row(link("add_files"), parts.STRETCH, link("export"), margins=(8, 8), gap=0)
        self.setLayout(parts.column(self.head, self.list, foot))
        self.setMinimumWidth(170)
        self._shown: int | None = None
        for notice in (desk.queue_changed, desk.opened):
            notice.listen(parts.soon(self, self.refresh, 60))

    def _open(self, index: Index) -> None:
        with self._desk.attempt():
            self._desk.open(self.documents.ids[index.row()])

    def refresh(self) -> None:
        with self._desk.attempt():
            self.documents.refresh()
            counts = self._desk.project.queue.counts()
            total, done, left = counts.total(), counts["confirmed"] + counts["accepted"], counts["to review"]
            left += counts["unread"]
            self.count.setText(ngettext("{n} to review", "{n} to review", left) if total else _("No documents"))
            self._done.setText(_("{done} of {total} done").format(done=done, total=total) if total else "")
            self._progress.setRange(0, max(1, total))
            self._progress.setValue(done)
        shown = self._desk.entry.id if self._desk.entry else None
        if shown != self._shown and shown in self.documents.ids:
            self._shown, row = shown, self.documents.ids.index(shown)
            self.list.scrollTo(self.documents.index(min(row + 2, len(self.documents.ids) - 1)))
            self.list.setCurrentIndex(self.documents.index(row))
        self.list.viewport().update()
