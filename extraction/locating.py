"""Finds on the page the values that a person gave without pointing at them."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from rapidfuzz import fuzz

from fieldmark.extraction.answers import Answer, Value
from fieldmark.extraction.document import Document, Span
from fieldmark.extraction.engines.ranker.label import Label
from fieldmark.extraction.engines.ranker.signs import signs
from fieldmark.extraction.fields import WORDED, Field, Schema
from fieldmark.extraction.study.candidates import text_key
from fieldmark.extraction.study.study import Study

_LEAST_LIKENESS = 80
_SHORTEST = 5
"""A shorter value could be almost anything once it may be misspelled."""


def locate(document: Document, schema: Schema, fields: Mapping[str, Answer]) -> dict[str, Answer]:
    """The same values, each with its printed text and places. One that is not found is marked as typed."""
    study = Study(document, schema.locale)
    return {
        name: tuple(_located(study, schema, schema.fields[name], value) for value in answer)
        for name, answer in fields.items()
    }


def _located(study: Study, schema: Schema, field: Field, value: Value) -> Value:
    typed = replace(value, printed="", places=(), source="typed")
    if field.keyed:
        return typed
    if sightings := list(study.sightings(field, typed)):
        prior, found = signs(study, field, Label(field, [other for other in schema.fields.values() if other != field]))
        return study.value(field, sightings[int(np.argmax(found[sightings] @ prior))], value.canonical)
    if field.type in WORDED and (span := _passage(study, text_key(value.canonical))):
        return Value(value.canonical, study.document.printed([span]), study.document.places([span]))
    return typed


def _passage(study: Study, key: str) -> Span | None:
    """Any run of tokens that is spelled like the key, also one that would not have been a candidate."""
    tokens = study.tokens
    letters = [text_key(study.document.text[start:end]) for start, end in zip(tokens.start, tokens.end, strict=True)]
    text = "".join(letters)
    if not _SHORTEST <= len(key) <= len(text):
        return None
    found = fuzz.partial_ratio_alignment(key, text, score_cutoff=_LEAST_LIKENESS)
    if found is None:
        return None
    first, last = np.searchsorted(np.cumsum([*map(len, letters)]), [found.dest_start, found.dest_end - 1], "right")
    return Span(int(tokens.start[first]), int(tokens.end[last]))
