"""A field from a value that she marks on a page: how far the value goes, what it is called, and its type."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from fieldmark.extraction.document import TICKED, UNTICKED, Document, Span
from fieldmark.extraction.fields import Field
from fieldmark.extraction.geometry import Box, around, upright
from fieldmark.extraction.values.units import EVERYDAY
from fieldmark.review.desk.picking import name_around, page_words, whole_value
from fieldmark.review.desk.printed import Print
from fieldmark.review.planning.guessing import guess_field, names_a_field
from fieldmark.review.translation import _

LONGEST_LABEL = 6
"""Words."""
NEAR_LINES = 4
"""A label is at most this many lines away from its value."""
MOST_DOUBT = 1.2
"""And at most this many, when nothing shows it to be a label."""

_LINKING = ("on", "of", "at", "vom", "am", "du", "le", "del", "de", "em")
"""Before a date, these say nothing about it."""
_NUMBERING = r"\A\s*\(?(\d{1,2}|[a-z])[.)]\s*"
_DEFINED = re.compile(r"[^()]{0,60}\((?:\w+\s){0,4}[“\"]([\w -]{2,30})[”\"']")
"""As a contract names a party or a date: (the "Effective Date")."""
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
    sentence = printed.prose.sentence(word)
    return [name_around(document, word, sentence)] if sentence else document.spans(words)


def field_at(printed: Print, spans: Sequence[Span]) -> Field:
    text = printed.document.printed(spans)
    label = next(filter(None, map(_tidied, _captions(printed, spans))), "")
    field = guess_field(label, [text], printed.conventions)
    if not printed.read(field, spans):
        field = Field(field.name, "text", label)
    if field.type == "number" and text.isdigit() and len(text) > 3:
        field = replace(field, type="code")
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
    own, height = _box(document, words), _box(document, words[:1]).height
    lines = [(text, box) for text, box in _lines(document, words[0], {*first, *last}) if _tidied(text)]
    level = [(text, box) for text, box in lines if own.y0 < box.centre[1] < own.y0 + height]
    if document.printed(spans) in (TICKED, UNTICKED):
        after = document.text[spans[-1].end : document.span(last[-1], last[-1]).end]
        right = min(((box.x0, text) for text, box in level if box.x0 > own.x0), default=(0, ""))[1]
        yield " ".join((re.split(f"[{TICKED}{UNTICKED}]", after)[0].strip() or right).split()[:LONGEST_LABEL])
    if printed.prose.sentence(words[0]):
        yield from (term[1] for term in [_DEFINED.match(document.text, spans[-1].end)] if term)
        yield " ".join(before.split()[-3:]) if before.rstrip().endswith(":") else ""
        return
    yield re.split(r"\S*\d\S* ", before)[-1]
    stacked = [(text, box) for text, box in lines if box.x0 < own.x1 and own.x0 < box.x1 + 2 * height]
    # Distances are in lines. A label to the left may be far off, as that of a total is.
    sides = (
        [((own.x0 - box.x1) / height / 12, text) for text, box in level if box.centre[0] < own.x0],
        [((own.y0 - box.centre[1]) / height, text) for text, box in stacked if box.centre[1] < own.y0],
        [
            ((box.centre[1] - own.y1) / height + 1, text)
            for text, box in stacked
            if box.centre[1] > own.y1 and text[0] == "("
        ],
    )
    nearest = [min(side) for side in sides if side and min(side)[0] < NEAR_LINES]
    ranked = sorted((gap - _signs_of_a_label(text), text) for gap, text in nearest)
    yield from (text for doubt, text in ranked if doubt < MOST_DOUBT)


def _signs_of_a_label(text: str) -> float:
    """As many lines as it may be further off than a text without them."""
    plain = re.sub(_NUMBERING, "", text)
    signs = 2 * text.endswith((":", "：")) + 2 * (plain != text) + 2 * names_a_field(plain) + text.startswith("(")
    return signs - 2 * (len(plain.split()) > LONGEST_LABEL) - 2 * bool(re.search(r"\d{3}|:.", plain))


def _box(document: Document, words: Sequence[int]) -> Box:
    turns = document.pages[document.page_of[words[0]]].quarter_turns
    return upright(around(document.words[word].box for word in words), turns)


def _lines(document: Document, word: int, but: set[int]) -> list[tuple[str, Box]]:
    lines: dict[int, list[int]] = {}
    for other in page_words(document, document.page_of[word]):
        if other not in but:
            lines.setdefault(document.words[other].line, []).append(other)
    return [(document.printed(document.spans(line)), _box(document, line)) for line in lines.values()]


def _tidied(caption: str) -> str:
    """Without its numbering, its colon, its dotted line and a currency sign. Empty if it holds no word."""
    text = re.sub(_NUMBERING, "", caption)
    text = re.sub(r"\A[\W_]+|[^\w#%]+\Z|_+", " ", text.rstrip(":： ").rpartition(":")[2])
    # A stamp such as "Received by the registry" says what happened, and then by whom.
    text = " ".join(re.sub(r"(?i)\A(\s*\w+ed) (by|at|in) .+", r"\1", text).split()[-LONGEST_LABEL:])
    text += ")" * (text.count("(") > text.count(")"))
    if not re.search(r"[^\W\d]{2}", text) or re.search(r"\d{5}", text) or text.lower() in _LINKING:
        return ""
    return text.capitalize() if text.isupper() and len(text) > 4 else text[0].upper() + text[1:]
