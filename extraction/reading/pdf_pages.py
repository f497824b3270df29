"""One page of a PDF: by its text layer where that can be trusted, and by OCR for what it leaves out."""

import math
import re
from dataclasses import replace

import pymupdf
from PIL import Image

from fieldmark.extraction.document import Page
from fieldmark.extraction.geometry import Box
from fieldmark.extraction.reading.arranging import arrange
from fieldmark.extraction.reading.covered import without_covered
from fieldmark.extraction.reading.crammed import uncrammed
from fieldmark.extraction.reading.drawings import read_drawings
from fieldmark.extraction.reading.junk import agrees, looks_like_junk
from fieldmark.extraction.reading.marks import Mark
from fieldmark.extraction.reading.refusals import check_pixels
from fieldmark.extraction.reading.spelling import once, tidy
from fieldmark.extraction.reading.text_layer import TextLayer, as_shown, read_text_layer
from fieldmark.extraction.reading.widgets import with_widgets

# In shares of the page.
SCAN = 0.5
PASTED_PICTURE = 0.12
"""Smaller pictures are logos and signatures."""

STAMP = 40
"""A text layer with fewer words may be only a stamp or a fax header."""
OUTLINED_TEXT = 400
"""In curves. A letter has about ten."""

# In pixels. A letter sheet at 200 dpi has 3.7 million.
FOR_OCR = 5_000_000
FOR_SQUARES = 2_100_000

_BREAKS_OFF = re.compile("zlib error(?!: incorrect data check)|premature end|zlib error(?s:.*)page may not be correct")
"""MuPDF draws what it can of a damaged page, and only warns. A wrong checksum by itself is common and harmless."""


def read_pdf_page(page: pymupdf.Page, name: str, locale: str, turns: int | None) -> Page:
    width, height = page.rect.width, page.rect.height
    _remove_sticky_notes(page)
    pymupdf.TOOLS.reset_mupdf_warnings()
    layer, drawings = read_text_layer(page), read_drawings(page)
    raw, pictured = layer.shown + layer.hidden, _pictured(page, layer, name)
    marks = without_covered(page, once(tidy(uncrammed(raw))), drawings.patches)

    has_scan, is_sparse = pictured > PASTED_PICTURE, len(marks) < STAMP
    is_old_ocr = has_scan and (len(layer.hidden) > len(layer.shown) or _lies_under_picture(page, marks))
    is_suspect = looks_like_junk(raw, from_ocr=is_old_ocr) or (is_old_ocr and turns is not None)
    is_incomplete = (
        (has_scan and (is_sparse or not is_old_ocr))
        or (is_sparse and drawings.curves > OUTLINED_TEXT)
        or (not marks and bool(pictured or drawings.curves))
    )

    scanned, illegible, picture = is_old_ocr, False, None
    if is_suspect or is_incomplete:
        from fieldmark.extraction.reading.scans import read_scan

        picture, rests_on_ocr = _picture(page, FOR_OCR), is_suspect or is_sparse
        # A sparse earlier OCR is no better than a fresh one, and a stamp is read again with the rest.
        kept = [] if is_suspect or is_old_ocr else marks
        may_refuse = page.number == 0 and rests_on_ocr
        seen, unsure = read_scan(picture, width, name, locale, turns, known=kept, may_refuse=may_refuse)
        is_better = (turns is not None or len(seen) > 0.7 * len(marks)) if is_old_ocr else not agrees(marks, seen)
        if kept or is_better or not marks:
            marks, scanned, illegible = kept + seen, len(seen) > 0.2 * len(kept), unsure and rests_on_ocr

    marks = with_widgets(page, marks)
    spots = [Box(0, 0, width, height)] if scanned else _uncovered(drawings.squarish, marks) + _unknown_signs(raw)
    if marks and spots:
        from fieldmark.extraction.reading.scans import with_tick_boxes

        marks = with_tick_boxes(picture or _picture(page, FOR_SQUARES), width, marks, spots)
    illegible = illegible or bool(_BREAKS_OFF.search(pymupdf.TOOLS.mupdf_warnings()))
    return replace(arrange(marks, drawings.strokes, width, height, scanned=scanned), illegible=illegible)


def _remove_sticky_notes(page: pymupdf.Page) -> None:
    """Their icon looks like a ticked box, and hides what is under it."""
    for note in [note.xref for note in page.annots([pymupdf.mupdf.PDF_ANNOT_TEXT])]:
        page.delete_annot(page.load_annot(note))


def _pictured(page: pymupdf.Page, layer: TextLayer, name: str) -> float:
    """The share of the page that pictures cover. Some scanners store a page as many bands."""
    area, whole = 0.0, page.rect * ~pymupdf.Matrix(as_shown(page))
    for image in layer.pictures:
        check_pixels(image["width"], image["height"], name)
        area += abs(pymupdf.Rect(image["bbox"]) & whole)
    return float(area / max(abs(whole), 1))


def _lies_under_picture(page: pymupdf.Page, marks: list[Mark]) -> bool:
    """Some OCR programs print their text in black and then cover it with the scan."""
    if not marks:
        return False
    printed, covered = [], 0
    for kind, box in page.get_bboxlog():
        if kind == "fill-text":
            printed.append(pymupdf.Rect(box))
        elif kind == "fill-image" and abs(pymupdf.Rect(box)) > SCAN * abs(page.rect):
            covered = len(printed)
    return sum(map(abs, printed[:covered])) > sum(map(abs, printed[covered:]))


def _uncovered(shapes: list[Box], marks: list[Mark]) -> list[Box]:
    """Not the cells of a table that hold a word or a figure."""
    words = [mark for mark in marks if mark.text not in "xX" and mark.text.isalnum()] if shapes else []
    return [shape for shape in shapes if not any(shape.holds(word.x, word.y) for word in words)]


def _unknown_signs(marks: list[Mark]) -> list[Box]:
    """A sign on its own, in a font that does not say what it is."""
    return [
        mark.box for mark in marks if len(mark.text) == 1 and not (mark.text.isprintable() and mark.text != "\ufffd")
    ]


def _picture(page: pymupdf.Page, pixels: int) -> Image.Image:
    zoom = min(math.sqrt(pixels / abs(page.rect)), 6)
    pixmap = page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom), colorspace=pymupdf.csGRAY)
    return Image.frombytes("L", (pixmap.width, pixmap.height), pixmap.samples)
