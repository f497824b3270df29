"""Names and addresses on scans: she must see all that she confirms."""

from itertools import pairwise

import pytest
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from fieldmark.app.window.pages.outlines import paint_outline
from fieldmark.extraction.document import Document, Page, Word
from fieldmark.extraction.geometry import Box
from tests.window.piles import UNSURE, make_pile, predict, typeset

FIELDS = "[fields]\naddress = { type = 'text' }\nshop = { type = 'text' }\ntotal = { type = 'amount' }"
LINES = ["Unit 14, Old Granary Business Park,", "220 Long Meadow Road North,", "Upper Kawang Estate,", "Westmoor"]
ADDRESS, SHORTER = " ".join(LINES), " ".join(LINES[:3])


@pytest.fixture(scope="module")
def _receipt(tmp_path_factory):
    folder = tmp_path_factory.mktemp("receipt")
    lines = [*[""] * 8, "Alder Stores", *LINES, "", ["Grand total", "RM 6.70"], ["Cash", "RM 10.00"]]
    return make_pile(folder, FIELDS, [typeset(folder / "a.pdf", lines, spacing=14)])


@pytest.fixture
def clerk(sit, _receipt, tmp_path):
    path = tmp_path / _receipt.name
    path.write_bytes(_receipt.read_bytes())
    guesses = {"address": (ADDRESS, UNSURE, SHORTER), "shop": "Alder Stores", "total": ("6.70", UNSURE, "10.00")}
    return sit(predict(path, guesses))


def painted(monkeypatch, widget):
    """The texts that a widget draws, after they were cut to fit."""
    texts, draw = [], QPainter.drawText
    monkeypatch.setattr(QPainter, "drawText", lambda *given: (texts.append(given[-1]), draw(*given))[1])
    widget.grab()
    monkeypatch.setattr(QPainter, "drawText", draw)
    return texts


def test_a_long_value_is_in_full_view_from_the_first_screen_and_once_it_is_confirmed(clerk):
    fields = clerk.bench.fields
    editor = fields.card.editor
    clerk.wait(lambda: editor.viewport().height() >= 2 * editor.fontMetrics().height())
    assert editor.verticalScrollBar().maximum() == 0
    clerk.press("Return")
    clerk.wait(lambda: fields.lines["address"].height() > fields.lines["shop"].height() + 20)


def test_long_readings_show_their_ends_and_their_notes(clerk, monkeypatch):
    offers = clerk.bench.fields.card.offers
    assert any(text.startswith("Unit 14") and text.endswith("Estate,") for text in painted(monkeypatch, offers))
    clerk.type("Rawang")
    assert "mended" in painted(monkeypatch, offers)


def test_the_crop_shows_every_line_of_a_value_at_a_size_that_can_be_read(clerk):
    [(area, frame)] = clerk.bench.fields.card.crop.strips(clerk.desk.sheet, clerk.desk.typing.places)
    rects = [frame.rect_of(place.box) for place in clerk.desk.typing.places]
    assert len(rects) == len(LINES) and all(area.contains(rect) and rect.height() > 17 for rect in rects)


def test_the_crop_and_the_readings_show_the_label_and_not_only_the_currency(clerk):
    clerk.tab_to("total")
    card = clerk.bench.fields.card
    [(area, frame)] = card.crop.strips(clerk.desk.sheet, clerk.desk.typing.places)
    assert all(area.contains(frame.rect_of(clerk.place_of(text).box)) for text in ("Grand total", "6.70"))
    assert card.offers.lines[0].note == "Cash RM"


def test_a_page_opens_at_its_first_print(clerk):
    pages = clerk.bench.pages
    clerk.press("Ctrl+=", "Ctrl+=")
    clerk.desk.open(clerk.desk.shown)
    assert 0 < pages.stack.rect_of(clerk.place_of("Alder")).top() - pages.offset.y() < 0.2 * pages.height()


def test_the_outline_of_lines_that_overlap_strikes_none_of_them_through(qapp):
    image = QImage(200, 80, QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        paint_outline(painter, [QRectF(20, 10, 160, 30), QRectF(20, 30, 160, 30)], "doubtful", focused=True)
    column = [image.pixelColor(QPointF(100, y).toPoint()).red() < 128 for y in range(80)]
    assert sum(now and not before for before, now in pairwise(column)) == 2


@pytest.mark.parametrize("slope", [-0.1, 0.1])
def test_the_box_of_a_line_on_a_skewed_scan_holds_no_word_of_its_neighbours(slope):
    words = [
        Word("word", Box(x, 0.3 + 0.03 * line + slope * x, x + 0.08, 0.32 + 0.03 * line + slope * x), line, 0)
        for line in range(3)
        for x in (0.1, 0.3, 0.5, 0.7)
    ]
    document = Document("key", (Page(100, 100, tuple(words)),))
    assert document.words_at(document.places([document.span(4, 7)])) == [4, 5, 6, 7]
