import pytest
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtTest import QTest

from fieldmark.app.window.pages import pictures
from fieldmark.app.window.pages.chips import place_chip
from fieldmark.app.window.pages.frames import TILE, Frame
from fieldmark.app.window.pages.pictures import Pictures
from fieldmark.app.window.remembered import restore_shape
from fieldmark.extraction.document import Page
from fieldmark.extraction.reading.picture import Picture
from fieldmark.review.desk.sheet import Spot
from fieldmark.review.events import Rendered
from tests.labels.settled import make_contract
from tests.window.clerk import LEFT, PLAIN
from tests.window.piles import BILL, BILL_FIELDS, RIGHT, UNSURE, make_pile, predict, typeset


def test_a_click_on_one_word_takes_the_whole_value_confirms_it_and_goes_on(sit, bills):
    clerk = sit(bills(supplier=(None, UNSURE), date=(None, UNSURE)))
    clerk.click("Paper")
    assert clerk.at == "date"
    clerk.click("March")
    assert clerk.name == "b.pdf"
    values = clerk.values("a.pdf")
    assert (values["supplier"], values["date"]) == (("Birch Paper Company", "fixed"), ("2026-03-14", "fixed"))


def test_a_double_click_does_not_fill_the_next_field_too(sit, bills):
    clerk = sit(bills(net=(None, UNSURE), tax=(None, UNSURE)))
    point = clerk.bench.pages.viewport().mapTo(clerk.window, clerk.rect_of("100.00").center().toPoint())
    QTest.mouseDClick(clerk.windowHandle(), LEFT, PLAIN, point)
    assert clerk.values() == {"net": ("100.00", "fixed")}


def test_a_drag_takes_exactly_its_words_and_shift_click_adds_one(sit, bills):
    clerk = sit(bills(supplier=(None, UNSURE), number=(None, UNSURE)))
    clerk.drag_over("Timber", "Birch")
    assert clerk.values()["supplier"][0] == "Timber Ltd Customer: Birch"
    clerk.tab_to("supplier")
    clerk.click("Alder", Qt.KeyboardModifier.ControlModifier)
    clerk.tab_to("supplier")
    clerk.click("Ltd", Qt.KeyboardModifier.ShiftModifier)
    assert (clerk.values()["supplier"][0], clerk.at) == ("Alder Ltd", "supplier")


def test_a_region_takes_its_words_and_an_empty_one_keeps_its_box_for_what_she_types(sit, bills):
    clerk = sit(bills(number=(None, UNSURE), date=(None, UNSURE)))
    empty = clerk.rect_of("INV-4711").translated(300, 0)
    clerk.drag(empty.topLeft(), empty.bottomRight())
    clerk.type("H-1")
    clerk.press("Return")
    [value] = clerk.stored().fields["number"].answer
    drawn = clerk.bench.pages.stack.rect_of(value.places[0]).translated(-QPointF(clerk.bench.pages.offset))
    assert (value.canonical, value.source) == ("H-1", "typed")
    assert (drawn.center() - empty.center()).manhattanLength() < 2
    line = clerk.rect_of("Due 13/04/2026").adjusted(-12, -5, 30, 5)
    clerk.drag(line.bottomRight(), line.topLeft())
    assert clerk.values("a.pdf")["date"][0] == "2026-04-13"


def test_a_fix_on_a_sure_field_leaves_the_document_open_for_more(sit, bills):
    clerk = sit(bills())
    pages = clerk.bench.pages
    chips = {chip.spot.name: chip for chip in pages.outlines.chips(pages.stack.frames[0])}
    QTest.mouseClick(pages.viewport(), LEFT, PLAIN, chips["date"].rect.center().toPoint() - pages.offset)
    assert clerk.at == "date"
    clerk.click("13/04/2026")
    assert (clerk.name, clerk.values()) == ("a.pdf", {"date": ("2026-04-13", "fixed")})


