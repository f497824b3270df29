"""Edits to a table. Each settles the rows down to the edited one, and leaves those below to be predicted again."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType

from fieldmark.extraction.answers import Answer, Prediction, Value
from fieldmark.extraction.document import Document
from fieldmark.extraction.fields import Field
from fieldmark.extraction.geometry import Place
from fieldmark.review.decisions.settling import decided, settled_row
from fieldmark.review.records import Cell, Record, Settled, SettledTable

Cells = dict[str, Cell]


class Grid:
    def __init__(self, record: Record, table: str, columns: Mapping[str, Field]) -> None:
        self._rows = record.grid(table)
        self._before = record.tables.get(table, SettledTable(()))
        self._columns = columns

    def set_cell(self, row: int, column: str, answer: Answer) -> SettledTable:
        if row == len(self._rows):
            return self.insert_row(row, {column: answer})
        cells = self._rows[row]
        return self._replaced(row, 1, [{**cells, column: decided(cells.get(column), answer)}])

    def check_row(self, row: int) -> SettledTable:
        return self._replaced(row, 1, [self._checked(self._rows[row])])

    def check_all(self) -> SettledTable:
        rows = (settled_row(self._checked(row), self._columns, "checked") for row in self._rows)
        return SettledTable(tuple(rows), whole=True)

    def insert_row(self, at: int, cells: Mapping[str, Answer] = MappingProxyType({})) -> SettledTable:
        return self._replaced(at, 0, [self._fixed(cells)])

    def delete_row(self, row: int) -> SettledTable:
        return self._shortened(row, 1, [])

    def merge_rows(self, row: int, document: Document) -> SettledTable:
        """Joins a row with the next. Texts run on, and for other types the upper value stays."""
        upper, lower = self._rows[row : row + 2]
        cells = {}
        for name, column in self._columns.items():
            above, below = _answer(upper, name), _answer(lower, name)
            if column.many:
                cells[name] = above + below
            elif above and below and column.type == "text":
                cells[name] = (_joined(above[0], below[0]),)
            else:
                cells[name] = above or below
        return self._shortened(row, 2, [self._fixed(cells)])

    def split_row(self, row: int, document: Document) -> SettledTable:
        """The row's last printed line becomes a row of its own. A row of one line gets an empty row below it."""
        cells = {name: _answer(self._rows[row], name) for name in self._columns}
        places = [place for answer in cells.values() for value in answer for place in value.places]
        last = max(places, key=lambda place: (place.page, place.box.centre[1]), default=None)
        low = {place for place in places if last and place.page == last.page and place.box.centre[1] >= last.box.y0}
        if low == set(places):
            return self.insert_row(row + 1)
        upper: dict[str, Answer] = dict.fromkeys(cells, ())
        lower: dict[str, Answer] = dict.fromkeys(cells, ())
        for name, answer in cells.items():
            for value in answer:
                above, below = [p for p in value.places if p not in low], [p for p in value.places if p in low]
                if above and below and self._columns[name].type == "text":
                    upper[name] += (_text_at(document, above),)
                    lower[name] += (_text_at(document, below),)
                else:
                    (lower if below and not above else upper)[name] += (value,)
        return self._replaced(row, 1, [self._fixed(upper), self._fixed(lower)])

    def _fixed(self, cells: Mapping[str, Answer]) -> Cells:
        return {name: Settled(cells.get(name, ()), "fixed") for name in self._columns}

    def _checked(self, row: Cells) -> Cells:
        return {name: decided(row.get(name, Prediction((), 0)), _answer(row, name)) for name in self._columns}

    def _shortened(self, start: int, count: int, new: Sequence[Cells]) -> SettledTable:
        """The next row is settled too, or else the table's end, so that the row that went is not predicted again."""
        following = self._rows[start + count : start + count + 1]
        return self._replaced(start, count + len(following), [*new, *following], ends=not following)

    def _replaced(self, start: int, count: int, new: Sequence[Cells], ends: bool = False) -> SettledTable:
        rows = [*self._rows[:start], *new, *self._rows[start + count :]]
        settled = max(start + len(new), len(self._before.rows) + len(new) - count)
        return SettledTable(
            tuple(settled_row(row, self._columns, "passed") for row in rows[:settled]),
            whole=ends or self._before.whole,
            below=tuple({name: _predicted(cell) for name, cell in row.items()} for row in rows[settled:]),
        )


def _answer(row: Cells, column: str) -> Answer:
    return row[column].answer if column in row else ()


def _predicted(cell: Cell) -> Prediction:
    """Without its other readings and reasons, which every step on the table would otherwise log again."""
    return Prediction(cell.answer, cell.confidence if isinstance(cell, Prediction) else 1.0)


def _joined(above: Value, below: Value) -> Value:
    canonical, printed = f"{above.canonical} {below.canonical}", f"{above.printed} {below.printed}".strip()
    return Value(canonical, printed, above.places + below.places, above.source if below.places else below.source)


def _text_at(document: Document, places: Sequence[Place]) -> Value:
    text = document.printed(document.spans(document.words_at(places)))
    return Value(text, text, tuple(places))
