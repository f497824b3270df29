"""What a confirmed document says about each of its tokens."""

from collections.abc import Sequence

import numpy as np

from fieldmark.extraction.answers import Answer, Example, Value
from fieldmark.extraction.engines.layout.pieces import Pieces
from fieldmark.extraction.fields import Field, Schema
from fieldmark.extraction.geometry import Place
from fieldmark.extraction.layout import Ints
from fieldmark.extraction.study.study import Study

UNKNOWN = -1
_MEANT_ANYWHERE = ("text", "code", "date")
"""A name or a date is the field's value wherever it stands. An equal amount may be another field's."""


def labels_of(schema: Schema) -> list[str]:
    return [*schema.fields, *(column_label(table, name) for table in schema.tables for name in schema.tables[table])]


def column_label(table: str, column: str) -> str:
    return f"{table}.{column}"


class Targets:
    """Arrays by token. Where a value is not known, or was not found on the page, nothing is taught about its field."""

    def __init__(self, pieces: Pieces, labels: int) -> None:
        self.pieces = pieces
        self.initial = np.zeros((len(pieces), labels), dtype=np.int8)
        self.inside = np.zeros((len(pieces), labels), dtype=np.int8)
        self.following: Ints = np.full(len(pieces), UNKNOWN)
        self.row: Ints = np.full(len(pieces), UNKNOWN)
        self.anchors: list[list[int]] = []
        """For each value, or each row of a table, the tokens at which it is worth opening a window."""

    def mark(self, label: int, tokens: Ints) -> None:
        if len(tokens):
            self.initial[tokens, label], self.inside[tokens, label] = 0, 1
            self.initial[tokens[0], label] = 1
            self.following[tokens] = np.append(tokens[1:], tokens[-1])

    def leave_open(self, label: int, tokens: Ints | slice) -> None:
        for tags in (self.initial, self.inside):
            tags[tokens, label] = np.where(self.inside[tokens, label] == 1, tags[tokens, label], UNKNOWN)


def targets_of(example: Example, schema: Schema, pieces: Pieces) -> Targets:
    labels, study = labels_of(schema), Study(example.document, schema.locale)
    targets = Targets(pieces, len(labels))
    for label, field in enumerate(schema.fields.values()):
        _mark_field(targets, study, label, field, None if field.keyed else example.fields.get(field.name))
    for table, columns in schema.tables.items():
        rows = example.tables.get(table)
        for name in columns:
            label, lost = labels.index(column_label(table, name)), rows is None
            for number, row in enumerate(rows or ()):
                for value in row.get(name, [Value("")]):
                    targets.mark(label, tokens := _under(pieces, value.places))
                    targets.row[tokens] = number * len(schema.tables) + list(schema.tables).index(table)
                    lost |= not len(tokens)
            if lost:
                targets.leave_open(label, slice(None))
    targets.anchors += [[int(np.argmax(targets.row == row))] for row in np.unique(targets.row) if row != UNKNOWN]
    return targets


def _mark_field(targets: Targets, study: Study, label: int, field: Field, answer: Answer | None) -> None:
    lost = answer is None
    for value in answer or ():
        sightings = study.sightings(field, value)
        found = [(targets.pieces.of(study.candidates(field).spans(one)), weight) for one, weight in sightings.items()]
        anchors = []
        for tokens, weight in found or [(_under(targets.pieces, value.places), 1.0)]:
            if weight == 1 or field.type in _MEANT_ANYWHERE:
                targets.mark(label, tokens)
                anchors += tokens[:1].tolist() * (3 if weight == 1 else 1)
            else:
                targets.leave_open(label, tokens)
        targets.anchors += [anchors] if anchors else []
        lost |= not anchors
    if lost:
        targets.leave_open(label, slice(None))


def _under(pieces: Pieces, places: Sequence[Place]) -> Ints:
    """A place may be part of a word, such as the number in "Qty:2"."""
    document = pieces.document
    tokens = pieces.of(document.spans(document.words_at(places)))
    boxes = [document.places([pieces.span(token)])[0] for token in tokens]
    held = [any(page == own and box.holds(*part.centre) for page, box in places) for own, part in boxes]
    return tokens[held] if any(held) else tokens
