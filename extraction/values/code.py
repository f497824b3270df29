"""Identifiers, kept as they are printed: `INV-0042`, `NWBKGBLL`, `DE89 3704 0044 0532 0130 00`."""

import re
from collections.abc import Iterator
from functools import lru_cache

from fieldmark.extraction.values.characters import LETTER, UNSPACED, plain
from fieldmark.extraction.values.value_type import Found, ValueType

LONGEST = 48

_TOKEN = re.compile(r"(?<!\S)[^\s\d]*+\d\S*")
_LABEL = re.compile(rf"(?:[^\d]*[:#№]|(?:{LETTER}+[.-]?)?(?:n[or]|num|ref)(?:\.|(?=\s))|n\.?[°º]|[{UNSPACED}]+)[\s.:]*")
_GLUED_LABEL = re.compile(rf"{LETTER}*(?:[a-z]{{3}}|N[OoRr])(?=\d)")
_CORE = re.compile(r"[^\W_](?:.*[^\W_])?")
_PARTS = re.compile(r"[^,;|()\[\]]+")
_HALVES = re.compile(r"([\w.]{4,})[/-]([\w.]+)")
_GROUPS = re.compile(r"(?<![^\s:#])[A-Z\d][A-Z\d./-]{0,11}(?:(?: |\s[/-]\s)[A-Z./-]{0,4}\d[A-Z\d./-]{0,15}){1,8}(?!\w)")
_LAST_GROUP = re.compile(r" [A-Z]{1,3}(?!\S)")
_LETTERS = re.compile(
    r"(?:^|(?<=:)|(?<=: )|(?<=[a-z.] ))[A-Z]+(?:[/-][A-Z]+)*(?=[.,;)]?$|[.,;)]? (?![A-Z]{2}))", re.MULTILINE
)
"""A code without digits is in capitals, and stands apart from other words in capitals."""


def _trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    """Without the label before it and the punctuation around it, in a `plain` text."""
    label = _LABEL.match(text, start, end)
    core = (label and _CORE.search(text, label.end(), end)) or _CORE.search(text, start, end)
    if not core:
        return start, end
    closes = "(" in core[0] and ")" not in core[0] and text[core.end() : core.end() + 1] == ")"
    return core.start(), min(end, core.end() + closes)


def _trim(text: str) -> str:
    start, end = _trimmed(plain(text), 0, len(text))
    return text[start:end]


def _stretches(text: str) -> Iterator[tuple[int, int]]:
    simple = plain(text)
    for token in _TOKEN.finditer(simple):
        if token[0].isdigit():
            yield token.span()
        elif len(token[0]) <= 2 * LONGEST:
            start, end = _trimmed(simple, *token.span())
            yield start, end
            if glued := _GLUED_LABEL.match(text, start, end):
                yield glued.end(), end
            if halves := _HALVES.fullmatch(simple, start, end):
                yield from (halves.span(half) for half in (1, 2) if len(halves[half]) >= 4)
            elif len(parts := list(_PARTS.finditer(simple, start, end))) > 1:
                yield from (_trimmed(simple, *part.span()) for part in parts)
    for groups in _GROUPS.finditer(text):
        yield _trimmed(simple, *groups.span())
        if last := _LAST_GROUP.match(text, groups.end()):
            yield groups.start(), last.end()


@lru_cache(maxsize=4)
def _all_codes(text: str) -> tuple[Found, ...]:
    spans = {span for span in _stretches(text) if re.search(r"\d", text[slice(*span)])}
    spans |= {letters.span() for letters in _LETTERS.finditer(text)}
    return tuple(Found(start, end, text[start:end]) for start, end in sorted(spans) if end - start <= LONGEST)


CODE = ValueType(
    label="Code",
    about="An invoice or account number. Zeros at its start stay.",
    read=lambda field, text, conventions: text,
    expects=lambda field, conventions: "a code as it is printed",
    find=lambda field, text, conventions: _all_codes(text),
    identity=lambda code: plain(code).replace(" ", ""),
    trim=_trim,
)
