"""Choosing a spreadsheet, and showing which of its rows is taken for the headings."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QAbstractItemView, QFileDialog, QSpinBox, QTableWidget, QTableWidgetItem, QWidget

from fieldmark.app.window import parts
from fieldmark.app.window.commands import dialogs
from fieldmark.app.window.planning.frame import Screen, chooser, wait_for
from fieldmark.extraction.errors import FieldmarkError
from fieldmark.review.spreadsheets.headed import Cells, Headed, read_sheets
from fieldmark.review.spreadsheets.sheets import TITLE_ROWS
from fieldmark.review.translation import _

SHOWN_ROWS = 30
SHOWN_COLUMNS = 60


def choose_sheets(parent: QWidget, title: str, locale: str, most: int | None = None) -> list[Cells]:
    """Empty when she cancels, or has been told why the file cannot be read."""
    kinds = _("Spreadsheets") + " (*.csv *.xlsx *.xlsm *.tsv *.txt);;" + _("All files") + " (*)"
    if not (paths := dialogs.choose_files(parent, title, kinds, QFileDialog.FileMode.ExistingFile)):
        return []
    try:
        doing = _("Reading {file}…").format(file=paths[0].name)
        return wait_for(parent, doing, lambda progress: read_sheets(paths[0], locale, most))
    except FieldmarkError as error:
        parts.tell(parent, _("That file cannot be read."), str(error))
        return []


class Preview(QWidget):
    """The first rows under their headings. `headed` is None while the chosen row cannot be the headings."""

    def __init__(self, changed: Callable[[str], None]) -> None:
        super().__init__()
        self._changed, self._sheets = changed, list[Cells]()
        self.headed: Headed | None = None
        self.sheet = chooser({}, lambda index: self._take_sheet())
        self.sheet.setAccessibleName(_("Sheet"))
        self.row = QSpinBox(maximum=10 * TITLE_ROWS)
        self.row.setSpecialValueText(_("None"))
        self.row.setKeyboardTracking(False)
        self.row.setAccessibleName(_("Row of the headings"))
        self.row.valueChanged.connect(self._take_row)
        self.table = QTableWidget()
        self.table.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.table.setTabKeyNavigation(False)
        self.table.setAccessibleName(_("The first rows"))
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.table.setWordWrap(False)
        self.table.verticalHeader().hide()
        self.table.horizontalHeader().setDefaultAlignment(parts.LEFT)
        self.table.horizontalHeader().setMaximumSectionSize(280)
        self._choosing, self._caption = QWidget(), parts.label(_("Sheet"))
        where = (self._caption, self.sheet, parts.label(_("Row of the headings")), self.row, parts.STRETCH)
        self._choosing.setLayout(parts.row(*where))
        self.setLayout(parts.column(self._choosing, self.table, gap=8))

    def show_sheets(self, sheets: list[Cells]) -> None:
        self._sheets = sheets
        fullest = max(range(len(sheets)), key=lambda index: min(len(sheets[index].lines), 5) * sheets[index].width)
        with QSignalBlocker(self.sheet):
            self.sheet.clear()
            self.sheet.addItems([sheet.title for sheet in sheets])
            self.sheet.setCurrentIndex(fullest)
        for widget in (self._caption, self.sheet):
            widget.setVisible(len(sheets) > 1)
        self._choosing.show()
        self._take_sheet()

    def show_stored(self, headed: Headed) -> None:
        self._choosing.hide()
        self._show(headed)

    def _take_sheet(self) -> None:
        with QSignalBlocker(self.row):
            self.row.setValue(self._sheets[self.sheet.currentIndex()].heading_row)
        self._take_row()

    def _take_row(self) -> None:
        cells, row = self._sheets[self.sheet.currentIndex()], self.row.value()
        try:
            self._show(wait_for(self, _("Reading {file}…").format(file=cells.file), lambda progress: cells.under(row)))
        except FieldmarkError as error:
            self.headed = None
            self.table.setColumnCount(0)
            self._changed(str(error))

    def _show(self, headed: Headed) -> None:
        self.headed, rows = headed, headed.rows[:SHOWN_ROWS]
        self.table.setRowCount(len(rows))
        self.table.setColumnCount(min(len(headed.headings), SHOWN_COLUMNS))
        self.table.setHorizontalHeaderLabels(headed.headings)
        for number, row in enumerate(rows):
            for column, text in enumerate(row[:SHOWN_COLUMNS]):
                self.table.setItem(number, column, QTableWidgetItem(text))
        for column in range(self.table.columnCount()):
            self.table.resizeColumnToContents(column)
            self.table.setColumnWidth(column, self.table.columnWidth(column) + 14)
        self._changed("")


class HeadingsScreen(Screen):
    def __init__(self, parent: QWidget, sheets: list[Cells]) -> None:
        super().__init__(parent, _("Are these your headings?"), _("Next"))
        self.preview = Preview(self.complain)
        advice = _("Each heading of {file} becomes a field. If these are not the headings, choose another row.")
        self.lay_out(advice.format(file=sheets[0].file), self.preview, size=(900, 480))
        self.preview.show_sheets(sheets)
        self.agree.setFocus()

    def hindrance(self) -> str:
        if not self.preview.headed:
            return self.problem.text()
        return "" if self.preview.headed.headings else _("There is nothing in that row or below it. Choose another.")
