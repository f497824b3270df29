"""Gathers tagged tokens into the table's rows, each of which may take several printed rows."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np

from fieldmark.extraction.engines.tables.clues import S
from fieldmark.extraction.engines.tables.marks import BEFORE, Item
from fieldmark.extraction.engines.tables.sheet import Reading, Sheet, is_free
from fieldmark.extraction.engines.tables.tagger import Weights
from fieldmark.extraction.fields import Field
from fieldmark.extraction.layout import Floats

LEAST_GAIN = -3.5
MOST_LINES = 14
"""Printed rows with cells, in one row of the table."""
STRONG = 5.0
"""No token counts for more, so that one sure tag does not make a row by itself."""

Columns = frozenset[int]


class Cell(NamedTuple):
    tokens: Sequence[int]
    gain: float
    """The log odds that the tokens belong to the column rather than to none."""
    reading: Reading | None = None


@dataclass(frozen=True)
class Habits:
    """How confirmed rows are made up."""

    filled: Counter[Columns]
    """How often just these columns had a value."""
    openers: Counter[Columns]
    """How often a printed row with just these columns began a row of the table."""
    followers: Counter[Columns]

    @classmethod
    def of(cls, sheet: Sheet, items: Iterable[Item]) -> "Habits":
        habits = cls(Counter(), Counter(), Counter())
        for item in filter(None, items):
            habits.filled[frozenset(item)] += 1
            cells = sorted((sheet.row[token], column) for column, tokens in item.items() for token in tokens)
            lines = [frozenset(column for _, column in line) for _, line in groupby(cells, lambda cell: cell[0])]
            habits.openers[lines[0]] += 1
            habits.followers.update(lines[1:])
        return habits

    @classmethod
    def joined(cls, several: Iterable["Habits"]) -> "Habits":
        habits = cls(Counter(), Counter(), Counter())
        for one in several:
            habits.filled.update(one.filled)
            habits.openers.update(one.openers)
            habits.followers.update(one.followers)
        return habits

    def of_filling(self, columns: Columns, width: int) -> float:
        """The log of how usual such a row is, beside the most usual."""
        rows = self.filled.total()
        present = [sum(count for some, count in self.filled.items() if index in some) for index in range(width)]
        shares = [(count + 1.5) / (rows + 2) for count in present]
        alone = math.prod(share if index in columns else 1 - share for index, share in enumerate(shares))
        usual = math.prod(max(share, 1 - share) for share in shares)
        return math.log((self.filled[columns] + 3 * alone) / (max(self.filled.values(), default=0) + 3 * usual))

    def of_opening(self, columns: Columns) -> float:
        """The log odds that a printed row with these columns begins a row."""
        return math.log((self.openers[columns] + 1) / (self.followers[columns] + 1))


def gains(odds: Weights) -> Floats:
    """By token and column. Only a token's likeliest column can gain from it."""
    columns = odds[:, :BEFORE].astype(np.float64) + 1e-9
    rest = np.maximum(
        odds[:, BEFORE:].sum(1, keepdims=True),
        columns.max(1, keepdims=True) * (columns < columns.max(1, keepdims=True)),
    )
    return np.asarray(np.log(columns / (rest + 1e-9)).clip(max=STRONG))


