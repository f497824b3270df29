"""Every stretch of a document that could be a value of one type."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np
from rapidfuzz import fuzz, process
from rapidfuzz.distance import LCSseq, Levenshtein

from fieldmark.extraction.document import Document, Span
from fieldmark.extraction.fields import FIGURES, WORDED, Field
from fieldmark.extraction.layout import Floats, Ints
from fieldmark.extraction.study.phrases import Pieces
from fieldmark.extraction.study.tokens import Flags, Tokens

_MARKS = re.compile(r"[\W_]+")


def text_key(text: str) -> str:
    """Letters and digits only, so that case, spaces and punctuation make no difference. Accents do."""
    return _MARKS.sub("", unicodedata.normalize("NFKC", text).casefold().replace("&", "and"))


_token_key = lru_cache(maxsize=20_000)(text_key)


def other_number(read: str, known: str) -> bool:
    """Whether a digit would become another digit, or come or go, as between two houses in one street."""
    return any(
        (read[edit.src_start : edit.src_end] + known[edit.dest_start : edit.dest_end]).isdigit()
        for edit in Levenshtein.opcodes(read, known)
        if edit.tag != "equal"
    )


def cuts_a_code(text: str, start: int, end: int) -> bool:
    """Whether a stretch is only a part of something like `2027-0042`."""
    return text.startswith(("-", "/"), end) or text.endswith(("-", "/"), 0, start)


def key_of(field: Field, canonical: str) -> str:
    """Equal for two spellings of one value."""
    if field.type in WORDED:
        return text_key(canonical)
    number, space, unit = canonical.partition(" ")
    return number.rstrip("0").rstrip(".") + space + unit if field.type in FIGURES and "." in number else canonical


class Candidates:
    """Arrays by candidate. `first` and `last` are tokens, and `start` and `end` are places in the document's text.

    Most candidates are one run of tokens. The `broken` ones come last, and are in several pieces, like an address whose
    lines are not read one after the other. `_owner`, `_low` and `_high` give each piece's candidate and tokens.
    """

    def __init__(self, document: Document, tokens: Tokens, ends: tuple[Ints, Ints], broken: Sequence[Pieces]) -> None:
        self._document, self._tokens, self._broken, self._whole = document, tokens, broken, len(ends[0])
        self.first: Ints = np.append(ends[0], [pieces[0][0] for pieces in broken]).astype(np.intp)
        self.last: Ints = np.append(ends[1], [pieces[-1][1] for pieces in broken]).astype(np.intp)
        self.start: Ints = tokens.start[self.first]
        self.end: Ints = tokens.end[self.last]
        self.keys: list[str] = []
        self.canonicals: list[str] | None = None
        """None where a value is as printed."""
        parts = [(self._whole + index, *piece) for index, pieces in enumerate(broken) for piece in pieces]
        self._owner, self._low, self._high = np.concatenate(
            [np.stack([np.arange(self._whole), *ends]), np.array(parts, dtype=np.intp).reshape(-1, 3).T], axis=1
        )

    @classmethod
    def of_phrases(
        cls, document: Document, tokens: Tokens, first: Ints, last: Ints, broken: Sequence[Pieces]
    ) -> "Candidates":
        candidates = cls(document, tokens, (first, last), broken)
        printed = map(document.text.__getitem__, map(slice, tokens.start.tolist(), tokens.end.tolist()))
        letters = list(map(_token_key, printed))
        text, offsets = "".join(letters), np.cumsum([0, *map(len, letters)])
        starts, ends = offsets[candidates._low].tolist(), offsets[candidates._high + 1].tolist()
        pieces = [text[start:end] for start, end in zip(starts, ends, strict=True)]
        candidates.keys = pieces[: len(first)] + [""] * len(broken)
        for owner, piece in zip(candidates._owner[len(first) :].tolist(), pieces[len(first) :], strict=True):
            candidates.keys[owner] += piece
        return candidates

    @classmethod
    def of_values(
        cls, document: Document, tokens: Tokens, field: Field, found: Sequence[tuple[int, int, str]]
    ) -> "Candidates":
        start, end = np.array([value[:2] for value in found], dtype=np.intp).reshape(-1, 2).T
        candidates = cls(document, tokens, (tokens.holding(start), tokens.holding(end - 1)), ())
        candidates.start, candidates.end = start, end
        candidates.canonicals = [value[2] for value in found]
        candidates.keys = [key_of(field, canonical) for canonical in candidates.canonicals]
        return candidates

    def __len__(self) -> int:
        return len(self.first)

    @cached_property
    def by_key(self) -> dict[str, list[int]]:
        """The candidates that give each value."""
        found = defaultdict(list)
        for index, key in enumerate(self.keys):
            found[key].append(index)
        return dict(found)

    @cached_property
    def group(self) -> Ints:
        """Equal for the candidates that give one value, and counted in the order of `by_key`."""
        numbers = {key: number for number, key in enumerate(self.by_key)}
        return np.array([numbers[key] for key in self.keys], dtype=np.intp)

    @cached_property
    def repeats(self) -> Ints:
        return np.bincount(self.group)[self.group]

    def pieces(self, index: int) -> Pieces:
        whole = index < self._whole
        return ((int(self.first[index]), int(self.last[index])),) if whole else self._broken[index - self._whole]

    def spans(self, index: int) -> list[Span]:
        if index < self._whole:
            return [Span(int(self.start[index]), int(self.end[index]))]
        return [Span(int(self._tokens.start[first]), int(self._tokens.end[last])) for first, last in self.pieces(index)]

    def canonical(self, index: int) -> str:
        return self._document.printed(self.spans(index)) if self.canonicals is None else self.canonicals[index]

    def total(self, by_token: Floats | Flags | Ints) -> Floats:
        """The sum over each candidate's tokens."""
        sums = np.zeros(len(by_token) + 1)
        np.cumsum(by_token, dtype=np.float64, out=sums[1:])
        pieces: Floats = sums[self._high + 1] - sums[self._low]
        return np.bincount(self._owner, pieces).astype(np.float64) if self._broken else pieces

    def inside(self, most: int) -> Ints:
        """A row of each candidate's first tokens, filled up with -1."""
        sizes = self._high - self._low + 1
        before = np.cumsum(sizes) - sizes
        before -= before[np.searchsorted(self._owner, self._owner)]
        piece, step = np.nonzero(np.arange(most) < np.minimum(sizes, most - before)[:, None])
        tokens = np.full((len(self), most), -1)
        tokens[self._owner[piece], before[piece] + step] = self._low[piece] + step
        return tokens

    def resembling(self, text: str, least: float) -> list[int]:
        """The candidates that are spelled most like a text, if at least `least` of them agrees."""
        if (key := text_key(text)) in self.by_key:
            return self.by_key[key]
        near = process.extract(key, self.by_key.keys(), scorer=fuzz.ratio, score_cutoff=55, limit=20)
        # "Acme Ltd" is short for "Acme Limited", though "Acme" alone differs from it in fewer letters.
        words = [text_key(word) for word in text.split()]
        spelled_out = (
            other
            for other, _, _ in near
            if len(words) > 1 and _abbreviates(words, self.canonical(self.by_key[other][0]).split())
        )
        best = next(spelled_out, near[0][0] if near and near[0][1] >= 100 * least else None)
        return [] if best is None else self.by_key[best]


def _abbreviates(short: list[str], long: list[str]) -> bool:
    return len(short) == len(long) and all(
        one[:1] == other[:1] and LCSseq.similarity(one, other) == len(one)
        for one, other in zip(short, map(text_key, long), strict=True)
    )
