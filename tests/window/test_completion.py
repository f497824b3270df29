import random
import string

import pytest

from fieldmark.extraction.answers import Value
from fieldmark.extraction.document import Document, Page, Word
from fieldmark.extraction.fields import Field
from fieldmark.extraction.geometry import Box
from fieldmark.extraction.values import TYPES
from fieldmark.review.desk.completion import complete
from fieldmark.review.desk.printed import Print

LINES = ["ACME TRADING SDN BND", "LOT 7, MILL ROAD", "Subtotal 125.00", "Change 12.00", "Rate 1,250", "Ref A-77 A-778"]


def printed(locale="en_GB"):
    words = [
        Word(text, Box(0.2 * at, 0.1 * line, 0.2 * at + 0.15, 0.1 * line + 0.05), line, max(1, line))
        for line, whole in enumerate(LINES)
        for at, text in enumerate(whole.split())
    ]
    return Print(Document("key", (Page(100, 100, tuple(words)),)), locale)


def offered(kind, text, readings=(), earlier=(), locale="en_GB"):
    return [offer.value for offer in complete(printed(locale), Field("x", kind), text, readings, earlier)]


@pytest.mark.parametrize(
    ("kind", "typed", "first"),
    [
        ("amount", "12", "12.00"),
        ("amount", "125", "125.00"),
        ("amount", "1200", "1200.00"),
        ("amount", "12500", "12500.00"),
        ("amount", "-12", "-12.00"),
        ("amount", "12.5", "12.50"),
        ("code", "A-77", "A-77"),
        ("text", "acme trading", "ACME TRADING"),
        ("text", "ac", "ACME TRADING SDN BND"),
    ],
)
def test_what_is_typed_in_full_comes_before_longer_values(kind, typed, first):
    assert offered(kind, typed)[0].canonical == first


def test_text_is_offered_over_several_lines_of_its_block():
    assert "ACME TRADING SDN BND LOT 7, MILL ROAD" in [value.canonical for value in offered("text", "ac")]


@pytest.mark.parametrize(("typed", "earlier"), [("ac", ["ACME TRADING SDN BHD"]), ("ACME TRADING SDN BHD", [])])
def test_a_misread_name_gets_its_right_spelling_and_keeps_its_box(typed, earlier):
    value = offered("text", typed, earlier=earlier)[0]
    assert (value.canonical, value.printed, len(value.places)) == ("ACME TRADING SDN BHD", LINES[0], 1)


def test_one_word_typed_rightly_mends_a_long_value_but_is_not_taken_unasked():
    standing = offered("text", "ac")[0]
    typed, mended = offered("text", "bhd", [standing])
    assert (typed.canonical, mended.canonical, mended.places) == ("bhd", "ACME TRADING SDN BHD", standing.places)


def test_a_word_is_mended_wherever_it_stands_and_in_the_next_reading_too():
    readings = [Value("Tel 555"), Value("5 Kawang Road, Kawang")]
    assert offered("text", "Rawang", readings)[-1].canonical == "5 Rawang Road, Rawang"


def test_changing_only_the_capitals_counts_as_a_fix():
    [standing] = offered("text", "acme trading")[:1]
    assert offered("text", "Acme Trading", [standing])[0].canonical == "Acme Trading"


def test_the_standing_value_is_not_read_again_in_another_notation():
    assert offered("number", "1.25", [Value("1.25")], locale="de_DE")[0].canonical == "1.25"


def test_any_typing_gives_offers_that_are_placed_or_marked_as_typed():
    draw = random.Random(0)
    for _ in range(400):
        text = "".join(draw.choices(string.punctuation + "ac lt127İß한", k=draw.randint(1, 4)))
        for value in offered(draw.choice(list(TYPES)), text) if text.strip() else ():
            assert value.canonical and (value.places or value.source == "typed")


def test_of_two_prints_the_one_in_the_capitals_that_she_typed_comes_first():
    readings = [Value("ACME, INC"), Value("Acme, Inc")]
    assert offered("text", "acme, inc", readings)[0].canonical == "ACME, INC"
    assert offered("text", "Acme, Inc", [Value("Birch"), *readings])[0].canonical == "Acme, Inc"
