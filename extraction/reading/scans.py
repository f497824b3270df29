"""The words of a page that is only a picture."""

import numpy as np
from PIL import Image

from fieldmark.extraction.reading.marks import Mark
from fieldmark.extraction.reading.ocr.pages import read_picture


def read_scan(picture: Image.Image, width: float) -> list[Mark]:
    """`picture` is grey, and shows a page `width` points wide."""
    scale = width / picture.width
    return [
        mark._replace(x=mark.x * scale, y=mark.y * scale, length=mark.length * scale, height=mark.height * scale)
        for mark in read_picture(np.asarray(picture))
    ]
