"""What still needs a look on a document."""

import re

from fieldmark.extraction.answers import SURE, Prediction
from fieldmark.extraction.fields import Field, Schema
from fieldmark.extraction.rules import check
from fieldmark.review.records import Cell, Record, Settled


def count_doubts(schema: Schema, record: Record) -> int | None:
    """The fields and tables that are neither settled nor sure. None while there is no prediction to go by."""
    if record.prediction is None and record.entry.state != "confirmed":
        return None
    cells = record.cells()
    fields = sum(not _sure(field, cells.get(name)) for name, field in schema.fields.items())
    return fields + sum(not _sure_table(schema, record, table) for table in schema.tables)


def count_failures(schema: Schema, record: Record) -> int:
    return len(check(schema, record.answers(), record.rows()))


def identity(schema: Schema, record: Record) -> str | None:
    """Is the same for documents that agree in all key fields, however they are spaced and punctuated."""
    answers = record.answers()
    keys = [(field, answers.get(name, ())) for name, field in schema.fields.items() if field.key]
    if not keys or not all(answer for _, answer in keys):
        return None
    # A credit note differs from its invoice by a minus.
    return "|".join(
        value.canonical if field.type in ("amount", "number") else re.sub(r"\W", "", value.canonical.casefold())
        for field, answer in keys
        for value in answer
    )


def trusted(field: Field, prediction: Prediction) -> bool:
    """Only a list can vouch for a keyed field."""
    listed = any(value.source == "list" for value in prediction.answer)
    return (listed or not field.keyed) and prediction.confidence >= field.threshold


def _sure(field: Field, cell: Cell | None) -> bool:
    return isinstance(cell, Settled) or (cell is not None and trusted(field, cell))


def _sure_table(schema: Schema, record: Record, table: str) -> bool:
    settled, predicted = record.tables.get(table), record.predicted_table(table)
    whole = bool(settled and settled.whole) or bool(predicted and predicted.confidence >= SURE)
    columns = schema.tables[table]
    return whole and all(_sure(column, row.get(name)) for row in record.grid(table) for name, column in columns.items())
