"""A line of pages.jsonl: a page's words with their boxes and tags, and the values that they make up."""

from bisect import bisect_left
from collections import defaultdict
from typing import Any, NamedTuple

from fieldmark.extraction.answers import Value
from fieldmark.extraction.document import Document
from fieldmark.extraction.geometry import Box, upright
from fieldmark.review.labels.facts import Fact, Facts, spans_of

NO_VALUE, NOT_KNOWN = "O", "?"
SCALE = 1000
"""Layout models take boxes in thousandths of the page."""


class _Part(NamedTuple):
    """As much of a value as stands on one page."""

    fact: Fact
    value: Value | None
    """None where a person said that there is none."""
    pieces: list[tuple[int, int, int]]
    """Each word's number on the page, with the start and the end of the value within that word."""


class Tagged:
    """Some pages of a document."""

    def __init__(self, document: Document, facts: Facts, pages: range) -> None:
        self._document, self._facts = document, facts
        self._parts: dict[int, list[_Part]] = defaultdict(list)
        for fact in facts.facts:
            for value in fact.settled.answer:
                if not value.places or any(place.page in pages for place in value.places):
                    for page, pieces in self._pieces(value).items():
                        self._parts[page].append(_Part(fact, value, pieces))
            if not fact.settled.answer:
                self._parts[0].append(_Part(fact, None, []))

    def _pieces(self, value: Value) -> dict[int, list[tuple[int, int, int]]]:
        """By page. A value that is on none is listed with the first."""
        document = self._document
        pieces: dict[int, list[tuple[int, int, int]]] = {place.page: [] for place in value.places} or {0: []}
        for span in spans_of(document, value):
            for word in document.words_of(span):
                page, (start, end) = document.page_of[word], document.span(word, word)
                piece = (
                    word - bisect_left(document.page_of, page),
                    max(span.start - start, 0),
                    min(span.end, end) - start,
                )
                pieces.setdefault(page, []).append(piece)
        return pieces

    def line(self, number: int, turns: int) -> dict[str, Any]:
        """`turns` are the quarter turns that the page's picture is turned back by."""
        words, parts = self._document.pages[number].words, self._parts[number]
        owners: dict[int, tuple[str, Fact]] = {}
        # A word has one tag. The longer value gets it, so that a town does not cut its address in two.
        for fact, _, pieces in sorted(parts, key=lambda part: -len(part.pieces)):
            for count, word in enumerate([word for word, _, _ in pieces if word not in owners]):
                owners[word] = f"{'I' if count else 'B'}-{fact.label}", fact
        tags, rows = [NO_VALUE if self._facts.complete else NOT_KNOWN] * len(words), [0] * len(words)
        states = [""] * len(words)
        for word, (tag, fact) in owners.items():
            tags[word], rows[word], states[word] = tag, fact.row, fact.settled.how
        return {
            "words": [word.text for word in words],
            "boxes": [_scaled(word.box, turns) for word in words],
            "tags": tags,
            "rows": rows,
            "states": states,
            "known": self._facts.known,
            "values": [_described(part, number, turns) for part in parts],
        }


def _described(part: _Part, page: int, turns: int) -> dict[str, Any]:
    """No entry is ever null, since Arrow takes a column's type from the first lines that it sees."""
    fact, value, pieces = part
    return {
        "label": fact.label,
        "row": fact.row,
        "state": fact.settled.how,
        "source": value.source if value else "absent",
        "value": value.canonical if value else "",
        "text": value.printed if value else "",
        "words": [word for word, _, _ in pieces],
        "start": pieces[0][1] if pieces else 0,
        "end": pieces[-1][2] if pieces else 0,
        "boxes": [_scaled(place.box, turns) for place in (value.places if value else ()) if place.page == page],
    }


def _scaled(box: Box, turns: int) -> list[int]:
    return [min(max(round(edge * SCALE), 0), SCALE) for edge in upright(box, turns)]
