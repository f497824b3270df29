"""OCR of a whole picture, whichever way it is turned."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from fieldmark.extraction.reading.marks import SAME_DIRECTION, Mark
from fieldmark.extraction.reading.ocr import networks
from fieldmark.extraction.reading.ocr.detecting import Strip, find_strips
from fieldmark.extraction.reading.ocr.networks import CLASSIFIER_HEIGHT, Grey
from fieldmark.extraction.reading.ocr.recognising import LineReading, glance_at, read_strips
from fieldmark.extraction.reading.spelling import UNSPACED

LEGIBLE = 0.5
"""Lines read with less confidence are specks, logos or handwriting."""
LEGIBLE_ALONE = 0.7
SURE_WORD = 0.8
"""Hebrew is read as Latin nonsense, much of it with more than 0.7."""
SURE = 0.9
LONG_WORD = 4
"""In a sure line, a close call in a word of so many characters comes from wear, and not from another script."""
GUESSWORK = 0.95
"""With so much unsure, not even figures were read, and nothing speaks for a page being upside down."""
SAMPLE = 5
"""The longest lines decide which way up a page is."""
FEWEST_LINES = 2
"""One unread line may be a logo, and says nothing about the page."""
LONG = 5.0
"""A line this many times as long as high shows its own direction. Shorter ones follow the page."""
STACKED = 1.15
"""Characters that take more of their line than this, in its heights, lie on their side in it."""


class Reading(NamedTuple):
    marks: list[Mark]
    """Lengths are in pixels."""
    angle: float
    missed: float
    """The share of the long lines' print that gave no words, as a script does that the recogniser lacks."""
    unsure: float
    """The share that gave no sure words. Some such scripts are read as Latin nonsense."""


def read_picture(picture: Grey, turns: int | None, *, english: bool) -> Reading:
    """With `turns`, the text is taken to be turned by about so many quarter turns clockwise."""
    strips = find_strips(picture)
    if not strips:
        return Reading([], 0.0, 0.0, 0.0)
    angle = _direction(picture, strips) if turns is None else _skewed(strips, 90 * turns)
    across = [strip for strip in strips if abs(_off(strip, angle)) > SAME_DIRECTION and strip.shape > 1.7]
    level = [strip.turned(angle + _off(strip, angle) * (strip.shape > LONG)) for strip in strips if strip not in across]
    level = _mended(level, angle)
    lines = read_strips(picture, level, english=english)
    long = [(strip, line) for strip, line in zip(level, lines, strict=True) if strip.shape > 3.5]
    text = "".join(mark.text for line in lines for mark in line.marks if line.confidence > LEGIBLE_ALONE)
    # Without spaces a word is a whole phrase, and one close call in it says little.
    is_unspaced = len(UNSPACED.findall(text)) > 0.2 * len(text)
    missed, unsure = _missed(long, 0), _missed(long, 0 if is_unspaced else SURE_WORD)
    guessed = round(angle / 90) % 4 if turns is None else 0
    if guessed == 2 and unsure > GUESSWORK:
        return read_picture(picture, 0, english=english)
    if guessed and _is_a_column(lines):
        return read_picture(picture, guessed - 1, english=english)
    lines += [line for strip in across for line in _read_across(picture, strip, angle)]
    legible = _legible(lines)
    marks = [mark._replace(run=run) for run, line in enumerate(legible) for mark in line.marks]
    return Reading(marks, angle, missed, unsure)


def _missed(lines: list[tuple[Strip, LineReading]], least: float) -> float:
    """The share of the lines' length that gave no words of this confidence. Spaces and margins take up a quarter."""
    blank = sum(max(0, 1 - _covered(strip, line, least) / 0.75) * strip.length for strip, line in lines)
    return blank / sum(strip.length for strip, _ in lines) if len(lines) >= FEWEST_LINES else 0.0


def _legible(lines: list[LineReading]) -> list[LineReading]:
    """Any blot looks like one letter or another, so a lone one needs more confidence, and most on a photograph."""
    texts = ["".join(mark.text for mark in line.marks) for line in lines]
    has_print = any(len(text) > 3 and line.confidence > SURE for text, line in zip(texts, lines, strict=True))
    lone = LEGIBLE_ALONE if has_print else SURE
    return [
        line
        for text, line in zip(texts, lines, strict=True)
        if line.confidence >= (LEGIBLE if len(text) > 2 or (has_print and text.isdigit()) else lone)
    ]


def _off(strip: Strip, angle: float) -> float:
    """Degrees from a direction to a strip's, whichever way up it is."""
    return (strip.angle - angle + 90) % 180 - 90


def _covered(strip: Strip, line: LineReading, least: float = 0) -> float:
    """The share of a strip that gave words with at least some confidence."""
    if line.confidence < LEGIBLE:
        return 0.0
    for_long = min(least, LEGIBLE) if line.confidence >= SURE else least
    marks = [mark for mark in line.marks if mark.confidence >= (for_long if len(mark.text) >= LONG_WORD else least)]
    return sum(mark.length + mark.height for mark in marks) / strip.length


