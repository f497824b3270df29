"""What else a table's cell could hold, going by what is printed in and just under its row."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from fieldmark.extraction.answers import Prediction, Value
from fieldmark.extraction.document import Span
from fieldmark.extraction.geometry import Box, Place, around, upright
from fieldmark.review.desk.picking import page_words
from fieldmark.review.desk.sheet import Sheet, Spot

LEVEL = 0.7
"""Print that is less than this many lines above or below a row stands in it."""
SET_LOW = 1.5
"""The same for a figure that is in line with its column."""
WHOLE = 0.6
"""A figure that makes up less of its word is likely a piece of a code."""
MOST_WRAPS = 2

Words = list[int]


class Nearby:
    def __init__(self, sheet: Sheet, spot: Spot) -> None:
        self._sheet, self._spot, self._printed, self._document = sheet, spot, sheet.printed, sheet.document
        self._field, self._level = sheet.field(spot), sheet.level(spot)
        rows = range(max(0, spot.row - 1), spot.row + 2)
        cells = (cell for row in rows for cell in sheet.row_of(spot._replace(row=row)) if cell != spot)
        self._taken = {word for cell in cells for word in self._words(sheet.places(cell))} - self._strayed()
        """The words of the cells around it."""

    def readings(self) -> Iterator[Value]:
        """The likeliest first. The same value may come twice."""
        if not self._level or self._sheet.is_end(self._spot):
            return iter(())
        if self._field.type == "text":
            return filter(None, map(self._text, self._texts(self._level)))
        return self._figures(self._level)

    def line_at(self, word: int) -> Value | None:
        """A word's line, as far as no other cell has it."""
        runs = groupby(self._printed.line(word), lambda other: other == word or other not in self._taken)
        return self._text(next(run for run in (list(run) for _, run in runs) if word in run))

    def continued(self, value: Value) -> Iterator[Value]:
        """A text with one and then two of the lines under it."""
        words = self._words(value.places) if self._field.type == "text" else []
        return filter(None, map(self._text, self._longer(words, self._lines_of_its_column(words)) if words else ()))

    def _strayed(self) -> set[int]:
        """A line over the next row's figures may have been predicted for that row, and belong to this one."""
        below = self._spot._replace(row=self._spot.row + 1)
        level = self._sheet.level(below)
        if not (level and isinstance(self._sheet.cell(below), Prediction)):
            return set()
        return {word for word in self._words(self._sheet.places(below)) if not self._is_level(level, word)}

    def _figures(self, level: Place) -> Iterator[Value]:
        others = (self._spot._replace(row=row) for row in (self._spot.row - 1, self._spot.row + 1) if row >= 0)
        column = [self._box([word]) for cell in others for word in self._words(self._sheet.places(cell))]

        def unlikeliness(span: Span) -> tuple[bool, bool, bool] | None:
            away = self._printed.lines_from(level, span)
            if away >= SET_LOW:
                return None
            words = self._document.words_of(span)
            taken, in_line = words[0] in self._taken, any(_overlap(self._box(words), box) for box in column)
            piece = span.end - span.start < WHOLE * len(self._document.words[words[0]].text)
            return (piece, taken, not in_line) if away < LEVEL or (in_line and not taken) else None

        ranked = ((rank, *hit) for hit in self._printed.found(self._field) if (rank := unlikeliness(hit[0])))
        return (self._printed.value(canonical, [span]) for _, span, canonical in sorted(ranked))

    def _texts(self, level: Place) -> Iterator[Words]:
        """A text that wraps is mostly caught with a line too few or too many."""
        beside = (line for line in self._free_lines(level.page) if self._is_level(level, line[0]))
        wordiest = max(beside, key=self._letters, default=[])
        own = self._words(self._sheet.places(self._spot))
        if not own and self._letters(wordiest):
            yield (own := wordiest)
        if not own:
            return
        lines = self._lines_of_its_column(own)
        whole = [word for line in lines if not set(own).isdisjoint(line) for word in line]
        if set(whole) > set(own):
            yield whole
        if set(own).isdisjoint(wordiest) and self._letters(wordiest) > self._letters(own):
            yield wordiest
        yield from self._longer(own, lines)
        first, *further = self._by_line(own)
        if further:
            yield own[: -len(further[-1])]
            yield own[len(first) :]

    def _longer(self, words: Words, lines: list[Words]) -> Iterator[Words]:
        boxed = sorted(((self._box(line), line) for line in lines), key=lambda pair: pair[0].y0)
        for _ in range(MOST_WRAPS):
            last = self._box(self._by_line(words)[-1])
            under = (
                line for box, line in boxed if 0 < box.centre[1] - last.y1 < 1.5 * last.height and _overlap(box, last)
            )
            if not (line := next(under, None)):
                return
            yield (words := words + line)

    def _lines_of_its_column(self, words: Words) -> list[Words]:
        """Without what stands to the left of the text's first line, which the reader may have run together with it."""
        left = self._box([word for word in self._printed.line(words[0]) if word not in self._taken] or words).x0
        lines = self._free_lines(self._document.page_of[words[-1]])
        return [kept for line in lines if (kept := [word for word in line if self._box([word]).x1 > left])]

    def _free_lines(self, page: int) -> list[Words]:
        return self._by_line([word for word in page_words(self._document, page) if word not in self._taken])

    def _by_line(self, words: Words) -> list[Words]:
        return [list(line) for _, line in groupby(words, lambda word: self._document.words[word].line)]

    def _is_level(self, level: Place, word: int) -> bool:
        return self._printed.lines_from(level, self._document.span(word, word)) < LEVEL

    def _letters(self, words: Words) -> int:
        return sum(letter.isalpha() for word in words for letter in self._document.words[word].text)

    def _words(self, places: Sequence[Place]) -> Words:
        return [word for place in places for word in self._printed.words_under(place)]

    def _box(self, words: Sequence[int]) -> Box:
        turns = self._document.pages[self._document.page_of[words[0]]].quarter_turns
        return upright(around(self._document.words[word].box for word in words), turns)

    def _text(self, words: Words) -> Value | None:
        return self._printed.read(self._field, self._document.spans(words))


def _overlap(one: Box, other: Box) -> bool:
    return one.x0 < other.x1 and other.x0 < one.x1
