"""The overview: how the learning goes, above a table of all documents and values."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QFrame, QHeaderView, QTableView, QWidget

from fieldmark.app.window import parts, theme
from fieldmark.app.window.daily.all_values import INDENT, AllValues, ValueCells
from fieldmark.app.window.daily.chart import Chart
from fieldmark.app.window.daily.pile_view import Key, PileView
from fieldmark.app.window.workbench import Workbench
from fieldmark.review import overview
from fieldmark.review.batches import Sent
from fieldmark.review.desk import exported
from fieldmark.review.documents.queue import Selection
from fieldmark.review.project import Project
from fieldmark.review.translation import _, ngettext

CATCH_UP = 1000
NAME_WIDTH, PLAIN, WORDY = 200, 124, 200
KEYS = {
    "open": Key(_("Open the document at this field"), "Return", lambda view: view.open_document()),
    "sort": Key(_("Sort by this field"), "Space", lambda view: view.sort_by(view.table.currentIndex().column())),
    "escape": Key("", "Esc", lambda view: view.escape()),
}
FILTERS: dict[str, Callable[[Project], list[int]]] = {
    _("All documents"): lambda project: project.queue.ids(),
    _("To review"): lambda project: project.queue.ids(Selection(("to review",))),
    _("Not yet exported"): lambda project: project.batches.new(),
    _("Changed after they went out"): lambda project: list(project.batches.flagged()),
}


class Gathered(NamedTuple):
    ids: list[int]
    flagged: int
    curve: overview.Curve


class Overview(PileView):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench, KEYS, bench.desk)
        self._project, self.values = bench.desk.project, AllValues(bench.desk)
        self._order: tuple[int, bool] | None = None
        """The column that is sorted by, and whether its values fall."""
        self._wanted: tuple[int | None, int] | None = None
        """The document and column to stand on, once the rows are there."""
        self._sized = False
        self.chart = Chart({name: self.values.labels[name] for name in overview.learnable(self._project)})
        self.filter, self.count = QComboBox(), parts.label(tone="faint")
        self.filter.addItems(list(FILTERS))
        self.filter.setAccessibleName(_("Which documents"))
        self.filter.currentIndexChanged.connect(lambda: self._gather())
        self.flagged = parts.button("", lambda: self.filter.setCurrentIndex(len(FILTERS) - 1), "quiet", focus=False)
        self.flagged.hide()
        self.table = self._table()
        self.empty = parts.label(tone="faint", wrap=True)
        self.empty.setAlignment(parts.CENTRE)
        self.table.viewport().setLayout(parts.column(self.empty))

        back = self.link("escape", _("Back to the documents"))
        head = parts.row(parts.label(_("Overview"), bold=True), parts.STRETCH, back, margins=(12, 4))
        tools = parts.row(
            self.filter, self.count, self.flagged, parts.STRETCH, self.link("sort"), self.link("open"), margins=(12, 5)
        )
        strips = [parts.styled(QWidget(), "strip", layout) for layout in (head, tools)]
        self.setLayout(parts.column(strips[0], self.chart, strips[1], self.table))
        self.table.installEventFilter(self)
        bench.desk.queue_changed.listen(parts.soon(self, self._gather, CATCH_UP))

    def _table(self) -> QTableView:
        table = QTableView(showGrid=False, cornerButtonEnabled=False)
        table.setTabKeyNavigation(False)
        table.setModel(self.values)
        table.setItemDelegate(ValueCells(self.values))
        table.setAccessibleName(_("All documents and their values"))
        table.setFrameShape(QFrame.Shape.NoFrame)
        table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        table.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        table.doubleClicked.connect(lambda: self.run(KEYS["open"]))
        names, titles = table.verticalHeader(), table.horizontalHeader()
        names.setFixedWidth(NAME_WIDTH)
        names.setResizeContentsPrecision(0)
        names.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        names.setDefaultSectionSize(self.fontMetrics().height() + 12)
        names.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        names.setFont(theme.font(0.95))
        names.setStyleSheet("QHeaderView::section { color: palette(text); }")
        names.sectionDoubleClicked.connect(lambda: self.run(KEYS["open"]))
        titles.setHighlightSections(False)
        titles.setStyleSheet(f"QHeaderView::section {{ padding: 3px {INDENT}px; }}")
        corner = parts.label(_("Document"), tone="faint")
        corner.setParent(table)
        corner.setGeometry(8, 0, NAME_WIDTH - 8, titles.sizeHint().height())
        titles.sectionClicked.connect(self.sort_by)
        return table

    def _size_columns(self) -> None:
        """Texts share the room that the others leave."""
        titles, fields, names = self.table.horizontalHeader(), self._project.schema.fields, self.values.names
        wordy = [column for column, name in enumerate(names) if name in fields and fields[name].type == "text"]
        widths = [
            max(WORDY if column in wordy else PLAIN, titles.sectionSizeHint(column)) for column in range(len(names))
        ]
        widths[1] = (
            self.fontMetrics().horizontalAdvance(exported.in_short(Sent(99, "new", withdrawn=True))) + INDENT + 8
        )
        spare = max(0, self.width() - NAME_WIDTH - sum(widths) - 16)
        for column, width in enumerate(widths):
            titles.resizeSection(column, width + (spare // len(wordy) if column in wordy else 0))

    def start(self) -> None:
        desk = self.bench.desk
        if desk.entry:
            self._wanted = desk.entry.id, self.values.names.index(desk.spot.name if desk.spot else None)
        self.come_up()
        self.table.setFocus()
        self.values.row_of.cache_clear()
        self._gather()

    def sort_by(self, column: int) -> None:
        """Rising, falling, and then in the order in which the documents were added."""
        if column < 0 or self.values.names[column] not in self._project.schema.fields:
            self.bench.desk.say(_("Go to a field’s column to sort by it."))
            return
        self._order = None if self._order == (column, True) else (column, self._order == (column, False))
        way = Qt.SortOrder.DescendingOrder if self._order == (column, True) else Qt.SortOrder.AscendingOrder
        self.table.horizontalHeader().setSortIndicator(column, way)
        self.table.horizontalHeader().setSortIndicatorShown(bool(self._order))
        self._wanted = None, column
        self._gather()

    def open_document(self) -> None:
        if (index := self.table.currentIndex()).isValid():
            self.bench.desk.open(self.values.ids[index.row()], self.values.names[index.column()])
            self.bench.desk.say(_("{key} takes you back to the overview.").format(key=parts.key_name("Ctrl+T")))

    def _gather(self) -> None:
        if not self.isVisible():
            return
        project, asked = self._project, (self.filter.currentText(), self._order)
        name = self.values.names[self._order[0]] if self._order else None
        falling = bool(self._order and self._order[1])

        def gather() -> Gathered:
            ids = FILTERS[asked[0]](project)
            ids = overview.by_value(project, ids, name, falling=falling) if name else ids
            return Gathered(ids, len(project.batches.flagged()), overview.learning_curve(project))

        def show(gathered: Gathered) -> None:
            if asked == (self.filter.currentText(), self._order):
                self._show(gathered)

        self.empty.setText("" if self.values.ids else _("Counting…"))
        self.bench.in_background(gather, show)

    def _show(self, gathered: Gathered) -> None:
        index, ids, moved = self.table.currentIndex(), gathered.ids, gathered.ids != self.values.ids
        here = self.values.ids[index.row()] if index.isValid() else None
        document, column = self._wanted or (here, max(0, index.column()))
        if not self._sized:
            self._sized = True
            self._size_columns()
        self.values.show_documents(ids)
        if ids and (moved or self._wanted):
            self.table.setCurrentIndex(self.values.index(ids.index(document) if document in ids else 0, column))
            self.table.doItemsLayout()
            self.table.scrollTo(self.table.currentIndex())
        self._wanted = None
        self.chart.show_curve(gathered.curve)
        self.count.setText(ngettext("{n} document", "{n} documents", len(ids)))
        words = ngettext("{n} changed after it went out", "{n} changed after they went out", gathered.flagged)
        self.flagged.setText(parts.literal(words))
        self.flagged.setVisible(bool(gathered.flagged))
        none = _("There is no such document. Choose another kind above.")
        if not ids:
            self.empty.setText(none if self._project.queue.counts() else _("No documents yet. Drop some here."))
        self.empty.setVisible(not ids)
