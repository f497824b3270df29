"""Makes small documents, and looks at what was read from them."""

import io
from itertools import groupby

import numpy as np
import pymupdf
from PIL import Image

from fieldmark.extraction.document import Document
from fieldmark.extraction.reading.files import read_file
from fieldmark.extraction.reading.rendering import Renderer

INVOICE = ["Harbour Supplies Limited", "Invoice number 48213", "Total due 1,250.00"]


def sheet(lines=(), width=300, height=160):
    page = pymupdf.open().new_page(width=width, height=height)
    for number, line in enumerate(lines):
        page.insert_text((30, 40 + 30 * number), line, fontsize=13)
    return page


def saved(page, **options):
    return page.parent.tobytes(**options)


def scan(page, dpi=150):
    return page.get_pixmap(dpi=dpi, colorspace=pymupdf.csGRAY).pil_image()


def encoded(picture, kind="PNG", **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


def scanned_pdf(page):
    copy = sheet(width=page.rect.width, height=page.rect.height)
    copy.insert_image(copy.rect, stream=encoded(scan(page)))
    return copy


def remapped(page, entries):
    """The page's font now claims that its glyphs are other characters."""
    pdf, table = page.parent, page.parent.get_new_xref()
    pdf.update_object(table, "<<>>")
    pdf.update_stream(table, f"begincmap 1 begincodespacerange <00> <FF> endcodespacerange {entries} endcmap".encode())
    pdf.xref_set_key(page.get_fonts()[0][0], "ToUnicode", f"{table} 0 R")
    return page


def read(source, name="file.pdf", **options):
    data = saved(source) if isinstance(source, pymupdf.Page) else source
    return Document(name, tuple(read_file(data, name, **options)))


def lines(source, name="file.pdf", **options):
    return read(source, name, **options).text.splitlines()


def blocks(source):
    return [" ".join(word.text for word in block) for _, block in groupby(read(source).words, lambda word: word.block)]


def shown(data, name, width=600, clip=None, page=0):
    picture = Renderer(data, name).render(page, width, clip)
    return Image.frombytes("RGB", (picture.width, picture.height), picture.samples, "raw", "RGB", picture.stride)


def assert_boxes_are_on_the_ink(data, name):
    """All of the page's ink is in the boxes, and the ink in each box reaches nearly to its sides."""
    [page] = read(data, name).pages
    ink = np.asarray(shown(data, name).convert("L")) < 140
    height, width = ink.shape
    assert abs(width / height - page.width / page.height) < 0.02
    outside = ink.copy()
    for word in page.words:
        x0, y0, x1, y1 = (round(edge * side) for edge, side in zip(word.box, (width, height) * 2, strict=True))
        rows, columns = np.nonzero(ink[y0:y1, x0:x1])
        assert np.ptp(rows) > 0.45 * (y1 - y0), word
        assert np.ptp(columns) > 0.45 * (x1 - x0), word
        outside[max(0, y0 - 1) : y1 + 1, max(0, x0 - 1) : x1 + 1] = False
    assert outside.sum() < 0.02 * ink.sum()
    return page
