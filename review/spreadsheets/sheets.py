"""Finds the row of headings in a grid, and which column each field has."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from fieldmark.extraction.fields import Field
from fieldmark.extraction.values.characters import bare
from fieldmark.review.spreadsheets.grids import Grid
from fieldmark.review.spreadsheets.notation import FILE, UNKNOWN, Content, SpreadsheetError, field_columns

TITLE_ROWS = 50
"""The headings are looked for this far down."""
FILE_HEADINGS = ("filename", "document", "documentname", "path", "filepath")


class KeyedLine(NamedTuple):
    number: int
    cells: dict[str, Content]
    """By the heading that an export would give the column. A column that the line lacks is left out."""
    fault: str = ""


@dataclass(frozen=True)
class KeyedSheet:
    place: str
    """The file's name, and in a workbook the sheet's."""
    separator: str
    headings: dict[str, str]
    """From each column's heading in an export to its heading here."""
    ignored: list[str]
    lines: list[KeyedLine]


def best_sheet(path: Path, grids: Iterable[Grid], fields: Mapping[str, Field], own: Sequence[str]) -> KeyedSheet | None:
    """The grid in which the most columns are recognised, or None when none has a column of file names."""
    meanings = _meanings(fields, own)
    best, best_count = None, 0
    for grid in grids:
        # With the wrong separator, quotes may well seem to be left open.
        with suppress(SpreadsheetError) if grid.separator else nullcontext():
            for index, (_, row) in enumerate(islice(grid.rows(), TITLE_ROWS)):
                columns = _columns(row, meanings)
                if FILE in columns and (count := len(set(columns) - {None})) > best_count:
                    best, best_count = (grid, index, row, columns), count
    if best is None:
        return None
    grid, index, row, columns = best
    below = islice(grid.rows(), index + 1, None)
    place = f"{path.name}, sheet {grid.title}" if grid.title else path.name
    headings: dict[str, str] = {}
    for column, heading in zip(columns, row, strict=True):
        if column in headings:
            raise SpreadsheetError(
                f'{place}: the columns "{headings[column]}" and "{heading}" both stand for {column}. Remove one.'
            )
        if column:
            headings[column] = str(heading)
    ignored = [str(heading) for column, heading in zip(columns, row, strict=True) if not column and heading != ""]
    lines = [_line(number, cells, columns, grid) for number, cells in below if cells != row and _says_anything(cells)]
    return KeyedSheet(place, grid.separator, headings, ignored, lines)


def _meanings(fields: Mapping[str, Field], own: Sequence[str]) -> list[dict[str, str]]:
    """From `bare` headings to columns: by name, by label, and by other words for a file."""
    columns = list(field_columns(fields.values(), confidence=True))
    labels: dict[str, list[str]] = {}
    for heading, field, part in columns:
        assert field
        labels.setdefault(bare(field.label + ("" if part == "value" else part)), []).append(heading)
    return [
        {bare(heading): heading for heading in (*own, *(column.heading for column in columns))},
        {label: headings[0] for label, headings in labels.items() if label and len(headings) == 1},
        dict.fromkeys(FILE_HEADINGS, FILE),
    ]


def _columns(row: Sequence[Content], meanings: Sequence[Mapping[str, str]]) -> list[str | None]:
    """A heading that is a column's very name wins it over one that is only like it."""
    whole = [bare(str(heading)) for heading in row]
    without_remarks = [bare(re.sub(r"[(\[][^()\[\]]*[)\]]\W*\Z", "", str(heading))) for heading in row]
    columns: list[str | None] = [None] * len(row)
    for headings in (whole, without_remarks):
        for meaning in meanings:
            taken = set(columns)
            for index, heading in enumerate(headings):
                if columns[index] is None and meaning.get(heading) not in taken:
                    columns[index] = meaning.get(heading)
    return columns


def _says_anything(cells: Sequence[Content]) -> bool:
    """A ruled line of dashes does not."""
    return any(cell == UNKNOWN or any(map(str.isalnum, str(cell))) for cell in cells)


def _line(number: int, cells: list[Content], columns: Sequence[str | None], grid: Grid) -> KeyedLine:
    if not grid.separator:
        cells = cells + [""] * (len(columns) - len(cells))
    named = {column: cell for column, cell in zip(columns, cells, strict=False) if column}
    if grid.separator and any(cells[len(columns) :]):
        cause = f"it has {len(cells)} cells under {len(columns)} headings"
        return KeyedLine(number, named, f'{cause}. Put quotes around a value that holds "{grid.separator}"')
    return KeyedLine(number, named)
