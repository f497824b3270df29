"""Words as a person would type them: once, in logical order, with no ligatures and no hyphens from typesetting."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise

import numpy as np

from fieldmark.extraction.document import TICKED, UNTICKED, Word
from fieldmark.extraction.reading.marks import Mark

COPY = 0.15
"""How far, in heights of the text, a second printing of a word may be from the first."""
PROSE_LINE = 30
"""In characters."""

RIGHT_TO_LEFT = re.compile("[\u05d0-\u05f2\u0620-\u065f\u066e-\u06ef\u06fa-\u08ff]")
UNSPACED = re.compile("[\u0e00-\u0eff\u3000-\u30ff\u3400-\u9fff\uf900-\ufaff\uff01-\uff0f\uff1a-\uff1f]")
"""Scripts that put no spaces between words."""

_SHAPED = re.compile("[\u2e80-\u2fdf\ufb00-\ufdff\ufe70-\ufefc]+")
"""Ligatures, Arabic letter shapes and the radicals that fonts give for ideographs. NFKC would also spoil m² and ½."""
_UNSEEN = re.compile(
    "[\x00-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\ud800-\udfff]"
)
_PIECES = re.compile(
    rf"[{TICKED}{UNTICKED}]|_{{3,}}|\.{{4,}}|(?:(?!_{{3}}|\.{{4}})[^\s{TICKED}{UNTICKED}，。：；、])+[，。：；、]?|\S"
)
_BOXES = str.maketrans(dict.fromkeys("☑✅🗹🗷⊠⌧▣", TICKED) | dict.fromkeys("□❏❐❑❒◻⬜▢", UNTICKED))
_BRACKETS = {"[X]": TICKED, "[x]": TICKED, "[]": UNTICKED, "[_]": UNTICKED}
_CROSSES = frozenset("Xx×✓✔✕✖✗✘√" + TICKED)
_PREFIXES = frozenset({"non", "self", "ex", "co", "e", "third", "well", "cross", "long", "short", "full", "so"})
_CONJUNCTIONS = frozenset({"and", "or", "und", "oder", "bzw.", "en", "of", "och", "og"})


def tidy(marks: Iterable[Mark]) -> Iterator[Mark]:
    """Also parts a word from the tick box or the blank that it touches, and leaves out rows of dots."""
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
            if not piece[0].startswith("....."):
                yield mark.part(piece[0], start, end, tight=tight)


def once(marks: Iterable[Mark]) -> list[Mark]:
    """Fake bold and shadows draw text several times, a hair apart, and a copy may run into the next word."""
    kept = list(marks)
    corners = np.array([mark.box for mark in kept], np.float32).reshape(-1, 4)
    sizes = np.array([mark.height for mark in kept], np.float32)
    order = np.argsort(corners[:, 1], kind="stable")
    ends = np.searchsorted(corners[order, 1], corners[order, 1] + COPY * sizes[order])
    copies: set[int] = set()
    for step in range(1, int((ends - np.arange(len(kept))).max(initial=0))):
        near = np.flatnonzero(np.arange(len(kept)) + step < ends)
        first, second = order[near], order[near + step]
        shifts = np.abs(corners[first] - corners[second]) < COPY * sizes[first, None]
        aligned = (shifts[:, 0] & shifts[:, 2]) | (shifts[:, 3] & (shifts[:, 0] | shifts[:, 2]))
        for pair in zip(first[aligned].tolist(), second[aligned].tolist(), strict=True):
            whole, copy = sorted(pair, key=lambda index: (-len(kept[index].text), index))
            if _repeats(kept[whole], kept[copy]):
                copies.add(copy)
                if (kept[whole].x, kept[whole].y) != (kept[copy].x, kept[copy].y):
                    kept[whole] = kept[whole]._replace(bold=True)
    return [mark for index, mark in enumerate(kept) if index not in copies]


def _repeats(whole: Mark, copy: Mark) -> bool:
    along, across = whole.offset_of(copy)
    inside = abs(along) < (whole.length - copy.length) / 2 + min(COPY * copy.height, copy.length / 2)
    return (
        inside
        and abs(across) < COPY * copy.height
        and (whole.text.startswith(copy.text) or whole.text.endswith(copy.text))
    )


def filled_in(marks: list[Mark]) -> list[Mark]:
    """What is typed on a blank takes its place, and a cross typed on a box or between brackets ticks it."""
    result: list[Mark | None] = list(marks)
    for index, mark in enumerate(marks):
        if mark.text[0] not in f"_[{UNTICKED}":
            continue
        text, last = mark.text, index
        while text in ("[", "[X", "[x") and last + 1 < len(marks) and marks[last + 1].run == mark.run:
            last += 1
            text += marks[last].text
        span = mark.offset_of(marks[last])[0] + (mark.length + marks[last].length) / 2
        if text in _BRACKETS and span < 3 * mark.height:
            result[index : last + 1] = [None] * (last + 1 - index)
            result[index] = mark.part(_BRACKETS[text], 0, span / mark.length, tight=False)
        elif text == UNTICKED or text.startswith("___"):
            box = mark.box
            typed = [at for at, each in enumerate(marks) if box.holds(each.x, each.y) and each.text[0] != text[0]]
            if typed and text != UNTICKED:
                result[index] = None
            elif len(typed) == 1 and marks[typed[0]].text in _CROSSES:
                result[index], result[typed[0]] = mark._replace(text=TICKED), None
    return [mark for mark in result if mark]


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
        elif UNSPACED.match(word.text[-1]) and UNSPACED.match(after.text[0]) and _is_wrapped(words, word):
            words[index] = word._replace(tight=True)
    return [word._replace(text=word.text.replace("\xad", "-")) if "\xad" in word.text else word for word in words]


def _is_wrapped(words: list[Word], last: Word) -> bool:
    """Whether a line ends for lack of room. A shorter one, or a label with its value, ends where it was meant to."""
    line, following = (
        "".join(word.text + " " * (not word.tight) for word in words if word.line == last.line + step).strip()
        for step in (0, 1)
    )
    return len(line) >= 0.75 * len(following) and (len(line) >= PROSE_LINE or not re.search(r"[\s\d：]", line))


def _is_compound(head: str, tail: str, known: set[str]) -> bool:
    """Whether a hyphen at the end of a line belongs to the word, as in "third-party", going by the page's own words."""
    if not (head[-1].isalpha() and tail[0].isalpha()) or (tail[0].isupper() and not head.isupper()):
        return True
    head, tail = head.lstrip("(“\"'").lower(), tail.rstrip(".,;:)”\"'").lower()
    if head + tail in known:
        return False
    return f"{head}-{tail}" in known or head in _PREFIXES or "-" in head + tail or (len(head) > 3 and head in known)
