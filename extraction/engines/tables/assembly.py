"""Gathers tagged tokens into the table's rows, each of which may take several printed rows."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from fieldmark.extraction.engines.tables.marks import BEFORE, Item
from fieldmark.extraction.engines.tables.sheet import Reading, is_free
from fieldmark.extraction.engines.tables.survey import Survey
from fieldmark.extraction.engines.tables.tagger import Weights
from fieldmark.extraction.layout import Floats, Ints

LEAST_GAIN = -3.5
"""Gains and costs are in log odds."""
MOST_LINES = 14
"""Printed rows with cells, in one row of the table."""
STRONG = 5.0
"""No token counts for more, so that one sure tag does not make a row by itself."""

GLUE = 0.5
"""So much doubt about the words so far does not yet start a text anew."""
FURTHER_LINE = 0.5
"""The share of its gain that a text's next printed row brings."""
HABIT = 0.4
"""The weight of how confirmed rows are made up."""
APART = 0.25
"""For each text height between the printed rows of one row."""
LINKED = 0.5
"""The most that a slow engine adds to keeping two printed rows together, or takes from it."""

Columns = frozenset[int]
Together = Callable[[Sequence[int], Sequence[int]], float]
"""The log odds that two sets of tokens are in one row of the table."""


class Cell(NamedTuple):
    tokens: Sequence[int]
    gain: float
    """The log odds that the tokens belong to the column rather than to none."""
    reading: Reading | None = None


@dataclass(frozen=True)
class Habits:
    """How confirmed rows are made up."""

    filled: Counter[Columns] = field(default_factory=Counter)
    """How often just these columns had a value."""
    openers: Counter[Columns] = field(default_factory=Counter)
    """How often a printed row with just these columns began a row of the table."""
    followers: Counter[Columns] = field(default_factory=Counter)

    @classmethod
    def of(cls, home: Ints, items: Iterable[Item]) -> "Habits":
        habits = cls()
        for item in filter(None, items):
            habits.filled[frozenset(item)] += 1
            cells = sorted((home[token], column) for column, tokens in item.items() for token in tokens)
            lines = [frozenset(column for _, column in line) for _, line in groupby(cells, lambda cell: cell[0])]
            habits.openers[lines[0]] += 1
            habits.followers.update(lines[1:])
        return habits

    @classmethod
    def joined(cls, several: Iterable["Habits"]) -> "Habits":
        habits = cls()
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


def _take(cells: dict[int, Cell], index: int, cell: Cell, share: float = 0.1) -> None:
    """Text goes on from the line before, and brings a share of its gain. Otherwise the better cell stays."""
    held = cells.get(index)
    if held and not held.reading and held.gain > 0 and cell.gain > 0:
        gain = max(held.gain, cell.gain) + share * min(held.gain, cell.gain)
        cells[index] = Cell([*held.tokens, *cell.tokens], gain)
    elif not held or cell.gain > held.gain:
        cells[index] = cell


class Assembly:
    def __init__(self, survey: Survey, habits: Habits, gain: Floats, together: Together | None) -> None:
        self._sheet, self._home, self._columns = survey.sheet, survey.home, survey.columns
        self._habits, self._gain, self._together = habits, gain, together
        self._filling: dict[Columns, float] = {}
        self._lines: dict[int, dict[int, Cell]] = {}
        """The best cell that each printed row offers for each column, with the lines that wrap out of it."""
        for index, column in enumerate(self._columns):
            for cell in self._runs(index) if is_free(column) else self._readings(index):
                line = self._lines.setdefault(int(self._home[cell.tokens[0]]), {})
                if not cell.reading or index not in line:
                    _take(line, index, cell)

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
                start, total = (start, total + gain[token]) if total > -GLUE else (token, gain[token])
                if total > best:
                    best, run = total, range(start, token + 1)
            cells.append(Cell(run, best / len(run)))
        return cells

    def rows(self, below: int = -1) -> list[dict[int, Cell]]:
        """The table's rows below a printed row. What they have in common is counted on a second pass."""
        rows = self._parted(below)
        if len(rows) > 1:
            own = Habits.of(self._home, [{index: [*cell.tokens] for index, cell in row.items()} for row in rows])
            for columns, count in own.filled.items():
                self._filling[columns] = max(self._filling[columns], math.log(count / len(rows)) - 1 / count)
            rows = self._parted(below)
        return rows

    def _parted(self, below: int) -> list[dict[int, Cell]]:
        """The best way to part the printed rows, by dynamic programming.

        `best[n]` is for the first n lines: its score, where its last row begins, and that row's cells.
        """
        lines = sorted(line for line in self._lines if line > below)
        offers = [self._lines[line] for line in lines]
        sure = [frozenset(index for index, cell in offer.items() if cell.gain > 0) for offer in offers]
        lead = next((columns for columns in sure if columns), frozenset())
        joints = [0.0, *(self._joint(upper, lower) for upper, lower in pairwise(lines))]
        best: list[tuple[float, int, dict[int, Cell]]] = [(-math.inf, 0, {})] * (len(lines) + 1)
        best[0] = 0.0, 0, {}
        for first in range(len(lines)):
            if best[first][0] > best[first + 1][0]:
                best[first + 1] = best[first][0], first, {}
            if max(cell.gain for cell in offers[first].values()) < -2:
                continue
            cells: dict[int, Cell] = {}
            start = best[first][0] + self._opening(sure[first], lead)
            for last in range(first, min(first + MOST_LINES, len(lines))):
                if last > first:
                    again = frozenset(index for index in sure[last] if index in cells and cells[index].gain > 0)
                    if len(again) > 1 and self._typed(again):
                        break
                    start += joints[last] - len(again) * (len(sure[last]) > 1)
                for index, cell in offers[last].items():
                    _take(cells, index, cell, FURTHER_LINE)
                score, kept = self._kept(cells)
                if kept and start + score > best[last + 1][0]:
                    best[last + 1] = start + score, first, kept
        rows, end = [], len(lines)
        while end:
            _, end, kept = best[end]
            rows += [kept] if kept else []
        return rows[::-1]

    def _typed(self, columns: Columns) -> bool:
        return not all(is_free(self._columns[index]) for index in columns)

    def _opening(self, sure: Columns, lead: Columns) -> float:
        """Rows tend to begin as confirmed ones did, and as the document's first one does."""
        like_first = len(sure & lead) / max(1, len(sure | lead))
        return HABIT * min(0.0, max(-3, self._habits.of_opening(sure))) + 1.5 * like_first - 1

    def _joint(self, upper: int, lower: int) -> float:
        """What it costs to keep two printed rows in one row of the table."""
        gaps = self._sheet.row_gaps[upper + 1 : lower + 1]
        apart = float(APART * np.minimum(gaps, 5).sum())
        cells = [
            [token for cell in self._lines[line].values() if cell.gain > 0 for token in cell.tokens]
            for line in (upper, lower)
        ]
        linked = self._together(*cells) if self._together and all(cells) else 0.0
        return LINKED * math.tanh(linked / 2) - apart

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
                self._filling[columns] = HABIT * self._habits.of_filling(columns, len(self._columns))
            if total + self._filling[columns] > best[0]:
                best = total + self._filling[columns], kept
        return best
