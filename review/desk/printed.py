"""A document's print, as the desk looks things up in it."""

from collections.abc import Sequence
from functools import cached_property

from rapidfuzz import fuzz

from fieldmark.extraction import values
from fieldmark.extraction.answers import Value
from fieldmark.extraction.document import Document, Span
from fieldmark.extraction.fields import Field
from fieldmark.extraction.geometry import Box, Place, around
from fieldmark.extraction.reading.sentences import sentences

LIKE = 85
"""How alike, of 100, a text and a stretch of print must be to count as the same but for slips."""
SHORTEST_LIKE = 6
PROSE_WORDS = 12
SNUG = 1.55
"""A word that is more than this many times as large as the value in it holds something else too."""


def upright(box: Box, turns: int) -> Box:
    """A box on a page whose text is turned clockwise by quarter turns, once the page is turned back."""
    for _ in range(turns % 4):
        box = Box(box.y0, 1 - box.x1, box.y1, 1 - box.x0)
    return box


def fold(text: str) -> str:
    """Lower case and on one line, with every character still at its index."""
    return text.replace("İ", "i").lower().replace("\n", " ")


class Print:
    def __init__(self, document: Document, locale: str) -> None:
        self.document = document
        self.conventions = values.conventions(locale, document.text)
        self._outlines: dict[Place, Place] = {}
        self._found: dict[Field, list[tuple[Span, str]]] = {}

    @cached_property
    def folded(self) -> str:
        return fold(self.document.text)

    @cached_property
    def _sentences(self) -> list[Span]:
        return sentences(self.document)

    def found(self, field: Field) -> list[tuple[Span, str]]:
        """Every stretch that reads as the field's type, with its canonical value."""
        if field not in self._found:
            hits = values.find(field, self.document.text, self.conventions)
            self._found[field] = [(Span(hit.start, hit.end), hit.canonical) for hit in hits]
        return self._found[field]

    def parse_typed(self, field: Field, text: str) -> str | None:
        return values.parse_typed(field, text, self.conventions)

    def value(self, canonical: str, spans: Sequence[Span]) -> Value:
        return Value(canonical, self.document.printed(spans), self.document.places(spans))

    def read(self, field: Field, spans: Sequence[Span]) -> Value | None:
        """The value printed in the spans, outlined without any label or sign that was caught with it."""
        canonical = values.parse(field, self.document.printed(spans), self.conventions)
        inside = [hit for hit in self.found(field) if any(s.start <= hit[0].start < hit[0].end <= s.end for s in spans)]
        fitting = [hit for hit in inside if canonical in (None, hit[1])]
        if fitting:
            span, canonical = max(fitting, key=lambda hit: hit[0].end - hit[0].start)
            return self.value(canonical, [span])
        return self.value(canonical, spans) if canonical else None

    def like(self, text: str, within: Span | None = None) -> Span | None:
        """Where the text is printed, perhaps with slips."""
        start, end = within or (0, len(self.folded))
        wanted = fold(text)
        if (at := self.folded.find(wanted, start, end)) >= 0:
            return Span(at, at + len(wanted))
        if not SHORTEST_LIKE <= len(wanted) <= end - start:
            return None
        match = fuzz.partial_ratio_alignment(wanted, self.folded[start:end], score_cutoff=LIKE)
        if not match:
            return None
        stretch = self.folded[start + match.dest_start : start + match.dest_end]
        first = start + match.dest_end - len(stretch.lstrip())
        words = self.document.words_of(Span(first, first + len(stretch.strip())))
        return self.document.span(words[0], words[-1]) if words else None

    def outline(self, place: Place) -> Place:
        """A place with any sign or comma that is part of its words, so that its outline strikes nothing through."""
        if place not in self._outlines:
            boxes = [self.document.words[word].box for word in self.document.words_at([place])]
            whole = around([place.box, *boxes])
            near = whole.width * whole.height <= SNUG * place.box.width * place.box.height
            self._outlines[place] = place._replace(box=whole) if near else place
        return self._outlines[place]

    def line(self, word: int) -> range:
        return self._run(word, "line")

    def block(self, word: int) -> range:
        return self._run(word, "block")

    def _run(self, word: int, unit: str) -> range:
        words, pages = self.document.words, self.document.page_of
        mine = (pages[word], getattr(words[word], unit))
        first = end = word
        while first and (pages[first - 1], getattr(words[first - 1], unit)) == mine:
            first -= 1
        while end < len(words) and (pages[end], getattr(words[end], unit)) == mine:
            end += 1
        return range(first, end)

    def sentence(self, word: int) -> Span | None:
        """The sentence around a word, if the word stands in running text."""
        if len(self.block(word)) < PROSE_WORDS:
            return None
        at = self.document.starts[word]
        span = next((span for span in self._sentences if span.start <= at < span.end), None)
        words = [self.document.words[index].text for index in self.document.words_of(span)] if span else []
        plain = sum(text[0].isalpha() and not text[0].isupper() for text in words)
        return span if len(words) >= PROSE_WORDS and plain > len(words) / 3 else None

    def sentence_places(self, value: Value) -> tuple[Place, ...]:
        words = self.document.words_at(value.places[:1])
        span = self.sentence(words[0]) if words else None
        return self.document.places([span]) if span else ()

    def label_of(self, value: Value) -> str:
        """The words to the left of a value, by which she can tell two amounts or dates apart."""
        words, place = self.document.words_at(value.places[:1]), value.places[0]
        page = self.document.pages[place.page]
        own = upright(place.box, page.quarter_turns)
        boxes = ((upright(word.box, page.quarter_turns), word) for word in page.words)
        left = sorted(
            (box.x0, word.line, word.text)
            for box, word in boxes
            if box.centre[0] < own.x0 and own.y0 < box.centre[1] < own.y1 and sum(map(str.isalpha, word.text)) > 1
        )
        return " ".join(text for _, line, text in left[-3:] if line == left[-1][1]).rstrip(":") if words else ""
