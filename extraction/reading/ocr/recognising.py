"""The words of one line, each with a box on its ink."""

import re
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from fieldmark.extraction.reading.marks import Mark
from fieldmark.extraction.reading.ocr import networks
from fieldmark.extraction.reading.ocr.detecting import Strip
from fieldmark.extraction.reading.ocr.networks import FRAME, LINE_HEIGHT, Grey
from fieldmark.extraction.reading.spelling import UNSPACED

SQUEEZE = 1.0
LONGEST_LINE = 4096
# In the line's usual distance from one character to the next.
SURE_GAP = 1.05
LIKELY_GAP = 0.5
LIKELY_SPACE = 0.15

_DESCENDS = re.compile(r"[gjpqy()\[\]{}|@_]|[^\x00-\u024f]")


class _Character(NamedTuple):
    text: str
    first: int
    """The frames in which it is the best reading."""
    last: int
    chance: float

    @property
    def x(self) -> float:
        return (self.first + self.last + 1) * FRAME / 2


def read_strip(picture: Grey, strip: Strip, run: int) -> list[Mark]:
    width = int(np.clip(SQUEEZE * LINE_HEIGHT * strip.length / strip.height, 2 * FRAME, LONGEST_LINE))
    line = strip.cut(picture, width, LINE_HEIGHT)
    frames = networks.recognise(line)
    characters = _characters(frames)
    if not characters:
        return []
    ink = _ink(line)
    top, bottom = _band(ink)
    columns = ink[top:bottom].any(axis=0)
    text = "".join(character.text for character in characters)
    # As high as a text layer's words, whether or not a letter reaches below the baseline.
    high, deep = top - 0.07 * (bottom - top), bottom + (0.03 if _DESCENDS.search(text) else 0.2) * (bottom - top)
    marks = []
    for word, start, end in _words(characters, columns, frames.space):
        inked = np.flatnonzero(columns[start:end])
        x0, x1 = (start + inked[0] - 1, start + inked[-1] + 2) if len(inked) else (start, end)
        x, y = strip.point(float(x0 + x1) / 2 / width, (high + deep) / 2 / LINE_HEIGHT)
        length, height = float(x1 - x0) / width * strip.length, (deep - high) / LINE_HEIGHT * strip.height
        confidence = min(0.999, round(sum(character.chance for character in word) / len(word), 3))
        text = "".join(character.text for character in word)
        marks.append(Mark(text, x, y, length, height, strip.angle, run, confidence))
    return marks


def _characters(frames: networks.Frames) -> list[_Character]:
    """Without the spaces."""
    alphabet, best = networks.alphabet(), frames.best.tolist()
    edges = [0, *(np.flatnonzero(np.diff(frames.best)) + 1).tolist(), len(best)]
    return [
        _Character(alphabet[best[first]], first, end - 1, float(frames.chance[first:end].max()))
        for first, end in pairwise(edges)
        if alphabet[best[first]].strip()
    ]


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


def _words(
    characters: list[_Character], columns: NDArray[np.bool_], space: NDArray[np.float32]
) -> list[tuple[list[_Character], int, int]]:
    """Each word's characters, and the columns that it lies within. The recogniser alone misses many spaces."""
    steps = sorted(after.x - before.x for before, after in pairwise(characters))
    usual = steps[: max(1, 3 * len(steps) // 4)]
    pitch = max(sum(usual) / len(usual), FRAME) if len(steps) > 2 else LINE_HEIGHT / 2
    edges = np.flatnonzero(np.diff(np.concatenate([[True], columns, [True]]))).reshape(-1, 2).tolist()
    words, word, start = [], [characters[0]], max(0, int(characters[0].x - 1.5 * pitch))
    for before, after in pairwise(characters):
        gaps = [(end - first, first) for first, end in edges if before.x - 2 < (first + end) / 2 < after.x + 2]
        gap, at = max(gaps, default=(0, int(before.x + after.x) // 2))
        chance = float(space[before.last : after.first + 1].max())
        likely = chance > LIKELY_SPACE and gap > LIKELY_GAP * pitch and not UNSPACED.match(before.text)
        if chance > 0.5 or likely or gap > SURE_GAP * pitch:
            cut = max(start + 1, at + gap // 2)
            words.append((word, start, min(cut, max(start + 1, int(before.x + 2 * pitch)))))
            word, start = [], max(cut, int(after.x - 2 * pitch))
        word.append(after)
    return [*words, (word, start, max(start + 1, min(len(columns), int(characters[-1].x + 2 * pitch))))]
