"""A document, with all that has been worked out about it."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from fieldmark.extraction import values
from fieldmark.extraction.answers import Value
from fieldmark.extraction.document import Document
from fieldmark.extraction.fields import WORDED, Field
from fieldmark.extraction.layout import Floats, Layout
from fieldmark.extraction.study.candidates import Candidates, key_of
from fieldmark.extraction.study.neighbours import Neighbours
from fieldmark.extraction.study.phrases import phrases
from fieldmark.extraction.study.tokens import Tokens

T = TypeVar("T")

_LIKENESS = {"text": 0.8, "code": 0.85}
"""How much of a misread value must still agree with the true one."""
_ELSEWHERE = {"checkbox": 0.02, "number": 0.3, "choice": 0.3}
"""A tick or a small number stands in many places by chance. Another value is likely meant wherever it stands."""
_KEPT_WORDS = 150_000
_KEPT_PASSING = 16
"""Of the documents that are only predicted, and not learned from."""


def kind_of(field: Field) -> Hashable:
    """Equal for fields that have the same candidates."""
    return field.type, field.choices, field.units, field.credits_positive


class Study:
    def __init__(self, document: Document, locale: str) -> None:
        self.document = document
        self.layout = Layout(document)
        self.tokens = Tokens(self.layout)
        self._locale = locale
        self._kept: dict[Hashable, Any] = {}

    def keep(self, name: Hashable, make: Callable[[], T]) -> T:
        """Work something out once for this document."""
        if name not in self._kept:
            self._kept[name] = make()
        kept: T = self._kept[name]
        return kept

    @cached_property
    def neighbours(self) -> Neighbours:
        return Neighbours(self.tokens)

    @cached_property
    def conventions(self) -> values.Conventions:
        return values.conventions(self._locale, self.document.text)

    @cached_property
    def _confidences(self) -> Floats:
        return np.array([word.confidence for word in self.document.words], dtype=np.float64)[self.tokens.word]

    def confidence(self, field: Field, candidate: int) -> float:
        """How sure the OCR was of a candidate's worst word."""
        pieces = self.candidates(field).pieces(candidate)
        return min(float(self._confidences[first : last + 1].min()) for first, last in pieces)

    def candidates(self, field: Field) -> Candidates:
        return self.keep(kind_of(field), lambda: self._find(field))

    def _find(self, field: Field) -> Candidates:
        if field.type == "text":
            found = phrases(self.layout, self.tokens, self.neighbours)
            return Candidates.of_phrases(self.document, self.tokens, *found)
        typed = sorted(values.find(field, self.document.text, self.conventions))
        return Candidates.of_values(self.document, self.tokens, field, typed)

    def value(self, field: Field, candidate: int, canonical: str | None = None) -> Value:
        candidates = self.candidates(field)
        spans = candidates.spans(candidate)
        canonical = canonical or candidates.canonical(candidate)
        return Value(canonical, self.document.printed(spans), self.document.places(spans))

    def sightings(self, field: Field, value: Value) -> dict[int, float]:
        """The candidates that show a settled value: 1 for the one at its places, less for the same value elsewhere."""
        return self.keep((field.name, value), lambda: self._sightings(field, value))

    def _sightings(self, field: Field, value: Value) -> dict[int, float]:
        candidates = self.candidates(field)
        key = key_of(field, value.canonical)
        found = candidates.by_key.get(key, [])
        if not found and field.type in WORDED:
            found = candidates.resembling(value.printed or value.canonical, _LIKENESS[field.type])
        there = np.isin(self.tokens.word, self.document.words_at(value.places))
        inside = candidates.total(there)
        overlap = inside / np.maximum(candidates.total(np.ones(self.tokens.count)) + there.sum() - inside, 1)
        if not found and overlap.max(initial=0) > 0.6:
            found = [int(overlap.argmax())]
        elsewhere = _ELSEWHERE.get(field.type, 0.7)
        placed = any(overlap[index] > 0 for index in found)
        return {index: 1.0 if overlap[index] > 0 or not placed else elsewhere for index in found}


class Studies:
    """The studies that were used last, up to a bound on their size."""

    def __init__(self, locale: str) -> None:
        self._locale = locale
        self._kept: OrderedDict[str, Study] = OrderedDict()
        self._words = 0
        self._needed: frozenset[str] | None = None
        self._passing: list[str] = []

    def need(self, documents: Iterable[Document]) -> None:
        """Says which are learned from. Others only pass through, and thousands of them must not crowd these out."""
        self._needed = frozenset(document.key for document in documents)
        self._passing = [key for key in self._passing if key not in self._needed]

    def __call__(self, document: Document) -> Study:
        if document.key not in self._kept:
            if self._needed is not None and document.key not in self._needed and document.key not in self._passing:
                self._passing.append(document.key)
            if len(self._passing) > _KEPT_PASSING:
                self._drop(self._passing.pop(0))
            self._kept[document.key] = Study(document, self._locale)
            self._words += _size(document)
        self._kept.move_to_end(document.key)
        while self._words > _KEPT_WORDS and len(self._kept) > 1:
            self._drop(next(iter(self._kept)))
        return self._kept[document.key]

    def _drop(self, key: str) -> None:
        if study := self._kept.pop(key, None):
            self._words -= _size(study.document)


def _size(document: Document) -> int:
    return len(document.words) + 100
