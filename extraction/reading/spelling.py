"""Words as a person would type them: once, in logical order, with no ligatures and no hyphens from typesetting."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise

from fieldmark.extraction.document import TICKED, UNTICKED, Word
from fieldmark.extraction.reading.marks import Mark

RIGHT_TO_LEFT = re.compile("[\u05d0-\u05f2\u0620-\u065f\u066e-\u06ef\u06fa-\u08ff]")
UNSPACED = re.compile("[\u0e00-\u0eff\u3000-\u30ff\u3400-\u9fff\uf900-\ufaff\uff01-\uff0f\uff1a-\uff1f]")
"""Scripts that put no spaces between words."""

_SHAPED = re.compile("[\u2e80-\u2fdf\ufb00-\ufdff\ufe70-\ufefc]+")
"""Ligatures, Arabic letter shapes and the radicals that fonts give for ideographs. NFKC would also spoil m² and ½."""
_UNSEEN = re.compile("[\x00-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\ud800-\udfff]")
_PIECES = re.compile(
    rf"[{TICKED}{UNTICKED}]|_{{3,}}|\.{{4,}}|(?:(?!_{{3}}|\.{{4}})[^\s{TICKED}{UNTICKED}，。：；、])+[，。：；、]?|\S"
)
_BOXES = str.maketrans(dict.fromkeys("☑✅🗹🗷⊠⌧▣", TICKED) | dict.fromkeys("□❏❐❑❒◻⬜▢", UNTICKED))
_PREFIXES = frozenset({"non", "self", "ex", "co", "e", "third", "well", "cross", "long", "short", "full", "so"})
_CONJUNCTIONS = frozenset({"and", "or", "und", "oder", "bzw.", "en", "of", "och", "og"})


def tidy(marks: Iterable[Mark]) -> Iterator[Mark]:
    """Also parts a word from the tick box, blank line or row of dots that it touches."""
    for mark in marks:
        text = mark.text
        if text.isascii() and text.isprintable() and "___" not in text and "...." not in text:
            yield mark
            continue
        text = _SHAPED.sub(lambda found: unicodedata.normalize("NFKC", found[0]), _UNSEEN.sub("", text))
        text = unicodedata.normalize("NFC", text).translate(_BOXES).replace("\u2010", "-").replace("\u2011", "-")
        text = text[:-1].replace("\xad", "-" if any(map(str.isdigit, text)) else "") + text[-1:]
        edges = [0.0]
        for character in text:
            edges.append(edges[-1] + (2 if unicodedata.east_asian_width(character) in "WF" else 1))
        for piece in _PIECES.finditer(text):
            start, end = edges[piece.start()] / edges[-1], edges[piece.end()] / edges[-1]
            tight = mark.tight if end == 1 else bool(UNSPACED.match(piece[0][-1]))
            yield mark.part(piece[0], start, end, tight=tight)


def once(marks: Iterable[Mark]) -> list[Mark]:
    """Fake bold and shadows draw a word several times, a hair apart."""
    kept: list[Mark] = []
    seen: dict[tuple[str, int], list[int]] = {}
    for mark in marks:
        row, near = int(mark.y // 8), 0.2 * mark.height
        for index in (*seen.get((mark.text, row), ()), *seen.get((mark.text, row + (1 if mark.y % 8 > 4 else -1)), ())):
            twin = kept[index]
            if abs(twin.x - mark.x) < min(near, 0.5 * mark.length) and abs(twin.y - mark.y) < near:
                kept[index] = twin._replace(bold=twin.bold or (twin.x, twin.y) != (mark.x, mark.y))
                break
        else:
            seen.setdefault((mark.text, row), []).append(len(kept))
            kept.append(mark)
    return kept


def reads_from_right(text: str) -> bool:
    return not text.isascii() and 2 * len(RIGHT_TO_LEFT.findall(text)) > sum(map(str.isalpha, text))


def in_logical_order(marks: list[Mark], text: str) -> list[Mark]:
    """A line's words, given from left to right. Latin words keep their order inside Arabic, and the other way round."""
    if text.isascii() or not RIGHT_TO_LEFT.search(text):
        return marks
    from_right = reads_from_right(text)

    def backwards(mark: Mark) -> bool:
        return bool(RIGHT_TO_LEFT.search(mark.text)) or (from_right and not any(map(str.isalpha, mark.text)))

    stretches = [list(stretch)[:: -1 if back else 1] for back, stretch in groupby(marks, backwards)]
    return [mark for stretch in stretches[:: -1 if from_right else 1] for mark in stretch]


def rejoined(words: list[Word]) -> list[Word]:
    """Joins the words that go on in the next line of their block."""
    known: set[str] = set()
    for index, (word, after) in enumerate(pairwise(words)):
        if word.line == after.line or word.block != after.block:
            continue
        if word.text[-1] in "-\xad" and word.text[-2:-1].isalnum() and after.text not in _CONJUNCTIONS:
            known = known or {each.text.strip(".,;:()“”\"'").lower() for each in words if each.text[-1] != "-"}
            keeps = word.text[-1] == "-" and _is_compound(word.text[:-1], after.text, known)
            words[index] = word._replace(text=word.text if keeps else word.text[:-1], tight=True)
        elif UNSPACED.match(word.text[-1]) and UNSPACED.match(after.text[0]):
            words[index] = word._replace(tight=True)
    return [word._replace(text=word.text.replace("\xad", "-")) if "\xad" in word.text else word for word in words]


def _is_compound(head: str, tail: str, known: set[str]) -> bool:
    """Whether a hyphen at the end of a line belongs to the word, as in "third-party", going by the page's own words."""
    if not (head[-1].isalpha() and tail[0].isalpha()) or (tail[0].isupper() and not head.isupper()):
        return True
    head, tail = head.lstrip("(“\"'").lower(), tail.rstrip(".,;:)”\"'").lower()
    if head + tail in known:
        return False
    return f"{head}-{tail}" in known or head in _PREFIXES or "-" in head + tail or (len(head) > 3 and head in known)