class Assembly:
    def __init__(self, sheet: Sheet, columns: Sequence[Field], habits: Habits, gain: Floats) -> None:
        self._sheet, self._columns, self._habits, self._gain = sheet, columns, habits, gain
        self._filling: dict[Columns, float] = {}
        self.lines: dict[int, dict[int, list[Cell]]] = {}
        """The cells that each printed row offers, by column, the best first."""
        for index, column in enumerate(columns):
            for cell in self._runs(index) if is_free(column) else self._readings(index):
                self.lines.setdefault(int(sheet.row[cell.tokens[0]]), {}).setdefault(index, []).append(cell)

    def _readings(self, index: int) -> list[Cell]:
        gain = self._gain[:, index].tolist()
        readings = [one for one in self._sheet.readings(self._columns[index]) if gain[one.tokens[-1]] > LEAST_GAIN]
        readings.sort(key=lambda one: (-sum(gain[token] for token in one.tokens), one.span.start - one.span.end))
        cells = (Cell(one.tokens, sum(gain[token] for token in one.tokens) / len(one.tokens), one) for one in readings)
        return [cell for cell in cells if cell.gain > LEAST_GAIN]

    def _runs(self, index: int) -> list[Cell]:
        """In each printed row, the run of tokens that gains most."""
        sheet, gain, cells = self._sheet, self._gain[:, index].tolist(), []
        for row in np.unique(sheet.row[self._gain[:, index] > LEAST_GAIN]).tolist():
            best, run, start, total = -math.inf, range(0), 0, -math.inf
            for token in sheet.rows[row]:
                start, total = (start, total + gain[token]) if total > -S.get("glue", 0.5) else (token, gain[token])
                if total > best:
                    best, run = total, range(start, token + 1)
            cells.append(Cell(run, best / len(run)))
        return cells

    def rows(self, below: int = -1) -> list[dict[int, Cell]]:
        """The best way to part the printed rows below a given one into the table's rows."""
        lines = sorted(line for line in self.lines if line > below)
        sure = [frozenset(c for c, cells in self.lines[line].items() if cells[0].gain > 0) for line in lines]
        lead = next((columns for columns in sure if columns), frozenset())
        best: list[tuple[float, int, dict[int, Cell]]] = [(0.0, 0, {})] * (len(lines) + 1)
        best[1:] = [(-math.inf, 0, {})] * len(lines)
        for first in range(len(lines)):
            if best[first][0] > best[first + 1][0]:
                best[first + 1] = best[first][0], first, {}
            if self.lines[lines[first]] and max(cells[0].gain for cells in self.lines[lines[first]].values()) < -2:
                continue
            opening = self._opening(lines[first], sure[first], lead)
            cells: dict[int, Cell] = {}
            joints = 0.0
            for last in range(first, min(first + MOST_LINES, len(lines))):
                if last > first and len(sure[last]) > 1 and sure[last] == sure[first] and self._typed(sure[last]):
                    break
                joints += self._joint(lines[last - 1], lines[last]) if last > first else 0
                self._take(cells, lines[last])
                score, kept = self._kept(cells)
                score += best[first][0] + opening + joints
                if kept and score > best[last + 1][0]:
                    best[last + 1] = score, first, kept
        rows, end = [], len(lines)
        while end:
            _, end, kept = best[end]
            rows += [kept] if kept else []
        return rows[::-1]

    def _typed(self, columns: Columns) -> bool:
        return not all(is_free(self._columns[index]) for index in columns)

    def _opening(self, line: int, sure: Columns, lead: Columns) -> float:
        """Rows tend to begin as confirmed ones did, and as the document's first one does."""
        like_first = len(sure & lead) / max(1, len(sure | lead))
        return (
            0.5 * min(0.0, max(-3, self._habits.of_opening(sure)))
            + S.get("lead", 1.5) * (like_first - 1)
            + S.get("open", 0.0)
        )

    def _joint(self, upper: int, lower: int) -> float:
        """What it costs to keep two printed rows in one row of the table."""
        gaps = self._sheet.row_gaps[upper + 1 : lower + 1]
        return -float(0.25 * np.minimum(gaps, 5).sum())

    def _take(self, cells: dict[int, Cell], line: int) -> None:
        for index, (cell, *_) in self.lines[line].items():
            held = cells.get(index)
            if held and not held.reading and held.gain > 0 and cell.gain > 0:
                cells[index] = Cell([*held.tokens, *cell.tokens], held.gain + S.get("wrap", 0.5) * cell.gain)
            elif not held or cell.gain > held.gain:
                cells[index] = cell

    def _kept(self, cells: dict[int, Cell]) -> tuple[float, dict[int, Cell]]:
        """The likeliest cells, with as many of the doubtful ones as make a usual row."""
        best: tuple[float, dict[int, Cell]] = -math.inf, {}
        kept: dict[int, Cell] = {}
        total, used = 0.0, set[int]()
        for index, cell in sorted(cells.items(), key=lambda pair: -pair[1].gain):
            if not used.isdisjoint(cell.tokens):
                if cell.reading or not (rest := [token for token in cell.tokens if token not in used]):
                    continue
                cell = cell._replace(tokens=rest)
            kept, total = kept | {index: cell}, total + cell.gain
            used.update(cell.tokens)
            columns = frozenset(kept)
            if columns not in self._filling:
                self._filling[columns] = S.get("fill", 0.7) * self._habits.of_filling(columns, len(self._columns))
            if total + self._filling[columns] > best[0]:
                best = total + self._filling[columns], kept
        return best
