"""Reads a spreadsheet whose headings are not known beforehand: a supplier list, or the sheet that she fills today."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice
from pathlib import Path
from statistics import median_low

from fieldmark.extraction.fields import Field
from fieldmark.extraction.values import conventions, parse_typed
from fieldmark.review.spreadsheets.grids import Grid, grids, names_a_total
from fieldmark.review.spreadsheets.notation import Content, SpreadsheetError
from fieldmark.review.spreadsheets.sheets import TITLE_ROWS
from fieldmark.review.translation import _

MOST_ROWS = 200_000
SAMPLE = 200
"""Rows that tell what a column holds, and how it is spelled."""

_AMOUNT = Field("amount", "amount")

Numbered = tuple[int, list[str]]


@dataclass(frozen=True)
class Headed:
    headings: tuple[str, ...]
    """All different. A column with neither a heading nor a value is left out."""
    rows: list[tuple[str, ...]]
    """Each has a text for every heading."""


@dataclass(frozen=True)
class Cells:
    """One sheet, before it is settled which row holds the headings."""

    file: str
    title: str
    separator: str
    lines: list[Numbered]

    @property
    def width(self) -> int:
        return max(sum(map(bool, cells)) for _number, cells in self.lines[:TITLE_ROWS])

    @property
    def heading_row(self) -> int:
        """The first row of words that is about as wide as those below it. Titles and notes above are narrower."""
        top = self.lines[: 2 * TITLE_ROWS]
        filled = [sum(map(bool, cells)) for _number, cells in top]
        wordy = [index for index, (_number, cells) in enumerate(top[:TITLE_ROWS]) if _wordy(cells)]
        usual = median_low(filled[len(filled) // 2 :])
        for index in wordy:
            later = [other for other in wordy if index < other <= index + 3]
            # A title that happens to hold the separator has an empty row under it, or a wider row of words.
            set_off = any(top[n][0] - top[n - 1][0] > 1 and filled[n] >= filled[index] for n in later[:1])
            titled = set_off and _wider_or_alone(top, filled, index, later[0])
            narrow = filled[index] < max(min(2, usual), 0.6 * usual)
            if not (narrow or titled or (filled[index] <= 2 and usual > filled[index] and later[:1] == [index + 1])):
                return top[index][0]
        return 0

    def under(self, heading_row: int) -> Headed:
        """0 says that there are no headings."""
        heading = next((cells for number, cells in self.lines if number == heading_row), [])
        below = [line for line in self.lines if line[0] > heading_row and line[1] != heading]
        for number, cells in below if self.separator and heading else ():
            if any(cells[len(heading) :]):
                text = _(
                    '{file}, row {row} has more cells than there are headings. Put quotes around a value with "{sign}".'
                )
                raise SpreadsheetError(text.format(file=self.file, row=number, sign=self.separator))
        used = sorted(
            {index for cells in (heading, *(cells for _n, cells in below)) for index, c in enumerate(cells) if c}
        )
        headings: dict[str, None] = {}
        for index in used:
            name = (heading[index] if index < len(heading) else "") or _("Column {number}").format(number=index + 1)
            headings[name if name not in headings else f"{name} ({index + 1})"] = None
        rows = [tuple(cells[index] if index < len(cells) else "" for index in used) for _number, cells in below]
        return Headed(tuple(headings), rows[:-1] if _ends_in_totals(rows) else rows)


def _ends_in_totals(rows: list[tuple[str, ...]]) -> bool:
    """A supplier may be called Total, so the last row also has to add up one of the columns."""
    if len(rows) < 3 or not any(map(names_a_total, rows[-1])):
        return False
    for *above, last in zip(*rows, strict=True):
        habits = conventions("en", "\n".join([*above[:SAMPLE], last]))
        if total := parse_typed(_AMOUNT, last, habits):
            amounts = filter(None, (parse_typed(_AMOUNT, text, habits) for text in above))
            if sum(map(Decimal, amounts)) == Decimal(total) != 0:
                return True
    return False


def _wider_or_alone(top: list[Numbered], filled: list[int], index: int, later: int) -> bool:
    """An empty row may also follow the headings. Then the next row is no wider, and the first names no date."""
    return filled[later] > filled[index] or bool(re.search(r"\d{4}", " ".join(top[index][1])))


def read_sheets(path: Path, locale: str, most: int | None = None) -> list[Cells]:
    """The sheets that hold anything. With `most`, only their first rows."""
    found = grids(path, locale)
    if found and found[0].separator:
        found = [max(found, key=_evenness)]
    decimal, sheets = conventions(locale).decimal, []
    for grid in found:
        rows = islice(grid.rows(), most or MOST_ROWS + 1)
        lines = [(number, [_text(cell, decimal) for cell in row]) for number, row in rows]
        if len(lines) > MOST_ROWS:
            text = _("{file} has more than {most:,} rows. Leave out those that are no longer in use.")
            raise SpreadsheetError(text.format(file=path.name, most=MOST_ROWS))
        lines = [line for line in lines if re.search(r"[^\W_]", "".join(line[1])) and not _names_separator(line)]
        if lines:
            sheets.append(Cells(path.name, grid.title, grid.separator, lines))
    if not sheets:
        raise SpreadsheetError(_("{file} is empty. Choose a file with a row of headings.").format(file=path.name))
    return sheets


def _names_separator(line: Numbered) -> bool:
    return line[0] == 1 and "".join(line[1]).lower() == "sep="


def _evenness(grid: Grid) -> tuple[bool, int, int]:
    """The right separator cuts most rows into the same number of cells, and a row of words among them."""
    rows: list[list[str]] = []
    with suppress(SpreadsheetError):  # With the wrong separator, quotes may well seem to be left open.
        rows += (list(map(str, row)) for _number, row in islice(grid.rows(), 2 * TITLE_ROWS))
    width, count = max(Counter(map(len, rows)).items(), key=lambda item: item[::-1], default=(0, 0))
    headed = any(len(row) >= width and _wordy(row) for row in rows[:TITLE_ROWS])
    first = next((index for index, row in enumerate(rows) if len(row) > 1), 0)
    cut = sum(len(row) > 1 for row in rows[first:])
    if headed and cut and 2 * cut > len(rows) - first and (width > 1 or first >= len(rows) - 2):
        return True, cut + count * (width > 1), max(map(len, rows))
    return False, sum(len(row) == 1 for row in rows), 0


def _wordy(cells: list[str]) -> bool:
    filled = [cell for cell in cells if cell]
    words = sum(sum(map(str.isalpha, cell)) > sum(map(str.isdigit, cell)) or cell == "#" for cell in filled)
    return words >= 0.7 * len(filled) > 0


def _text(cell: Content, decimal: str) -> str:
    if isinstance(cell, str):
        return " ".join(cell.split())
    return f"{cell:f}".replace(".", decimal) if isinstance(cell, Decimal) else cell.isoformat()
