"""Where she says how her files should look: the format, the marks, and the columns with her own headings."""

from collections import Counter
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QComboBox, QHeaderView, QLayout, QTableWidget, QTableWidgetItem, QWidget

from fieldmark.app.window import parts
from fieldmark.review.desk.reasons import table_label
from fieldmark.review.project import Project
from fieldmark.review.spreadsheets.arrangement import DOCUMENTS, Arrangement, Choice, remembered, standard_sheets
from fieldmark.review.spreadsheets.formats import FORMATS
from fieldmark.review.spreadsheets.notation import FILE, ROW, STATUS, Column, Marks
from fieldmark.review.translation import _

SEPARATORS = {",": _("Comma"), ";": _("Semicolon"), "\t": _("Tab"), "|": _("Bar")}
DECIMALS = {".": "1234.50", ",": "1234,50"}
Flag = Qt.ItemFlag


def _choices(name: str, options: dict[str, str], chosen: str) -> QComboBox:
    box = QComboBox()
    box.setAccessibleName(name)
    for value, words in options.items():
        box.addItem(words, value)
    box.setCurrentIndex(list(options).index(chosen))
    return box


def _titled(box: QComboBox) -> QLayout:
    return parts.column(parts.label(box.accessibleName(), scale=0.88, tone="faint"), box, gap=2)


def _label(column: Column) -> str:
    if not column.field:
        return {FILE: _("File name"), ROW: _("Row number"), STATUS: _("Confirmed or accepted")}[column.heading]
    return _("Unit of {field}").format(field=column.field.label) if column.part == "unit" else column.field.label


class ColumnChooser(QWidget):
    changed = Signal()

    def __init__(self, project: Project) -> None:
        super().__init__()
        self.arrangement = hers = remembered(project)
        self._labels = {
            table or DOCUMENTS: {column.heading: _label(column) for column in columns}
            for table, columns in standard_sheets(project.schema, confidence=False, status=True).items()
        }
        self.format = _choices(_("Format"), {suffix: one.title for suffix, one in FORMATS.items()}, hers.suffix)
        self.separator = _choices(_("Separator"), SEPARATORS, hers.marks.separator)
        self.decimal = _choices(_("Decimal mark"), DECIMALS, hers.marks.decimal)
        sheets = {sheet: table_label(sheet) if sheet else _("Documents") for sheet in hers.sheets}
        self.sheet = _choices(_("Columns of"), sheets, DOCUMENTS)
        self.table = table = QTableWidget(0, 2)
        table.setShowGrid(False)
        table.setTabKeyNavigation(False)
        table.setAccessibleName(_("Columns"))
        table.setHorizontalHeaderLabels([_("Column"), _("Your heading")])
        table.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        table.horizontalHeader().setDefaultAlignment(parts.LEFT)
        table.horizontalHeader().setHighlightSections(False)
        table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        table.verticalHeader().hide()
        table.itemChanged.connect(self._take)
        moves = []
        for words, keys, step in ((_("Move up"), "Alt+Up", -1), (_("Move down"), "Alt+Down", 1)):
            move = parts.button(f"{words} ({parts.key_name(keys)})", partial(self._move, step), "quiet", focus=False)
            QShortcut(QKeySequence(keys), table, move.click, context=Qt.ShortcutContext.WidgetShortcut)
            moves.append(move)
        boxes = [self.format, self.separator, self.decimal, *[self.sheet] * (len(sheets) > 1)]
        hint = parts.label(_("Space ticks a column. Type over a heading to change it."), scale=0.88, tone="faint")
        self.tables_note = parts.label(scale=0.88, tone="faint", wrap=True)
        body = parts.row(*map(_titled, boxes)), table, hint, self.tables_note, parts.row(*moves, parts.STRETCH)
        self.setLayout(parts.column(*body, gap=6))
        for box in (self.format, self.separator, self.decimal):
            box.currentIndexChanged.connect(self._take)
        self.sheet.currentIndexChanged.connect(self._fill)
        self._fill()

    @property
    def problem(self) -> str:
        for sheet, choices in self.arrangement.sheets.items():
            headings = Counter(choice.heading for choice in choices if choice.included)
            if sheet == DOCUMENTS and not headings:
                return _("Tick at least one column.")
            for heading, count in headings.most_common(1):
                if count > 1:
                    return _("Two columns are headed {heading}. Give one another heading.").format(heading=heading)
        return ""

    def _fill(self) -> None:
        sheet = self.sheet.currentData()
        choices = self.arrangement.sheets[sheet]
        with QSignalBlocker(self.table):
            self.table.setRowCount(len(choices))
            for row, choice in enumerate(choices):
                item = QTableWidgetItem(self._labels[sheet][choice.name])
                item.setFlags(Flag.ItemIsEnabled | Flag.ItemIsSelectable | Flag.ItemIsUserCheckable)
                item.setCheckState(Qt.CheckState.Checked if choice.included else Qt.CheckState.Unchecked)
                self.table.setItem(row, 0, item)
                self.table.setItem(row, 1, QTableWidgetItem(choice.heading))
        self._take()

    def _take(self) -> None:
        """A heading that is rubbed out is the standard one again."""
        sheet, choices = self.sheet.currentData(), []
        for row, choice in enumerate(self.arrangement.sheets[sheet]):
            tick, words = self.table.item(row, 0), self.table.item(row, 1)
            assert tick and words
            choices.append(
                Choice(choice.name, words.text().strip() or choice.name, tick.checkState() == Qt.CheckState.Checked)
            )
            with QSignalBlocker(self.table):
                words.setText(choices[-1].heading)
        suffix, marks = self.format.currentData(), Marks(self.separator.currentData(), self.decimal.currentData())
        self.arrangement = Arrangement({**self.arrangement.sheets, sheet: tuple(choices)}, marks, suffix)
        for box in (self.separator, self.decimal):
            box.setEnabled(FORMATS[suffix].uses_marks)
        going = (name for name, some in self.arrangement.sheets.items() if name and any(one.included for one in some))
        note = _("The table {table} goes into a file of its own, beside this one.")
        if not FORMATS[suffix].file_per_table:
            note = _("The table {table} goes onto a sheet of its own.")
        self.tables_note.setText(" ".join(note.format(table=table_label(name)) for name in going))
        self.tables_note.setVisible(bool(self.tables_note.text()))
        self.changed.emit()

    def _move(self, step: int) -> None:
        sheet, row = self.sheet.currentData(), self.table.currentRow()
        choices = list(self.arrangement.sheets[sheet])
        if row >= 0 and 0 <= row + step < len(choices):
            choices.insert(row + step, choices.pop(row))
            self.arrangement = replace(self.arrangement, sheets={**self.arrangement.sheets, sheet: tuple(choices)})
            self._fill()
            self.table.setCurrentCell(row + step, self.table.currentColumn())
