"""Groups a page's words into printed rows, also where the paper was photographed askew or curled."""

import numpy as np

from fieldmark.extraction.layout import Floats, Ints
from fieldmark.extraction.study.tokens import Flags

SAME_STRIP = 0.25
"""In text heights, as are the next two: middles this near are on one baseline."""
SAME_ROW = 0.8
"""Strips this near are one row, unless their words stand above each other."""
LEVEL = 0.02
SLOPES = np.linspace(-0.14, 0.14, 29)
FANS = np.linspace(-0.06, 0.06, 7)
"""By how much the slope may change from the middle of the text to its foot."""
MOST_WORDS_TO_LEVEL = 250
SIDEWAYS = 4
"""A line that is this many times as tall as it is wide runs up or down the page."""


def levelled(boxes: Floats, height: float) -> Floats:
    """The middle of each word, once the slope of the rows is taken out."""
    x, y = (boxes[:, 0] + boxes[:, 2]) / 2, (boxes[:, 1] + boxes[:, 3]) / 2
    if len(y) < 4 or np.median(np.diff(np.sort(y))) < LEVEL * height / 4:
        return y
    depth = (y - y.mean()) / max(np.ptp(y) / 2, 5 * height)
    some = np.argsort(y)[:: 1 + len(y) // MOST_WORDS_TO_LEVEL]
    dx, dy = (x[some, None] - x[some]) / height, (y[some, None] - y[some]) / height
    left, right = np.nonzero((dx > 1.5) & (np.abs(dy) < 0.5 + SLOPES[-1] * dx))
    dx, dy, depths = dx[left, right], dy[left, right], depth[some][left]

    def fit(slopes: Floats, fans: Floats) -> tuple[float, float]:
        slope, fan = (grid.ravel() for grid in np.meshgrid(slopes, fans))
        misses = dy - (slope[:, None] + fan[:, None] * depths) * dx
        scores = (1 / (1 + (misses / 0.25) ** 2)).sum(1) * (1 - np.abs(slope) - np.abs(fan))
        return float(slope[scores.argmax()]), float(fan[scores.argmax()])

    if not len(dx):
        return y
    slope, _ = fit(SLOPES, np.zeros(1))
    slope, fan = fit(slope + np.linspace(-0.02, 0.02, 9), FANS)
    middles: Floats = y - (slope + fan * depth) * (x - x.mean())
    return middles


def up_the_margin(boxes: Floats, lines: Ints, height: float) -> Flags:
    """The words of lines that are printed sideways beside the text, such as a form's imprint."""
    if not len(boxes):
        return np.zeros(0, dtype=bool)
    _, firsts, line = np.unique(lines, return_index=True, return_inverse=True)
    extents = np.maximum.reduceat(boxes[:, 2:], firsts) - np.minimum.reduceat(boxes[:, :2], firsts)
    sideways = (extents[:, 1] > SIDEWAYS * np.maximum(extents[:, 0], height))[line]
    left, right = boxes[~sideways, 0].min(initial=np.inf), boxes[~sideways, 2].max(initial=-np.inf)
    return np.asarray(sideways & ((boxes[:, 2] <= left) | (boxes[:, 0] >= right)))


def printed_rows(boxes: Floats, middles: Floats, height: float) -> list[Ints]:
    """Rows from top to bottom, each with its words from left to right."""
    ys, starts, ends = middles.tolist(), boxes[:, 0].tolist(), boxes[:, 2].tolist()
    strips: list[list[int]] = []
    for word in np.argsort(middles).tolist():
        if strips and ys[word] - ys[strips[-1][0]] < SAME_STRIP * height:
            strips[-1].append(word)
        else:
            strips.append([word])

    def level(words: list[int]) -> float:
        return float(sum(ys[word] for word in words)) / len(words)

    def stacked(upper: list[int], lower: list[int]) -> bool:
        return any(min(ends[a], ends[b]) - max(starts[a], starts[b]) > 0.3 * height for a in upper for b in lower)

    first, last = list(range(len(strips))), list(range(len(strips)))
    for joint in np.argsort(np.diff([level(strip) for strip in strips])).tolist():
        top, bottom = first[joint], last[joint + 1]
        upper, lower = strips[top], strips[joint + 1]
        if level(lower) - level(upper) < SAME_ROW * height and not stacked(upper, lower):
            strips[top], strips[joint + 1] = upper + lower, []
            first[bottom], last[top] = top, bottom
    return [np.array(sorted(strip, key=starts.__getitem__), dtype=np.intp) for strip in strips if strip]
