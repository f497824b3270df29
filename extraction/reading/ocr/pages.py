"""OCR of a whole picture, whichever way it is turned."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fieldmark.extraction.reading.marks import SAME_DIRECTION, Mark, turn_between
from fieldmark.extraction.reading.ocr import networks
from fieldmark.extraction.reading.ocr.detecting import Strip, find_strips
from fieldmark.extraction.reading.ocr.networks import LINE_HEIGHT, Grey
from fieldmark.extraction.reading.ocr.recognising import read_strip

LEGIBLE = 0.5
"""Lines read with less confidence are specks, logos or handwriting."""
SAMPLE = 5
FEWEST_LINES = 2
LONG = 5.0
"""A line this many times as long as high shows its own direction. Shorter ones follow the page."""


class Reading(NamedTuple):
    marks: list[Mark]
    """Lengths are in pixels."""
    angle: float
    missed: float
    """The share of the long lines' print that gave no words, as a script does that the recogniser lacks."""


def read_picture(picture: Grey) -> Reading:
    strips = find_strips(picture)
    if not strips:
        return Reading([], 0.0, 0.0)
    angle = _direction(picture, strips)
    lines = [_read_line(picture, strip, angle, run) for run, strip in enumerate(strips)]
    lines = [line if _confidence(line) >= LEGIBLE else [] for line in lines]
    long = [(strip, line) for strip, line in zip(strips, lines, strict=True) if strip.length > 3 * strip.height]
    blank = sum(max(0, 0.75 - _covered(strip, line)) / 0.75 * strip.length for strip, line in long)
    missed = blank / sum(strip.length for strip, _ in long) if len(long) >= FEWEST_LINES else 0.0
    return Reading([mark for line in lines for mark in line], angle, missed)


def _covered(strip: Strip, marks: Sequence[Mark]) -> float:
    return sum(mark.length + mark.height for mark in marks) / strip.length


def _confidence(marks: Sequence[Mark]) -> float:
    return sum(mark.confidence * len(mark.text) for mark in marks) / max(1, sum(len(mark.text) for mark in marks))


def _direction(picture: Grey, strips: list[Strip]) -> float:
    angles = np.array([strip.angle for strip in strips])
    weights = np.array([min(strip.length / strip.height, 20) - 0.99 for strip in strips])
    turns = (angles[None, :] - angles[:, None] + 90) % 180 - 90
    near = np.abs(turns) < SAME_DIRECTION
    best = int(np.argmax(near @ weights))
    angle = float(angles[best] + np.average(turns[best], weights=near[best] * weights**2))
    if weights.max() < 0.6:
        return 0.0
    longest = [strips[index] for index in np.argsort(-weights * near[best])[:SAMPLE] if near[best, index]]
    sample = [strip._replace(angle=angle + (strip.angle - angle + 90) % 180 - 90) for strip in longest]
    cuts = [strip.cut(picture, round(LINE_HEIGHT * strip.length / strip.height), LINE_HEIGHT) for strip in sample]
    doubt = np.mean([networks.chance_upside_down(cut) for cut in cuts])
    if doubt < 0.25:
        return angle
    # The classifier is quick but often wrong, so the recogniser has the last word.
    upright, flipped = (
        np.mean([_legibility(picture, strip.turned(strip.angle + turn)) for strip in sample]) for turn in (0, 180)
    )
    if max(upright, flipped) < LEGIBLE:
        return angle + 180 if doubt > 0.6 else angle
    return angle + 180 if flipped > upright else angle


def _legibility(picture: Grey, strip: Strip) -> float:
    marks = read_strip(picture, strip, 0)
    return _confidence(marks) * min(1, _covered(strip, marks))


def _read_line(picture: Grey, strip: Strip, angle: float, run: int) -> list[Mark]:
    off = (turn_between(angle, strip.angle) + 90) % 180 - 90
    shape = strip.length / strip.height
    if abs(off) < SAME_DIRECTION or shape < 2:
        return read_strip(picture, strip.turned(angle + off if shape > LONG else angle), run)
    readings = [read_strip(picture, strip.turned(strip.angle + turn), run) for turn in (0, 180)]
    return max(readings, key=_confidence)
