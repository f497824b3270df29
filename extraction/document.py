"""What was read from a document: pages of words in reading order, and the way between its text and its boxes."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, chain, groupby, repeat, zip_longest
from typing import NamedTuple

from fieldmark.extraction.geometry import Box, Place, around

TICKED = "☒"
UNTICKED = "☐"
ROUNDING = 1e-3
"""By this share of the page, a box may have moved in being stored."""


class Word(NamedTuple):
    """A word, or a tick box as `TICKED` or `UNTICKED`."""

    text: str
    box: Box
    line: int
    """Counts through the page. A line is a run of words on one baseline, and ends at a gap as wide as a column's."""
    block: int
    """Counts through the page. A block is a paragraph, an address or a cell: lines that belong together."""
    confidence: float = 1.0
    bold: bool = False
    tight: bool = False
    """No space follows, as in Chinese, or where a word goes on in the next line."""


@dataclass(frozen=True)
class Page:
    width: float
    """In points, as a viewer shows the page."""
    height: float
    words: Sequence[Word]
    scanned: bool = False
    """The words come from OCR, ours or an earlier one, and so may hold slips."""
    angle: float = 0.0
    """Degrees by which the text is turned clockwise from upright: 90 on a sideways scan, 1.5 on a skewed one."""
    illegible: bool = False
    """It is damaged, or OCR could not make out much of it. A value that is not among the words may still be on it."""

    @property
    def quarter_turns(self) -> int:
        return round(self.angle / 90) % 4


class Span(NamedTuple):
    """A stretch of `Document.text`."""

    start: int
    end: int


@dataclass(frozen=True, eq=False)
class Document:
    key: str
    """The same key always stands for the same words, so that work on a document can be kept."""
    pages: tuple[Page, ...]

    @cached_property
    def words(self) -> Sequence[Word]:
        return [word for page in self.pages for word in page.words]

    @cached_property
    def page_of(self) -> list[int]:
        """The page of each word."""
        return list(chain.from_iterable(repeat(number, len(page.words)) for number, page in enumerate(self.pages)))

    @cached_property
    def _pieces(self) -> list[str]:
        return [
            word.text + ("" if word.tight else " " if after and after.line == word.line else "\n")
            for page in self.pages
            for word, after in zip_longest(page.words, page.words[1:])
        ]

    @cached_property
    def text(self) -> str:
        """All words in reading order, with a line break after each line."""
        return "".join(self._pieces)

    @cached_property
    def starts(self) -> list[int]:
        """Where each word starts in `text`."""
        return list(accumulate(map(len, self._pieces), initial=0))[:-1]

    def span(self, first: int, last: int) -> Span:
        """From the start of one word to the end of another."""
        return Span(self.starts[first], self.starts[last] + len(self.words[last].text))

    def spans(self, words: Iterable[int]) -> list[Span]:
        """The words in the order given, with neighbours joined into one span."""
        runs = (list(run) for _, run in groupby(enumerate(words), lambda pair: pair[1] - pair[0]))
        return [self.span(run[0][1], run[-1][1]) for run in runs]

    def words_of(self, span: Span) -> range:
        """The words that a span touches."""
        return range(bisect_right(self.starts, span.start) - 1, bisect_left(self.starts, span.end))

    def words_at(self, places: Iterable[Place]) -> list[int]:
        """The words under the places, place by place. A place may be a whole region or part of a word."""
        return list(dict.fromkeys(index for place in places for index in self._words_under(place)))

    def _words_under(self, place: Place) -> list[int]:
        (page, box), words = place, self.words
        on_page = range(bisect_left(self.page_of, page), bisect_right(self.page_of, page))
        under = [i for i in on_page if box.holds(*words[i].box.centre) or words[i].box.holds(*box.centre)]
        # On a skewed scan the box of one line also covers words of the next. The line that fills it is the one meant.
        filling = []
        for line in (list(line) for _, line in groupby(under, lambda index: words[index].line)):
            edges = around(words[index].box for index in line)
            beyond = (box.x0 - edges.x0, box.y0 - edges.y0, edges.x1 - box.x1, edges.y1 - box.y1)
            if min(beyond) > -ROUNDING:
                filling.append((sum(beyond), line))
        return min(filling)[1] if filling else under

    def printed(self, spans: Sequence[Span]) -> str:
        """The text of the spans, on one line."""
        return " ".join(" ".join(self.text[start:end] for start, end in spans).split())

    def places(self, spans: Sequence[Span]) -> tuple[Place, ...]:
        """One box for each line that the spans touch."""
        parts = [
            (self.page_of[index], self.words[index].line, self._part(index, span))
            for span in spans
            for index in self.words_of(span)
        ]
        return tuple(
            Place(page, around(part[2] for part in line)) for (page, _), line in groupby(parts, lambda part: part[:2])
        )

    def _part(self, index: int, span: Span) -> Box:
        """The share of a word's box that a span covers, taking its characters to be equally wide."""
        word, start = self.words[index], self.starts[index]
        low, high = max(0, span.start - start) / len(word.text), min(1, (span.end - start) / len(word.text))
        turns, box = self.pages[self.page_of[index]].quarter_turns, word.box
        if (low, high) == (0, 1):
            return box
        if turns >= 2:
            low, high = 1 - high, 1 - low
        if turns % 2:
            return box._replace(y0=box.y0 + low * box.height, y1=box.y0 + high * box.height)
        return box._replace(x0=box.x0 + low * box.width, x1=box.x0 + high * box.width)
