"""Gathers what a spreadsheet and its tables say about each document."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from fieldmark.extraction.answers import Answer, Row
from fieldmark.review.project import Project
from fieldmark.review.records import Entry
from fieldmark.review.spreadsheets.cells import CellError, CellReader, DocumentText
from fieldmark.review.spreadsheets.grids import grids, names_a_total
from fieldmark.review.spreadsheets.names import Names
from fieldmark.review.spreadsheets.notation import FILE, ROW, STATUS, SpreadsheetError, restored, table_path
from fieldmark.review.spreadsheets.numbered_rows import NumberedRows
from fieldmark.review.spreadsheets.sheets import KeyedLine, KeyedSheet, best_sheet
from fieldmark.review.spreadsheets.xlsx_writer import sheet_titles
from fieldmark.review.translation import counted


@dataclass
class Keyed:
    entry: Entry
    fields: dict[str, Answer] = field(default_factory=dict)
    tables: dict[str, tuple[Row, ...]] = field(default_factory=dict)


class Gathering:
    """Reads every file before anything is stored, so that a file that is refused changes nothing."""

    def __init__(self, project: Project, path: Path) -> None:
        self._project, self._schema = project, project.schema
        self._left_out: set[int] = set()
        self._named: set[object] = set()
        self.documents: dict[int, Keyed] = {}
        self.refusals: list[str] = []
        self.notes: list[str] = []
        main, tables = _sheets(project, path)
        named = (line.cells.get(FILE) for sheet in (main, *tables.values()) if sheet for line in sheet.lines)
        for whole in project.splitting.split_as_named({restored(str(name)) for name in named}):
            self.notes.append(f"Split {whole} into the parts that {path.name} names.")
        self._names = Names(project.queue)
        if main:
            self._read_documents(main)
        listed = list(self.documents)
        for table, sheet in tables.items():
            self._read_table(table, sheet, listed)
        for table in self._schema.tables.keys() - tables.keys() if main else ():
            self.notes.append(f"There is no {table_path(path, table).name}, so the rows of {table} are not known.")

    def _lines(self, sheet: KeyedSheet) -> Iterator[KeyedLine]:
        """Less the rows of totals, unless a document is really called so."""
        for line in sheet.lines:
            name = line.cells.get(FILE, "")
            if not names_a_total(name) or self._names.meant(str(name)):
                yield line

    def _page(self, entry: Entry) -> DocumentText:
        return DocumentText(lambda: self._project.documents.words(entry.id).text, self._schema.locale)

    def _refuse(self, sheet: KeyedSheet, line: KeyedLine, cause: object) -> None:
        name = str(line.cells.get(FILE, ""))
        about = f" ({name})" if name and 'column "file"' not in str(cause) else ""
        self.refusals.append(f"{sheet.place}, row {line.number}{about}: {cause}.")

    def _read_documents(self, sheet: KeyedSheet) -> None:
        reader, skipped = CellReader(sheet, self._schema.fields, self._schema.locale), 0
        first_rows: dict[int, int] = {}
        for line in self._lines(sheet):
            self._named.add(line.cells.get(FILE))
            wanted = line.fault or STATUS not in sheet.headings or str(line.cells.get(STATUS)).lower() == "confirmed"
            entry, skipped = None, skipped + (not wanted)
            try:
                entry = self._names.entry(line.cells.get(FILE, ""))
                if wanted:
                    keyed = Keyed(entry, reader.answers(line, self._page(entry)))
                    if self.documents.setdefault(entry.id, keyed) != keyed:
                        raise CellError(f"row {first_rows[entry.id]} has other values for the same file. Keep only one")
                    first_rows.setdefault(entry.id, line.number)
                elif entry.id not in self.documents:
                    self._left_out.add(entry.id)
            except CellError as error:
                if wanted:
                    self._refuse(sheet, line, error)
                    self._left_out.update([entry.id] if entry else [])
        self.documents = {id: keyed for id, keyed in self.documents.items() if id not in self._left_out}
        if skipped:
            self.notes.append(f'{sheet.place}: skipped {counted(skipped, "row")} whose status is not "confirmed".')
        self._note(sheet, reader, [name for name in self._schema.fields if name not in sheet.headings])

    def _read_table(self, table: str, sheet: KeyedSheet, listed: list[int]) -> None:
        columns = self._schema.tables[table]
        reader = CellReader(sheet, columns, self._schema.locale)
        rows: dict[int, NumberedRows] = defaultdict(NumberedRows, {id: NumberedRows() for id in listed})
        strays: list[KeyedLine] = []
        for line in self._lines(sheet):
            try:
                entry = self._names.entry(line.cells.get(FILE, ""))
            except CellError as error:
                # A file that the documents' sheet names too has been refused or skipped there.
                if line.cells.get(FILE) not in self._named:
                    self._refuse(sheet, line, error)
                    strays.append(line)
                continue
            if entry.id not in self._left_out:
                self.documents.setdefault(entry.id, Keyed(entry))
                try:
                    rows[entry.id].add(line, reader.answers(line, self._page(entry)), len(columns))
                except CellError as error:
                    self._refuse(sheet, line, error)
                    rows[entry.id].add_unknown(line)
        for line in strays:
            name = str(line.cells.get(FILE, ""))
            alike = self._names.alike(name)
            for id in rows.keys() & [alike.id] if alike else () if name else rows:
                rows[id].allow_for(line)
        for id, numbered in rows.items():
            if (known := numbered.in_order()) is not None:
                self.documents[id].tables[table] = known
        self._note(sheet, reader, [name for name in columns if name not in sheet.headings])

    def _note(self, sheet: KeyedSheet, reader: CellReader, missing: list[str]) -> None:
        if sheet.ignored:
            self.notes.append(f"{sheet.place}: ignored columns that are not fields: {', '.join(sheet.ignored[:20])}.")
        if missing:
            self.notes.append(f"{sheet.place}: there is no column for {', '.join(missing)}, so that is not known.")
        if reader.by_locale:
            self.notes.append(
                f"{sheet.place}: {counted(len(reader.by_locale), 'value')} could be read in two ways, and neither the "
                f"other rows nor the page told which. Read {reader.by_locale[0]}. If that is wrong, write dates as "
                "2027-01-31 and amounts as 1234.50, and import again."
            )


def _sheets(project: Project, path: Path) -> tuple[KeyedSheet | None, dict[str, KeyedSheet]]:
    """The documents' sheet, unless the path is a table's own file, and the sheets of the tables that have one."""
    schema = project.schema
    if path.exists() and path.samefile(project.path):
        raise SpreadsheetError(f"{path.name} is the project itself. Give a CSV or XLSX file.")
    titles = sheet_titles(list(schema.tables))
    left, tables = grids(path, schema.locale), {}
    for table, columns in schema.tables.items():
        source, own = path, [grid for grid in left if grid.title.casefold() == titles[table].casefold()]
        if path.stem.casefold().endswith(f".{table.casefold()}"):
            own = left
        elif not own and (beside := _beside(path, table)):
            source, own = beside, grids(beside, schema.locale)
        if own:
            left = [grid for grid in left if grid not in own]
            tables[table] = _usable(source, best_sheet(source, own, columns, (FILE, ROW)), list(columns))
    if tables and not left:
        return None, tables
    return _usable(path, best_sheet(path, left, schema.fields, (FILE, STATUS)), list(schema.fields)), tables


def _beside(path: Path, table: str) -> Path | None:
    """Windows and macOS would find it in any letter case, so every system does."""
    wanted = [table_path(path.with_suffix(suffix), table).name for suffix in (path.suffix, ".csv", ".xlsx")]
    present = {other.name.casefold(): other for other in path.parent.iterdir()}
    if path.with_name(wanted[0]).exists():
        return path.with_name(wanted[0])
    return next((present[name.casefold()] for name in wanted if name.casefold() in present), None)


def _usable(path: Path, sheet: KeyedSheet | None, names: list[str]) -> KeyedSheet:
    if sheet is None or (names and not sheet.headings.keys() & set(names)):
        lacking = 'a column "file"' if sheet is None else "a column for any field"
        raise SpreadsheetError(
            f"{path.name} has no row of headings with {lacking}. Start it with: {','.join([FILE, *names])}"
        )
    return sheet
