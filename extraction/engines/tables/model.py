"""What has been learned about a table, and the rows that it finds on a document."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fieldmark.extraction.answers import Answer
from fieldmark.extraction.engines.tables.assembly import Assembly, Cell, Habits, gains
from fieldmark.extraction.engines.tables.clues import Clues, S
from fieldmark.extraction.engines.tables.context import surroundings
from fieldmark.extraction.engines.tables.marks import BEFORE
from fieldmark.extraction.engines.tables.tagger import Tagger, Weights, chances
from fieldmark.extraction.fields import Field

IMPOSSIBLE = -30.0


def untaught(clues: Clues) -> Weights:
    """The scores that learning starts from: the first guess, and which tokens can be of a column's type."""
    scores = np.zeros((len(clues.sheet), clues.possible.shape[1] + 3), dtype=np.float32)
    scores[:, :BEFORE] = S.get("low", -1.5)
    guessed = np.flatnonzero(clues.guess >= 0)
    scores[guessed, clues.guess[guessed]] = S.get("g", 1.5) + 0.5 * clues.backing
    scores[:, :BEFORE][~clues.possible] = IMPOSSIBLE
    return scores


@dataclass(frozen=True)
class Finding:
    """A table as it is read from one document."""

    clues: Clues
    odds: Weights
    """By token and tag."""
    cells: list[dict[int, Cell]]
    rows: list[dict[str, Answer]]


@dataclass(frozen=True)
class Model:
    columns: Sequence[Field]
    habits: Habits
    tagger: Tagger = Tagger()
    second_look: Weights | None = None

    def first_scores(self, clues: Clues) -> Weights:
        return untaught(clues) + self.tagger.scores(clues.ids, clues.strengths)

    def odds(self, clues: Clues, first_scores: Weights) -> Weights:
        around, scores = surroundings(clues, first_scores)
        return chances(scores if self.second_look is None else scores + around @ self.second_look)

    def find(self, clues: Clues, odds: Weights, below: int = -1, eagerness: float = 0.0) -> Finding:
        """Reads the rows below a printed row. `eagerness` is added to the log odds of every cell."""
        cells = Assembly(clues.sheet, self.columns, self.habits, gains(odds) + eagerness).rows(below)
        rows = [
            {column.name: self.answer(clues, column, row.get(index)) for index, column in enumerate(self.columns)}
            for row in cells
        ]
        kept = [index for index, row in enumerate(rows) if any(row.values())]
        return Finding(clues, odds, [cells[index] for index in kept], [rows[index] for index in kept])

    def strangeness(self, finding: Finding) -> float:
        """The share of the clues in the rows found that no confirmed document had."""
        tokens = [token for row in finding.cells[:5] for cell in row.values() for token in cell.tokens]
        return 1 - self.tagger.familiarity(finding.clues.ids[tokens or slice(100)])

    @staticmethod
    def answer(clues: Clues, column: Field, cell: Cell | None) -> Answer:
        if cell is None:
            return ()
        value = clues.sheet.value_of(cell.reading) if cell.reading else clues.sheet.words_as_value(column, cell.tokens)
        return (value,) if value else ()
