"""What people have settled on one document, and where each value stands in its text."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from fieldmark.extraction.answers import Value
from fieldmark.extraction.document import Document, Span
from fieldmark.extraction.fields import Schema
from fieldmark.extraction.geometry import Place
from fieldmark.review.records import Record, Settled


class Fact(NamedTuple):
    """A field or a cell that a person has settled."""

    label: str
    """The field's name, or TABLE.COLUMN."""
    row: int
    """From 1, and 0 for a field."""
    settled: Settled


class Facts(NamedTuple):
    facts: list[Fact]
    known: list[str]
    """The labels of which no value is missing among the facts."""
    complete: bool
    """That holds for every label."""

    @property
    def on_the_page(self) -> bool:
        return any(value.places for fact in self.facts for value in fact.settled.answer)


def facts_of(record: Record, schema: Schema) -> Facts:
    """Nothing that the machine alone accepted, and no field that is only ever typed, since no page could teach it."""
    wanted = [name for name, field in schema.fields.items() if not field.keyed]
    known = [name for name in wanted if name in record.fields and record.fields[name].how != "accepted"]
    facts = [Fact(name, 0, record.fields[name]) for name in known]
    for name, columns in schema.tables.items():
        labels = {column: f"{name}.{column}" for column, field in columns.items() if not field.keyed}
        wanted += labels.values()
        if not (table := record.tables.get(name)):
            continue
        rows = [{column: cell for column, cell in row.items() if cell.how != "accepted"} for row in table.rows]
        for number, row in enumerate(rows, 1):
            facts += (Fact(label, number, row[column]) for column, label in labels.items() if column in row)
        if table.whole and table.how != "accepted":
            known += (label for column, label in labels.items() if all(column in row for row in rows))
    return Facts(facts, known, len(known) == len(wanted))


def spans_of(document: Document, value: Value) -> list[Span]:
    """A decision holds boxes, which may take in part of a word or, on a skewed scan, words of the next line."""
    words = document.words_at(value.places)
    if not words:
        return []
    before, after = range(max(0, min(words) - 1), min(words)), range(max(words) + 1, len(document.words))[:1]
    for stretch in [*before, *range(min(words), max(words) + 1), *after], [*before, *words, *after]:
        if found := list(_sightings(document, stretch, value.printed)):
            return min(found, key=lambda spans: _apart(document.places(spans)[0], value.places[0]))
    return document.spans(words)


def _sightings(document: Document, words: Sequence[int], printed: str) -> Iterator[list[Span]]:
    text, wanted = document.text, "".join(printed.split())
    letters = [(word, at) for word in words for at in range(*document.span(word, word)) if not text[at].isspace()]
    for match in re.finditer(f"(?={re.escape(wanted)})", "".join(text[at] for _, at in letters)) if wanted else ():
        own = letters[match.start() : match.start() + len(wanted)]
        spans = document.spans(word for word, _ in groupby(word for word, _ in own))
        spans[0] = spans[0]._replace(start=own[0][1])
        spans[-1] = spans[-1]._replace(end=own[-1][1] + 1)
        yield spans


def _apart(one: Place, other: Place) -> float:
    return abs(one.page - other.page) + math.dist(one.box.centre, other.box.centre)
