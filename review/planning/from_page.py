"""A field from a value that she marks on a page: how far the value goes, what it is called, and its type."""

import re
from collections.abc import Iterator, Sequence

from fieldmark.extraction.document import TICKED, UNTICKED, Document, Span
from fieldmark.extraction.fields import Field
from fieldmark.extraction.geometry import Box, around
from fieldmark.extraction.values.units import EVERYDAY
from fieldmark.review.desk.picking import page_words, whole_value
from fieldmark.review.desk.printed import Print, upright
from fieldmark.review.desk.wording import _
from fieldmark.review.planning.guessing import guess_field

LONGEST_LABEL = 6
"""Words."""
NEAR_LINES = 2.2
"""A label above or below its value is at most this many lines away."""

_TEXT, _CODE = Field("text", "text"), Field("code", "code")
_SPANNING = (Field("date", "date"), Field("measure", "measure", units=EVERYDAY), Field("amount", "amount"))


def spans_at(printed: Print, word: int) -> list[Span]:
    """All of the value that a word is part of, whatever its type."""
    document, own = printed.document, printed.document.span(word, word)
    text = document.words[word].text
    if text in (TICKED, UNTICKED):
        return [own]
    phrase = whole_value(printed, _TEXT, word)
    words = document.words_at(phrase.places) if phrase else [word]
    # The number of a house belongs to its address, while the one after "Invoice" stands alone.
    leads = words[:1] == [word] and len(words) > 2 and text.isdigit()
    for field in (*_SPANNING, _CODE):
        hits = [span for span, _value in printed.found(field) if span.start < own.end and own.start < span.end]
        span = max(hits, key=lambda span: span.end - span.start, default=None)
        whole = span and not re.search(r"\d", document.text[own.start : span.start] + document.text[span.end : own.end])
        glued = field.type == "amount" and re.search(r"[^\W\d]-?\d+\Z", text)
        if span and whole and not glued and (field.type in ("date", "measure") or not leads):
            return [span]
    return document.spans(words)


def field_at(printed: Print, spans: Sequence[Span]) -> Field:
    text = printed.document.printed(spans)
    label = next(filter(None, map(_tidied, _captions(printed, spans))), "")
    field = guess_field(label, [text], printed.conventions)
    if not printed.read(field, spans):
        field = Field(field.name, "text", label)
    if label:
        return field
    unnamed = {"date": _("Date"), "amount": _("Amount"), "code": _("Reference"), "checkbox": _("Ticked")}
    label = unnamed.get(field.type, _("Name") if field.type == "text" else _("Number"))
    return Field(label.lower(), field.type, label)


def _captions(printed: Print, spans: Sequence[Span]) -> Iterator[str]:
    """The texts that may say what the value is, likeliest first."""
    document = printed.document
    words = [word for span in spans for word in document.words_of(span)]
    first, last = printed.line(words[0]), printed.line(words[-1])
    before = document.text[document.starts[first[0]] : spans[0].start]
    after = document.text[spans[-1].end : document.span(last[-1], last[-1]).end]
    own, ticked = _box(document, words), document.printed(spans) in (TICKED, UNTICKED)
    lines = [(text, box) for text, box in _lines(document, words[0], set(first) | set(last)) if _tidied(text)]
    level = [(text, box) for text, box in lines if own.y0 < box.centre[1] < own.y0 + _box(document, words[:1]).height]
    if ticked:
        yield re.split(f"[{TICKED}{UNTICKED}]", after)[0].strip() or _nearest(level, own, "right")
    if printed.sentence(words[0]):
        yield " ".join(before.split()[-3:]) if before.rstrip().endswith(":") else ""
        return
    yield re.split(r"\S*\d\S* ", before)[-1]
    height = _box(document, words[:1]).height
    stacked = [(text, box) for text, box in lines if box.x0 < own.x1 and own.x0 < box.x1 + 2 * height]
    above = _nearest([line for line in stacked if 0 < own.y0 - line[1].centre[1] < NEAR_LINES * height], own, "above")
    below = _nearest([line for line in stacked if 0 < line[1].centre[1] - own.y1 < NEAR_LINES * height], own, "below")
    left = _nearest(level, own, "left")
    sides = [left, above] if not any(map(str.isdigit, left[3:])) else [above]
    yield from (text for text in sides if text.endswith((":", "：")))
    if below.startswith("("):
        yield below
    yield from (text for text in sides if len(text.split()) <= LONGEST_LABEL)


def _box(document: Document, words: Sequence[int]) -> Box:
    turns = document.pages[document.page_of[words[0]]].quarter_turns
    return upright(around(document.words[word].box for word in words), turns)


def _lines(document: Document, word: int, but: set[int]) -> list[tuple[str, Box]]:
    lines: dict[int, list[int]] = {}
    for other in page_words(document, document.page_of[word]):
        if other not in but:
            lines.setdefault(document.words[other].line, []).append(other)
    return [(document.printed(document.spans(line)), _box(document, line)) for line in lines.values()]


def _nearest(lines: Sequence[tuple[str, Box]], own: Box, side: str) -> str:
    def gap(box: Box) -> float:
        return {
            "left": own.x0 - box.centre[0],
            "right": box.centre[0] - own.x1,
            "above": own.y0 - box.centre[1] + abs(own.x0 - box.x0) / 20,
            "below": box.centre[1] - own.y1,
        }[side]

    return min(((gap(box), text) for text, box in lines if gap(box) > 0), default=(0, ""))[1]


def _tidied(caption: str) -> str:
    """Without its numbering, its colon, its dotted line and a currency sign. Empty if it holds no word."""
    text = re.sub(r"\A\s*\(?(\d{1,2}|[a-z])[.)]\s*", "", caption)
    text = re.sub(r"\A[\W_]+|[^\w#]+\Z|_+", " ", text.rstrip(":： ").rpartition(":")[2])
    text = " ".join(text.split()[-LONGEST_LABEL:])
    text += ")" * (text.count("(") > text.count(")"))
    if not re.search(r"[^\W\d]{2}", text):
        return ""
    return text.capitalize() if text.isupper() and len(text) > 4 else text[0].upper() + text[1:]
