"""Turns one document's values into rows, and keeps those rows as they went out."""

import datetime
import json
from collections.abc import Iterator, Mapping, Sequence
from decimal import ROUND_DOWN, Decimal

from fieldmark.extraction.answers import Prediction
from fieldmark.extraction.values import split_measure
from fieldmark.review.batches import FINISHED
from fieldmark.review.records import Cell, Record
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
        if table is None:
            yield None, _row(columns, own, record.cells(), record.prediction.fields if record.prediction else {}, marks)
            continue
        predicted = record.predicted_table(table)
        # One row of question marks tells a table that is not known from one that is empty.
        grid = record.grid(table) if predicted or table in record.tables else [{}]
        for index, cells in enumerate(grid):
            guesses = predicted.rows[index] if predicted and index < len(predicted.rows) else {}
            yield table, _row(columns, own | {ROW: Decimal(index + 1)}, cells, guesses, marks)


def _row(
    columns: Sequence[Column],
    own: Mapping[str, Content],
    cells: Mapping[str, Cell],
    guesses: Mapping[str, Prediction],
    marks: Marks,
) -> list[Content]:
    row = []
    for column in columns:
        if column.field is None:
            row.append(own[column.heading])
        elif (cell := cells.get(column.field.name)) is None:
            row.append("" if column.part == "confidence" else UNKNOWN)
        elif column.part == "confidence":
            row.append(_confidence(cell, guesses.get(column.field.name)))
        else:
            row.append(_content(column, [value.canonical for value in cell.answer], marks))
    return row


def _content(column: Column, values: list[str], marks: Marks) -> Content:
    assert column.field
    kind = column.field.type
    if kind == "measure":
        values = [split_measure(value)[column.part == "unit"] for value in values]
        kind = "text" if column.part == "unit" else "number"
    if len(values) == 1 and kind in ("amount", "number"):
        return Decimal(values[0])
    if len(values) == 1 and kind == "date":
        return datetime.date.fromisoformat(values[0])
    if kind in ("amount", "number"):
        values = [value.replace(".", marks.decimal) for value in values]
    return guarded(joined(values) if column.field.many else " ".join(values))


def _confidence(cell: Cell, guess: Prediction | None) -> Content:
    if not isinstance(cell, Prediction):
        if cell.how != "accepted":
            return Decimal(1)
        if guess is None:
            return ""
        cell = guess
    # Rounding up could make a doubtful value look sure.
    return Decimal(str(cell.confidence)).quantize(Decimal("0.0001"), ROUND_DOWN)
