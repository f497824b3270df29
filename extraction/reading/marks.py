"""What a text layer or OCR finds on a page, before it is put in order. Lengths are in points, on the page as shown."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fieldmark.extraction.geometry import Box

SAME_DIRECTION = 10.0
"""Degrees by which the lines of one crumpled or photographed sheet may differ."""
NO_RUN = -1
"""The run of a tick box, which was not printed as a part of a line."""


class Mark(NamedTuple):
    """A word: a rectangle around its middle, turned clockwise by `angle` degrees."""

    text: str
    x: float
    y: float
    length: float
    height: float
    angle: float
    run: int
    """Neighbours in the list that share a run were printed or recognised as one line."""
    confidence: float = 1.0
    bold: bool = False
    tight: bool = False
    mirrored: bool = False

    @property
    def box(self) -> Box:
        wide, high = self.length / 2, self.height / 2
        if self.angle:
            cos, sin = abs(math.cos(math.radians(self.angle))), abs(math.sin(math.radians(self.angle)))
            wide, high = wide * cos + high * sin, wide * sin + high * cos
        return Box(self.x - wide, self.y - high, self.x + wide, self.y + high)

    def scaled(self, factor: float) -> "Mark":
        return self._replace(
            x=self.x * factor, y=self.y * factor, length=self.length * factor, height=self.height * factor
        )

    def offset_of(self, other: "Mark") -> tuple[float, float]:
        """How far another's middle is along this one's line, and below it."""
        cos, sin = math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle))
        x, y = other.x - self.x, other.y - self.y
        return x * cos + y * sin, y * cos - x * sin

    def part(self, text: str, start: float, end: float, *, tight: bool) -> "Mark":
        """The stretch between two shares of the length."""
        shift, turn = ((start + end) / 2 - 0.5) * self.length, math.radians(self.angle)
        x, y = self.x + shift * math.cos(turn), self.y + shift * math.sin(turn)
        return self._replace(text=text, x=x, y=y, length=(end - start) * self.length, tight=tight)


class Stroke(NamedTuple):
    """A straight line, such as the border of a table's cell."""

    x0: float
    y0: float
    x1: float
    y1: float


def usual_height(marks: Sequence[Mark]) -> float:
    return sorted([mark.height for mark in marks])[len(marks) // 2]


def turn_between(first: float, second: float) -> float:
    """Degrees from one direction to another, from -180 to 180."""
    return (second - first + 180) % 360 - 180


def main_angle(marks: Sequence[Mark]) -> float:
    """The direction of most of the text, from -45 up to 315 degrees."""
    weights: dict[float, int] = {}
    for mark in marks:
        weights[mark.angle] = weights.get(mark.angle, 0) + len(mark.text)
    if not weights:
        return 0.0
    angles, counts = np.array(list(weights)), np.array(list(weights.values()))
    turns = (angles[None, :] - angles[:, None] + 180) % 360 - 180
    near = np.abs(turns) < SAME_DIRECTION
    best = int(np.argmax(near @ counts))
    middle = np.median(np.repeat(turns[best, near[best]], counts[near[best]]))
    return round(float(angles[best] + middle + 45) % 360 - 45, 2)
