import io
import os
import re
import subprocess
import sys

import numpy as np
import pymupdf
import pytest
from PIL import ExifTags, Image

from fieldmark.extraction.reading.marks import Mark
from fieldmark.extraction.reading.ocr import tesseract
from fieldmark.extraction.reading.ocr.pages import Reading
from fieldmark.extraction.reading.refusals import UnreadableError
from tests.reading.paper import (
    INVOICE,
    assert_boxes_are_on_the_ink,
    encoded,
    lines,
    read,
    remapped,
    saved,
    scan,
    scanned_pdf,
    sheet,
)


@pytest.mark.parametrize("angle", [0, 90, 180, 270, 4, 263])
def test_a_turned_scan_is_read_with_boxes_on_its_ink(angle):
    data = encoded(scan(sheet(INVOICE)).rotate(-angle, Image.Resampling.BICUBIC, expand=True, fillcolor=255))
    assert lines(data, "a.png") == INVOICE
    page = assert_boxes_are_on_the_ink(data, "a.png")
    assert page.scanned
    assert page.angle == pytest.approx(angle, abs=0.8)


def test_a_note_in_the_margin_of_a_scan_is_read_its_own_way():
    page = sheet(INVOICE)
    page.insert_text((240, 20), "Paid in full", rotate=270, fontsize=13)
    data = saved(scanned_pdf(page))
    assert lines(data) == [*INVOICE, "Paid in full"]


@pytest.mark.parametrize(("heading", "angle"), [([], 0), ([], 90), ([], 180), (["Quantity of each item ordered"], 0)])
def test_figures_that_stand_close_under_each_other_are_no_sideways_number(heading, angle):
    page = sheet(heading, width=240, height=200)
    for number, figure in enumerate("12345"):
        page.insert_text((60, 80 + 12 * number), figure, fontsize=13)
    document = read(encoded(scan(page, 200).rotate(-angle, expand=True)), "a.png")
    assert document.text.splitlines() == [*heading, *"12345"]
    assert document.pages[0].quarter_turns == angle // 90


def test_a_given_way_up_replaces_the_guess_and_an_earlier_ocr():
    page = scanned_pdf(sheet(INVOICE))
    page.insert_text((30, 20), "an earlier reading\n" * 14, fontsize=6, render_mode=3)
    page.set_rotation(180)
    assert "earlier" in read(page).text
    assert lines(page, turns=2) == INVOICE
    assert lines(page, turns=0) != INVOICE


def test_a_typewriter_s_wide_spaces_do_not_end_a_line():
    page, typed = sheet(["Name of the person who applies for it"], width=400), "I teach in a school. So does M. Orla"
    page.insert_text((30, 80), typed, fontname="cour", fontsize=11)
    assert lines(encoded(scan(page, 200)))[1:] == [typed]


def on_its_side(picture, kind):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    return encoded(picture.rotate(90, expand=True).convert("RGB"), kind, exif=exif.tobytes())


def transparent(picture):
    black = Image.new("RGBA", picture.size)
    black.putalpha(picture.point(lambda level: 255 - level))
    return encoded(black)


