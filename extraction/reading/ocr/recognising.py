"""The words of one line, each with a box on its ink."""

import math
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from fieldmark.extraction.reading.marks import Mark
from fieldmark.extraction.reading.ocr import networks
from fieldmark.extraction.reading.ocr.decoding import Character, decode, settled
from fieldmark.extraction.reading.ocr.detecting import Strip
from fieldmark.extraction.reading.ocr.networks import Grey
from fieldmark.extraction.reading.spelling import UNSPACED


class _Look(NamedTuple):
    """How a line is shown to the recogniser."""

    pixels: int
    stretch: float
    """Pixels along the line, for each of its heights."""
    crop: float
    blur: float


_QUICK = _Look(32, 42, 0.85, 0)
_CLOSE = _Look(48, 46, 1.05, 0.8)
"""Twice the work, and the blur joins the dots of a till's print. For the lines that the quick look leaves in doubt."""
DOUBT = 0.88
LONGEST_LINE = 4096
INK_PIXELS = 48

# In the line's usual distance from one character to the next.
SURE_GAP = 1.0
LIKELY_GAP = 0.45
LIKELY_SPACE = 0.1

WIDE = 0.55, 1.2
"""The distance from one full-width digit to the next, in heights of the line."""

_DESCENDS = re.compile(r"[gjpqy()\[\]{}|@_]|[^\x00-\u024f]")


class LineReading(NamedTuple):
    marks: list[Mark]
    confidence: float
    """The mean over its characters. A word has that of its least sure one."""


def read_strips(picture: Grey, strips: Sequence[Strip], *, english: bool = False) -> list[LineReading]:
    lines = _look(picture, strips, _QUICK)
    doubtful = [
        index
        for index, line in enumerate(lines)
        if min((each.chance for each in line if each.text.isalnum()), default=0) < DOUBT
    ]
    for index, line in zip(doubtful, _look(picture, [strips[index] for index in doubtful], _CLOSE), strict=True):
        lines[index] = max(lines[index], line, key=_merit)
    return [_placed(picture, strip, line, english) for strip, line in zip(strips, lines, strict=True)]


def glance_at(picture: Grey, strips: Sequence[Strip]) -> list[LineReading]:
    """Enough to tell print from nonsense."""
    lines = _look(picture, strips, _QUICK)
    return [_placed(picture, strip, line, False) for strip, line in zip(strips, lines, strict=True)]


def _placed(picture: Grey, strip: Strip, characters: list[Character], english: bool) -> LineReading:
    if not characters:
        return LineReading([], 0.0)
    width = max(1, round(INK_PIXELS * strip.length / strip.height))
    ink = _ink(strip.cut(picture, width, INK_PIXELS))
    top, bottom = _band(ink)
    columns = ink[top:bottom].max(axis=0)
    # As high as a text layer's words, whether or not a letter reaches below the baseline.
    descends = _DESCENDS.search("".join(character.text for character in characters))
    high, deep = top - 0.07 * (bottom - top), bottom + (0.03 if descends else 0.2) * (bottom - top)
    marks = []
    for found, start, end in _words([each._replace(x=each.x * INK_PIXELS) for each in characters], columns):
        word, inked = settled(found, english=english), start + np.flatnonzero(columns[start:end])
        # Faded print falls below the threshold for ink, but the recogniser still knows where it is.
        x0, x1 = inked.min(initial=int(word[0].x)) - 1, inked.max(initial=int(word[-1].x)) + 2
        x, y = strip.point(float(x0 + x1) / 2 / width, (high + deep) / 2 / INK_PIXELS)
        length, height = float(x1 - x0) / width * strip.length, (deep - high) / INK_PIXELS * strip.height
        confidence = min(0.999, *(round(character.chance, 3) for character in word))
        marks.append(Mark("".join(each.text for each in word), x, y, length, height, strip.angle, 0, confidence))
    return LineReading(marks, sum(character.chance for character in characters) / len(characters))


def _look(picture: Grey, strips: Sequence[Strip], look: _Look) -> list[list[Character]]:
    cuts = []
    for strip in strips:
        width = int(min(max(look.stretch * strip.shape, 2 * networks.FRAME), LONGEST_LINE))
        cut = strip._replace(height=look.crop * strip.height).cut(picture, width, look.pixels)
        cuts.append(np.asarray(cv2.GaussianBlur(cut, (0, 0), look.blur), np.uint8) if look.blur else cut)
    return [
        decode(scores, networks.FRAME * strip.shape / cut.shape[1])
        for strip, cut, scores in zip(strips, cuts, networks.recognise(cuts), strict=True)
    ]


