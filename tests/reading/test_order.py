import random

import pymupdf
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fieldmark.extraction.document import Document
from fieldmark.extraction.reading.arranging import arrange
from fieldmark.extraction.reading.marks import Mark
from fieldmark.extraction.reading.running_text import RunningText
from fieldmark.extraction.reading.spelling import once, tidy
from tests.reading.paper import INVOICE, blocks, lines, read, sheet

LEFT = "The supplier shall deliver the goods to the place that the buyer names in each order, and shall bear all risk until they arrive there in good condition."  # noqa: E501
RIGHT = "The buyer shall pay every invoice within thirty days of the day on which it was received, unless the goods were refused for a good reason in writing."  # noqa: E501


def placed(*texts, width=500):
    page = sheet(width=width, height=300)
    for x, y, text in texts:
        page.insert_text((x, y), text, fontsize=10)
    return page


@pytest.mark.parametrize("slope", [0, 0.04])
def test_words_drawn_in_any_order_are_read_row_by_row(slope):
    rows = [
        ("Iced lemon tea", "25,000"),
        ("Fried rice", "40,000"),
        ("Beef noodle soup", "52,000"),
        ("Total", "117,000"),
    ]
    words = []
    for number, (name, price) in enumerate(rows):
        x = 30
        for word in name.split():
            words.append((x, 40 + 13 * number + slope * x, word))
            x += pymupdf.get_text_length(f"{word} ", fontsize=10)
        words.append((200, 40 + 13 * number + slope * 200, price))
    random.Random(0).shuffle(words)
    assert lines(placed(*words)) == [cell for row in rows for cell in row]


def test_columns_of_prose_are_read_one_after_the_other():
    page = placed((200, 30, "General terms of sale"), (245, 280, "7"))
    page.insert_textbox((260, 60, 440, 200), RIGHT, fontsize=10, align=pymupdf.TEXT_ALIGN_JUSTIFY)
    page.insert_textbox((60, 60, 240, 200), LEFT, fontsize=10, align=pymupdf.TEXT_ALIGN_JUSTIFY)
    assert blocks(page) == ["General terms of sale", LEFT, RIGHT, "7"]


def test_an_address_stays_whole_beside_labels_and_values():
    address, labels, values = "Acme Inc\n12 Mill Road\nFlint, MI 48504", "Number\nDate\nTerms", "4711\n1 May\nNet 30"
    page = placed((30, 40, address), (250, 40, labels), (330, 40, values))
    assert blocks(page) == [address.replace("\n", " "), "Number", "4711", "Date", "1 May", "Terms", "Net 30"]


def test_a_wrapped_cell_stays_whole():
    page = placed((30, 40, "Steel bolts with\nwashers\nPaint"), (200, 40, "2\n\n1"), (300, 40, "9.50\n\n4.00"))
    assert blocks(page) == ["Steel bolts with washers", "2", "9.50", "Paint", "1", "4.00"]


def test_a_border_parts_cells_that_nearly_touch():
    page = placed((30, 40, "1200"), (57, 40, "Morning news"))
    assert lines(page) == ["1200 Morning news"]
    page.draw_line((54.5, 25), (54.5, 50))
    assert lines(page) == ["1200", "Morning news"]


def test_texts_printed_over_each_other_are_not_shuffled():
    page = placed((30, 40, "The evening news at six"), (62, 41, "Monday to Friday only"))
    assert sorted(lines(page)) == ["Monday to Friday only", "The evening news at six"]


def test_a_stamp_in_the_margin_comes_after_the_text():
    page = sheet(INVOICE)
    page.insert_text((24, 120), "Received 2 May", rotate=90)
    assert lines(page) == [*INVOICE, "Received 2 May"]


def sentences(document):
    return [document.printed(document.spans(words)) for words in RunningText(document).sentences]


def test_sentences_end_at_stops_and_blocks_but_not_at_abbreviations():
    expected = ["Terms", "1. Acme Inc. pays Mr. J. Smith 2.5 percent, e.g. for No. 4.", "It does so yearly.", "Total"]
    page = placed((30, 30, "Terms"), (30, 200, "Total"))
    page.insert_textbox((30, 60, 200, 150), " ".join(expected[1:3]), fontsize=10)
    document = read(page)
    assert sentences(document) == expected


def test_portuguese_abbreviations_end_no_sentence():
    expected = ["A Dra. Lúcia mora na Av. Paulista, nº. 1200, apto. 32, conforme fls. 4.", "Nada deve."]
    document = read(placed((30, 30, " ".join(expected))))
    assert sentences(document) == expected


def test_a_sentence_goes_on_in_the_next_page():
    page = sheet(["The buyer shall pay within"])
    pdf = page.parent
    pdf.new_page().insert_text((30, 40), "thirty days.")
    document = read(pdf.tobytes())
    assert sentences(document) == ["The buyer shall pay within thirty days."]


def marks(texts):
    places, sizes = st.integers(0, 100).map(float), st.floats(0.1, 40)
    angles = st.sampled_from([0.0, 0.0, 0.0, 3.0, 45.0, 90.0, 180.0, 359.0])
    return st.lists(st.builds(Mark, texts, places, places, sizes, sizes, angles, st.integers(0, 2)), max_size=25)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(marks(st.sampled_from(["Total", "1.", "12.00", "the", "שלום", "发票", "(a)"])))
def test_arranging_keeps_every_word_once(found):
    page = arrange(found, [], 100, 100, scanned=True)
    assert sorted(word.text for word in page.words) == sorted(mark.text for mark in found)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(marks(st.text("aZ1-\xad[]X_.☐，\ufb01\ufffd\u202f\ufe70发ש", min_size=1, max_size=6)))
def test_any_text_gives_words_on_the_page_each_in_one_sentence(found):
    document = Document("", (arrange(once(tidy(found)), [], 100, 100, scanned=False),))
    assert all(word.text.split() == [word.text] and 0 <= min(word.box) <= max(word.box) <= 1 for word in document.words)
    running = RunningText(document)
    assert sorted([*running.furniture, *(word for words in running.sentences for word in words)]) == list(
        range(len(document.words))
    )
