"""One document's rows in an imported table."""

import re

from fieldmark.extraction.answers import Row
from fieldmark.review.spreadsheets.cells import CellError
from fieldmark.review.spreadsheets.notation import ROW
from fieldmark.review.spreadsheets.sheets import KeyedLine


class NumberedRows:
    """A row that is refused stays as a row that is not known, so that no table is confirmed with a row too few."""

    def __init__(self) -> None:
        self._rows: list[tuple[int | None, Row]] = []
        self._numbers: set[int] = set()

    def add(self, line: KeyedLine, row: Row, columns: int) -> None:
        number = _number(line)
        if number is None and line.cells.get(ROW, "") != "":
            raise CellError(f'column "{ROW}" has "{line.cells[ROW]}". Count each document\'s rows from 1')
        if number in self._numbers:
            raise CellError(f'column "{ROW}" has {number} twice for this file. Count its rows from 1')
        if any(row.values()) or len(row) < columns:
            self._append(number, row)

    def add_unknown(self, line: KeyedLine) -> None:
        self._append(_number(line), {})

    def allow_for(self, line: KeyedLine) -> None:
        """A line whose file is misspelled or missing may be one of these rows, if its number would fit in."""
        number = _number(line)
        if number is None or (number not in self._numbers and (number == 1 or number - 1 in self._numbers)):
            self._append(number, {})

    def _append(self, number: int | None, row: Row) -> None:
        self._rows.append((number, row))
        if number is not None:
            self._numbers.add(number)

    def in_order(self) -> tuple[Row, ...] | None:
        """By number if all have one. None when nothing at all is known of the rows that there are."""
        if self._rows and not any(row for _, row in self._rows):
            return None
        numbered = all(number is not None for number, _ in self._rows)
        return tuple(row for _, row in sorted(self._rows, key=lambda pair: (pair[0] or 0) if numbered else 0))


def _number(line: KeyedLine) -> int | None:
    match = re.fullmatch(r"(\d{1,9})(?:[.,]0*)?", str(line.cells.get(ROW, "")))
    return int(match[1]) if match else None
