"""The slope of a page's rows, from where its words stand. Single lines are too short to show it exactly."""

import math
from collections.abc import Sequence

import numpy as np

from fieldmark.extraction.reading.marks import Mark, usual_height

REACH = 5.0
"""Degrees to either side."""
MOST_WORDS = 300
ON_A_ROW = 0.2
"""In heights of the text."""


def levelled(marks: Sequence[Mark], angle: float, *, scanned: bool) -> float:
    """The angle near the given one at which most words stand in rows."""
    if len(marks) < 4:
        return angle
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    points = np.array([(mark.x, mark.y) for mark in marks]) @ np.array([[cos, -sin], [sin, cos]]) / usual_height(marks)
    points = points[np.argsort(points[:, 1])]
    is_typeset = np.mean(np.diff(points[:, 1]) < 0.002) > 0.3
    if is_typeset and not scanned:
        return angle
    first = max(0, len(points) - MOST_WORDS) // 2
    x, y = points[first : first + MOST_WORDS].T
    across, down = x[None, :] - x[:, None], y[None, :] - y[:, None]
    pairs = (across > 1) & (np.abs(down) < math.radians(REACH) * across + 2 * ON_A_ROW)
    across, down = across[pairs].astype(np.float32), down[pairs].astype(np.float32)
    turns = np.linspace(-REACH, REACH, 101, dtype=np.float32)
    # Far pairs show the slope best, but can pair a row with the next one, so a large turn must prove itself.
    fits = np.clip(1 - ((down - np.radians(turns)[:, None] * across) / (2 * ON_A_ROW)) ** 2, 0, None) ** 2
    scores = fits.sum(axis=1) * (1 - 0.04 * np.abs(turns))
    best = int(scores.argmax())
    return round(angle + float(turns[best]), 2) if scores[best] > 1.02 * scores[len(turns) // 2] + 0.3 else angle
