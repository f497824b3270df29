import pymupdf
import pytest
from PIL import Image

from tests.reading.paper import encoded, lines, scan, sheet

EXPECTED = ["☐ Married", "☒ Single", "☒ Divorced", "☒ Other"]


def labelled():
    page = sheet()
    for number, line in enumerate(EXPECTED):
        page.insert_text((50, 40 + 30 * number), line[2:], fontsize=12)
    return page, [pymupdf.Rect(32, 30 + 30 * number, 43, 41 + 30 * number) for number in range(len(EXPECTED))]


def drawn():
    page, (empty, crossed, ticked, typed) = labelled()
    for box in (crossed, ticked, typed):
        page.draw_rect(box, width=0.8)
    corners = [empty.tl, empty.tr, empty.br, empty.bl]
    for start, end in zip(corners, corners[1:] + corners[:1], strict=True):
        page.draw_line(start, end, width=0.8, lineCap=2)
    page.draw_line(crossed.tl, crossed.br)
    page.draw_line(crossed.bl, crossed.tr)
    page.draw_polyline(
        [ticked.tl + pymupdf.Point(2, 5), ticked.tl + pymupdf.Point(5, 9), ticked.tl + pymupdf.Point(12, -3)],
        closePath=False,
    )
    page.insert_text(typed.bl + pymupdf.Point(2.5, -2.3), "X", fontsize=9)
    return page


def test_drawn_boxes_are_ticked_by_a_cross_a_tick_or_a_letter():
    assert lines(drawn()) == EXPECTED


@pytest.mark.parametrize("turn", [0, 3, 90])
def test_boxes_are_found_on_a_scan(turn):
    picture = scan(drawn(), 200).rotate(turn, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
    assert lines(encoded(picture), "a.png") == EXPECTED


def test_form_fields_give_their_state():
    page, boxes = labelled()
    for line, box in zip(EXPECTED, boxes, strict=True):
        widget = pymupdf.Widget()
        widget.field_type, widget.field_name, widget.rect = pymupdf.PDF_WIDGET_TYPE_CHECKBOX, line[2:], box
        widget.field_value, widget.border_color = line[0] == "☒", (0, 0, 0)
        page.add_widget(widget)
    assert lines(page) == EXPECTED


def test_signs_and_brackets_are_boxes():
    page = sheet(["[X] Cash [ ] Card"])
    page.insert_htmlbox((30, 60, 280, 90), "☑Yes □No")
    page.insert_text((30, 120), "o", fontname="zadb")
    page.insert_text((44, 120), "Later")
    assert lines(page) == ["☒ Cash ☐ Card", "☒ Yes ☐ No", "☐ Later"]


def test_round_letters_bullets_and_table_cells_are_not_boxes():
    page = sheet(["Plan D or O for BOB 800"])
    page.draw_rect((30, 62, 39, 71), fill=0)
    page.insert_text((46, 71), "First point", fontsize=13)
    for column in range(5):
        page.draw_rect((30 + 14 * column, 100, 44 + 14 * column, 114))
    for text in (lines(page), lines(encoded(scan(page, 200)), "a.png")):
        assert text[0] == "Plan D or O for BOB 800"
        assert not set("☐☒") & set("".join(text))
