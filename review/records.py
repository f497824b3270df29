"""What a project knows about its documents, as plain data."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from fieldmark.extraction.answers import Answer, Extraction, Prediction, Row, TablePrediction
from fieldmark.extraction.clauses.findings import Kind
from fieldmark.extraction.geometry import Place

State = Literal["unread", "locked", "unreadable", "to review", "set aside", "accepted", "confirmed", "reference"]
REVIEWED: tuple[State, ...] = ("to review", "set aside", "accepted", "confirmed")
"""The states of a document that is read and in the queue. An approved contract is a reference, and is not in it."""
READ: tuple[State, ...] = (*REVIEWED, "reference")
"""The states of a document whose words are in the project."""

FIELDS_CHANGED = "the fields changed"
"""The note of a document that was confirmed, and is to review only for what a change of fields left open."""

How = Literal["fixed", "checked", "imported", "passed", "accepted"]

Progress = Callable[[int, int], None]
"""Is told how many things are done, and how many there are."""


@dataclass(frozen=True)
class Entry:
    """A document's line in the queue."""

    id: int
    name: str
    state: State
    note: str
    """Why it was set aside, or why it cannot be read."""
    pages: int
    """0 until it is read."""
    doubts: int | None
    """Fields and tables that are neither sure nor settled. None until it is predicted."""
    failures: int
    """Rules that its values fail."""
    sampled: bool
    """The machine would have accepted it, and a person is to check every field instead."""
    duplicate_of: int | None
    """A document that was added or finished earlier, with the same bytes or the same key fields."""


@dataclass(frozen=True)
class Settled:
    answer: Answer
    how: How


Cell = Settled | Prediction
"""What stands in a field or a table's cell. Both have an `answer`."""


@dataclass(frozen=True)
class SettledTable:
    rows: tuple[Mapping[str, Settled], ...]
    """The table's first rows. An imported row may lack columns, which are not known."""
    whole: bool = False
    """No row follows."""
    below: tuple[Mapping[str, Prediction], ...] = ()
    """The predicted rows that stood below. They are shown until a prediction follows from `rows`."""
    how: How = "passed"
    """For the table as one value: "fixed" once any cell was fixed, or a row added or deleted."""

    @property
    def answers(self) -> tuple[Row, ...]:
        return tuple({column: cell.answer for column, cell in row.items()} for row in self.rows)

    def agrees_with(self, prediction: TablePrediction) -> bool:
        return len(prediction.rows) >= len(self.rows) and all(
            column in predicted and predicted[column].answer == cell.answer
            for row, predicted in zip(self.rows, prediction.rows, strict=False)
            for column, cell in row.items()
        )

    def grid(self, predicted: TablePrediction | None) -> list[dict[str, Cell]]:
        """What stands in the table: its settled rows, then the predicted ones below them."""
        if predicted and self.agrees_with(predicted):
            count = len(self.rows)
            top: list[dict[str, Cell]] = [
                {**guess, **row} for guess, row in zip(predicted.rows[:count], self.rows, strict=True)
            ]
            below = predicted.rows[count:]
        else:
            top, below = [dict(row) for row in self.rows], self.below
        for row in () if self.whole else below:
            top.append({**row})
        return top


@dataclass(frozen=True)
class Record:
    """All that is predicted and settled for one document at one moment. It never changes once it is loaded."""

    entry: Entry
    revision: int
    """Counts people's steps on the document, so that a decision made on an outdated record can be refused."""
    prediction: Extraction | None
    fields: Mapping[str, Settled] = field(default_factory=dict)
    tables: Mapping[str, SettledTable] = field(default_factory=dict)
    drafts: Mapping[str, str] = field(default_factory=dict)

    def cells(self) -> dict[str, Cell]:
        """What stands in each field: its decision, or else its prediction. A field with neither is left out."""
        return {**(self.prediction.fields if self.prediction else {}), **self.fields}

    def answers(self) -> dict[str, Answer]:
        return {name: cell.answer for name, cell in self.cells().items()}

    def predicted_table(self, table: str) -> TablePrediction | None:
        return self.prediction.tables.get(table) if self.prediction else None

    def grid(self, table: str) -> list[dict[str, Cell]]:
        return self.tables.get(table, SettledTable(())).grid(self.predicted_table(table))

    def rows(self) -> dict[str, tuple[Row, ...]]:
        """The answers in each table that is settled or predicted."""
        return {
            table: tuple({column: cell.answer for column, cell in row.items()} for row in self.grid(table))
            for table in {**(self.prediction.tables if self.prediction else {}), **self.tables}
        }

    def with_table(self, table: str, predicted: TablePrediction) -> "Record":
        """The same record with a newer prediction for one table."""
        prediction = self.prediction or Extraction({})
        return replace(self, prediction=replace(prediction, tables={**prediction.tables, table: predicted}))


@dataclass(frozen=True)
class Standing:
    """Where a document stands in the queue."""

    state: State
    note: str = ""


Verdict = Literal["accepted", "flagged"]
CLAUSE = "clause "
"""Begins the name under which a ruling is logged. No field's name has a space."""


@dataclass(frozen=True)
class Ruling:
    """A decision on a finding. It holds what she saw, since later contracts may change what is found."""

    verdict: Verdict
    kind: Kind
    score: float
    key: str
    text: str
    places: tuple[Place, ...]
    reason: str = ""
    suggestion: str = ""
    note: str = ""
    everywhere: bool = False
    """No contract needs this missing clause. An accepted sentence holds everywhere in any case."""


Decided = Settled | SettledTable | Standing


class Imported(NamedTuple):
    """Values keyed earlier for one document. A field, table or cell that is left out is not known."""

    document: int
    fields: Mapping[str, Answer]
    tables: Mapping[str, tuple[Row, ...]]


@dataclass(frozen=True)
class Change:
    """A line of a document's history."""

    at: str
    """ISO 8601, in UTC."""
    who: str
    action: str
    """decide, confirm, by column, set aside, reopen, reference, rule, import, accept, change fields, undo or redo."""
    name: str | None
    """The field, table or ruling, or None when the document's state changed."""
    before: Decided | Ruling | None
    after: Decided | Ruling | None
    predicted: Answer | None = None
    """For a field, the prediction that stood there at the time."""
    predicted_table: TablePrediction | None = None
    """The same for a table."""


class Reversal(NamedTuple):
    """Where an undo or a redo took effect."""

    document: int
    name: str | None
    """The field or table that the step was about, if any."""


@dataclass(frozen=True)
class Figures:
    """How well the predictions have served, for the status line."""

    recent_values: int
    """Fields and tables of the documents that were last confirmed by hand."""
    recent_fixes: int
    sample_documents: int
    """Documents that the machine would have accepted, and that a person confirmed instead."""
    sample_values: int
    sample_wrong: int
    """How many of `sample_values` had to be fixed."""
