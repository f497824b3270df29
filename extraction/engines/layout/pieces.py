"""A document in a model's own tokens, each with its share of the word's box, from top left to bottom right."""

import unicodedata
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from fieldmark.extraction.document import TICKED, Document, Span
from fieldmark.extraction.engines.tables.printed_rows import levelled, printed_rows
from fieldmark.extraction.engines.tables.sheet import runs_leftward
from fieldmark.extraction.layout import Floats, Ints, Layout

GRID = 1000
"""Layout models take boxes in thousandths of the page."""
WINDOW = 160
"""Tokens that are read at once. Short windows let the model read only around what is in doubt."""
_OVERLAP = 48
_NARROW, _WIDE = frozenset("iIljtfr.,:;'|!()[]/- "), frozenset("mwMW@%")


@lru_cache(maxsize=4096)
def _width(character: str) -> float:
    if unicodedata.combining(character):
        return 0.0
    if unicodedata.east_asian_width(character) in "WF":
        return 1.9
    return 0.55 if character in _NARROW else 1.5 if character in _WIDE else 1.2 if character.isupper() else 1.0


def shares(text: str, parts: Iterable[tuple[int, int]]) -> list[tuple[float, float]]:
    """Where parts of a text lie within its box, from 0 on the left to 1. It may be a letter, a word or a line."""
    edges = list(accumulate(map(_width, text), initial=0.0))
    found = [(edges[start] / (edges[-1] or 1), edges[end] / (edges[-1] or 1)) for start, end in parts]
    return [(1 - high, 1 - low) for low, high in found] if runs_leftward(text) else found


class Pieces:
    """Arrays by token."""

    def __init__(self, document: Document, tokenizer: Any) -> None:
        self.document = document
        layout = Layout(document)
        order, rows = _in_rows(layout)
        found = [
            (word, row, *piece)
            for word, row, pieces in zip(order, rows, _split(document, order, tokenizer), strict=True)
            for piece in pieces
        ]
        table = np.array(found, dtype=np.float64).reshape(-1, 7).T
        word, row, ids, low, high = table[:5].astype(np.intp)
        self.ids: Ints = ids
        self.word: Ints = word
        self.row: Ints = row
        self.start: Ints = np.array(document.starts, dtype=np.intp)[word] + low
        """In the document's text."""
        self.end: Ints = self.start + high - low
        self.page: Ints = layout.page[word]
        self.line: Ints = layout.line[word]
        self.block: Ints = layout.block[word]
        self.rank: Ints = np.argsort(np.argsort(self.start, kind="stable"))
        """In the reader's own order, which may be wrong."""
        left, right = layout.x0[word] + table[5:] * (layout.x1 - layout.x0)[word]
        places = np.stack([left, layout.y0[word], right, layout.y1[word]], 1)
        self.places: Floats = places / layout.text_height
        tall = np.array([(p.height / p.width) ** (-1 if p.quarter_turns % 2 else 1) for p in document.pages])
        places[:, 1::2] /= tall[self.page, None]
        self.boxes: Ints = np.clip(places * GRID, 0, GRID).astype(np.intp)

    def __len__(self) -> int:
        return len(self.ids)

    def of(self, spans: Sequence[Span]) -> Ints:
        """The tokens that the spans touch, in the order of the text."""
        by_rank, starts, ends = self._in_text
        parts = [by_rank[np.searchsorted(ends, start, "right") : np.searchsorted(starts, end)] for start, end in spans]
        return np.concatenate([np.empty(0, dtype=np.intp), *parts])

    def span(self, token: int) -> Span:
        return Span(int(self.start[token]), int(self.end[token]))

    @cached_property
    def _in_text(self) -> tuple[Ints, Ints, Ints]:
        by_rank = np.argsort(self.rank)
        return by_rank, self.start[by_rank], self.end[by_rank]

    @cached_property
    def windows(self) -> list[range]:
        """They cover every page whole, and overlap so that a value is seldom cut in all of them."""
        found = []
        for first, end in pairwise([*np.flatnonzero(np.diff(self.page, prepend=-1)).tolist(), len(self)]):
            count = max(1, -(-(end - first - _OVERLAP) // (WINDOW - _OVERLAP)))
            size = -(-(end - first + _OVERLAP * (count - 1)) // count)
            found += [
                range(start, start + size) for start in np.linspace(first, end - size, count).astype(int).tolist()
            ]
        return found

    def window_for(self, tokens: Ints) -> int:
        """The window in which the tokens stand furthest from where it cuts the page."""
        low, high = int(tokens.min()), int(tokens.max())
        first, end = self._bounds
        margins = np.minimum(low - first, end - 1 - high).astype(np.float64)
        margins[(tokens[0] < first) | (tokens[0] >= end)] = -np.inf
        return int(margins.argmax())

    @cached_property
    def _bounds(self) -> Ints:
        return np.array([(window.start, window.stop) for window in self.windows], dtype=np.intp).T


def _in_rows(layout: Layout) -> tuple[list[int], list[int]]:
    """The words by their place alone, with the printed row of each."""
    boxes, height = np.stack([layout.x0, layout.y0, layout.x1, layout.y1], 1), layout.text_height
    rows = [
        (row + first).tolist()
        for first, end in pairwise(accumulate((len(page.words) for page in layout.document.pages), initial=0))
        for row in printed_rows(boxes[first:end], levelled(boxes[first:end], height), height)
    ]
    return [word for row in rows for word in row], [number for number, row in enumerate(rows) for _ in row]


def _split(document: Document, order: list[int], tokenizer: Any) -> list[list[tuple[int, int, int, float, float]]]:
    """For each word, its tokens with their characters and their shares of its box."""
    texts = list({document.words[word].text: None for word in order})
    # RoBERTa's tokens include the space before a word. The others' tokenizers drop it.
    # LayoutLM knows neither kind of tick box, and would take them for the same.
    spaced = [f" {text.replace(TICKED, 'x')}" for text in texts]
    encoded = tokenizer.backend_tokenizer.encode_batch(spaced, add_special_tokens=False)
    known = {}
    for text, tokens in zip(texts, encoded, strict=True):
        parts = [(max(0, start - 1), max(1, end - 1)) for start, end in tokens.offsets]
        pieces = zip(tokens.ids, parts, shares(text, parts), strict=True)
        known[text] = [(id, *part, *share) for id, part, share in pieces]
    return [known[document.words[word].text] for word in order]
