"""From a file's bytes to its pages of words. One process reads on one core."""

import math
from dataclasses import replace

import pymupdf

from fieldmark.extraction.document import Page
from fieldmark.extraction.geometry import Box
from fieldmark.extraction.reading.arranging import arrange
from fieldmark.extraction.reading.images import ImageFile
from fieldmark.extraction.reading.opening import open_file, viewable
from fieldmark.extraction.reading.pdf_pages import read_pdf_page
from fieldmark.extraction.reading.refusals import UnreadableError

__all__ = ["READER_VERSION", "count_pages", "read_file", "viewable"]

READER_VERSION = 3
"""Goes up whenever the same file would give other words."""

ENOUGH_PIXELS = 6_000_000
"""For OCR. A picture with at least four times as many is shrunk."""


def count_pages(data: bytes, name: str, password: str | None = None) -> int:
    """Quick, and refuses whatever can be refused without reading the pages."""
    return len(open_file(data, name, password))


def read_file(
    data: bytes,
    name: str,
    *,
    locale: str = "en_US",
    password: str | None = None,
    pages: range | None = None,
    turns: int | None = None,
) -> list[Page]:
    """A page gives the same words whichever others are read with it.

    `turns` says by how many quarter turns clockwise the text of scanned pages is turned, where OCR guessed wrongly.
    """
    file = open_file(data, name, password)
    numbers = [number for number in range(len(file)) if pages is None or number in pages]
    if isinstance(file, ImageFile):
        return [_read_image_page(file, number, name, locale, turns) for number in numbers]
    try:
        return [read_pdf_page(file[number], name, locale, turns) for number in numbers]
    except pymupdf.mupdf.FzErrorBase as error:
        raise UnreadableError.damaged(name) from error
    finally:
        # MuPDF would keep up to 256 MB of decoded scans, which are never needed again.
        pymupdf.TOOLS.store_shrink(100)


def _read_image_page(file: ImageFile, number: int, name: str, locale: str, turns: int | None) -> Page:
    from fieldmark.extraction.reading.scans import read_scan, with_tick_boxes

    width, height = file.size(number)
    picture = file.picture(number, "L", round(math.sqrt(ENOUGH_PIXELS * max(width / height, height / width))))
    marks, illegible = read_scan(picture, width, name, locale, turns, may_refuse=number == 0)
    if marks:
        marks = with_tick_boxes(picture, width, marks, [Box(0, 0, width, height)])
    return replace(arrange(marks, [], width, height, scanned=True), illegible=illegible)
