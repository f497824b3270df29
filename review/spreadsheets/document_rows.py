"""Turns one document's values into rows, and keeps those rows as they went out."""

import datetime
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from decimal import ROUND_DOWN, Decimal
from itertools import chain, repeat
from typing import NamedTuple

from fieldmark.extraction.answers import Prediction
from fieldmark.extraction.values import split_measure
from fieldmark.review.batches import FINISHED
from fieldmark.review.records import Cell, Record, Settled
from fieldmark.review.spreadsheets.notation import (
    FILE,
    ROW,
    STATUS,
    UNKNOWN,
    Column,
    Content,
    Marks,
    Sheets,
    guarded,
    joined,
)

Rows = list[tuple[str | None, list[Content]]]
"""Each with its table, or None for the document's own."""
TYPED: dict[str, Callable[[str], Decimal | datetime.date]] = {
    "amount": Decimal,
    "number": Decimal,
    "date": datetime.date.fromisoformat,
}
"""From the canonical form, for the field types that a spreadsheet holds as more than text."""


class ValueLine(NamedTuple):
    """A document's fields, or one row of a table. A name that is not among the cells is not known."""

    cells: Mapping[str, Cell]
    guesses: Mapping[str, Prediction]

    def confidence(self, name: str) -> Decimal | None:
        """1 for what a person settled. A value that the machine accepted keeps that of its prediction."""
        cell = self.cells.get(name)
        if isinstance(cell, Settled):
            if cell.how != "accepted":
                return Decimal(1)
            cell = self.guesses.get(name)
        # Rounding up could make a doubtful value look sure.
        return Decimal(str(cell.confidence)).quantize(Decimal("0.0001"), ROUND_DOWN) if cell else None


def lines_of(record: Record, table: str | None) -> list[ValueLine] | None:
    """None for a table that is not known."""
    if table is None:
        return [ValueLine(record.cells(), record.prediction.fields if record.prediction else {})]
    predicted = record.predicted_table(table)
    if not predicted and table not in record.tables:
        return None
    guesses = chain(predicted.rows if predicted else (), repeat({}))
    return list(map(ValueLine, record.grid(table), guesses))


def packed(rows: Rows) -> str:
    def tagged(content: Decimal | datetime.date) -> dict[str, str]:
        return {"number" if isinstance(content, Decimal) else "date": str(content)}

    return json.dumps(rows, default=tagged, ensure_ascii=False, separators=(",", ":"))


def unpacked(text: str) -> Rows:
    def untagged(tagged: dict[str, str]) -> Content:
        return Decimal(tagged["number"]) if "number" in tagged else datetime.date.fromisoformat(tagged["date"])

    return [(table, row) for table, row in json.loads(text, object_hook=untagged)]


def rows_of(record: Record, sheets: Sheets, marks: Marks) -> Iterator[tuple[str | None, list[Content]]]:
    state = record.entry.state
    own: dict[str, Content] = {FILE: guarded(record.entry.name), STATUS: state if state in FINISHED else "to review"}
    for table, columns in sheets.items():
        lines = lines_of(record, table)
        # One row of question marks tells a table that is not known from one that is empty.
        for number, line in enumerate([ValueLine({}, {})] if lines is None else lines, 1):
            yield table, _row(columns, own | {ROW: Decimal(number)}, line, marks)


def _row(columns: Sequence[Column], own: Mapping[str, Content], line: ValueLine, marks: Marks) -> list[Content]:
    row = []
    for column in columns:
        if column.field is None:
            row.append(own[column.heading])
        elif column.part == "confidence":
            row.append("" if (confidence := line.confidence(column.field.name)) is None else confidence)
        elif (cell := line.cells.get(column.field.name)) is None:
            row.append(UNKNOWN)
        else:
            row.append(_content(column, [value.canonical for value in cell.answer], marks))
    return row


def _content(column: Column, values: list[str], marks: Marks) -> Content:
    assert column.field
    kind = column.field.type
    if kind == "measure":
        values = [split_measure(value)[column.part == "unit"] for value in values]
        kind = "text" if column.part == "unit" else "number"
    if len(values) == 1 and kind in TYPED:
        return TYPED[kind](values[0])
    if kind in ("amount", "number"):
        values = [value.replace(".", marks.decimal) for value in values]
    return guarded(joined(values) if column.field.many else " ".join(values))
