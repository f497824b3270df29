"""Turns confirmed rows into the tags that their document's tokens should get."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fieldmark.extraction.answers import Row
from fieldmark.extraction.engines.tables.survey import Survey
from fieldmark.extraction.study.tokens import Flags

BEFORE, BETWEEN, AFTER = -3, -2, -1
"""The tags after the columns' own, for tokens in no cell: above the table, within it and below it."""

Item = dict[int, list[int]]
"""The tokens of a table's row, by column."""


@dataclass(frozen=True)
class Marks:
    allowed: Flags
    """By token and tag. A token may have several where a cell is not known, or was not found on the page."""
    items: list[Item]
    """One for each row. It is empty if the row was not found on the page."""


def marks_of(survey: Survey, rows: Sequence[Row]) -> Marks:
    sheet, columns = survey.sheet, survey.columns
    allowed = np.zeros((len(sheet), len(columns) + 3), dtype=bool)
    tags = np.full(len(sheet), -1)
    items, lost = [], False
    for row in rows:
        item, unknown = {}, []
        for index, column in enumerate(columns):
            tokens = sheet.tokens_at([place for value in row.get(column.name, ()) for place in value.places])
            if tokens := [token for token in tokens if survey.possible[token, index]]:
                item[index], tags[tokens] = tokens, index
            elif row.get(column.name, True):
                unknown.append(index)
        items.append(item)
        if item:
            printed = [int(sheet.row[token]) for tokens in item.values() for token in tokens]
            first, end = np.searchsorted(sheet.row, [min(printed) - 1, max(printed) + 2])
            allowed[first:end, unknown] = True
        else:
            allowed[:, unknown], lost = True, lost or bool(unknown)
    marked = np.flatnonzero(tags >= 0)
    top, bottom = (sheet.row[marked[0]], sheet.row[marked[-1]]) if len(marked) else (len(sheet.rows), -1)
    allowed[:, BEFORE] = sheet.row < top
    allowed[:, BETWEEN] = (sheet.row >= top) & (sheet.row <= bottom)
    allowed[:, AFTER] = sheet.row > bottom
    allowed[:, BETWEEN] |= lost
    allowed[:, :BEFORE] &= survey.possible
    allowed[marked] = False
    allowed[marked, tags[marked]] = True
    return Marks(allowed, items)
