"""How predictions fared on confirmed tables, and the confidence that follows from that."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fieldmark.extraction.answers import Answer, Row
from fieldmark.extraction.engines.calibration import Calibration
from fieldmark.extraction.engines.tables.doubts import CELL_PRIOR, CELL_SPREAD, TABLE_PRIOR, TABLE_SPREAD, evidence
from fieldmark.extraction.engines.tables.marks import Item
from fieldmark.extraction.engines.tables.model import Finding
from fieldmark.extraction.fields import Field
from fieldmark.extraction.layout import Floats
from fieldmark.extraction.study.tokens import Flags
from fieldmark.extraction.values import same
from fieldmark.extraction.values.characters import bare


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
    def of(cls, finding: Finding, strangeness: float, rows: Sequence[Row], items: Sequence[Item]) -> "Outcome":
        """`items` holds the tokens of each true row."""
        columns = finding.clues.columns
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
        cells, table = evidence(finding, strangeness)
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
