"""Pictures of pages, in exactly the frame that word boxes use. For worker processes only."""

import math
from functools import lru_cache

import pymupdf
from PIL import Image

from fieldmark.extraction.geometry import Box
from fieldmark.extraction.reading.images import ImageFile
from fieldmark.extraction.reading.opening import open_file
from fieldmark.extraction.reading.picture import Picture

_KEPT_PAGES = 2
"""Zooming and crops come back to the pages just shown."""


class Renderer:
    def __init__(self, data: bytes, name: str, password: str | None = None) -> None:
        file = open_file(data, name, password)
        self._pages = _ImagePages(file) if isinstance(file, ImageFile) else _PdfPages(file)

    def render(self, page: int, width: int, clip: Box | None = None) -> Picture:
        """`width` is that of the whole page in pixels. What `clip` takes from beyond the page is left out."""
        return self._pages.render(page, width, clip or Box(0, 0, 1, 1))


class _PdfPages:
    def __init__(self, pdf: pymupdf.Document) -> None:
        self._drawn = lru_cache(_KEPT_PAGES)(lambda page: pdf[page].get_displaylist())

    def render(self, page: int, width: int, clip: Box) -> Picture:
        drawn = self._drawn(page)
        height = max(1, round(width * drawn.rect.height / drawn.rect.width))
        matrix = pymupdf.Matrix(width / drawn.rect.width, height / drawn.rect.height)
        area = pymupdf.Rect(_pixels(clip, width, height)) * ~matrix
        pixmap = drawn.get_pixmap(matrix=matrix, colorspace=pymupdf.csRGB, alpha=False, clip=area)
        return Picture(pixmap.width, pixmap.height, pixmap.stride, pixmap.samples)


class _ImagePages:
    def __init__(self, file: ImageFile) -> None:
        self._size, self._decoded = lru_cache(file.size), lru_cache(_KEPT_PAGES)(file.picture)

    def render(self, page: int, width: int, clip: Box) -> Picture:
        across, down = self._size(page)
        height = max(1, round(width * down / across))
        left, top, right, bottom = _pixels(clip, width, height)
        source = self._decoded(page, "RGB", 1 << math.ceil(math.log2(max(width, height, 1024))))
        x, y = source.width / width, source.height / height
        part = left * x, top * y, min(right * x, source.width), min(bottom * y, source.height)
        picture = source.resize((right - left, bottom - top), Image.Resampling.BICUBIC, part, reducing_gap=2)
        return Picture(picture.width, picture.height, 3 * picture.width, picture.tobytes())


def _pixels(box: Box, width: int, height: int) -> tuple[int, int, int, int]:
    """At least one pixel, inside the page."""
    left, top = min(max(round(box.x0 * width), 0), width - 1), min(max(round(box.y0 * height), 0), height - 1)
    right, bottom = min(max(round(box.x1 * width), left + 1), width), min(max(round(box.y1 * height), top + 1), height)
    return left, top, right, bottom
