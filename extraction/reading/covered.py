"""A PDF is often corrected by painting a value white and typing another over it. The old one stays in the file."""

from collections.abc import Mapping

import numpy as np
import pymupdf

from fieldmark.extraction.geometry import Box
from fieldmark.extraction.reading.marks import Mark
from fieldmark.extraction.reading.text_layer import as_shown

MOST_PATCHES = 200
"""More are the white cells of a table."""
MOST_WORDS = 200
"""Under one patch."""


def without_covered(page: pymupdf.Page, marks: list[Mark], patches: Mapping[int, Box]) -> list[Mark]:
    """`patches` are the white rectangles, by their turn in the drawing of the page.

    One may be clipped or blended, and so hide nothing. It is believed only where other words stand on top of it.
    """
    if not marks or not 0 < len(patches) <= MOST_PATCHES:
        return marks
    xs, ys = np.array([(mark.x, mark.y) for mark in marks]).T
    hidden: set[Mark] = set()
    spans = None
    for turn, patch in patches.items():
        inside = [
            marks[i] for i in np.flatnonzero((xs > patch.x0) & (xs < patch.x1) & (ys > patch.y0) & (ys < patch.y1))
        ]
        if len(inside) > MOST_WORDS or not _overprinted(inside, inside):
            continue
        spans, matrix = spans or page.get_texttrace(), pymupdf.Matrix(as_shown(page))
        before = after = ""
        for span in spans:
            if (pymupdf.Rect(span["bbox"]) * matrix).intersects(patch):
                text = "".join(chr(code) for code, *_ in span["chars"])
                before, after = (before, after + text) if span["seqno"] > turn else (before + text, after)
        under = [mark for mark in inside if mark.text in before and mark.text not in after.split()]
        if _overprinted(under, [mark for mark in inside if mark not in under]):
            hidden.update(under)
    return [mark for mark in marks if mark not in hidden]


def _overprinted(marks: list[Mark], others: list[Mark]) -> bool:
    boxes = [(mark, mark.box) for mark in marks]
    return any(box.holds(other.x, other.y) for mark, box in boxes for other in others if other is not mark)
