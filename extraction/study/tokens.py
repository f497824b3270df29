"""Words cut into runs of letters, numbers and single marks, so that "Date:01/02" has a label and a value."""

import re
import struct
from collections.abc import Callable
from functools import lru_cache
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from fieldmark.extraction.layout import Floats, Ints, Layout
from fieldmark.extraction.values.characters import fold

Hashes = NDArray[np.uint32]
Flags = NDArray[np.bool_]

_TOKEN = re.compile(r"[^\W\d_](?:[^\W\d_]|[\u0300-\u036f\u064b-\u0652\u0900-\u0dff])*|\d+(?:[.,/:'-]\d+)*|\S")
_STEM = 5
"""Words that share so many first letters are taken to be forms of one word."""
_FULL_LINE = 8
"""A line of so many words is taken for prose, which wraps wherever the margin falls."""
_NARROW_GAP = 1.2
NOTHING, NUMBER, MARK, LOWER, TITLE, UPPER = range(6)
"""The kinds of token. From `LOWER` on, they are made of letters."""
_ROW = struct.Struct("=6I")
_BLANK = _ROW.pack(0, 0, NOTHING, 0, 0, 0)


def split(text: str) -> list[str]:
    return _TOKEN.findall(text)


def hashed(text: str) -> int:
    """The same in every process, which `hash` is not."""
    return crc32(text.encode(errors="replace"))


def _describe(token: str) -> tuple[str, tuple[int, int, int, int]]:
    """Its folded text; and its kind, with the hashes of its text, its stem and its shape."""
    folded = fold(token)
    if token[0].isdigit():
        pattern = re.sub(r"\d", "0", token)
        return folded, (NUMBER, hashed(pattern), hashed(re.sub("0+", "0", pattern)), hashed(pattern))
    if token[0].isalpha() or token in "#№":
        # Scripts without case count as titled: any of their words may be a name.
        kind = LOWER if token[0].islower() else UPPER if token.isupper() and len(token) > 1 else TITLE
        return folded, (kind, hashed(folded), hashed(folded[:_STEM]), hashed(f"{kind}{min(len(token), 4)}"))
    return folded, (MARK, hashed(folded), hashed(folded), hashed(folded))


@lru_cache(maxsize=20_000)
def _tokens_of(word: str) -> tuple[tuple[str, ...], bytes]:
    """Their folded texts, and for each a row of its start, its end and what `_describe` says."""
    found = [(match.span(), *_describe(match[0])) for match in _TOKEN.finditer(word)]
    return tuple(text for _, text, _ in found), b"".join(_ROW.pack(*span, *more) for span, _, more in found)


class Tokens:
    """Arrays by token, in reading order. Those that describe a token end in a blank, so that -1 means "none"."""

    def __init__(self, layout: Layout) -> None:
        document = layout.document
        found = [_tokens_of(word.text) for word in document.words]
        self.folded: list[str] = [text for texts, _ in found for text in texts]
        self.count = len(self.folded)
        self.spellings: dict[str, int] = {}
        self.spelling: Ints = np.array(
            [self.spellings.setdefault(text, len(self.spellings)) for text in self.folded] + [-1]
        )
        self.length = self.each(len)
        self._among: dict[frozenset[str], Flags] = {}
        described = np.frombuffer(b"".join([*(rows for _, rows in found), _BLANK]), np.uint32).reshape(-1, 6).T.copy()
        self.kind: Hashes = described[2]
        self.text: Hashes = described[3]
        """Numbers are known by their pattern of digits."""
        self.stem: Hashes = described[4]
        self.shape: Hashes = described[5]
        self.lettered: Flags = self.kind >= LOWER

        word = np.repeat(np.arange(len(found)), np.array([len(texts) for texts, _ in found], dtype=np.intp))
        low, high = described[:2, :-1].astype(np.intp)
        offset = np.array(document.starts, dtype=np.intp)[word]
        self.word: Ints = word
        self.start: Ints = offset + low
        self.end: Ints = offset + high
        self.line: Ints = layout.line[word]
        self.block: Ints = layout.block[word]
        self.page: Ints = layout.page[word]

        letter = ((layout.x1 - layout.x0) / [max(1, len(word.text)) for word in document.words])[word]
        self.x0: Floats = layout.x0[word] + low * letter
        self.x1: Floats = layout.x0[word] + high * letter
        self.y0: Floats = layout.line_boxes[self.line, 1]
        self.y1: Floats = layout.line_boxes[self.line, 3]

        row_of, rank_of = np.zeros((2, len(layout.lines)), dtype=np.intp)
        in_rows = [line for row in layout.rows for line in row]
        row_of[in_rows] = np.repeat(np.arange(len(layout.rows)), [len(row) for row in layout.rows])
        rank_of[in_rows] = np.arange(len(in_rows))
        self.row: Ints = row_of[self.line]
        self.by_rows: Ints = np.argsort(rank_of[self.line], kind="stable")
        """The tokens row by row, whatever the reading order."""
        self.line_first: Ints = np.searchsorted(self.line, self.line, "left")
        self.line_last: Ints = np.searchsorted(self.line, self.line, "right") - 1

        self.closing: Floats = self._closing(layout)
        """How clearly the text breaks after a token: 1 at the end of a line, less where that may go on."""
        self.opening: Floats = np.append(1.0, self.closing)[:-1]

    def _closing(self, layout: Layout) -> Floats:
        last, closing = np.flatnonzero(np.diff(self.line)), np.zeros(self.count)
        words = np.array([len(line) for line in layout.lines], dtype=np.intp)[self.line[last]]
        wraps = (self.block[last] == self.block[last + 1]) & (words >= _FULL_LINE)
        gap = (self.x0[last + 1] - self.x1[last]) / np.maximum(self.y1[last] - self.y0[last], 1e-6)
        close = (self.row[last] == self.row[last + 1]) & (gap < _NARROW_GAP)
        closing[last], closing[-1:] = np.where(wraps, 0.1, np.where(close, 0.4, 1)), 1
        return closing

    def holding(self, offsets: Ints) -> Ints:
        """The tokens at offsets of the document's text."""
        return np.maximum(np.searchsorted(self.start, offsets, "right") - 1, 0)

    def among(self, words: frozenset[str]) -> Flags:
        if words not in self._among:
            flags = np.zeros(len(self.spellings) + 1, dtype=bool)
            flags[[self.spellings[word] for word in words & self.spellings.keys()]] = True
            self._among[words] = flags[self.spelling]
        return self._among[words]

    def each(self, describe: Callable[[str], float]) -> Floats:
        """Of each token's folded text, worked out once for each spelling."""
        return np.array([*map(describe, self.spellings), 0], dtype=np.float64)[self.spelling]
