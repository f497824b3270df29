import subprocess
import sys

import pymupdf
import pytest

from fieldmark.extraction.geometry import Box
from tests.reading.paper import INVOICE, assert_boxes_are_on_the_ink, lines, read, remapped, saved, sheet, shown


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_boxes_follow_rotation_crop_box_and_user_unit(rotation):
    page = sheet(INVOICE)
    page.set_cropbox(pymupdf.Rect(20, 15, 250, 130))
    page.set_rotation(rotation)
    page.parent.xref_set_key(page.xref, "UserUnit", "2.5")
    assert assert_boxes_are_on_the_ink(saved(page), "a.pdf").angle == rotation
    assert lines(page) == INVOICE


def test_slanted_text_gives_the_page_its_angle():
    page = sheet()
    for number, line in enumerate(INVOICE):
        page.insert_text((30, 40 + 30 * number), line, morph=(pymupdf.Point(150, 80), pymupdf.Matrix(-4)))
    assert assert_boxes_are_on_the_ink(saved(page), "a.pdf").angle == pytest.approx(4, abs=0.2)
    assert lines(page) == INVOICE


def test_mirrored_text_keeps_the_order_of_its_lines():
    page = sheet()
    for number, line in enumerate(INVOICE):
        page.insert_text((30, 40 + 30 * number), line, morph=(pymupdf.Point(150, 80), pymupdf.Matrix(-1, 1)))
    assert_boxes_are_on_the_ink(saved(page), "a.pdf")
    assert lines(page) == INVOICE


def test_a_crop_shows_the_same_pixels_as_the_whole_page():
    page = sheet(INVOICE)
    page.set_rotation(90)
    whole, part = shown(saved(page), "a.pdf", 320), shown(saved(page), "a.pdf", 320, Box(0.25, 0.1, 2, 0.5))
    assert part.tobytes() == whole.crop((80, 60, 320, 300)).tobytes()


def test_fake_bold_is_read_once_and_is_bold():
    page = sheet(["Plain"])
    for shift in (0, 0.3, 0.6):
        page.insert_text((30 + shift, 80), "Total 1100")
    page.insert_text((30, 120), "Heavy", fontname="hebo")
    words = [(word.text, word.bold) for word in read(page).words]
    assert words == [("Plain", False), ("Total", True), ("1100", True), ("Heavy", True)]


def test_ligatures_become_letters_and_other_signs_stay():
    page = sheet()
    page.insert_htmlbox((20, 20, 300, 160), "of\ufb01ce of 12 m² ½")
    assert lines(page) == ["office of 12 m² ½"]


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("any confiden-", "tial papers", "any confidential papers"),
        ("with a third-", "party agent", "with a third-party agent"),
        ("order AB-", "1234 is late", "order AB-1234 is late"),
        ("all pre-", "and post-sales", "all pre- and post-sales"),
    ],
)
def test_a_hyphen_at_a_line_end_stays_only_where_it_belongs(first, second, expected):
    page = sheet()
    page.insert_text((30, 40), f"{first}\n{second}")
    assert " ".join(lines(page)) == expected


def test_hebrew_is_in_logical_order_around_latin_words():
    page = sheet()
    page.insert_htmlbox((20, 20, 280, 160), '<p dir="rtl">חשבונית מספר 4711 של Acme Ltd בלבד</p>')
    assert lines(page) == ["חשבונית מספר 4711 של Acme Ltd בלבד"]


def test_chinese_has_no_spaces_and_its_values_are_words():
    page = sheet()
    page.insert_text((30, 40), "发票号码：12345678\n请于月底之前\n支付全部款项", fontname="china-s")
    document = read(page)
    assert document.text == "发票号码：12345678\n请于月底之前支付全部款项\n"
    assert document.words[1].text == "12345678"


def test_a_word_mapped_to_one_of_its_glyphs_is_read_once_where_it_stands():
    page, entries = sheet(["numberZZZi"]), "2 beginbfchar <5A> <FFFD> <69> <05E905DC05D505DD> endbfchar"
    assert lines(remapped(page, entries)) == ["number שלום"]


def test_filled_fields_combs_and_typed_notes_are_read_once():
    page = sheet(["Name", "Account"])
    for top, value, comb in ((27, "Alice Moreau", 0), (57, "004711", pymupdf.PDF_TX_FIELD_IS_COMB)):
        widget = pymupdf.Widget()
        widget.field_type, widget.field_name, widget.field_value = pymupdf.PDF_WIDGET_TYPE_TEXT, f"f{top}", value
        widget.rect, widget.text_fontsize = pymupdf.Rect(120, top, 280, top + 18), 11
        widget.field_flags, widget.text_maxlen = comb, 6 * bool(comb)
        page.add_widget(widget)
    page.add_freetext_annot((30, 100, 200, 120), "Paid in cash")
    assert lines(page) == ["Name", "Alice Moreau", "Account", "004711", "Paid in cash"]


def test_a_value_typed_on_a_blank_takes_its_place():
    page = sheet(["Signed on ______________ in Leeds", "Total ................... 12.00"])
    page.insert_text((100, 39), "3 March 2026", fontsize=13)
    assert " ".join(lines(page)) == "Signed on 3 March 2026 in Leeds Total 12.00"


def test_a_text_layer_is_read_without_loading_ocr(tmp_path):
    (tmp_path / "a.pdf").write_bytes(saved(sheet(INVOICE)))
    code = """import sys; from fieldmark.extraction.reading.files import read_file
assert read_file(open("a.pdf", "rb").read(), "a.pdf")[0].words
print({"cv2", "openvino", "onnxruntime"} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True).strip() == "set()"


@pytest.mark.parametrize(("glyphs", "word"), [("DCBA", "سالم"), ("DEA", "سلام")])
def test_the_one_glyph_for_lam_alef_gives_its_letters_in_their_order(glyphs, word):
    page = sheet()
    page.insert_text((30, 40), glyphs)
    remapped(page, "5 beginbfchar <41> <0633> <42> <0627> <43> <0644> <44> <0645> <45> <06440627> endbfchar")
    assert lines(page) == [word]


@pytest.mark.parametrize("rotation", [0, 90])
def test_a_value_that_was_painted_over_and_a_sticky_note_are_not_read(rotation):
    page = sheet()
    page.draw_rect(page.rect, color=None, fill=(1, 1, 1))
    page.insert_text((30, 40), "Total 100.00 EUR")
    page.draw_rect((56, 28, 92, 44), color=None, fill=(1, 1, 1))
    page.insert_text((57, 40), "250.00")
    page.add_text_annot((200, 80), "Ask about this")
    page.set_rotation(rotation)
    assert read(page).text.split() == ["Total", "250.00", "EUR"]


def test_a_form_field_gives_its_whole_value_although_its_box_cuts_it_off():
    page, widget = sheet(), pymupdf.Widget()
    widget.field_type, widget.field_name, widget.text_fontsize = pymupdf.PDF_WIDGET_TYPE_TEXT, "account", 10
    widget.rect, widget.field_value = pymupdf.Rect(30, 30, 130, 45), "IBAN DE89370400440532013000 at Nordbank"
    page.add_widget(widget)
    assert lines(page) == [widget.field_value]
