"""Other readings for a table's cell, from what is printed in and just under its row."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from fieldmark.extraction.answers import Value
from fieldmark.extraction.geometry import Box, Place, around, upright
from fieldmark.review.desk.picking import page_words
from fieldmark.review.desk.printed import Print
from fieldmark.review.desk.sheet import Sheet, Spot

LEVEL = 0.7
"""Print that is less than this many lines above or below a row stands in it."""
MOST_WRAPS = 2


def in_the_row(sheet: Sheet, spot: Spot, level: Place) -> Iterator[Value]:
    """The likeliest first. The same value may come twice."""
    if sheet.is_end(spot):
        return
    printed, field = sheet.printed, sheet.field(spot)
    others = (cell for cell in sheet.spots if cell.name == spot.name and abs(cell.row - spot.row) <= 1 and cell != spot)
    held = {word for cell in others for place in sheet.places(cell) for word in printed.words_under(place)}
    if field.type == "text":
        own = [word for place in sheet.places(spot) for word in printed.words_under(place)]
        values = (printed.read(field, sheet.document.spans(words)) for words in _texts(printed, own, held, level))
        yield from filter(None, values)
        return
    beside = (hit for hit in printed.found(field) if printed.lines_from(level, hit[0]) < LEVEL)
    for span, canonical in sorted(beside, key=lambda hit: sheet.document.words_of(hit[0])[0] in held):
        yield printed.value(canonical, [span])


def _texts(printed: Print, own: list[int], held: set[int], level: Place) -> Iterator[list[int]]:
    """A text that wraps is mostly caught with a line too few or too many."""
    document = printed.document
    page = document.page_of[own[-1]] if own else level.page
    lines = _lines(printed, [word for word in page_words(document, page) if word not in held])

    def box(words: Sequence[int]) -> Box:
        return upright(around(document.words[word].box for word in words), document.pages[page].quarter_turns)

    if not own:
        level_lines = (line for line in lines if printed.lines_from(level, document.span(line[0], line[0])) < LEVEL)
        own = max(level_lines, key=lambda line: sum(document.words[word].text.isalpha() for word in line), default=[])
        if not own:
            return
        yield own
    *upper, last = _lines(printed, own)
    whole = [word for line in lines if not set(own).isdisjoint(line) for word in line]
    if set(whole) > set(own):
        yield whole
    longer = own
    for _ in range(MOST_WRAPS):
        above = box(last)
        boxes = ((box(line), line) for line in lines)
        under = [
            (one.y0, line)
            for one, line in boxes
            if above.y1 < one.centre[1] < above.y1 + 1.5 * above.height and one.x0 < above.x1 and above.x0 < one.x1
        ]
        if not under:
            break
        last = min(under)[1]
        longer = [*longer, *last]
        yield longer
    if upper:
        yield [word for line in upper for word in line]


def _lines(printed: Print, words: Sequence[int]) -> list[list[int]]:
    return [list(line) for _, line in groupby(words, lambda word: printed.document.words[word].line)]
