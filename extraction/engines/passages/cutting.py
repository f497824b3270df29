"""A document in passages: its sentences, with the long ones cut at their clauses."""

from collections.abc import Iterator

import numpy as np

from fieldmark.extraction.document import Document, Span
from fieldmark.extraction.layout import Ints
from fieldmark.extraction.reading.running_text import RunningText
from fieldmark.extraction.study.study import Study

LONGEST = 64
"""Words in a passage."""
_SHORTEST_CLAUSE = 20


class Passages:
    """Arrays by passage, in reading order. A passage reads past a header or footer that interrupts its sentence."""

    def __init__(self, document: Document) -> None:
        self._document = document
        sentences = list(_sentences(document))
        found = [(number, words) for number, sentence in enumerate(sentences) for words in _clauses(document, sentence)]
        self._words = [words for _, words in found]
        self.sentences = [document.span(words[0], words[-1]) for words in sentences]
        self.sentence: Ints = np.array([number for number, _ in found], dtype=np.intp)
        self.start: Ints = np.array([document.starts[words[0]] for words in self._words], dtype=np.intp)
        self.words: Ints = np.array([len(words) for words in self._words], dtype=np.intp)

    def __len__(self) -> int:
        return len(self.start)

    def holding(self, offsets: Ints) -> Ints:
        """The passages at offsets of the document's text."""
        return np.searchsorted(self.start, offsets, "right") - 1

    def span(self, passage: int) -> Span:
        return self._document.span(self._words[passage][0], self._words[passage][-1])

    def text(self, passage: int) -> str:
        return self._document.printed(self._document.spans(self._words[passage]))

    def offsets(self, passage: int) -> list[int]:
        """Where each character of its `text` stands in the document's, and then where it ends."""
        return [offset for start, end in self._document.spans(self._words[passage]) for offset in range(start, end + 1)]

    def sentence_of(self, passage: int) -> Span:
        return self.sentences[int(self.sentence[passage])]


def passages_of(study: Study) -> Passages:
    return study.keep("passages", lambda: Passages(study.document))


def _sentences(document: Document) -> Iterator[list[int]]:
    """A header or footer between two sentences counts as one too, since it may hold a value."""
    done = 0
    for words in RunningText(document).sentences:
        if done < words[0]:
            yield list(range(done, words[0]))
        yield words
        done = words[-1] + 1
    if done < len(document.words):
        yield list(range(done, len(document.words)))


def _clauses(document: Document, words: list[int]) -> Iterator[list[int]]:
    start = 0
    while len(words) - start > LONGEST:
        places = range(start + _SHORTEST_CLAUSE, min(start + LONGEST, len(words) - _SHORTEST_CLAUSE) + 1)
        cut = max(places, key=lambda at: (_pause(*(document.words[words[n]].text for n in (at - 1, at))), at))
        yield words[start:cut]
        start = cut
    yield words[start:]


def _pause(before: str, after: str) -> int:
    """How safe it is to cut between two words. The commas in "Acme, Inc." and "May 16, 2011" are within a value."""
    if before.endswith((";", ":")):
        return 3
    if not after[0].islower():
        return 0
    if before.endswith(","):
        return 2
    return int(before.islower() and before.isalpha() and min(len(before), len(after)) > 2)
