"""A document's print, as the desk looks things up in it."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby

from rapidfuzz import fuzz

from fieldmark.extraction import values
from fieldmark.extraction.answers import Value
from fieldmark.extraction.document import Document, Span
from fieldmark.extraction.fields import Field
from fieldmark.extraction.geometry import Box, Place, around, upright
from fieldmark.review.desk.prose import Prose, words_around

LIKE = 85
"""How alike, of 100, a text and a stretch of print must be to count as the same but for slips."""
SHORTEST_LIKE = 6
LONGEST_LABEL, QUOTED = 4, 5
"""So many words before a value are shown with it: of its label, or of its sentence."""
SHORTEST_LABEL = 4
"""In letters."""
SNUG = 1.55
"""A word that is more than this many times as large as the value in it holds something else too."""
CLEAR = 0.9
"""On scanned receipts, OCR is less sure than this of four in five misread values, and of one in 16 right totals."""


def fold(text: str) -> str:
    """Lower case and on one line, with every character still at its index."""
    return text.replace("İ", "i").lower().replace("\n", " ")


class Print:
    def __init__(self, document: Document, locale: str) -> None:
        self.document = document
        self.shown = document
        """The same, with its pages the way up that she wants to see them."""
        self.prose = Prose(document)
        self._locale = locale
        self._under: dict[Place, list[int]] = {}
        self._tinted: dict[tuple[Place, ...], tuple[Place, ...]] = {}
        self._lines: dict[int, list[tuple[Box, list[int]]]] = {}
        self._labels: dict[Place, list[int]] = {}
        self._found: dict[Field, list[tuple[Span, str]]] = {}

    def turn(self, turns: Mapping[int, int]) -> None:
        """Takes the `Page.quarter_turns` that a person has chosen for some pages."""
        pages = (
            replace(page, angle=page.angle + 90 * (turns[number] - page.quarter_turns)) if number in turns else page
            for number, page in enumerate(self.document.pages)
        )
        self.shown = Document(self.document.key, tuple(pages))

    @cached_property
    def conventions(self) -> values.Conventions:
        return values.conventions(self._locale, self.document.text)

    @cached_property
    def folded(self) -> str:
        return fold(self.document.text)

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

    def hard_to_read(self, places: Sequence[Place]) -> bool:
        return any(self.document.words[word].confidence < CLEAR for place in places for word in self.words_under(place))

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

    def under(self, place: Place) -> Place:
        """About where the next line is printed."""
        turns = self.document.pages[place.page].quarter_turns
        box = upright(place.box, turns)
        return place._replace(box=upright(box._replace(y0=box.y1, y1=box.y1 + 1.5 * box.height), -turns))

    def lines_from(self, level: Place, span: Span) -> float:
        """How far above or below a place a stretch begins, in heights of the place."""
        word = self.document.words_of(span)[0]
        page = self.document.page_of[word]
        turns = self.document.pages[page].quarter_turns
        here, there = upright(level.box, turns), upright(self.document.words[word].box, turns)
        return abs(page - level.page + there.centre[1] - here.centre[1]) / max(here.height, 1e-4)

    def found_near(self, field: Field, level: Place | None) -> list[tuple[Span, str]]:
        """As `found`, with the nearest lines first."""
        hits = self.found(field)
        return sorted(hits, key=lambda hit: round(self.lines_from(level, hit[0]))) if level else hits

    def words_under(self, place: Place) -> list[int]:
        if place not in self._under:
            self._under[place] = self.document.words_at([place])
        return self._under[place]

    def outline(self, place: Place) -> Place:
        """A place with any sign or comma that is part of its words, so that its outline strikes nothing through."""
        whole = around([place.box, *(self.document.words[word].box for word in self.words_under(place))])
        near = whole.width * whole.height <= SNUG * place.box.width * place.box.height
        return place._replace(box=whole) if near else place

    def lines_on(self, page: int) -> list[tuple[Box, list[int]]]:
        """Each line's box, and the numbers of its words within the page."""
        if page not in self._lines:
            words = self.document.pages[page].words
            lines = (list(line) for _, line in groupby(range(len(words)), lambda word: words[word].line))
            self._lines[page] = [(around(words[word].box for word in line), line) for line in lines]
        return self._lines[page]

    def line(self, word: int) -> range:
        return words_around(self.document, word, "line")

    def block(self, word: int) -> range:
        return words_around(self.document, word, "block")

    def sentence_places(self, value: Value) -> tuple[Place, ...]:
        """Of all the sentences that a value stands in."""
        if value.places not in self._tinted:
            words: set[int] = set()
            for word in (word for place in value.places for word in self.words_under(place)):
                words.update(() if word in words else self.prose.sentence(word))
            self._tinted[value.places] = self.document.places(self.document.spans(sorted(words)))
        return self._tinted[value.places]

    def label_words(self, place: Place) -> list[int]:
        """The print to the left of a value that says what it is. A currency alone does not."""
        if place not in self._labels:
            words, label = self.document.words, list[int]()
            for line in self._lines_left_of(place):
                if any(_is_worded(words[word].text) for word in line):
                    label[:0] = line
                if sum(map(str.isalpha, "".join(words[word].text for word in label))) >= SHORTEST_LABEL:
                    break
            self._labels[place] = label
        return self._labels[place]

    def _lines_left_of(self, place: Place) -> list[list[int]]:
        """The nearest first, which is the beginning of the value's own line."""
        document, under = self.document, self.words_under(place)
        turns, first = document.pages[place.page].quarter_turns, bisect_left(document.page_of, place.page)
        value, left = upright(place.box, turns), []
        for box, words in self.lines_on(place.page):
            box = upright(box, turns)
            if value.y0 < box.centre[1] < value.y1 and box.x1 < value.x0:
                left.append((box.x1, [first + word for word in words]))
        own = [word for word in self.line(under[0]) if word < under[0]] if under else []
        return [own, *(line for _, line in sorted(left, reverse=True))]

    def label_of(self, place: Place) -> str:
        """The words before a value, by which she can tell two amounts or dates apart."""
        words, under = self.document.words, self.words_under(place)
        if under and (sentence := self.prose.sentence(under[0])):
            return " ".join([words[word].text for word in sentence if word < under[0]][-QUOTED:])
        worded = [words[word].text for word in self.label_words(place) if _is_worded(words[word].text)]
        return " ".join(worded[-LONGEST_LABEL:]).rstrip(":")


def _is_worded(text: str) -> bool:
    return sum(map(str.isalpha, text)) > 1
