"""A document's values as Python's own types: one by one with their evidence, or as plain rows."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, Literal, NamedTuple

from fieldmark.app.api.pages import Place, places_of
from fieldmark.extraction.answers import Answer
from fieldmark.extraction.fields import Field, Schema
from fieldmark.extraction.rules import check
from fieldmark.extraction.values import split_measure
from fieldmark.review.records import How, Record, Settled, State
from fieldmark.review.spreadsheets.document_rows import TYPED, ValueLine, lines_of
from fieldmark.review.spreadsheets.notation import FILE, ROW, STATUS, Column, joined


class Measure(NamedTuple):
    """The value of a `measure` field."""

    number: Decimal
    unit: str


@dataclass(frozen=True)
class Value:
    """What stands in a field, or in a table's cell."""

    value: Any
    """A str, Decimal, date, bool or Measure, and for a `many` field a tuple of them. None if absent or not known."""
    text: str
    """The canonical form."""
    printed: str
    """As it stands on the page. Empty if it does not."""
    confidence: float | None
    """The probability that it is right: 1 once a person has settled it, and None if it is not known."""
    how: How | Literal["predicted"] | None
    """How it was settled. None if it is not known."""
    places: tuple[Place, ...] = field(repr=False)
    """One for each line of the printed text."""
    parts: tuple["Value", ...] = field(default=(), repr=False)
    """For a `many` field, each of its values with its own text and places."""

    @property
    def known(self) -> bool:
        """It is settled or predicted, if only as absent."""
        return self.how is not None

    @property
    def absent(self) -> bool:
        """It is settled or predicted as not being on this document."""
        return self.known and self.value is None

    @property
    def page(self) -> int | None:
        """The page on which it begins, from 1."""
        return self.places[0].page if self.places else None


@dataclass(frozen=True, repr=False)
class Document:
    """A document as it stood when it was asked for. It stays usable once the project is closed."""

    name: str
    status: State
    note: str
    """Why it was set aside, or why it cannot be read."""
    page_count: int
    duplicate_of: str | None
    """The name of a document with the same bytes or the same key fields."""
    failed_rules: tuple[str, ...]
    """A sentence for each rule that its values fail."""
    values: dict[str, Value]
    """Of every field."""
    tables: dict[str, list[dict[str, Value]] | None]
    """The rows of every table. None for one that is not known."""

    def __repr__(self) -> str:
        values = ", ".join(f"{name}={one.text!r}" for name, one in self.values.items() if one.text)
        return f"<Document {self.name!r}, {self.status}{': ' if values else ''}{values}>"


def _measure(canonical: str) -> Measure:
    number, unit = split_measure(canonical)
    return Measure(Decimal(number), unit)


_TYPED: dict[str, Callable[[str], object]] = {**TYPED, "measure": _measure, "checkbox": lambda text: text == "yes"}
_NOT_KNOWN = Value(None, "", "", None, None, ())


def document_of(record: Record, schema: Schema, duplicate_of: str | None) -> Document:
    entry = record.entry
    failures = check(schema, record.answers(), record.rows()) if entry.failures else []
    [values] = _rows(record, None, schema.fields) or [{}]
    tables = {table: _rows(record, table, columns) for table, columns in schema.tables.items()}
    failed = tuple(failure.message for failure in failures)
    return Document(entry.name, entry.state, entry.note, entry.pages, duplicate_of, failed, values, tables)


def _rows(record: Record, table: str | None, fields: Mapping[str, Field]) -> list[dict[str, Value]] | None:
    lines = lines_of(record, table)
    return None if lines is None else [{name: _value(one, line) for name, one in fields.items()} for line in lines]


def _value(field: Field, line: ValueLine) -> Value:
    if (cell := line.cells.get(field.name)) is None:
        return _NOT_KNOWN
    confidence = _confidence(field, line)
    how: How | Literal["predicted"] = cell.how if isinstance(cell, Settled) else "predicted"
    parts = tuple(
        Value(typed, one.canonical, one.printed, confidence, how, places_of(one.places))
        for one, typed in zip(cell.answer, _typed(field, cell.answer), strict=True)
    )
    if parts and not field.many:
        return parts[0]
    text, printed = joined(one.text for one in parts), joined(one.printed for one in parts if one.printed)
    places = tuple(place for one in parts for place in one.places)
    return Value(tuple(one.value for one in parts) or None, text, printed, confidence, how, places, parts)


def _typed(field: Field, answer: Answer) -> list[Any]:
    return [_TYPED.get(field.type, str)(one.canonical) for one in answer]


def _confidence(field: Field, line: ValueLine) -> float | None:
    confidence = line.confidence(field.name)
    return None if confidence is None else float(confidence)


def plain_rows(record: Record, table: str | None, columns: Sequence[Column]) -> Iterator[dict[str, Any]]:
    for number, line in enumerate(lines_of(record, table) or (), 1):
        own = {FILE: record.entry.name, STATUS: record.entry.state, ROW: number}
        yield {column.heading: _plain(column, line) if column.field else own[column.heading] for column in columns}


def _plain(column: Column, line: ValueLine) -> Any:
    assert column.field
    if column.part == "confidence":
        return _confidence(column.field, line)
    cell = line.cells.get(column.field.name)
    if not (cell and cell.answer):
        return None
    values = _typed(column.field, cell.answer)
    if column.field.type == "measure":
        values = [one.unit if column.part == "unit" else one.number for one in values]
    return tuple(values) if column.field.many else values[0]
