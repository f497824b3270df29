"""A contract as one run of masked words, which can be cut anywhere, compared quickly, and traced to the page."""

import sys
import zlib
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache
from hashlib import blake2b
from itertools import accumulate, pairwise
from typing import NamedTuple

from fieldmark.extraction.clauses import vocabulary
from fieldmark.extraction.clauses.contract import Contract, Passage, Role
from fieldmark.extraction.clauses.masking import BLANK, mask
from fieldmark.extraction.clauses.terms import Terms, terms_of
from fieldmark.extraction.geometry import Box, Place

Count = Callable[[str], int]
"""Tells how many other contracts of the pile hold a wording, given as `Wording.said` gives it."""


class Stretch(NamedTuple):
    """Of a contract's masked words."""

    start: int
    end: int


class Printed(NamedTuple):
    """A stretch as it stands on the page."""

    text: str
    spans: list[tuple[int, int]]
    """Of each masked word in the text."""
    parts: list[tuple[Passage, int]]
    """The passages that it runs through, each with where its own text starts in this one."""

    def places(self, start: int = 0, end: int | None = None) -> tuple[Place, ...]:
        end = len(self.text) if end is None else end
        return tuple(place for passage, shift in self.parts for place in passage.places(start - shift, end - shift))


@lru_cache(1 << 16)
def _letter(word: str) -> str:
    return chr(zlib.crc32(word.casefold().encode(errors="replace")) % sys.maxunicode)


def spell(words: Iterable[str]) -> str:
    """One character a word, so that what compares strings compares sentences word by word."""
    return "".join(map(_letter, words))


def key_of(words: Iterable[str]) -> str:
    """Stored with a person's decisions, so the same wording must always give the same key."""
    said = " ".join(word.casefold() for word in words if word != BLANK)
    return blake2b(said.encode(errors="replace"), digest_size=10).hexdigest()


class Wording:
    def __init__(self, contract: Contract) -> None:
        self.contract = contract
        split = [list(map(sys.intern, passage.masked.split())) for passage in contract.passages]
        self.words = [word for words in split for word in words]
        self._starts = list(accumulate(map(len, split), initial=0))
        self.stretches = [Stretch(*pair) for pair in pairwise(self._starts)]
        """Of each passage."""
        within = Counter(word for words in split for word in words[1:])
        names = {pair for words in split for pair in pairwise(words[1:]) if pair[1][0].isupper()}
        for start, _ in self.stretches:
            word = self.words[start]
            capital, small = word.capitalize(), within[word] + 2 * (word in vocabulary.STOP_WORDS)
            is_name = within[capital] >= small or (capital, *self.words[start + 1 : start + 2]) in names
            if is_name and capital.casefold() == word and word not in vocabulary.NEGATIONS:
                self.words[start] = capital
        self.spelled = spell(self.words)

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        return frozenset(sys.intern(word.casefold()) for word in set(self.words))

    @cached_property
    def sentences(self) -> list[Stretch]:
        passages = zip(self.stretches, self.contract.passages, strict=True)
        return [stretch for stretch, passage in passages if passage.role == Role.SENTENCE]

    @cached_property
    def terms(self) -> dict[Stretch, Terms]:
        """Of each sentence."""
        return {stretch: terms_of(self.words_of(stretch)) for stretch in self.sentences}

    @cached_property
    def term_counts(self) -> Counter[str]:
        """How many sentences have each stem and phrase."""
        return Counter(term for terms in self.terms.values() for term in terms.stems + terms.phrases)

    def said(self, stretch: Stretch) -> str:
        return self.spelled[stretch.start : stretch.end]

    def words_of(self, stretch: Stretch) -> list[str]:
        return self.words[stretch.start : stretch.end]

    def passage_at(self, stretch: Stretch) -> Passage:
        """The one that holds its middle."""
        return self.contract.passages[self._index((stretch.start + stretch.end) // 2)]

    def is_sentence(self, stretch: Stretch) -> bool:
        return self.passage_at(stretch).role == Role.SENTENCE and stretch.end - stretch.start >= 3

    def heading(self, stretch: Stretch) -> str:
        return self.contract.heading_of(self.passage_at(stretch))

    def passages(self, stretch: Stretch) -> range:
        return range(self._index(stretch.start), self._index(stretch.end - 1) + 1)

    def printed(self, stretch: Stretch) -> Printed:
        text, spans, parts = "", [], []
        for index in self.passages(stretch):
            passage, offset = self.contract.passages[index], self._starts[index]
            tokens = mask(passage.text, self.contract.names)
            first, end = max(stretch.start - offset, 0), min(stretch.end - offset, len(tokens))
            low = _cut(passage.text, tokens[first - 1].end, tokens[first].start) if first else 0
            high = _cut(passage.text, tokens[end - 1].end, tokens[end].start) if end < len(tokens) else None
            text += " " * bool(text)
            parts.append((passage, shift := len(text) - low))
            spans += [(token.start + shift, token.end + shift) for token in tokens[first:end]]
            text += passage.text[low:high].rstrip()
        return Printed(text, spans, parts)

    def shown(self, stretch: Stretch) -> tuple[str, tuple[Place, ...]]:
        """Its text and places. Quicker than `printed` for a whole passage."""
        index = self._index(stretch.start)
        whole = self.contract.passages[index] if stretch == self.stretches[index] else self.printed(stretch)
        return whole.text, whole.places()

    def gap_before(self, word: int) -> Place:
        """A thin box across the column, where a sentence would stand if it came before that word."""
        passages = self.contract.passages
        index = self._index(word - 1) if word else 0
        lines = passages[index].places()
        page, box = lines[-1] if word else lines[0]
        column = [line.box for passage in passages[max(0, index - 2) : index + 3] for line in passage.places()]
        column = [other for other in column if other.x0 <= box.x1 and box.x0 <= other.x1]
        y = box.y1 if word else box.y0
        below = passages[index + 1].places()[0] if word and index + 1 < len(passages) else None
        if below and below.page == page and below.box.y0 > y:
            y = min((y + below.box.y0) / 2, y + box.height)
        y = min(y, 0.998)
        return Place(page, Box(min(other.x0 for other in column), y, max(other.x1 for other in column), y + 0.002))

    def _index(self, word: int) -> int:
        return bisect_right(self._starts, word) - 1


def _cut(text: str, end: int, start: int) -> int:
    """Between two words. A full stop stays with the first, and an opening quote with the second."""
    return text.rfind(" ", end, start) + 1 or start
