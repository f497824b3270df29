"""Reading by eye: words and tick boxes from a grey picture of a page that is `width` points wide."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from fieldmark.extraction.geometry import Box
from fieldmark.extraction.reading.marks import Mark, main_angle
from fieldmark.extraction.reading.spelling import tidy
from fieldmark.extraction.reading.ticks import find_squares, with_squares


def read_scan(
    picture: Image.Image,
    width: float,
    name: str,
    locale: str,
    turns: int | None,
    *,
    known: Sequence[Mark] = (),
    may_refuse: bool,
) -> tuple[list[Mark], bool]:
    """The words other than the `known` ones, and whether much of the picture is illegible.

    A later page that cannot be made out, such as a handwritten note, should not cost the whole file. So a script that
    no installed OCR reads is an error only where `may_refuse` is set.
    """
    # A page of text that only has tick boxes to be found must not load the OCR runtime.
    from fieldmark.extraction.reading.ocr.pages import read_picture
    from fieldmark.extraction.reading.ocr.tesseract import in_any_script

    scale = picture.width / width
    pixels = np.array(picture)
    for mark in known:
        _paint_out(pixels, mark._replace(height=1.15 * mark.height).box, scale)
    reading = read_picture(pixels, turns, english=locale.lower().startswith("en"))
    marks, illegible = in_any_script(pixels, reading, locale, name if may_refuse else None)
    return list(tidy(mark.scaled(1 / scale) for mark in marks)), illegible


def _paint_out(pixels: NDArray[np.uint8], box: Box, scale: float) -> None:
    """In the grey of the paper above and below it."""
    x0, y0, x1, y1 = (max(0, round(edge * scale)) for edge in box)
    if (patch := pixels[y0 : y1 + 1, max(0, x0 - 1) : x1 + 2]).size:
        patch[:] = np.median(np.concatenate([patch[0], patch[-1]]))


def with_tick_boxes(picture: Image.Image, width: float, words: Sequence[Mark], spots: Sequence[Box]) -> list[Mark]:
    """The words, and the tick boxes that lie in any of the spots."""
    squares = find_squares(np.asarray(picture), width, words, main_angle(words))
    return with_squares(words, [square for square in squares if any(spot.holds(square.x, square.y) for spot in spots)])
