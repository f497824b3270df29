"""The line items, as a grid that follows the desk: her cell has the editor, and its row is tinted on the page."""

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QFrame, QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView, QWidget

from fieldmark.app.window import marks, parts, theme
from fieldmark.app.window.fields.editor import Editor
from fieldmark.app.window.parts import TOP, Index, Links
from fieldmark.extraction.fields import FIGURES
from fieldmark.review.desk import reasons
from fieldmark.review.desk.desk import Desk
from fieldmark.review.desk.sheet import Spot
from fieldmark.review.translation import _, ngettext

Role = Qt.ItemDataRole


class Rows(QAbstractTableModel):
    """One table's rows, and after them the line on which a new row is begun."""

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk, self.table, self._count = desk, next(iter(desk.project.schema.tables)), 0

    @property
    def columns(self) -> list[str]:
        return list(self.desk.project.schema.tables[self.table])

    def refresh(self) -> None:
        sheet, spot = self.desk.sheet, self.desk.spot
        table = spot.name if spot and spot.in_table else self.table
        count = len(sheet.grids[table]) + 1 if sheet else 0
        if (table, count) != (self.table, self._count):
            self.beginResetModel()
            self.table, self._count = table, count
            self.endResetModel()

    def spot(self, index: Index) -> Spot:
        return Spot(self.table, index.row(), self.columns[index.column()])

    def rowCount(self, parent: Index = TOP) -> int:
        return self._count

    def columnCount(self, parent: Index = TOP) -> int:
        return len(self.columns)

    def data(self, index: Index, role: int = Role.DisplayRole) -> str | None:
        if (sheet := self.desk.sheet) and role == Role.DisplayRole:
            return reasons.shown(sheet.answer(self.spot(index)))
        return parts.tip(*reasons.account(sheet, self.spot(index))) if sheet and role == Role.ToolTipRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> object:
        if orientation == Qt.Orientation.Vertical:
            return ("+" if section == self._count - 1 else str(section + 1)) if role == Role.DisplayRole else None
        field = self.desk.project.schema.tables[self.table][self.columns[section]]
        align = parts.RIGHT if field.type in FIGURES else parts.LEFT
        return {int(Role.DisplayRole): field.label, int(Role.TextAlignmentRole): int(align)}.get(role)


class _Cells(QStyledItemDelegate):
    def __init__(self, rows: Rows) -> None:
        super().__init__(rows)
        self._rows = rows

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        sheet, here, spot = self._rows.desk.sheet, self._rows.desk.spot, self._rows.spot(index)
        colours, area = theme.colours(), QRectF(option.rect)
        if not sheet:
            return
        if here and here[:2] == spot[:2]:
            painter.fillRect(area, QColor(colours.wash))
        painter.fillRect(QRectF(area.left(), area.bottom() - 1, area.width(), 1), theme.thinned(colours.line, 0.6))
        text, note = reasons.shown(sheet.answer(spot)), sheet.drafts.get(spot.key)
        if sheet.is_end(spot) and not note:
            if index.column():
                return
            none = _("No rows") if sheet.record.prediction else _("Looking for rows…")
            note = _("No more rows") if spot.row else none
        figure = sheet.field(spot).type in FIGURES and not sheet.is_end(spot)
        sign = QPointF(
            area.right() - 6 - marks.SIZE / 2 if figure else area.left() + 6 + marks.SIZE / 2, area.center().y()
        )
        marks.paint_mark(painter, sign, sheet.mark(spot), colours, absent=not text and not sheet.is_end(spot))
        area.adjust(*((8, 0, -marks.SIZE - 12, 0) if figure else (marks.SIZE + 12, 0, -8, 0)))
        font, colour = theme.font(italic=bool(note)), colours.faint if note else colours.text
        parts.write(painter, area, note or text, font, colour, parts.RIGHT if figure else parts.LEFT)


class ItemGrid(QWidget):
    def __init__(self, desk: Desk, link: Links) -> None:
        super().__init__()
        self._desk, self.rows = desk, Rows(desk)
        self.table = table = QTableView(showGrid=False)
        table.setModel(self.rows)
        table.setItemDelegate(_Cells(self.rows))
        table.setAccessibleName(_("Line items"))
        table.setFrameShape(QFrame.Shape.NoFrame)
        table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        table.setCornerButtonEnabled(False)
        table.setSelectionMode(QTableView.SelectionMode.NoSelection)
        table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        table.horizontalHeader().setDefaultSectionSize(120)
        table.horizontalHeader().setMinimumSectionSize(100)
        table.pressed.connect(lambda index: desk.go_to(self.rows.spot(index)))
        self.editor = Editor(desk, cells=True)
        self.editor.setParent(table.viewport())
        # A stretched column announces its new width before it has it.
        table.horizontalHeader().sectionResized.connect(parts.soon(self, self._place_editor, 0))
        table.verticalScrollBar().valueChanged.connect(self._place_editor)
        self._title, self._count = parts.label(bold=True), parts.label(scale=0.92, tone="faint")
        links = map(link, ("add_row", "delete_row", "split_row", "merge_rows", "confirm_table"))
        named = self._title, 8, self._count, parts.STRETCH
        head = parts.styled(QWidget(), "strip", parts.row(*named, *links, margins=(10, 2), gap=2))
        head.setMinimumWidth(1)
        self.setLayout(parts.column(head, table))
        desk.opened.listen(table.scrollToTop)
        desk.changed.listen(self._refresh)

    def _index(self) -> QModelIndex | None:
        spot = self._desk.spot
        return self.rows.index(spot.row, self.rows.columns.index(spot.column)) if spot and spot.in_table else None

    def _refresh(self) -> None:
        self.rows.refresh()
        self._title.setText(reasons.table_label(self.rows.table))
        count = self.rows.rowCount() - 1
        self._count.setText(ngettext("{n} row", "{n} rows", count) if count > 0 else "")
        fields = self._desk.project.schema.tables[self.rows.table].values()
        wide = [field.type == "text" for field in fields]
        for column, stretch in enumerate(wide):
            mode = QHeaderView.ResizeMode.Stretch if stretch or not any(wide) else QHeaderView.ResizeMode.Interactive
            self.table.horizontalHeader().setSectionResizeMode(column, mode)
        if index := self._index():
            self.table.scrollTo(index.siblingAtRow(min(index.row() + 1, self.rows.rowCount() - 1)))
            self.table.scrollTo(index)
        self.editor.setVisible(index is not None)
        self._place_editor()
        self.table.viewport().update()

    def _place_editor(self) -> None:
        spot = self._desk.spot
        if spot and spot.name == self.rows.table and (index := self._index()):
            self.editor.setGeometry(self.table.visualRect(index))