def _is_a_column(lines: list[LineReading]) -> bool:
    """The recogniser reads upright figures that stand under each other as surely as a sideways number."""
    marks = [mark for line in lines for mark in line.marks if line.confidence > LEGIBLE_ALONE]
    text = "".join(mark.text for mark in marks)
    return text.isascii() and sum(mark.length / mark.height for mark in marks) > STACKED * len(text)


def _skewed(strips: list[Strip], angle: float) -> float:
    """A given direction, corrected by the slope of the long lines."""
    offs = [_off(strip, angle) for strip in strips if strip.shape > LONG and abs(_off(strip, angle)) < 45]
    return angle + float(np.median(offs or [0]))


def _direction(picture: Grey, strips: list[Strip]) -> float:
    """The one that most print runs in. Lone characters are about as high as long, and have next to no say."""
    angles = np.array([strip.angle for strip in strips])
    weights = np.array([min(strip.shape, 20) - 0.99 for strip in strips])
    if weights.max() < 0.6:
        return 0.0
    turns = (angles[None, :] - angles[:, None] + 90) % 180 - 90
    near = np.abs(turns) < SAME_DIRECTION
    best = int(np.argmax(near @ weights))
    angle = float(angles[best] + np.average(turns[best], weights=near[best] * weights**2))
    longest = [strips[index] for index in np.argsort(-weights * near[best])[:SAMPLE] if near[best, index]]
    sample = [strip._replace(angle=angle + _off(strip, angle)) for strip in longest]
    cuts = [strip.cut(picture, round(CLASSIFIER_HEIGHT * strip.shape), CLASSIFIER_HEIGHT) for strip in sample]
    doubt = np.mean([networks.chance_upside_down(cut) for cut in cuts])
    if doubt < 0.25:
        return angle
    # The classifier is quick but often wrong, so the recogniser has the last word where it knows the script.
    upright, flipped = (_legibility(picture, [each.turned(each.angle + turn) for each in sample]) for turn in (0, 180))
    is_flipped = flipped > upright if max(upright, flipped) > LEGIBLE else doubt > 0.6
    return angle + 180 * bool(is_flipped)


def _legibility(picture: Grey, strips: list[Strip]) -> float:
    parts = [strip._replace(length=min(strip.length, 12 * strip.height)) for strip in strips]
    lines = zip(parts, glance_at(picture, parts), strict=True)
    return sum(line.confidence * min(1, _covered(part, line)) for part, line in lines) / len(parts)


def _mended(strips: list[Strip], angle: float) -> list[Strip]:
    """Faded print breaks a line into pieces that overlap, and the letters at the break would be lost or doubled."""
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    mended: list[Strip] = []
    for strip in sorted(strips, key=lambda strip: strip.x * cos + strip.y * sin - strip.length / 2):
        x, y = strip.point(0, 0.5)
        for index, before in enumerate(mended):
            if abs((strip.y - before.y) * cos - (strip.x - before.x) * sin) > 2 * strip.height:
                continue
            end_x, end_y = before.point(1, 0.5)
            gap, step = (x - end_x) * cos + (y - end_y) * sin, (y - end_y) * cos - (x - end_x) * sin
            low, high = sorted((strip.height, before.height))
            if -1.5 * low < gap < 0.1 * low and abs(step) < 0.25 * high and high < 1.5 * low:
                mended[index] = before.joined(strip)
                break
        else:
            mended.append(strip)
    return mended


def _read_across(picture: Grey, strip: Strip, angle: float) -> list[LineReading]:
    """A stamp or a note that runs its own way, or a table's column of single figures."""
    note = max((read_strips(picture, [strip.turned(strip.angle + turn)]) for turn in (0, 180)), key=_confidence)
    if abs(_off(strip, angle)) <= 90 - SAME_DIRECTION:
        return note
    cells = read_strips(picture, _cells(picture, strip.turned(angle)))
    return cells if len(cells) > 1 and _is_a_column(note) else max(note, cells, key=_confidence)


def _confidence(lines: list[LineReading]) -> float:
    return sum(line.confidence for line in lines) / max(1, len(lines))


def _cells(picture: Grey, column: Strip) -> list[Strip]:
    """A strip that is higher than it is long, cut at the blank rows in it."""
    cut = column.cut(picture, 32, round(32 / column.shape))
    rows = cv2.threshold(cut, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1][:, 4:-4].max(axis=1) > 0
    bands = np.flatnonzero(np.diff(rows, prepend=False, append=False)).reshape(-1, 2) / len(rows)
    return [
        Strip(*column.point(0.5, (top + bottom) / 2), 1.5 * column.length, 1.5 * height, column.angle)
        for top, bottom in bands.tolist()
        if (height := (bottom - top) * column.height) > 0.3 * column.length
    ]
