"""A document as one reads it aloud: past its page numbers, headers and footers. Light enough for any process."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from fieldmark.extraction.document import Document
from fieldmark.extraction.reading.sentences import sentences

_EDGE_LINES = 5
_MARGIN = 0.12
"""A header or a footer takes no more of the page's height."""
_SHORT = 8
"""A line of a paragraph has at least so many words."""
_PAGE_NUMBER = re.compile(
    r"\W*(?:(?:page|p[áa]g(?:ina)?|seite|blatt|fls?|folha|p|[a-z](?=-))\W*)?(?:\d{1,3}|[ivx]{1,4})"
    r"(?:\s*(?:of|de|di|von|sur|van|/)\s*\d{1,3})?\W*",
    re.IGNORECASE,
)
_STOP = re.compile(r"[.!?:。！？؟][\"'”’)\]」]*$")
_CLOSING_WORD = re.compile(r"\b[a-z]\w+\.$")
_NUMBERED = re.compile(r"\d+(?:\.\d+)*\.|\d+(?:\.\d+)+")


class RunningText:
    """Words are numbered as in the document."""

    def __init__(self, document: Document) -> None:
        self.furniture = furniture(document)
        self._kept = [word for word in range(len(document.words)) if word not in self.furniture]
        on_page = {page: list(words) for page, words in groupby(self._kept, document.page_of.__getitem__)}
        pages = (
            replace(page, words=tuple(document.words[word] for word in on_page.get(number, ())))
            for number, page in enumerate(document.pages)
        )
        body = Document(document.key, tuple(pages))
        starts = (body.words_of(span)[0] for span in sentences(body))
        self._starts = [*(start for start in starts if not _goes_on(body, start)), len(self._kept)]

    def sentence(self, word: int) -> list[int]:
        """The words of a word's sentence. A header or a footer is in none."""
        if word in self.furniture:
            return []
        number = bisect_right(self._starts, bisect_right(self._kept, word) - 1)
        return self._kept[self._starts[number - 1] : self._starts[number]]

    def sentences(self, words: Iterable[int]) -> Iterator[list[int]]:
        """Each sentence that holds any of the words, once."""
        sentence: list[int] = []
        for word in sorted(words):
            if (not sentence or word > sentence[-1]) and (sentence := self.sentence(word)):
                yield sentence


def is_ended(word: str) -> bool:
    return bool(_STOP.search(word))


def furniture(document: Document) -> set[int]:
    """The words of the lines at a page's top and foot that number it, or that come again on other pages."""
    if len(document.pages) < 2:
        return set()
    words, edges = document.words, []
    for _, page in groupby(range(len(words)), document.page_of.__getitem__):
        lines = [list(line) for _, line in groupby(page, lambda word: words[word].line)]
        edges.append((lines[:_EDGE_LINES], lines[: -_EDGE_LINES - 1 : -1]))

    def text(line: list[int]) -> str:
        return " ".join(words[word].text for word in line)

    def shape(line: list[int]) -> str:
        return re.sub(r"\d+", "0", text(line))

    def level(line: list[int]) -> float:
        across, down = words[line[0]].box.centre
        return across if document.pages[document.page_of[line[0]]].quarter_turns % 2 else down

    found: set[int] = set()
    for side in zip(*edges, strict=True):
        seen = Counter(one for lines in side for one in set(map(shape, lines)))
        for lines in side:
            for depth, line in enumerate(lines):
                if abs(level(line) - level(lines[0])) > _MARGIN:
                    break
                if _PAGE_NUMBER.fullmatch(text(line)) or seen[shape(line)] >= max(2, len(edges) / 4):
                    found.update(word for outer in lines[: depth + 1] for word in outer)
                elif len(line) >= _SHORT or text(line)[0].islower() or _CLOSING_WORD.search(text(line)):
                    break
    return found


def _goes_on(body: Document, start: int) -> bool:
    """A paragraph breaks off at the foot of a page. The next page may well begin with a name or a figure."""
    words, pages = body.words, body.page_of
    if start < _SHORT or pages[start] == pages[start - 1] or is_ended(words[start - 1].text):
        return False
    before = words[start - _SHORT : start]
    in_paragraph = pages[start - _SHORT] == pages[start - 1] and before[0].block == before[-1].block
    prose = any(word.text.islower() for word in before)
    return in_paragraph and prose and not _NUMBERED.fullmatch(words[start].text)
