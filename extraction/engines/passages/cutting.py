"""A document in passages: its sentences, with the long ones cut at their clauses."""

from collections.abc import Iterator

import numpy as np

from fieldmark.extraction.document import Document, Span
from fieldmark.extraction.layout import Ints
from fieldmark.extraction.reading.sentences import sentences
from fieldmark.extraction.study.study import Study

LONGEST = 64
"""Words in a passage."""
_SHORTEST_CLAUSE = 20


class Passages:
    """Arrays by passage, in reading order. Every word is in exactly one."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self.sentences = sentences(document)
        found = [
            (number, *document.span(words[0], words[-1]), len(words))
            for number, sentence in enumerate(self.sentences)
            for words in _clauses(document, document.words_of(sentence))
        ]
        table = np.array(found, dtype=np.intp).reshape(-1, 4)
        self.sentence: Ints = table[:, 0]
        self.start: Ints = table[:, 1]
        self.end: Ints = table[:, 2]
        self.words: Ints = table[:, 3]

    def __len__(self) -> int:
        return len(self.start)

    def holding(self, offsets: Ints) -> Ints:
        """The passages at offsets of the document's text."""
        return np.searchsorted(self.start, offsets, "right") - 1

    def span(self, passage: int) -> Span:
        return Span(int(self.start[passage]), int(self.end[passage]))

    def text(self, passage: int) -> str:
        return self._document.printed([self.span(passage)])

    def sentence_of(self, passage: int) -> Span:
        return self.sentences[int(self.sentence[passage])]


def passages_of(study: Study) -> Passages:
    return study.keep("passages", lambda: Passages(study.document))


def _clauses(document: Document, words: range) -> Iterator[range]:
    while len(words) > LONGEST:
        places = range(_SHORTEST_CLAUSE, min(LONGEST, len(words) - _SHORTEST_CLAUSE) + 1)
        cut = max(places, key=lambda at: (_pause(*(document.words[words[n]].text for n in (at - 1, at))), at))
        yield words[:cut]
        words = words[cut:]
    yield words


def _pause(before: str, after: str) -> int:
    """How safe it is to cut between two words. The commas in "Acme, Inc." and "May 16, 2011" are within a value."""
    if before.endswith((";", ":")):
        return 3
    if not after[0].islower():
        return 0
    return (
        2 if before.endswith(",") else int(before.islower() and before.isalpha() and min(len(before), len(after)) > 2)
    )
