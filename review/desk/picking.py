"""What a click, a drag or the word cursor takes from the page."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence

from fieldmark.extraction.answers import Value
from fieldmark.extraction.document import Document, Span
from fieldmark.extraction.fields import Field
from fieldmark.extraction.geometry import Box, Place, around, upright
from fieldmark.review.desk.printed import Print, fold

REACH = 0.3
"""A click may miss a word by this share of the word's height."""
JOINERS = {"of", "and", "&", "the", "de", "da", "do", "du", "la", "van", "von", "und"}
"""Small words that may stand inside a name."""


def page_words(document: Document, page: int) -> range:
    return range(bisect_left(document.page_of, page), bisect_left(document.page_of, page + 1))


def word_at(document: Document, page: int, x: float, y: float) -> int | None:
    size = document.pages[page]
    near = []
    for index in page_words(document, page):
        box = document.words[index].box
        dx, dy = max(box.x0 - x, x - box.x1, 0) * size.width, max(box.y0 - y, y - box.y1, 0) * size.height
        height = box.width * size.width if size.quarter_turns % 2 else box.height * size.height
        if max(dx, dy) <= REACH * height:
            # The boxes of tight or skewed lines overlap.
            off_line = abs(box.centre[0] - x) if size.quarter_turns % 2 else abs(box.centre[1] - y)
            near.append((dx + dy, off_line, index))
    return min(near)[2] if near else None


def words_in(document: Document, region: Place) -> list[int]:
    """The words that a drawn box covers. A thin stroke along a line covers its words."""
    turns = document.pages[region.page].quarter_turns
    drawn = upright(region.box, turns)

    def covered(box: Box) -> bool:
        across, down = min(box.x1, drawn.x1) - max(box.x0, drawn.x0), min(box.y1, drawn.y1) - max(box.y0, drawn.y0)
        return across >= 0.3 * min(box.width, drawn.width) and down >= 0.5 * min(box.height, drawn.height)

    return [i for i in page_words(document, region.page) if covered(upright(document.words[i].box, turns))]


def words_between(printed: Print, one: int, other: int) -> list[int]:
    """From one word to another, as a text selection runs, but without other columns or a footer in between."""
    document = printed.document
    first, last = sorted((one, other))
    page = document.page_of[first]
    if page != document.page_of[last]:
        furniture = printed.prose.running.furniture
        skipped = furniture if furniture.isdisjoint((first, last)) else ()
        return [index for index in range(first, last + 1) if index not in skipped]
    if last in printed.block(first):
        return list(range(first, last + 1))
    region = Place(page, around(document.words[index].box for index in (first, last)))
    lines = {document.words[index].line for index in (first, last, *words_in(document, region))}
    return [index for index in range(first, last + 1) if document.words[index].line in lines]


def whole_value(
    printed: Print, field: Field, word: int, readings: Iterable[Value] = (), earlier: Sequence[str] = ()
) -> Value | None:
    """The value that one word is part of: all of a date, a name or an amount."""
    document = printed.document
    for reading in readings:
        if any(word in printed.words_under(place) for place in reading.places):
            return reading
    own = document.span(word, word)
    if field.type == "text":
        return _known_name(printed, word, earlier) or printed.read(field, [_phrase(printed, word)])
    hits = [hit for hit in printed.found(field) if hit[0].start < own.end and own.start < hit[0].end]
    if not hits:
        return printed.read(field, [own])
    span, canonical = max(hits, key=lambda hit: hit[0].end - hit[0].start)
    return printed.value(canonical, [span])


def _known_name(printed: Print, word: int, earlier: Sequence[str]) -> Value | None:
    own = printed.document.span(word, word)
    token = printed.folded[own.start : own.end].strip(".,;:()")
    for name in sorted((name for name in earlier if token in fold(name).split()), key=len, reverse=True)[:20]:
        nearby = Span(max(0, own.end - len(name) - 5), min(len(printed.folded), own.start + len(name) + 5))
        span = printed.like(name, nearby)
        if span and word in printed.document.words_of(span):
            # A near match may be another name, so only its extent is taken, never its spelling.
            return printed.value(printed.document.printed([span]), [span])
    return None


def _phrase(printed: Print, word: int) -> Span:
    """A line less its label or, in running text, the run of capitalised words."""
    document = printed.document
    if sentence := printed.prose.sentence(word):
        return name_around(document, word, sentence)
    line = printed.line(word)
    labels = [index for index in line if document.words[index].text.endswith((":", "："))]
    first = max((index + 1 for index in labels if index < word), default=line[0])
    last = min((index - 1 for index in labels if index > word), default=line[-1])
    if word in labels and word < line[-1]:
        return _phrase(printed, word + 1)
    return document.span(first, last)


def name_around(document: Document, word: int, sentence: Sequence[int]) -> Span:
    def text(index: int) -> str:
        return document.words[index].text if index in sentence else ""

    def named(index: int) -> bool:
        return text(index)[:1].isupper()

    def goes_on(index: int) -> bool:
        """A comma ends a name, unless a short legal form follows, as in "Acme, Inc."."""
        short = len(text(index + 1).strip(".,;")) <= 4 and (text(index + 1).isupper() or "." in text(index + 1))
        return not text(index).endswith((";", ":", ")", "”", '"')) and (not text(index).endswith(",") or short)

    first = last = word
    while named(word) and named(first - 1) and goes_on(first - 1):
        first -= 1
    while named(word) and goes_on(last) and (named(last + 1) or (text(last + 1) in JOINERS and named(last + 2))):
        if text(last + 1) == "and":
            break
        last += 1
    start, end = document.span(first, last)
    stretch = document.text[start:end]
    ends_sentence = last == sentence[-1] and len(text(last)) > 5
    lead = len(stretch) - len(stretch.lstrip('("“'))
    kept = len(stretch.rstrip(',;:)"”' + "." * ends_sentence))
    return Span(start + lead, start + kept) if kept > lead else Span(start, end)


def neighbour(document: Document, word: int, across: int, down: int) -> int:
    """The word that an arrow key leads to."""
    page = document.page_of[word]
    turns = document.pages[page].quarter_turns
    here = upright(document.words[word].box, turns)
    near = []
    for index in page_words(document, page):
        box = upright(document.words[index].box, turns)
        dx, dy = box.centre[0] - here.centre[0], box.centre[1] - here.centre[1]
        level = abs(dy) < here.height / 2
        if across and level and dx * across > 0:
            near.append((abs(dx), index))
        elif down and not level and dy * down > 0:
            near.append((abs(dy) + 0.15 * max(box.x0 - here.x1, here.x0 - box.x1, 0) + 0.01 * abs(dx), index))
    if near:
        return min(near)[1]
    on_page = page_words(document, page)
    beyond = word + across if across else on_page.stop if down > 0 else on_page.start - 1
    return beyond if 0 <= beyond < len(document.words) else word
