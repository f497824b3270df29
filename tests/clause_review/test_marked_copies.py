import io

import numpy as np
import pymupdf
import pytest
from PIL import Image

from fieldmark.extraction.clauses.findings import Change, Finding, Kind
from fieldmark.extraction.geometry import Box, Place, upright
from fieldmark.extraction.reading.refusals import PasswordError
from fieldmark.review.clauses.copies import copy_names
from fieldmark.review.clauses.highlights import highlighted
from fieldmark.review.clauses.points import Point
from fieldmark.review.documents.files import Source
from tests.clause_review.rulings import finding

BOX = Box(0.2, 0.3, 0.6, 0.35)
POINT = Point(Finding(Kind.UNUSUAL, 0.9, "k", "Odd.", (Place(0, BOX),), "No other has it."))


def pdf_of(*texts, **options):
    pdf = pymupdf.open()
    for text in texts:
        pdf.new_page(width=400, height=600).insert_text((50, 50), text)
    return pdf.tobytes(**options)


def coloured(page):
    """Where a viewer shows colour on the page."""
    pixels = np.asarray(page.get_pixmap(dpi=60).pil_image().convert("RGB"), int)
    rows, columns = np.nonzero(pixels[..., 0] - pixels[..., 2] > 60)
    height, width, _ = pixels.shape
    return [columns.min() / width, rows.min() / height, columns.max() / width, rows.max() / height]


@pytest.mark.parametrize(("rotation", "turns"), [(0, 0), (90, 0), (180, 0), (270, 0), (0, 1), (90, 3), (270, 2)])
@pytest.mark.parametrize("oddity", [None, ("CropBox", "[30 50 380 520]"), ("UserUnit", "2")])
def test_a_highlight_lies_on_its_sentence_and_the_page_stands_upright(rotation, turns, oddity):
    pdf = pymupdf.open(stream=pdf_of("Text"))
    pdf[0].set_rotation(rotation)
    if oddity:
        pdf.xref_set_key(pdf[0].xref, *oddity)
    box = upright(BOX, -turns)
    point = Point(Finding(Kind.UNUSUAL, 0.9, "k", "Odd.", (Place(0, box),), ""))
    [page] = pymupdf.open(stream=highlighted(Source(pdf.tobytes(), "a.pdf"), None, {0: turns}, [point]))
    assert page.rotation == (rotation - 90 * turns) % 360
    assert coloured(page) == pytest.approx(BOX, abs=0.025)


def test_the_notes_give_the_flag_the_difference_and_the_usual_wording():
    diff = (Change("It shall", "It shall"), Change("", "not"), Change("pay", "pay"), Change("now.", "later."))
    reworded = finding(suggestion="It shall not pay.", diff=diff, turns_meaning=True)
    missing = finding("Law governs.", top=0.5, kind=Kind.MISSING, suggestion="Law governs.", chapter="Law")
    points = [Point(missing), Point(reworded, Point(reworded).ruled("flagged", "Größe (€) \\ 계약"), "clause 1")]
    [page] = pymupdf.open(stream=highlighted(Source(pdf_of("Text"), "a.pdf"), None, {0: 0}, points))
    notes = {annot.type[1]: annot.info["content"].split("\n\n") for annot in page.annots() if annot.info["content"]}
    assert notes == {
        "Highlight": [
            "Flagged: Größe (€) \\ 계약",
            "Meaning changed. Why.",
            "Leaves out “not”; “now.” instead of “later.”.",
            "Usual wording: It shall not pay.",
        ],
        "Text": ["Missing · Law. Why.", "Usual wording: Law governs."],
    }


def test_a_part_of_a_file_gives_away_nothing_of_the_other_parts():
    pdf = pymupdf.open(stream=pdf_of("Secret one", "Wanted", "Secret two"))
    pdf[0].insert_image((0, 100, 99, 199), pixmap=pymupdf.Pixmap(pymupdf.csGRAY, 9, 9, bytes(81), False))
    pdf.xref_set_key(pdf[1].xref, "Resources", pdf.xref_get_key(pdf[0].xref, "Resources")[1])
    copy = pymupdf.open(stream=highlighted(Source(pdf.tobytes(), "a.pdf"), None, {1: 0}, [POINT]))
    assert [page.get_text().strip() for page in copy] == ["Wanted"]
    assert not any(copy.xref_is_image(xref) for xref in range(1, copy.xref_length()))


@pytest.mark.parametrize("pages", [{0: 0, 1: 0}, {0: 0}])
def test_the_copy_of_a_locked_file_has_the_same_password(pages):
    data = pdf_of("One", "Two", encryption=pymupdf.PDF_ENCRYPT_AES_128, user_pw="süß", owner_pw="other")
    with pytest.raises(PasswordError):
        highlighted(Source(data, "a.pdf"), None, pages, [POINT])
    copy = pymupdf.open(stream=highlighted(Source(data, "a.pdf"), "süß", pages, [POINT]))
    assert copy.needs_pass and copy.authenticate("süß")
    assert copy[0].get_text().strip() == "One" and coloured(copy[0]) == pytest.approx(BOX, abs=0.025)


def test_a_picture_becomes_a_pdf_of_the_pages_that_belong_to_the_contract():
    file = io.BytesIO()
    first, *rest = (Image.new("L", (400, 600), grey) for grey in (0, 250, 0))
    first.save(file, "TIFF", save_all=True, append_images=rest, dpi=(100, 100))
    [page] = pymupdf.open(stream=highlighted(Source(file.getvalue(), "a.tif"), None, {1: 0}, [POINT]))
    assert (tuple(page.rect), page.get_pixmap().pixel(5, 5)) == ((0, 0, 288, 432), (250, 250, 250))
    assert coloured(page) == pytest.approx(BOX, abs=0.025)


def test_the_names_of_copies_stay_in_their_folder_and_differ_on_any_system():
    assert copy_names(["a.pdf", "A.PDF", "a.png", "../b:c.pdf", "é" * 150]) == [
        "a (marked).pdf",
        "A (marked 2).pdf",
        "a.png (marked).pdf",
        "_._b_c (marked).pdf",
        f"{'é' * 100} (marked).pdf",
    ]
