"""What has been learned about a table, and the rows that it finds on a document."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from fieldmark.extraction.answers import Answer
from fieldmark.extraction.engines.tables.assembly import Assembly, Cell, Habits, Together, gains
from fieldmark.extraction.engines.tables.clues import Clues
from fieldmark.extraction.engines.tables.marks import BEFORE
from fieldmark.extraction.engines.tables.sheet import is_free
from fieldmark.extraction.engines.tables.tagger import Tagger, Weights, chances
from fieldmark.extraction.fields import Field
from fieldmark.extraction.rules import Failure

IMPOSSIBLE, UNGUESSED, GUESSED = -30.0, -1.0, 3.0
"""The scores that a token starts with for a column."""
YIELDS = 0.3
"""The share of its score that the first guess gives up where learning is wholly trusted."""
FAMILIARITY, TRUST = (0.62, 0.82), (0.15, 1.0)
"""From the share of a table's clues that have been met before, to how much of what was learned is applied."""


def untaught(clues: Clues, trust: float = 1.0) -> Weights:
    """The scores that learning starts from: the first guess, and which tokens can be of a column's type.

    The guess counts for less as learning is trusted more, or a table that it got right would teach nothing.
    """
    scores = np.zeros((len(clues.sheet), clues.possible.shape[1] + 3), dtype=np.float32)
    scores[:, :BEFORE] = UNGUESSED
    guessed = np.flatnonzero(clues.guess >= 0)
    scores[guessed, clues.guess[guessed]] += (GUESSED + 0.5 * clues.backing) * (1 - YIELDS * trust)
    scores[:, :BEFORE][~clues.possible] = IMPOSSIBLE
    return scores


def _one_lane_each(clues: Clues, scores: Weights) -> Weights:
    """Figures under two headings are not of one column, as credits might seem where only debits were confirmed."""
    sheet, outline, columns, tags = clues.sheet, clues.outline, clues.columns, scores.argmax(1)
    heading, header = outline.heading[sheet.phrase], outline.header[sheet.row]
    scores = scores.copy()
    for index, column in enumerate(columns):
        spare = [other for other, one in enumerate(columns) if one.type == column.type and not (tags == other).any()]
        movable = len(spare) == 1 and not is_free(column) and not columns[spare[0]].keyed
        tagged = (tags == index) & (heading >= 0)
        for top in np.unique(header[tagged]).tolist() if movable else ():
            tokens = np.flatnonzero(tagged & (header == top))
            main = tokens[heading[tokens] == heading[tokens[chances(scores[tokens])[:, index].argmax()]]]
            strays = tokens[(sheet.x0[tokens] > sheet.x1[main].max()) | (sheet.x1[tokens] < sheet.x0[main].min())]
            scores[strays, spare[0]], scores[strays, index] = scores[strays, index], scores[strays, spare[0]]
    return scores


def in_company(clues: Clues, scores: Weights) -> Weights:
    """The odds of each tag, once tokens have been swayed by their peers in other rows and by their own phrase."""
    odds = chances(scores)
    mates = clues.sheet.phrase * 2 + clues.arithmetic.is_figure
    for groups, sway in ((clues.peers, 2.0), (mates, 1.5)):
        groups = np.unique(groups, return_inverse=True)[1]
        sums = np.zeros_like(odds)
        np.add.at(sums, groups, odds)
        scores = scores + (sway * (sums[groups] - odds) / (np.bincount(groups)[groups, None] - 0.5)).astype(np.float32)
    return chances(scores)


@dataclass(frozen=True)
class Finding:
    """A table as it is read from one document."""

    clues: Clues
    odds: Weights
    """By token and tag."""
    cells: list[dict[int, Cell]]
    rows: list[dict[str, Answer]]
    failures: Sequence[Failure] = ()
    adds_up: bool = False
    """The sum of one of its columns is printed below it."""


@dataclass(frozen=True)
class Model:
    habits: Habits = field(default_factory=Habits)
    tagger: Tagger = field(default_factory=Tagger)
    adds_up: bool = True
    """Most confirmed tables have their sum printed below them."""
    together: Together | None = None
    """A slow engine's opinion on which tokens share a row, for one document."""

    def score(self, clues: Clues) -> "Scored":
        """On a strange layout, what was learned counts for less."""
        learned, met = self.tagger.scores(clues.ids, clues.strengths)
        scores = untaught(clues) + learned
        cells = [met[tagged] for tagged in (clues.guess >= 0, scores.argmax(1) < len(clues.columns)) if tagged.any()]
        familiarity = max(float(some.mean()) for some in cells or [met])
        trust = float(np.interp(familiarity, FAMILIARITY, TRUST))
        return Scored(self, untaught(clues, trust) + learned * trust, 1 - familiarity)

    def find(self, clues: Clues, scores: Weights, below: int = -1, eagerness: float = 0.0) -> Finding:
        """Reads the rows below a printed row. `eagerness` is added to the log odds of every cell."""
        odds = in_company(clues, _one_lane_each(clues, scores))
        cells = Assembly(clues, self.habits, gains(odds) + eagerness, self.together).rows(below)
        rows = [
            {column.name: _answer(clues, column, row.get(index)) for index, column in enumerate(clues.columns)}
            for row in cells
        ]
        kept = [index for index, row in enumerate(rows) if any(row.values())]
        return Finding(clues, odds, [cells[index] for index in kept], [rows[index] for index in kept])


class Scored(NamedTuple):
    """What a model makes of a document's tokens."""

    model: Model
    scores: Weights
    """By token and tag."""
    strangeness: float
    """How unlike the confirmed ones the layout is, from 0 to 1."""


def _answer(clues: Clues, column: Field, cell: Cell | None) -> Answer:
    if cell is None:
        return ()
    value = clues.sheet.value_of(cell.reading) if cell.reading else clues.sheet.words_as_value(column, cell.tokens)
    return (value,) if value else ()
