"""What a PDF page draws besides text: the borders of cells, and shapes that may be tick boxes."""

from typing import NamedTuple

import pymupdf

from fieldmark.extraction.geometry import Box
from fieldmark.extraction.reading.marks import Stroke
from fieldmark.extraction.reading.text_layer import as_shown

# In points.
THIN = 2.5
SMALLEST_BOX = 4.5
LARGEST_BOX = 26.0


class Drawings(NamedTuple):
    strokes: list[Stroke]
    squarish: list[Box]
    """Small shapes, as wide as high."""
    curves: int
    """Thousands, where the text was turned into outlines."""
    patches: dict[int, Box]
    """White rectangles, by their turn in the drawing of the page."""


def read_drawings(page: pymupdf.Page) -> Drawings:
    segments: list[tuple[float, float, float, float]] = []
    shapes, patches, curves = [], {}, 0
    for path in page.get_cdrawings():
        stroked = "s" in path["type"] and path.get("color") != (1, 1, 1)
        filled = "f" in path["type"] and path.get("fill") != (1, 1, 1)
        if path.get("fill") == (1, 1, 1) and path.get("fill_opacity") == 1 and len(path["items"]) <= 4:
            patches[path["seqno"]] = path["rect"]
        if not (stroked or filled):
            continue
        shapes.append(path["rect"])
        x0, y0, x1, y1 = path["rect"]
        if min(x1 - x0, y1 - y0) < THIN and len(path["items"]) <= 4:
            segments.append(_axis(x0, y0, x1, y1))
            continue
        for kind, *points in path["items"]:
            if kind == "c":
                curves += 1
            elif kind == "l" and stroked:
                segments.append((*points[0], *points[1]))
            elif kind == "re":
                x0, y0, x1, y1 = points[0]
                shapes.append(points[0])
                if min(abs(x1 - x0), abs(y1 - y0)) < THIN:
                    segments.append(_axis(x0, y0, x1, y1))
                elif stroked:
                    segments += [(x0, y0, x1, y0), (x0, y1, x1, y1), (x0, y0, x0, y1), (x1, y0, x1, y1)]
    a, b, c, d, e, f = as_shown(page)

    def shown(x0: float, y0: float, x1: float, y1: float) -> Stroke:
        return Stroke(a * x0 + c * y0 + e, b * x0 + d * y0 + f, a * x1 + c * y1 + e, b * x1 + d * y1 + f)

    squarish = [_box(*shown(*shape)) for shape in {*shapes, *_corners(segments)} if _is_squarish(_box(*shape))]
    white = {turn: _box(*shown(*patch)) for turn, patch in patches.items()}
    return Drawings([shown(*segment) for segment in segments], squarish, curves, white)


def _axis(x0: float, y0: float, x1: float, y1: float) -> tuple[float, float, float, float]:
    """The line that a thin rectangle stands for."""
    x, y = (x0 + x1) / 2, (y0 + y1) / 2
    return (x, y0, x, y1) if abs(x1 - x0) < abs(y1 - y0) else (x0, y, x1, y)


def _corners(segments: list[tuple[float, float, float, float]]) -> list[Box]:
    """Boxes drawn side by side: a short level line, with a short upright one down from its left end."""
    short = [box for segment in segments if SMALLEST_BOX < (box := _box(*segment)).width + box.height < LARGEST_BOX]
    downs = {
        (round(box.x0) + x, round(box.y0) + y): box
        for box in short
        if box.width < 1
        for x in (-1, 0, 1)
        for y in (-1, 0, 1)
    }
    tops = [(box, downs.get((round(box.x0), round(box.y0)))) for box in short if box.height < 1]
    return [top._replace(y1=down.y1) for top, down in tops if down]


def _box(x0: float, y0: float, x1: float, y1: float) -> Box:
    return Box(min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))


def _is_squarish(box: Box) -> bool:
    short, long = sorted((box.width, box.height))
    return short > SMALLEST_BOX and long < min(LARGEST_BOX, 1.25 * short)
