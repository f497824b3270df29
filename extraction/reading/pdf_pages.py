"""One page of a PDF: by its text layer where that can be trusted, otherwise by OCR."""

import pymupdf
from PIL import Image

from fieldmark.extraction.document import Page
from fieldmark.extraction.reading.arranging import arrange
from fieldmark.extraction.reading.spelling import once, tidy
from fieldmark.extraction.reading.text_layer import read_text_layer


def read_pdf_page(page: pymupdf.Page) -> Page:
    width, height = page.rect.width, page.rect.height
    layer = read_text_layer(page)
    marks, scanned = layer.shown + layer.hidden, len(layer.hidden) > len(layer.shown)
    if not marks:
        from fieldmark.extraction.reading.scans import read_scan

        zoom = 2400 / max(width, height)
        pixmap = page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom), colorspace=pymupdf.csGRAY)
        marks, scanned = read_scan(Image.frombytes("L", (pixmap.width, pixmap.height), pixmap.samples), width), True
    return arrange(once(tidy(marks)), [], width, height, scanned=scanned)
