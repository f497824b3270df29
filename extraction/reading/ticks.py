"""Tick boxes: found as squares in a picture, whether they were drawn or scanned, and put among the words."""

import re
from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from fieldmark.extraction.document import TICKED, UNTICKED
from fieldmark.extraction.reading.marks import NO_RUN, Mark, usual_height

# In heights of the text.
SMALLEST = 0.62
LARGEST = 2.6
# In shares of the box.
WHOLE_SIDE = 0.85
TICK = 0.55
SOLID = 0.9
SURE = 0.9
"""Letters read with more confidence are not taken for a box."""

_LOOKALIKE = re.compile(r"[\WDOQ0oaXxVvYMNBEHKLCUIlJ1íf\u3400-\u9fff]{1,3}")
"""What OCR makes of a box."""

Ink = NDArray[np.uint8]


def find_squares(picture: Ink, width: float, words: Sequence[Mark], angle: float) -> list[Mark]:
    """`picture` is grey, and shows a page `width` points wide whose text is turned by `angle`."""
    scale = picture.shape[1] / width
    text = usual_height(words) * scale
    if text > 36:
        picture = np.asarray(cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), np.uint8)
        scale, text = scale / 2, text / 2
    ink = np.asarray(cv2.adaptiveThreshold(picture, 1, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, 41, 25))
    skew = (angle + 45) % 90 - 45
    squares = []
    for outline in cv2.findContours(ink, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, wide, high = cv2.boundingRect(outline)
        short, long = (wide, high) if wide < high else (high, wide)
        if short < max(8, SMALLEST * text) or long > min(1.6 * LARGEST * text, 2 * short):
            continue
        # The outlines of holes run the other way round, and letters are far from filling a square.
        if -cv2.contourArea(outline, oriented=True) < max(0.8 * (SMALLEST * text) ** 2, 0.35 * wide * high):
            continue
        side = round(1.6 * long)
        back = cv2.getRotationMatrix2D((side / 2, side / 2), -skew, 1)
        back[:, 2] += (x + wide // 2 - side // 2, y + high // 2 - side // 2)
        patch = cv2.warpAffine(ink, back, (side, side), flags=cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP)
        own = np.zeros((side, side), np.uint8)
        cv2.fillPoly(own, [cv2.transform(outline, cv2.invertAffineTransform(back))], (1,))
        if found := _square(np.asarray(patch, np.uint8), own, text):
            sign, (left, top, right, bottom) = found
            middle = back @ ((left + right) / 2, (top + bottom) / 2, 1) / scale
            size = max(right - left, bottom - top) / scale
            squares.append(Mark(sign, float(middle[0]), float(middle[1]), size, size, angle, NO_RUN))
    return squares


def _square(ink: Ink, shape: Ink, text: float) -> tuple[str, tuple[int, int, int, int]] | None:
    """`shape` is one blot with its holes filled. A tick may stick out of its box."""
    across, down = _straight(shape.sum(axis=0)), _straight(shape.sum(axis=1))
    if not across or not down:
        return None
    (left, right), (top, bottom) = across, down
    short, long = sorted((right - left, bottom - top))
    if short < max(8, SMALLEST * text) or long > min(LARGEST * text, 1.25 * short):
        return None
    box, edge, margin = ink[top:bottom, left:right], max(2, round(0.15 * short)), max(3, round(0.24 * short))
    sides = box[:edge].any(axis=0), box[-edge:].any(axis=0), box[:, :edge].any(axis=1), box[:, -edge:].any(axis=1)
    others = (ink > shape)[top:bottom]
    beside = others[:, max(0, left - margin) : left], others[:, right : right + margin]
    is_letter = any(each.any(axis=1).mean() > 0.45 for each in beside)
    inside = box[margin:-margin, margin:-margin]
    if is_letter or min(side.mean() for side in sides) < WHOLE_SIDE or inside.mean() > SOLID:
        return None
    # Dust leaves specks in a box; a tick is a stroke.
    strokes = cv2.connectedComponentsWithStats(inside)[2][1:, 2:4]
    return TICKED if strokes.max(initial=0) > TICK * len(inside) else UNTICKED, (left, top, right, bottom)


def _straight(widths: NDArray[np.uint64]) -> tuple[int, int] | None:
    """Where a shape starts and ends, if it is equally wide all the way. O, D and B narrow at their corners."""
    body = np.flatnonzero(widths > 0.45 * widths.max())
    start, end = int(body[0]), int(body[-1]) + 1
    narrow = int(np.sum(widths[start:end] < 0.9 * np.median(widths[start:end])))
    return (start, end) if narrow <= max(2, 0.12 * (end - start)) else None


def with_squares(words: Sequence[Mark], squares: Sequence[Mark]) -> list[Mark]:
    """A square replaces what was read in its place, unless it is a letter of a word or a frame around one."""
    marks = list(words)
    ideographs = sum("\u3400" <= word.text[0] <= "\u9fff" and len(word.text) > 1 for word in words) > 1
    for square in squares:
        box = square.box
        touched = {index: _without(mark, square) for index, mark in enumerate(marks) if _touches(mark, square)}
        if any(rest is None for rest in touched.values()):
            continue
        if ideographs and any("\u3400" <= marks[index].text[0] <= "\u9fff" for index in touched):
            continue
        if any(mark.run == NO_RUN and box.holds(mark.x, mark.y) for mark in marks):
            continue
        marks = [rest for index, mark in enumerate(marks) for rest in touched.get(index, [mark]) or ()]
        marks.append(square)
    return marks


def _touches(mark: Mark, square: Mark) -> bool:
    along, across = mark.offset_of(square)
    return abs(along) < (mark.length + 0.3 * square.length) / 2 and abs(across) < 0.6 * max(mark.height, square.height)


def _without(mark: Mark, square: Mark) -> list[Mark] | None:
    """What is left of a word once the box is taken out, or None if the square is no box."""
    if mark.length < 1.8 * square.length:
        if SURE < mark.confidence < 1 and mark.text.isalnum() and len(mark.text) > 1:
            return None
        # An earlier OCR, whose confidence is not known, can make anything of a crossed box.
        is_guess = mark.confidence == 1 and len(mark.text) <= 4 and not (len(mark.text) == 1 and mark.text.isdigit())
        return [] if is_guess or _LOOKALIKE.fullmatch(mark.text) else None
    start = mark.offset_of(square)[0] + mark.length / 2 - square.length / 2
    is_first = start < 0.4 * square.length and len(mark.text) > 1
    if is_first and (not mark.text[0].isalnum() or (_LOOKALIKE.match(mark.text) and mark.text[1:].istitle())):
        return [mark.part(mark.text[1:], (start + 1.1 * square.length) / mark.length, 1, tight=mark.tight)]
    return None
