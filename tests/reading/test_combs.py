from tests.reading.paper import lines, sheet


def boxed(*rows):
    page = sheet()
    for row, text in enumerate(rows):
        for cell, character in enumerate(text):
            x, y = 40 + 14 * cell, 40 + 14 * row
            page.draw_rect((x, y, x + 14, y + 14), width=0.5)
            page.insert_text((x + 4, y + 11), character, fontsize=10)
    return page


def test_characters_in_a_row_of_boxes_are_one_word():
    assert lines(boxed("MJ899280")) == ["MJ899280"]


def test_a_grid_of_small_numbers_stays_a_table():
    assert sorted(lines(boxed("123456", "234567"))) == sorted("123456234567")
