"""The table of all documents and their values. It holds their ids, and loads only the rows in view."""

from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QAbstractTableModel, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from fieldmark.app.window import marks, parts, theme
from fieldmark.app.window.parts import TOP, Index
from fieldmark.extraction.document import Document
from fieldmark.extraction.fields import FIGURES
from fieldmark.review.desk import exported, reasons
from fieldmark.review.desk.desk import Desk
from fieldmark.review.desk.printed import Print
from fieldmark.review.desk.sheet import Mark, Sheet, Spot
from fieldmark.review.records import State
from fieldmark.review.translation import _, ngettext

KEPT_ROWS = 300
INDENT = marks.SIZE + 14
OWN_COLUMNS = 2
"""The state and the export stand before the values."""
Role = Qt.ItemDataRole


class Shown(NamedTuple):
    text: str = ""
    mark: Mark | State | None = None
    absent: bool = False
    more: tuple[str, ...] = ()


class AllValues(QAbstractTableModel):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk, schema = desk, desk.project.schema
        self.ids: list[int] = []
        self._name_of = lru_cache(KEPT_ROWS)(self._name)
        self.labels = {name: field.label for name, field in schema.fields.items()}
        self.labels |= {name: reasons.table_label(name) for name in schema.tables}
        self.names: list[str | None] = [*[None] * OWN_COLUMNS, *self.labels]
        self.figures = {name for name, field in schema.fields.items() if field.type in FIGURES}
        # Marks follow from the values alone, so the documents' words are never loaded.
        self._blank = Print(Document("", ()), schema.locale)
        self.row_of = lru_cache(KEPT_ROWS)(self._load)

    def show_documents(self, ids: list[int]) -> None:
        self.row_of.cache_clear()
        self._name_of.cache_clear()
        if ids != self.ids:
            self.beginResetModel()
            self.ids = ids
            self.endResetModel()
        elif ids:
            self.dataChanged.emit(self.index(0, 0), self.index(len(ids) - 1, len(self.names) - 1))

    def _name(self, id: int) -> str:
        with self._desk.attempt():
            for entry in self._desk.project.queue.entries([id]):
                return entry.name
        return ""

    def _load(self, id: int) -> list[Shown]:
        project = self._desk.project
        with self._desk.attempt():
            for record in project.records([id]):
                sheet, entry, sent = Sheet(project.schema, record, self._blank), record.entry, project.batches.sent(id)
                state = Shown(reasons.state_name(entry.state), entry.state, more=(reasons.standing(entry),))
                out = Shown(_("Not yet") if entry.state in ("confirmed", "accepted") else "")
                if sent:
                    more = tuple(exported.differences(project.schema, sent))
                    out = Shown(exported.in_short(sent), "failing" if sent.flagged else "confirmed", more=more)
                return [state, out, *(_value(sheet, name) for name in self.labels)]
        return [Shown()] * len(self.names)

    def shown(self, index: Index) -> Shown:
        return self.row_of(self.ids[index.row()])[index.column()]

    def state_of(self, index: Index) -> Mark | State | None:
        return self.row_of(self.ids[index.row()])[0].mark

    def rowCount(self, parent: Index = TOP) -> int:
        return len(self.ids)

    def columnCount(self, parent: Index = TOP) -> int:
        return len(self.names)

    def data(self, index: Index, role: int = Role.DisplayRole) -> str | None:
        if role == Role.DisplayRole:
            return self.shown(index).text
        if role not in (Role.AccessibleTextRole, Role.ToolTipRole):
            return None
        shown = self.shown(index)
        lines = dict.fromkeys(filter(None, (_("Not on this document") if shown.absent else shown.text, *shown.more)))
        return ". ".join(lines) if role == Role.AccessibleTextRole else parts.tip(*lines) if lines else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> object:
        if orientation == Qt.Orientation.Vertical:
            name = self._name_of(self.ids[section]) if section < len(self.ids) else ""
            return name if role == Role.DisplayRole else parts.tip(name) if role == Role.ToolTipRole else None
        title = [_("State"), _("Exported"), *self.labels.values()][section]
        align = parts.RIGHT if self.names[section] in self.figures else parts.LEFT
        return {int(Role.DisplayRole): title, int(Role.TextAlignmentRole): int(align)}.get(role)


def _value(sheet: Sheet, name: str) -> Shown:
    if name in sheet.grids:
        if name not in sheet.record.tables and not sheet.record.predicted_table(name):
            return Shown()
        mark = sheet.table_mark(name)
        return Shown(ngettext("{n} row", "{n} rows", len(sheet.grids[name])), mark, more=(reasons.mark_name(mark),))
    spot = Spot(name)
    if not sheet.cell(spot):
        return Shown()
    mark, failures = sheet.mark(spot), (failure.message for failure in sheet.failures.get(spot, ()))
    return Shown(reasons.shown(sheet.answer(spot)), mark, not sheet.answer(spot), (reasons.mark_name(mark), *failures))


class ValueCells(QStyledItemDelegate):
    def __init__(self, values: AllValues) -> None:
        super().__init__(values)
        self._values = values

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        shown, colours, area = self._values.shown(index), theme.colours(), QRectF(option.rect)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(area, QColor(colours.wash))
        painter.fillRect(QRectF(area.left(), area.bottom() - 1, area.width(), 1), theme.thinned(colours.line, 0.6))
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.setPen(marks.pen(colours.accent, 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(area.adjusted(1, 1, -1, -1))
        figure = self._values.names[index.column()] in self._values.figures
        # A tick in every cell of every finished row would drown the few marks that matter.
        if shown.mark and (shown.absent or index.column() == 0 or shown.mark != self._values.state_of(index)):
            x = area.right() - 8 - marks.SIZE / 2 if figure else area.left() + 8 + marks.SIZE / 2
            marks.paint_mark(painter, QPointF(x, area.center().y()), shown.mark, colours, absent=shown.absent)
        area.adjust(*((8, 0, -INDENT, 0) if figure else (INDENT, 0, -6, 0)))
        colour = colours.text if shown.mark else colours.faint
        parts.write(painter, area, shown.text, theme.font(0.95), colour, parts.RIGHT if figure else parts.LEFT)
