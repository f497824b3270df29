"""What the PP-OCR networks see in a picture."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from fieldmark.extraction.reading.ocr import graphs
from fieldmark.extraction.reading.ocr.quantising import quantised
from fieldmark.extraction.reading.ocr.runtime import Floats, Network, Processor

Grey = NDArray[np.uint8]

CLASSIFIER_HEIGHT = 48
FRAME = 8
"""The recogniser gives one character, or none, for each stretch of this many pixels."""
SPACE = 1
"""Its place in the alphabet."""

_TILE_PIXELS = 800_000
"""The detector takes 200 bytes a pixel, so larger pictures go in parts."""
_OVERLAP = 32

# Lines go end to end in rows, whose lengths are in frames. Each new shape of input takes longer to prepare than to run.
_ROW = 128
_ROW_STEP = 32
_GAP = 2
_MOST_LINES = 16

_COMMON = re.compile("[\x00-\u03ff\u2000-\u20cf\u3000\uff00-\uff5f™№℃≤≥≠☐☑☒□■✓✔✗✘ー一二三十丨丁卜人入八口工力]")
"""Latin letters and what looks like them or like a dash. The other 18,000 would be a third of the work."""
_CLEAR = 13.0
"""Where a rare character stands, the common ones and the blank score 10 at most."""
_RIVAL = 3.0
"""A rare character that scores within this of the best common one has a chance."""

cv2.setNumThreads(1)


class _Recogniser:
    def __init__(self) -> None:
        model, characters, weights, biases = graphs.recogniser()
        ranks = [0 if not each else SPACE if each == " " else 2 if _COMMON.match(each) else 3 for each in characters]
        order = np.argsort(ranks, kind="stable")
        self.alphabet = [characters[index] for index in order]
        self._weights, self._biases, self._common = weights.T[order], biases[order], len(ranks) - ranks.count(3)
        self._network = Network(model, lambda model: Processor(quantised(model), kernels=4000))

    def features(self, lines: Sequence[Grey]) -> list[Floats]:
        """For each frame of each line."""
        frames = [-(-line.shape[1] // FRAME) for line in lines]
        found: dict[int, Floats] = {}
        for length, starts in _rows(frames):
            row = np.full((len(lines[0]), length * FRAME), 127, np.uint8)
            members = np.zeros((_MOST_LINES, length), np.float32)
            for place, (index, start) in enumerate(starts.items()):
                row[:, start * FRAME :][:, : lines[index].shape[1]] = lines[index]
                members[place, start : start + frames[index] + _GAP] = 1
            features = self._network(_levels(row), members)[0]
            found |= {index: features[start : start + frames[index]].copy() for index, start in starts.items()}
        return [found[index] for index in range(len(lines))]

    def scores(self, features: Floats) -> Floats:
        """Of the common characters alone, unless a rare one has a chance somewhere in the line."""
        scores = self._scored(features, slice(self._common))
        best = scores.max(axis=1)
        unclear = best < _CLEAR
        rare = self._scored(features[unclear], slice(self._common, None))
        return self._scored(features, slice(None)) if (rare.max(axis=1) > best[unclear] - _RIVAL).any() else scores

    def _scored(self, features: Floats, characters: slice) -> Floats:
        scores = features @ self._weights[characters].T
        scores += self._biases[characters]
        return scores


def text_map(picture: Grey) -> Floats:
    """For each pixel, the chance that it is in the core of a line. Both sides are multiples of 32."""
    height, width = picture.shape
    if picture.size <= _TILE_PIXELS:
        return np.array(_detector()(_levels(picture))[0, 0])
    if width > 2 * height:
        half = width // 64 * 32
        left, right = text_map(picture[:, : half + _OVERLAP]), text_map(picture[:, half - _OVERLAP :])
        return np.hstack([left[:, :half], right[:, _OVERLAP:]])
    half = height // 64 * 32
    top, bottom = text_map(picture[: half + _OVERLAP]), text_map(picture[half - _OVERLAP :])
    return np.vstack([top[:half], bottom[_OVERLAP:]])


def chance_upside_down(line: Grey) -> float:
    start = line[:, :192]
    return float(_classifier()(_levels(np.pad(start, ((0, 0), (0, 192 - start.shape[1])), constant_values=127)))[0, 1])


def recognise(lines: Sequence[Grey]) -> Iterator[Floats]:
    """For each frame of each line, the scores of the alphabet's start, or of all of it. The lines are equally high."""
    return map(_recogniser().scores, _recogniser().features(lines))


def alphabet() -> list[str]:
    """The first stands for no character."""
    return _recogniser().alphabet


def _rows(frames: Sequence[int]) -> Iterator[tuple[int, dict[int, int]]]:
    """For lines of these lengths: each row's length, and where each of its lines starts."""
    waiting = sorted(range(len(frames)), key=lambda index: -frames[index])
    while waiting:
        room, used = max(_ROW, _stepped(frames[waiting[0]])), 0
        starts: dict[int, int] = {}
        for index in waiting:
            if used + frames[index] <= room and len(starts) < _MOST_LINES:
                starts[index] = used
                used += frames[index] + _GAP
        waiting = [index for index in waiting if index not in starts]
        yield _stepped(used - _GAP), starts


def _stepped(frames: int) -> int:
    return -(-frames // _ROW_STEP) * _ROW_STEP


def _levels(picture: Grey) -> Floats:
    return np.asarray(picture[None, None].astype(np.float32) / 127.5 - 1, np.float32)


@cache
def _detector() -> Network:
    # Quantised, it is hardly quicker, and the lines that it finds are read a little worse.
    return Network(graphs.detector())


@cache
def _classifier() -> Processor:
    return Processor(graphs.classifier())


@cache
def _recogniser() -> _Recogniser:
    return _Recogniser()