def test_chips_hide_neither_print_nor_each_other_at_any_zoom(sit, bills):
    clerk = sit(bills())
    pages = clerk.bench.pages
    clerk.press(*["Ctrl+-"] * 4)
    for _ in range(9):
        [frame] = pages.stack.frames
        chips = [chip.rect for chip in pages.outlines.chips(frame)]
        assert len(chips) == len(RIGHT)
        words = [frame.rect_of(word.box) for word in frame.page.words]
        assert not any(chip.intersects(other) for chip in chips for other in [*words, *chips] if other is not chip)
        clerk.press("Ctrl+=")


def ink(image, area):
    """The box around the black pixels in an area."""
    grey = image.convertToFormat(QImage.Format.Format_Grayscale8)
    found, area = QRectF(), area.toAlignedRect() & image.rect()
    for y in range(area.top(), area.bottom()):
        line = bytes(grey.constScanLine(y))
        if dark := [x for x in range(area.left(), area.right()) if line[x] < 60]:
            found |= QRectF(dark[0], y, dark[-1] - dark[0] + 1, 1)
    return found


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_boxes_sit_on_upright_ink_at_every_zoom_however_the_page_is_turned(sit, turned, rotation):
    clerk = sit(turned)
    clerk.press(*["Ctrl+PgDown"] * (rotation // 90))
    clerk.tab_to("supplier")
    for _ in range(2):
        clerk.window.repaint()
        clerk.wait(lambda: clerk.bench.pictures.has("pages", "crop"))
        box = clerk.rect_of("Alder Timber Ltd")
        found = ink(clerk.bench.pages.viewport().grab().toImage(), box.adjusted(-20, -8, 6, 8))
        assert box.adjusted(-3, -3, 3, 3).contains(found)
        assert found.width() > 0.9 * box.width() > 3 * box.height()
        assert box.top() < clerk.rect_of("Birch").top()
        clerk.press(*["Ctrl+="] * 4)
    crop = clerk.bench.fields.card.crop
    in_crop = ink(crop.grab().toImage(), QRectF(crop.rect()).adjusted(0, 22, 0, -22))
    assert in_crop.width() > 5 * in_crop.height() > 0


@pytest.fixture(scope="module")
def turned(tmp_path_factory):
    folder = tmp_path_factory.mktemp("turned")
    files = [typeset(folder / f"{angle:03}.pdf", BILL, angle) for angle in (0, 90, 180, 270)]
    return predict(make_pile(folder, BILL_FIELDS, files), RIGHT)


def test_pictures_that_are_out_of_view_are_dropped_to_stay_within_the_budget(sit, bills, monkeypatch):
    monkeypatch.setattr(pictures, "BUDGET", 1)
    clerk = sit(bills())
    for _ in range(4):
        clerk.press("Ctrl+=")
        clerk.window.repaint()
        clerk.wait(lambda: clerk.bench.pictures.has("pages"))
    widths = {view.width for view in clerk.bench.pictures._images if view.document == 1}
    assert widths == {clerk.bench.pages.stack.frames[0].pixels.width()}


def test_in_prose_a_click_takes_the_name_and_its_sentence_is_tinted(sit, tmp_path):
    lines = [
        "The parties have met and wish to talk. This agreement is made between Alder Timber,",
        "Inc., a company of good standing, and the other party that is named further below it.",
        "It binds both of them for two years from the day on which the last of them has signed.",
    ]
    fields = "[fields]\nparty = { type = 'text' }\nterm = { type = 'text' }"
    clerk = sit(predict(make_pile(tmp_path, fields, [typeset(tmp_path / "nda.pdf", lines)]), {}))
    clerk.click("Alder")
    assert clerk.values()["party"][0] == "Alder Timber, Inc."
    image = clerk.bench.pages.viewport().grab().toImage()

    def tinted(word):
        colour = image.pixelColor(clerk.rect_of(word).center().toPoint())
        return colour.blue() < colour.red() - 10

    assert tinted("agreement is") or tinted("standing")
    assert not tinted("wish") and not tinted("binds")


def test_a_sentence_is_tinted_and_a_name_is_taken_across_a_footer(sit, tmp_path):
    fields = "[fields]\nbuyer = { type = 'text' }\nparty = { type = 'text' }"
    clerk = sit(predict(make_pile(tmp_path, fields, [make_contract(tmp_path / "nda.pdf")]), {"buyer": ("Birch", 0.5)}))
    image = clerk.bench.pages.viewport().grab().toImage()

    def tinted(words):
        rect = clerk.rect_of(words)
        colour = image.pixelColor(round(rect.center().x()), round(rect.top()) + 1)
        return colour.blue() < colour.red() - 10

    assert tinted("agreement") and tinted("standing")
    assert not tinted("met") and not tinted("Page") and not tinted("binds")
    clerk.tab_to("party")
    clerk.drag_over("Alder", "Timber")
    assert clerk.values()["party"][0] == "Alder Timber"


def test_a_chip_does_not_stand_beside_the_value_of_another_line(qapp):
    tax, net = QRectF(600, 130, 45, 12), QRectF(590, 107, 55, 12)
    taken = [
        net,
        QRectF(400, 107, 60, 12),
        QRectF(400, 130, 135, 12),
        QRectF(400, 150, 250, 60),
        QRectF(0, 0, 650, 100),
    ]
    chip = place_chip(Spot("tax"), "sure", "Tax", "149.07", tax, taken, QRectF(0, 0, 650, 900))
    assert chip.rect.top() < tax.center().y() < chip.rect.bottom()


def test_a_value_that_wraps_in_prose_is_cropped_in_two_and_readings_quote_their_sentence(sit, tmp_path):
    lines = [
        "The parties have met and wish to talk. This agreement is made between Alder",
        "Timber, a company of good standing, and the other party that is named further below it.",
        "It binds both of them for 24 months from the day on which the last of them has signed.",
    ]
    fields = "[fields]\nparty = { type = 'text' }\nterm = { type = 'number' }"
    guesses = {"party": ("Alder Timber", UNSURE), "term": (None, UNSURE, "24")}
    clerk = sit(predict(make_pile(tmp_path, fields, [typeset(tmp_path / "nda.pdf", lines)]), guesses))
    card, places = clerk.bench.fields.card, clerk.desk.typing.places
    for (area, frame), place in zip(card.crop.strips(clerk.desk.sheet, places), places, strict=True):
        assert area.contains(frame.rect_of(place.box)) and frame.rect_of(place.box).height() > 10
    clerk.press("Return")
    assert card.offers.lines[0].note == "binds both of them for"


def test_a_first_window_as_large_as_the_screen_is_maximised_so_that_its_status_line_shows(sit):
    window = sit().window
    window.showNormal()
    window.resize(window.screen().availableSize())
    restore_shape(window)
    assert window.isMaximized()


@pytest.mark.parametrize("scrolled", [154, 155])
def test_no_seam_opens_between_tiles_at_a_scale_of_150_percent(qapp, scrolled):
    pictures = Pictures(background=None)
    for width in range(730, 745):
        frame = Frame(0, Page(595, 842, ()), QPointF(14, 14), width, 1.5)
        tiles, (across, down) = frame.view(1, frame.rect, TILE), frame.pixels.toTuple()
        for tile in tiles:
            size = round(tile.clip.width * across), round(tile.clip.height * down)
            pictures.hear(Rendered(tile, Picture(*size, 3 * size[0], bytes(3 * size[0] * size[1]))))
        screen = QImage(100, 1200, QImage.Format.Format_RGB32)
        screen.setDevicePixelRatio(1.5)
        screen.fill(Qt.GlobalColor.black)
        with QPainter(screen) as painter:
            painter.translate(0, -scrolled)
            pictures.paint(painter, frame, tiles)
        assert {screen.pixelColor(50, y).name() for y in range(1200)} == {"#000000"}
