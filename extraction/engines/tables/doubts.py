"""The evidence by which a table's cells, and its set of rows, are trusted or doubted."""

from typing import NamedTuple

import numpy as np
from scipy.special import logit

from fieldmark.extraction.engines.tables.arithmetic import ADDEND
from fieldmark.extraction.engines.tables.marks import BEFORE
from fieldmark.extraction.engines.tables.model import Finding
from fieldmark.extraction.layout import Floats


class CellSigns(NamedTuple):
    """The evidence on a cell. Sureness is in log odds."""

    always: float
    absent: float
    is_text: float
    sure: float
    """Of its least sure token."""
    unrivalled: float
    """That the likeliest token near it was rightly left out."""
    surest_in_row: float
    least_sure_in_row: float
    least_sure_on_document: float
    multiplies: float
    in_sum: float
    adds_up: float
    """The table adds up to a printed amount."""
    illegible: float
    wraps: float
    strangeness: float


class TableSigns(NamedTuple):
    """The evidence that no row is missing, and none too many."""

    always: float
    weakest_row: float
    unrivalled: float
    """That the likeliest token outside its rows was rightly left out."""
    least_sure_on_document: float
    log_length: float
    adds_up: float
    empty: float
    strangeness: float


# The weight of each sign before any table has been checked, and how far it may be expected to move.
_CELL_WEIGHTS = {
    "always": (-0.3, 1.0),
    "absent": (0.3, 0.7),
    "is_text": (-0.3, 0.7),
    "sure": (0.25, 0.15),
    "unrivalled": (0.2, 0.15),
    "surest_in_row": (0.15, 0.15),
    "least_sure_in_row": (0.1, 0.15),
    "least_sure_on_document": (0.05, 0.1),
    "multiplies": (0.4, 0.5),
    "in_sum": (0.4, 0.5),
    "adds_up": (0.5, 0.7),
    "illegible": (-3.0, 2.0),
    "wraps": (-0.5, 0.7),
    "strangeness": (-1.5, 1.0),
}
_TABLE_WEIGHTS = {
    "always": (-1.0, 1.0),
    "weakest_row": (0.3, 0.2),
    "unrivalled": (0.3, 0.2),
    "least_sure_on_document": (0.1, 0.2),
    "log_length": (-0.2, 0.3),
    "adds_up": (0.7, 0.6),
    "empty": (-1.0, 1.0),
    "strangeness": (-1.5, 1.0),
}
CELL_PRIOR, CELL_SPREAD = np.array([_CELL_WEIGHTS[name] for name in CellSigns._fields]).T
TABLE_PRIOR, TABLE_SPREAD = np.array([_TABLE_WEIGHTS[name] for name in TableSigns._fields]).T


def _sureness(chance: float) -> float:
    return float(logit(min(max(chance, 0.02), 0.9995)))


def evidence(finding: Finding, strangeness: float, below: int = -1) -> tuple[Floats, Floats]:
    """A row of evidence for each cell, row by row, and one for the table."""
    sheet, sums, odds = finding.clues.sheet, finding.clues.arithmetic, finding.odds[:, :BEFORE]
    unused = odds * (sheet.row > below)[:, None]
    for row in finding.cells:
        for index, cell in row.items():
            unused[cell.tokens, index] = 0
    rivals = np.maximum.reduceat(unused, sheet.row_starts)
    outside = np.ones(len(sheet.rows), dtype=bool)
    likeliest = np.maximum(odds.max(1), 1 - odds.sum(1))
    overall = _sureness(likeliest[sheet.row > below].min(initial=1))
    cells, weakest = [], 1.0
    for row in finding.cells:
        tokens = [token for cell in row.values() for token in cell.tokens]
        top, bottom = sheet.row[min(tokens)], sheet.row[max(tokens)]
        outside[top : bottom + 1] = False
        near = rivals[max(0, top - 1) : bottom + 2].max(0).tolist()
        own = {index: float(odds[cell.tokens, index].min()) for index, cell in row.items()}
        in_sum = bool((sums.summed[tokens] == ADDEND).any() or sums.running[tokens].any())
        weakest = min(weakest, sum(own.values()) / len(own))
        for index, column in enumerate(finding.clues.columns):
            mine = row[index].tokens if index in row else []
            legible = min((sheet.document.words[sheet.word[token]].confidence for token in mine), default=1.0)
            signs = CellSigns(
                always=1,
                absent=not mine,
                is_text=column.type == "text",
                sure=_sureness(own.get(index, 1 - near[index])),
                unrivalled=_sureness(1 - near[index]),
                surest_in_row=_sureness(max(own.values())),
                least_sure_in_row=_sureness(min(own.values())),
                least_sure_on_document=overall,
                multiplies=sums.proof[tokens].max() / 2,
                in_sum=in_sum,
                adds_up=finding.adds_up,
                illegible=1 - legible,
                wraps=bool(mine) and sheet.row[mine[0]] != sheet.row[mine[-1]],
                strangeness=strangeness,
            )
            cells.append(signs)
    table = TableSigns(
        always=1,
        weakest_row=_sureness(weakest) if finding.cells else 0,
        unrivalled=_sureness(1 - rivals[outside].max(initial=0)),
        least_sure_on_document=overall,
        log_length=np.log1p(len(finding.cells)),
        adds_up=finding.adds_up,
        empty=not finding.cells,
        strangeness=strangeness,
    )
    return np.array(cells, dtype=np.float64).reshape(-1, len(CELL_PRIOR)), np.array(table, dtype=np.float64)


def reasons(cell: Floats) -> tuple[str, ...]:
    """A cell's evidence in a clerk's words."""
    signs = CellSigns(*cell.tolist())
    said = (
        (signs.multiplies > 0.5, "The figures of its row multiply out."),
        (signs.adds_up > 0.5, "The rows add up to an amount on the document."),
        (min(signs.sure, signs.unrivalled) < 1, "Another reading is possible."),
        (signs.illegible > 0.15, "The print is hard to read here."),
        (signs.wraps > 0, "It runs over several lines."),
        (signs.strangeness > 0.5, "No confirmed table looks like this one."),
    )
    return tuple(reason for holds, reason in said if holds)