def _merit(characters: list[Character]) -> float:
    """A reading must not win just by leaving out what is hard."""
    return sum(math.log(character.chance) + 0.35 for character in characters) if characters else -math.inf


def _ink(line: Grey) -> NDArray[np.bool_]:
    dark = cv2.threshold(line, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1].astype(bool)
    light_on_dark = dark.mean() > 0.5 and dark[[0, -1]].mean() > 0.5
    ink = ~dark if light_on_dark else dark
    # Underlines and the borders of cells.
    if ink.shape[1] > 2 * ink.shape[0]:
        ink[ink.mean(axis=1) > 0.85] = False
    ink[:, ink.mean(axis=0) > 0.93] = False
    return ink


def _band(ink: NDArray[np.bool_]) -> tuple[int, int]:
    """The rows of this line's ink, without the tips of the lines above and below."""
    counts, height = ink.sum(axis=1), len(ink)
    middle = height // 3 + int(counts[height // 3 : 2 * height // 3].argmax())
    blank = np.flatnonzero(counts <= 0.03 * counts[middle])
    top, bottom = int(blank[blank < middle].max(initial=-1)) + 1, int(blank[blank > middle].min(initial=height))
    return (top, bottom) if bottom - top > 0.3 * height else (height // 5, height - height // 5)


def _words(characters: list[Character], columns: NDArray[np.bool_]) -> list[tuple[list[Character], int, int]]:
    """Each word's characters, and the columns that it lies within. The recogniser alone misses many spaces."""
    steps = sorted(after.x - before.x for before, after in pairwise(characters))
    usual = steps[: max(1, 3 * len(steps) // 4)]
    pitch = sum(usual) / len(usual) if len(steps) > 2 else INK_PIXELS / 2
    edges = np.flatnonzero(np.diff(np.concatenate([[True], columns, [True]]))).reshape(-1, 2)
    middles, widths = edges.mean(axis=1), (edges[:, 1] - edges[:, 0]).tolist()
    xs = np.array([character.x for character in characters])
    firsts, ends = np.searchsorted(middles, xs[:-1] - 2).tolist(), np.searchsorted(middles, xs[1:] + 2).tolist()
    words, word, start = [], [characters[0]], max(0, int(xs[0] - 1.3 * pitch))
    joined = _in_wide_numbers(characters)
    for index, ((before, after), first, end) in enumerate(zip(pairwise(characters), firsts, ends, strict=True)):
        gap = max(widths[first:end], default=0)
        if index not in joined and _is_space(before, after, gap / pitch, (after.x - before.x) / pitch):
            cut = int(middles[widths.index(gap, first)] if gap else (before.x + after.x) / 2)
            words.append((word, start, min(cut, int(before.x + 2 * pitch))))
            word, start = [], max(cut, int(after.x - 2 * pitch))
        word.append(after)
    return [*words, (word, start, int(xs[-1] + 1.6 * pitch))]


def _in_wide_numbers(characters: list[Character]) -> set[int]:
    """The places after which a number in full-width digits goes on. Its gaps are as wide as spaces, but all alike."""
    text, joined = "".join(character.text[0] for character in characters), set[int]()
    for number in re.finditer(r"\d[\d,.，．]+\d" if UNSPACED.search(text) else r"\d{1,3}([,，]\d{3})+", text):
        steps = np.diff([character.x for character in characters[number.start() : number.end()]]) / INK_PIXELS
        between_digits = [step for at, step in enumerate(steps) if number[0][at : at + 2].isdigit()]
        if WIDE[0] < steps.mean() < WIDE[1] and max(between_digits, default=0) < 1.3 * steps.mean():
            joined.update(range(number.start(), number.end() - 1))
    return joined


def _is_space(before: Character, after: Character, gap: float, step: float) -> bool:
    """`gap` is the widest blank between two characters and `step` their distance, both in usual distances."""
    if UNSPACED.match(before.text) or UNSPACED.match(after.text):
        return after.space == 1 or gap > SURE_GAP
    in_number = (before.text + after.text).strip(".,").isdigit() and not (before.text + after.text).isdigit()
    if in_number:
        return (after.space == 1 and gap > LIKELY_GAP) or step > 2.5
    likely = after.space > LIKELY_SPACE and gap > LIKELY_GAP
    return after.space == 1 or likely or (gap > SURE_GAP and step > 1.6) or step > 3.5
