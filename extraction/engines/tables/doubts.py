"""The evidence by which a table's cells, and its set of rows, are trusted or doubted."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from fieldmark.extraction.answers import Answer, Row
from fieldmark.extraction.engines.calibration import Calibration
from fieldmark.extraction.engines.tables.arithmetic import ADDEND
from fieldmark.extraction.engines.tables.marks import BEFORE, Item
from fieldmark.extraction.engines.tables.model import Finding
from fieldmark.extraction.engines.tables.sheet import Flags
from fieldmark.extraction.fields import Field
from fieldmark.extraction.layout import Floats
from fieldmark.extraction.values import same
from fieldmark.extraction.values.characters import bare

CELL_PRIOR, CELL_SPREAD = np.array(
    [
        (-0.3, 1.0),  # Any cell.
        (0.3, 0.7),  # It is absent.
        (-0.3, 0.7),  # It is text.
        (0.25, 0.15),  # Its least sure token.
        (0.2, 0.15),  # The likeliest token near it that was left out.
        (0.15, 0.15),  # The surest cell in its row.
        (0.1, 0.15),  # The least sure cell in its row.
        (0.05, 0.1),  # The least sure token on the document.
        (0.4, 0.5),  # Its row multiplies out.
        (0.4, 0.5),  # Its row is in a sum.
        (0.5, 0.7),  # The table adds up to a printed amount.
        (-3.0, 2.0),  # It is hard to read.
        (-0.5, 0.7),  # It takes several printed rows.
        (-1.5, 1.0),  # The layout is unfamiliar.
    ]
).T
TABLE_PRIOR, TABLE_SPREAD = np.array(
    [
        (-1.0, 1.0),  # Any table.
        (0.3, 0.2),  # Its weakest row.
        (0.3, 0.2),  # The likeliest token outside its rows.
        (0.1, 0.2),  # The least sure token on the document.
        (-0.2, 0.3),  # The log of its length.
        (0.7, 0.6),  # It adds up to a printed amount.
        (-1.0, 1.0),  # It is empty.
        (-1.5, 1.0),  # The layout is unfamiliar.
    ]
).T


def _sureness(chance: float) -> float:
    return float(logit(min(max(chance, 0.02), 0.9995)))


def evidence(finding: Finding, columns: Sequence[Field], strangeness: float, below: int = -1) -> tuple[Floats, Floats]:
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
        shared = [_sureness(max(own.values())), _sureness(min(own.values())), overall, sums.proof[tokens].max() / 2]
        for index, column in enumerate(columns):
            mine = row[index].tokens if index in row else []
            legible = min((sheet.document.words[sheet.word[token]].confidence for token in mine), default=1.0)
            wraps = bool(mine) and sheet.row[mine[0]] != sheet.row[mine[-1]]
            sure, alone = _sureness(own.get(index, 1 - near[index])), _sureness(1 - near[index])
            cells.append(
                [
                    1,
                    not mine,
                    column.type == "text",
                    sure,
                    alone,
                    *shared,
                    in_sum,
                    finding.adds_up,
                    1 - legible,
                    wraps,
                    strangeness,
                ]
            )
    missed = _sureness(1 - rivals[outside].max(initial=0))
    count = len(finding.cells)
    table = [
        1,
        _sureness(weakest) if count else 0,
        missed,
        overall,
        np.log1p(count),
        finding.adds_up,
        not count,
        strangeness,
    ]
    return np.array(cells, dtype=np.float64).reshape(-1, len(CELL_PRIOR)), np.array(table, dtype=np.float64)


def reasons(cell: Floats) -> tuple[str, ...]:
    """A cell's evidence in a clerk's words."""
    _, _, _, own, alone, _, _, _, multiplies, _, adds_up, illegible, wraps, strange = cell.tolist()
    said = (
        (multiplies > 0.5, "The figures of its row multiply out."),
        (adds_up > 0.5, "The rows add up to an amount on the document."),
        (min(own, alone) < 1, "Another reading is possible."),
        (illegible > 0.15, "The print is hard to read here."),
        (wraps > 0, "It runs over several lines."),
        (strange > 0.5, "No confirmed table looks like this one."),
    )
    return tuple(reason for holds, reason in said if holds)


@dataclass(frozen=True)
class Outcome:
    """How the prediction fared for a document that had not been learned from."""

    cells: Floats
    cells_right: Flags
    table: Floats
    table_right: bool
    missed: int
    """The cells of true rows that were not found."""

    @property
    def wrong(self) -> int:
        return int((~self.cells_right).sum()) + self.missed

    @classmethod
    def of(
        cls, finding: Finding, columns: Sequence[Field], strangeness: float, rows: Sequence[Row], items: Sequence[Item]
    ) -> "Outcome":
        """`items` holds the tokens of each true row."""
        owners = {token: number for number, item in enumerate(items) for cell in item.values() for token in cell}
        verdicts: list[bool | None] = []
        met: set[int] = set()
        for row, found in zip(finding.cells, finding.rows, strict=True):
            votes = [owners[token] for cell in row.values() for token in cell.tokens if token in owners]
            number = max(set(votes) - met, key=votes.count, default=None)
            if number is None:
                verdicts += [False] * len(columns)
            else:
                met.add(number)
                verdicts += [_agrees(column, found[column.name], rows[number].get(column.name)) for column in columns]
        cells, table = evidence(finding, columns, strangeness)
        known = [index for index, verdict in enumerate(verdicts) if verdict is not None]
        right = np.array([verdicts[index] for index in known], dtype=bool)
        missed = sum(map(bool, (cell for number, row in enumerate(rows) if number not in met for cell in row.values())))
        return cls(cells[known], right, table, len(met) == len(rows) == len(finding.rows), missed)


def _agrees(column: Field, found: Answer, true: Answer | None) -> bool | None:
    if true is None or column.keyed:
        return None
    if column.type == "text":
        return [bare(value.canonical) for value in found] == [bare(value.canonical) for value in true]
    return len(found) == len(true) and all(
        same(column, one.canonical, other.canonical) for one, other in zip(found, true, strict=True)
    )


@dataclass(frozen=True)
class Trust:
    cells: Calibration
    table: Calibration

    @classmethod
    def fit(cls, outcomes: Sequence[Outcome]) -> "Trust":
        cells = np.concatenate([np.empty((0, len(CELL_PRIOR))), *(one.cells for one in outcomes)])
        right = np.concatenate([np.empty(0, dtype=bool), *(one.cells_right for one in outcomes)])
        tables = np.array([one.table for one in outcomes]).reshape(-1, len(TABLE_PRIOR))
        whole = np.array([one.table_right for one in outcomes], dtype=bool)
        return cls(
            Calibration.fit(cells, right, CELL_PRIOR, CELL_SPREAD),
            Calibration.fit(tables, whole, TABLE_PRIOR, TABLE_SPREAD),
        )
