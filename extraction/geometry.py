"""Boxes, and places on a document's pages."""

from collections.abc import Iterable
from typing import NamedTuple


class Box(NamedTuple):
    """In fractions of the page as a viewer shows it, origin top left, unless its owner says otherwise."""

    x0: float
    y0: float
    x1: float
    y1: float

    @property
    def width(self) -> float:
        return self.x1 - self.x0

    @property
    def height(self) -> float:
        return self.y1 - self.y0

    @property
    def centre(self) -> tuple[float, float]:
        return (self.x0 + self.x1) / 2, (self.y0 + self.y1) / 2

    def holds(self, x: float, y: float) -> bool:
        return self.x0 <= x <= self.x1 and self.y0 <= y <= self.y1


class Place(NamedTuple):
    """A box on a page. Pages count from 0, from the document's first page."""

    page: int
    box: Box


def around(boxes: Iterable[Box]) -> Box:
    """The smallest box that holds all the boxes."""
    x0, y0, x1, y1 = zip(*boxes, strict=True)
    return Box(min(x0), min(y0), max(x1), max(y1))


def upright(box: Box, turns: int) -> Box:
    """A box on a page whose text is turned clockwise by quarter turns, once the page is turned back."""
    for _ in range(turns % 4):
        box = Box(box.y0, 1 - box.x1, box.y1, 1 - box.x0)
    return box
