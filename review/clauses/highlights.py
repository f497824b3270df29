"""A contract as a PDF with its findings as highlights and notes. For worker processes only."""

import io
from collections.abc import Mapping, Sequence
from itertools import groupby

import pymupdf

from fieldmark.extraction.clauses.findings import Kind
from fieldmark.extraction.geometry import Box, upright
from fieldmark.extraction.reading.images import ImageFile
from fieldmark.extraction.reading.opening import open_file
from fieldmark.extraction.reading.text_layer import as_shown
from fieldmark.review.clauses import telling
from fieldmark.review.clauses.points import Point
from fieldmark.review.decisions.steps import MACHINE
from fieldmark.review.documents.files import Source

OPEN, FLAGGED, PEN = (1, 0.9, 0.45), (1, 0.7, 0.55), (0.76, 0.18, 0.18)
LONGEST_PICTURE = 2400
"""Pixels, which is about 200 dpi."""
ICON = 20
"""The side of a note's icon, in points."""


def highlighted(source: Source, password: str | None, turns: Mapping[int, int], points: Sequence[Point]) -> bytes:
    """`turns` has the contract's pages in the file, with the quarter turns of their text. No other page is copied."""
    file = open_file(*source, password)
    pdf = _of_pictures(file, turns) if isinstance(file, ImageFile) else _of_pages(file, turns)
    quarters_of = list(turns.values())
    for number, quarters in enumerate(quarters_of):
        pdf[number].set_rotation((pdf[number].rotation - 90 * quarters) % 360)
    for point in sorted(points, key=lambda point: (point.finding.page, point.finding.places[0].box.y0)):
        _mark(pdf, quarters_of, point)
    # Asking the open file whether it needs a password would lock it again.
    locked = not isinstance(file, ImageFile) and pymupdf.open(stream=source.data, filetype="pdf").needs_pass
    lock = {"encryption": pymupdf.mupdf.PDF_ENCRYPT_AES_256, "user_pw": password, "owner_pw": password}
    # Pages may share one list of pictures. Cleaning leaves each only those that it shows.
    return bytes(pdf.tobytes(garbage=3, deflate=True, clean=pdf is not file, **(lock if locked else {})))


def _of_pages(file: pymupdf.Document, turns: Mapping[int, int]) -> pymupdf.Document:
    if len(turns) == len(file):
        return file
    part = pymupdf.open()
    part.insert_pdf(file, from_page=min(turns), to_page=max(turns))
    return part


def _of_pictures(file: ImageFile, turns: Mapping[int, int]) -> pymupdf.Document:
    pdf = pymupdf.open()
    for number in turns:
        width, height = file.size(number)
        picture = io.BytesIO()
        file.picture(number, "RGB", LONGEST_PICTURE).save(picture, "JPEG", quality=80)
        page = pdf.new_page(width=width, height=height)
        page.insert_image(page.rect, stream=picture.getvalue(), keep_proportion=False)
    return pdf


def _quad(page: pymupdf.Page, box: Box, quarters: int) -> pymupdf.Quad:
    """From a box on the page as its file has it. The page stands upright by now."""
    x0, y0, x1, y1 = upright(box, quarters)
    width, height = page.rect.width, page.rect.height
    shown = pymupdf.Rect(x0 * width, y0 * height, x1 * width, y1 * height)
    return pymupdf.Quad(shown.quad * ~pymupdf.Matrix(as_shown(page)))


def _mark(pdf: pymupdf.Document, quarters: Sequence[int], point: Point) -> None:
    finding = point.finding
    about = {"title": MACHINE, "subject": telling.kind_name(finding), "content": telling.note_for_a_lawyer(point)}
    colour = FLAGGED if point.verdict else OPEN
    for number, places in groupby(finding.places, lambda place: place.page):
        page = pdf[number]
        quads = [_quad(page, place.box, quarters[number]) for place in places]
        if finding.kind == Kind.MISSING:
            _mark_the_gap(page, quads[0], colour, about)
        else:
            _finish(page.add_highlight_annot(quads), colour, about)
        about = {**about, "content": ""}
    for change in finding.diff if finding.kind == Kind.REWORDED else ():
        for number, box in change.places:
            page = pdf[number]
            _finish(page.add_underline_annot(_quad(page, box, quarters[number])), PEN, {"title": MACHINE})


def _mark_the_gap(page: pymupdf.Page, gap: pymupdf.Quad, colour: Sequence[float], about: Mapping[str, str]) -> None:
    start, end = (gap.ul + gap.ll) / 2, (gap.ur + gap.lr) / 2
    line = page.add_line_annot(start, end)
    line.set_border(width=1, dashes=[4, 3])
    _finish(line, PEN, {"title": MACHINE})
    shown = pymupdf.Matrix(as_shown(page))
    corner = pymupdf.Point(ICON / 4, max(0, (start * shown).y - ICON / 2)) * ~shown
    _finish(page.add_text_annot(corner, about["content"], icon="Insert"), colour, about)


def _finish(annot: pymupdf.Annot, colour: Sequence[float], about: Mapping[str, str]) -> None:
    annot.set_colors(stroke=colour)
    annot.set_info(**about)
    annot.update()