def fax(picture):
    squashed = picture.resize((picture.width * 4 // 3, picture.height * 2 // 3)).point(
        lambda level: 255 * (level > 150)
    )
    return encoded(squashed.convert("1"), "TIFF", dpi=(200, 100), compression="group4")


KINDS = {
    "photo.JPG": lambda picture: on_its_side(picture, "JPEG"),
    "photo.heic": lambda picture: on_its_side(picture, "HEIF"),
    "turned.tif": lambda picture: on_its_side(picture, "TIFF"),
    "deep.tiff": lambda picture: encoded(Image.fromarray(np.asarray(picture, np.uint16) * 240 + 3000), "TIFF"),
    "print.jpeg": lambda picture: encoded(picture.convert("CMYK"), "JPEG"),
    "счёт 請求書.png": transparent,
    "fax.tif": fax,
    "misnamed.pdf": encoded,
}


@pytest.mark.parametrize("name", KINDS)
def test_every_kind_of_picture_is_read_as_a_viewer_shows_it(name):
    data = KINDS[name](scan(sheet(INVOICE)))
    assert lines(data, name) == INVOICE
    page = assert_boxes_are_on_the_ink(data, name)
    assert (page.quarter_turns, page.width / page.height) == (0, pytest.approx(300 / 160, abs=0.02))


def test_a_very_long_receipt_keeps_its_detail():
    roll = Image.new("L", (625, 13_000), 255)
    for top in (0, 12_000):
        roll.paste(scan(sheet(INVOICE)), (0, top))
    assert lines(encoded(roll), "a.png") == INVOICE * 2


def test_a_tiff_has_pages_that_can_be_read_apart():
    first, second = scan(sheet(["First page"])), scan(sheet(["Second page"]))
    data = encoded(first, "TIFF", save_all=True, append_images=[second])
    assert lines(data, "a.tif") == ["First page", "Second page"]
    assert lines(data, "a.tif", pages=range(1, 2)) == ["Second page"]


def test_ocr_is_decided_page_by_page():
    pdf = sheet(["Typed page"]).parent
    pdf.insert_pdf(scanned_pdf(sheet(["Scanned page"])).parent)
    pdf.new_page()
    document = read(pdf.tobytes())
    assert document.text == "Typed page\nScanned page\n"
    assert [page.scanned for page in document.pages] == [False, True, False]


@pytest.mark.parametrize("render_mode", [0, 3])
def test_a_stamp_does_not_hide_the_scan_under_it(render_mode):
    page = scanned_pdf(sheet(INVOICE + ["Received 2 May"] * (render_mode == 3)))
    page.insert_text((30, 130), "Received 2 May", fontsize=13, render_mode=render_mode)
    assert lines(page) == [*INVOICE, "Received 2 May"]


def test_a_good_earlier_ocr_is_kept():
    text = ["the goods were sent to the buyer in good time and in good order"] * 4
    page = scanned_pdf(sheet(text, width=450))
    for number, line in enumerate(text):
        page.insert_text((30, 40 + 30 * number), line.replace("buyer", "buver"), fontsize=13, render_mode=3)
    document = read(page)
    assert document.text.count("buver") == 4
    assert document.pages[0].scanned


@pytest.mark.parametrize("first", ["E000", "0023"])
def test_a_font_that_gives_the_wrong_characters_is_read_by_ocr(first):
    page = remapped(sheet(INVOICE), f"1 beginbfrange <21> <7A> <{first}> endbfrange")
    assert "Total" not in pymupdf.open("pdf", saved(page))[0].get_text()
    assert lines(page) == INVOICE


def test_text_turned_into_outlines_is_read_by_ocr():
    outlines = pymupdf.open("svg", sheet(INVOICE).get_svg_image().encode()).convert_to_pdf()
    assert lines(outlines) == INVOICE


def typeset(html):
    page = sheet()
    page.insert_htmlbox((20, 20, 300, 160), html)
    return encoded(scan(page, 200))


def test_accents_and_chinese_need_nothing_installed():
    assert lines(typeset("Müller Straße, Café René<br>发票号码"), "a.png") == ["Müller Straße, Café René", "发票号码"]


KOREAN = "상호 주식회사 한빛상사<br>합계 금액은 다음과 같습니다<br>등록번호 123-45-67890"


@pytest.mark.skipif("kor" not in tesseract.installed(), reason="needs Tesseract with Korean")
@pytest.mark.parametrize("locale", ["ko_KR", "en_US"])
def test_korean_is_read_by_tesseract(locale):
    data = typeset(KOREAN)
    assert " ".join(lines(data, "a.png", locale=locale)) == KOREAN.replace("<br>", " ")


@pytest.mark.skipif("kor" not in tesseract.installed(), reason="needs Tesseract with Korean")
@pytest.mark.parametrize(("html", "whole"), [(KOREAN, True), ("Invoice 4471<br>Total due 1,250.00", False)])
def test_a_worn_page_goes_to_tesseract_whole_only_if_its_worst_band_is_in_another_script(monkeypatch, html, whole):
    band = np.asarray(Image.open(io.BytesIO(typeset(html))).convert("L"))
    picture = np.pad(band, ((2 * len(band), (tesseract.BANDS - 3) * len(band)), (0, 0)), constant_values=255)
    worn = [Mark("wom", 50, 2.5 * len(band), 40, 20, 0, 0, confidence=0.75)] * tesseract.MANY_WORDS
    heights, really = [], tesseract._read
    monkeypatch.setattr(tesseract, "_read", lambda part, *more: heights.append(len(part)) or really(part, *more))
    marks, _ = tesseract.in_any_script(picture, Reading(marks=worn, angle=0, missed=0, unsure=0.3), "en_US", None)
    assert heights == [len(band), len(picture)][: 1 + whole]
    assert (marks != worn) == whole


def test_a_worn_page_whose_words_are_still_read_is_not_illegible():
    text = [
        "Registration 4390920-118 06/04/20-06/11/20",
        "Commission 1,751.00 AMFAI/ORDR/220122",
        "Washington International Advertising",
        "Alexandria Broadcasting Incorporated",
    ]
    fax = scan(sheet(text, width=340), 50).point(lambda level: 255 * (level > 200))
    [page] = read(encoded(fax), "a.png").pages
    assert sum(word.confidence < 0.8 for word in page.words) >= 3
    assert not page.illegible


def test_a_script_that_nothing_installed_reads_says_what_to_install(monkeypatch):
    monkeypatch.setattr(tesseract, "installed", set)
    with pytest.raises(UnreadableError, match=r"a\.png .* tesseract-ocr-rus"):
        read(typeset("Счёт на оплату<br>Поставщик общество Ромашка<br>Итого к оплате"), "a.png", locale="ru_RU")


@pytest.mark.parametrize(
    "html",
    [
        "Счёт на оплату № 4471 от 14 марта 2027<br>Поставщик Ромашка, ИНН 7701234567<br>Итого к оплате: 12 450,00",
        "חשבונית מס מספר 4471<br>חברת הדוגמה בעמ<br>סך הכל לתשלום 1,250.00",
        "ใบกำกับภาษี เลขที่ 4471<br>บริษัท สยามการค้า จำกัด<br>รวมทั้งสิ้น 1,250.00 บาท",
        "Τιμολόγιο πώλησης 4471<br>Σύνολο πληρωτέο 1.250,00",
    ],
    ids=["Russian", "Hebrew", "Thai", "Greek"],
)
def test_a_later_page_in_a_script_that_nothing_installed_reads_is_illegible(monkeypatch, html):
    monkeypatch.setattr(tesseract, "installed", set)
    second = Image.open(io.BytesIO(typeset(html)))
    pages = read(encoded(scan(sheet(INVOICE)), "TIFF", save_all=True, append_images=[second]), "a.tif").pages
    assert [(page.illegible, page.quarter_turns) for page in pages] == [(False, 0), (True, 0)]


def test_a_number_in_full_width_digits_is_one_word_and_a_forms_lines_stay_apart():
    found = lines(typeset("請求日 令和9年3月14日<br>合計金額 １２，４５０<br>請求番号 ４４７１"), "a.png")
    assert [re.sub(r"(?<!\d) ", "", line.replace("，", ",")) for line in found] == [
        "請求日令和9年3月14日",
        "合計金額12,450",
        "請求番号4471",
    ]


def test_ocr_loads_no_telemetry_and_writes_nothing_at_home(tmp_path):
    (tmp_path / "a.png").write_bytes(encoded(scan(sheet(INVOICE))))
    code = """import sys; from fieldmark.extraction.reading.files import read_file
assert read_file(open("a.png", "rb").read(), "a.png")[0].words
print({"openvino_telemetry", "onnxruntime", "requests"} & set(sys.modules))"""
    home = dict.fromkeys(["HOME", "USERPROFILE", "LOCALAPPDATA", "XDG_CACHE_HOME"], str(tmp_path))
    output = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=os.environ | home, text=True)
    assert output.strip() == "set()"
    assert [path.name for path in tmp_path.iterdir()] == ["a.png"]
