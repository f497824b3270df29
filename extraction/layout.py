"""A document's words as arrays in an upright frame, for the geometry that engines do."""

import math
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from fieldmark.extraction.document import Document, Page

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]

SAME_ROW = 0.5
"""Lines whose middles differ by less than this share of their height stand in one row."""


class Layout:
    """Coordinates are in page widths on both axes, after turning each page so that its text is level."""

    def __init__(self, document: Document) -> None:
        self.document = document
        boxes = np.concatenate([np.empty((0, 4)), *map(_upright, document.pages)])
        self.x0: Floats = boxes[:, 0]
        self.y0: Floats = boxes[:, 1]
        self.x1: Floats = boxes[:, 2]
        self.y1: Floats = boxes[:, 3]
        self.page: Ints = np.array(document.page_of, dtype=np.intp)
        self.line: Ints = self._numbered([word.line for word in document.words])
        """The line of each word, counted through the document."""
        self.block: Ints = self._numbered([word.block for word in document.words])

    def _numbered(self, numbers: list[int]) -> Ints:
        changes = (np.diff(numbers, prepend=-1) != 0) | (np.diff(self.page, prepend=-1) != 0)
        return np.asarray(np.cumsum(changes) - 1, dtype=np.intp)

    @cached_property
    def lines(self) -> list[range]:
        """The words of each line."""
        firsts = np.flatnonzero(np.diff(self.line, prepend=-1)).tolist()
        return [range(first, end) for first, end in pairwise([*firsts, len(self.line)])]

    @cached_property
    def line_boxes(self) -> Floats:
        """One row of x0, y0, x1, y1 for each line. Top and bottom are means, which a stray tall word hardly moves."""
        if not self.lines:
            return np.empty((0, 4))
        firsts, sizes = [line.start for line in self.lines], [len(line) for line in self.lines]
        top, bottom = np.add.reduceat(self.y0, firsts) / sizes, np.add.reduceat(self.y1, firsts) / sizes
        return np.stack([np.minimum.reduceat(self.x0, firsts), top, np.maximum.reduceat(self.x1, firsts), bottom], 1)

    @cached_property
    def rows(self) -> list[list[int]]:
        """The lines that stand side by side across a page: rows from top to bottom, each from left to right."""
        boxes = self.line_boxes.tolist()
        pages = [self.document.page_of[line.start] for line in self.lines]
        middles = [(box[1] + box[3]) / 2 for box in boxes]
        heights = [box[3] - box[1] for box in boxes]
        rows: list[list[int]] = []
        for line in sorted(range(len(boxes)), key=lambda line: (pages[line], middles[line])):
            first = rows[-1][0] if rows else line
            near = middles[line] - middles[first] < SAME_ROW * max(heights[line], heights[first])
            if rows and pages[first] == pages[line] and near:
                rows[-1].append(line)
            else:
                rows.append([line])
        return [sorted(row, key=lambda line: boxes[line][0]) for row in rows]

    @cached_property
    def text_height(self) -> float:
        """The height of a usual word."""
        return max(float(np.median(self.y1 - self.y0)), 1e-4) if len(self.line) else 0.01


def _upright(page: Page) -> Floats:
    boxes = np.array([word.box for word in page.words], dtype=np.float64).reshape(-1, 2, 2) * (page.width, page.height)
    size = np.array([page.width, page.height])
    centres, extents = boxes.mean(axis=1) - size / 2, boxes[:, 1] - boxes[:, 0]
    cos, sin = math.cos(math.radians(page.angle)), math.sin(math.radians(page.angle))
    if page.quarter_turns % 2:
        size, extents = size[::-1], extents[:, ::-1]
    # The box around a skewed word is taller than the word, by its width times the slope.
    slope = min(abs(cos), abs(sin))
    extents = np.stack([extents[:, 0], np.maximum(extents[:, 1] - slope * extents[:, 0], extents[:, 1] / 3)], 1)
    centres = centres @ np.array([[cos, -sin], [sin, cos]]) + size / 2
    upright: Floats = np.hstack([centres - extents / 2, centres + extents / 2]) / size[0]
    return upright
