"""Telling running text from labels and tables, and finding the sentence around a word."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Literal

from fieldmark.extraction.document import Document
from fieldmark.extraction.reading.running_text import RunningText, is_ended

SHORTEST_SENTENCE, FULL_LINE, PROSE_WORDS = 4, 11, 12
"""In words."""
TOP_LINES = 6
"""So far down a page, a sentence may still be one that began on the page before."""
STRETCH, OVERLAP = 12, 2
"""In pages."""


def words_around(document: Document, word: int, unit: Literal["line", "block"]) -> range:
    words, pages = document.words, document.page_of
    mine = (pages[word], getattr(words[word], unit))
    first = end = word
    while first and (pages[first - 1], getattr(words[first - 1], unit)) == mine:
        first -= 1
    while end < len(words) and (pages[end], getattr(words[end], unit)) == mine:
        end += 1
    return range(first, end)


class Prose:
    def __init__(self, document: Document) -> None:
        self.document = document
        self._stretches: dict[int, tuple[int, RunningText]] = {}

    @cached_property
    def running(self) -> RunningText:
        return RunningText(self.document)

    def _running_around(self, page: int) -> tuple[int, RunningText]:
        """Of a long document only a stretch of pages, with the number of its first word."""
        document, start = self.document, page - page % STRETCH
        if len(document.pages) <= 2 * STRETCH:
            return 0, self.running
        if start not in self._stretches:
            low = max(0, start - OVERLAP)
            stretch = Document(document.key, document.pages[low : start + STRETCH + OVERLAP])
            self._stretches[start] = bisect_left(document.page_of, low), RunningText(stretch)
        return self._stretches[start]

    def _block(self, word: int) -> range:
        return words_around(self.document, word, "block")

    def sentence(self, word: int) -> list[int]:
        """The words of the sentence around a word, if the word stands in running text."""
        # Most words of a long statement or order are ruled out here, before its sentences have to be found.
        carried_over = self.document.page_of[word] and self.document.words[word].line < TOP_LINES
        if len(self._block(word)) < FULL_LINE and not carried_over:
            return []
        first, running = self._running_around(self.document.page_of[word])
        sentence = [first + one for one in running.sentence(word - first)]
        return sentence if self._is_prose(sentence) else []

    def _is_prose(self, sentence: list[int]) -> bool:
        """Small words tell. A sentence that is all names or capitals is told by its full lines, or its paragraph."""
        if len(sentence) < SHORTEST_SENTENCE:
            return False
        words, pages = self.document.words, self.document.page_of
        paragraph = max(self._block(sentence[0]), self._block(sentence[-1]), key=len)
        ended = is_ended(words[sentence[-1]].text)
        longest_line = max(Counter((pages[word], words[word].line) for word in sentence).values())

        def worded(stretch: Sequence[int]) -> bool:
            plain = sum(words[word].text[0].isalpha() and not words[word].text[0].isupper() for word in stretch)
            return len(stretch) >= PROSE_WORDS and plain > len(stretch) / 3

        if ended and len(sentence) > longest_line >= FULL_LINE:
            return True
        return len(paragraph) >= PROSE_WORDS and (worded(sentence) or (ended and worded(paragraph)))
