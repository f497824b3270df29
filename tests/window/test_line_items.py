import shutil

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QTreeWidget

from fieldmark.resources.presets import PRESETS
from fieldmark.review.desk import tables
from tests.window.clerk import LEFT, PLAIN, pressing
from tests.window.piles import SURE, UNSURE, make_pile, predict, typeset

FIELDS = """
locale = "en_GB"
rules = ["sum(items.amount) == total"]
[fields]
total = { type = "amount" }
[tables.items]
description = { type = "text" }
quantity = { type = "number" }
price = { type = "amount" }
amount = { type = "amount" }
"""
ROWS = [
    ["Oak boards", "12", "3.50", "42.00"],
    ["Brass hinges", "16", "1.25", "20.00"],
    ["Wood glue", "17", "4.10", "69.70"],
]


@pytest.fixture(scope="module")
def _pile(tmp_path_factory):
    folder = tmp_path_factory.mktemp("items")
    lines = ["Invoice", ["Description", "Quantity", "Price", "Amount"], *ROWS, ["", "", "Total", "131.70"]]
    return make_pile(folder, FIELDS, [typeset(folder / "a.pdf", lines)])


@pytest.fixture
def items(_pile, tmp_path, sit):
    return lambda rows: sit(predict(shutil.copy(_pile, tmp_path / _pile.name), {"total": "131.70"}, {"items": rows}))


@pytest.fixture
def seated(tmp_path, sit):
    def seated(lines, rows):
        pile = make_pile(tmp_path, FIELDS, [typeset(tmp_path / "a.pdf", lines, spacing=14)])
        return sit(predict(pile, {"total": (None, SURE)}, {"items": rows}))

    return seated


def offers(clerk):
    return [line.text for line in clerk.bench.fields.card.offers.lines]


def stored_rows(clerk):
    table = clerk.stored("a.pdf").tables["items"]
    assert table.whole
    return [[answer[0].canonical for answer in row.values()] for row in table.answers]


def test_one_row_marked_with_a_drag_finds_the_rest(items):
    clerk = items([])
    clerk.tab_to("items/0/description")
    clerk.drag_over("Oak", "42.00")
    assert clerk.rows()[0] == ROWS[0]
    clerk.wait(lambda: clerk.rows() == ROWS)
    clerk.press("Shift+Return", "Return")
    assert stored_rows(clerk) == ROWS


def test_a_new_row_is_keyed_cell_by_cell_from_the_page(items):
    clerk = items(ROWS[:2])
    clerk.tab_to("items/2/description")
    for text in ("wo", "17", "4.1", "69"):
        clerk.type(text)
        clerk.press("Return")
    assert clerk.rows() == ROWS
    assert clerk.stored().tables["items"].rows[2]["price"].answer[0].places == (clerk.place_of("4.10"),)


def test_an_empty_cell_is_offered_what_is_printed_in_its_row(items):
    clerk = items([ROWS[0], ["Brass hinges", "16", (None, UNSURE), "20.00"], ROWS[2]])
    assert clerk.at == "items/1/price"
    clerk.press("Ctrl+1")
    assert clerk.rows() == ROWS


@pytest.mark.parametrize(
    ("shown", "offered"),
    [("Oak boards", ["Oak boards planed twice"]), ("Oak", ["Oak boards", "Oak planed twice"])],
)
def test_a_text_cell_is_offered_the_rest_of_its_line_and_the_line_under_it(seated, shown, offered):
    clerk = seated([ROWS[0], "planed twice", ROWS[1]], [[(shown, UNSURE), *ROWS[0][1:]], ROWS[1]])
    assert offers(clerk) == [*offered, "Empty"]


def test_a_line_that_was_predicted_for_the_next_row_is_offered_to_the_row_above(seated):
    rows = [[("Oak boards", UNSURE), *ROWS[0][1:]], ["planed twice", *ROWS[1][1:]]]
    clerk = seated([ROWS[0], "planed twice", ROWS[1]], rows)
    assert offers(clerk)[0] == "Oak boards planed twice"


def test_a_text_is_offered_without_its_last_line_and_without_its_first(seated):
    clerk = seated(
        ["Timber and boards", "Oak boards", ["", *ROWS[0][1:]]],
        [[("Timber and boards Oak boards", UNSURE), *ROWS[0][1:]]],
    )
    assert offers(clerk) == ["Timber and boards", "Oak boards", "Empty"]


def test_a_cell_that_took_the_wrong_thing_is_offered_the_likeliest_in_its_row_first(seated):
    clerk = seated([["Oak boards", "TB100A4", "pcs", "42.00"]], [[("pcs", UNSURE), None, None, ("100", UNSURE)]])
    assert offers(clerk)[0] == "Oak boards"
    clerk.tab_to("items/0/amount")
    assert offers(clerk)[0] == "42.00"


def test_a_figure_that_is_set_a_line_low_is_offered_to_its_column(seated):
    lines = [ROWS[0], ROWS[1][:3], ["", "", "", "20.00"]]
    clerk = seated(lines, [ROWS[0], [*ROWS[1][:3], (None, UNSURE)]])
    assert (clerk.at, offers(clerk)[0]) == ("items/1/amount", "20.00")


def test_typing_offers_a_text_with_the_line_that_it_wraps_into(seated):
    clerk = seated([ROWS[0], "planed twice"], [[(None, UNSURE), *ROWS[0][1:]]])
    clerk.type("oa")
    assert offers(clerk)[:2] == ["Oak boards", "Oak boards planed twice"]


def test_a_click_takes_the_whole_line_of_a_description_that_reads_like_prose(seated):
    lines = [["Oak boards planed on both", *ROWS[0][1:]], "sides and oiled twice with", "linseed oil in our own shop"]
    clerk = seated(lines, [[(None, UNSURE), *ROWS[0][1:]]])
    clerk.click("Oak")
    assert clerk.rows()[0][0] == "Oak boards planed on both"


def test_the_line_for_a_new_row_says_what_the_rows_add_up_to(items):
    clerk = items(ROWS[:2])
    clerk.tab_to("items/2/description")
    assert "62.00, but Total is 131.70" in clerk.bench.fields.card.why.text()


def test_rows_that_are_found_again_unchanged_leave_her_where_she_has_gone(items):
    clerk = items([[("Oak", UNSURE), *ROWS[0][1:]], *([(text, UNSURE) for text in row] for row in ROWS[1:])])
    clerk.drag_over("Oak", "boards")
    tables.move(clerk.desk, rows=1, columns=2)
    clerk.wait(lambda: clerk.desk.sheet.cell(clerk.desk.spot).confidence != UNSURE)
    assert clerk.at == "items/2/price"


def test_typing_in_a_cell_completes_from_its_own_row_first(items):
    clerk = items([*ROWS[:2], ["Wood glue", "17", (None, UNSURE), "69.70"]])
    clerk.type("4")
    clerk.press("Return")
    assert clerk.rows() == ROWS


@pytest.mark.parametrize("missing", [0, 1])
def test_a_row_that_was_left_out_goes_in_where_it_is_printed(items, missing):
    clerk = items([row for row in ROWS if row is not ROWS[missing]])
    clerk.tab_to("items/2/description")
    clerk.drag_over(ROWS[missing][0].split()[0], ROWS[missing][-1])
    assert (clerk.rows(), clerk.at) == (ROWS, f"items/{missing}/description")


def test_a_row_that_is_begun_between_others_is_keyed_there(items):
    clerk = items([ROWS[0], ROWS[2]])
    clerk.tab_to("items/2/description")
    for text in ("br", "16", "1.", "20"):
        clerk.type(text)
        clerk.press("Return")
    assert clerk.rows() == ROWS


def test_rows_below_follow_a_fixed_row(items):
    clerk = items([[(row[0].split()[0], UNSURE), *row[1:]] for row in ROWS])
    assert clerk.at == "items/0/description"
    clerk.drag_over("Oak", "boards")
    clerk.wait(lambda: clerk.rows() == ROWS)


def test_enter_confirms_a_doubtful_row_whole_and_asks_whether_any_is_missing(items):
    clerk = items([ROWS[0], [(text, UNSURE) for text in ROWS[1]], ROWS[2]])
    assert clerk.at == "items/1/description"
    clerk.press("Return")
    assert clerk.at == "items/3/description"
    clerk.press("Return")
    assert stored_rows(clerk) == ROWS


def test_a_fix_does_not_pass_the_doubtful_cell_beside_it(items):
    clerk = items([[("Oak", UNSURE), "12", ("3.50", UNSURE), "42.00"], *ROWS[1:]])
    clerk.click("boards")
    assert clerk.at == "items/0/price"


def test_confirming_all_rows_does_not_drop_text_typed_in_one_of_them(items):
    clerk = items(ROWS)
    clerk.tab_to("items/0/description")
    clerk.type("Elm boards")
    table = clerk.bench.grid.table
    QTest.mouseClick(table.viewport(), LEFT, PLAIN, table.visualRect(table.model().index(2, 1)).center())
    assert clerk.at == "items/2/quantity"
    clerk.press("Shift+Return")
    assert clerk.at == "items/0/description"
    clerk.press("Return")
    assert stored_rows(clerk)[0][0] == "Elm boards"


def test_arrows_move_in_the_grid_and_rows_are_merged_split_added_and_deleted(items):
    clerk = items(ROWS)
    clerk.press("Up", "Up", "Right", "Right", "Left")
    assert clerk.at == "items/1/quantity"
    clerk.press("Shift+F6")
    assert clerk.rows()[1] == ["Brass hinges Wood glue", *ROWS[1][1:]]
    clerk.press("F6")
    assert [row[0] for row in clerk.rows()] == [row[0] for row in ROWS]
    clerk.press("F5")
    assert (clerk.at, clerk.rows()[2]) == ("items/2/description", [""] * 4)
    clerk.press("Shift+F5")
    assert [row[0] for row in clerk.rows()] == [row[0] for row in ROWS]
    assert clerk.bench.fields.lines["total"].mark == "failing"


@pytest.mark.parametrize(("key", "doubtful"), [("Shift+F5", {0, 1}), ("F6", {0, 1, 2, 3}), ("Shift+F6", {1})])
def test_reshaping_a_row_confirms_no_other(items, key, doubtful):
    clerk = items([[(text, UNSURE) for text in row] for row in ROWS])
    clerk.press(key)
    sheet = clerk.desk.sheet
    cells = (spot for spot in sheet.spots if spot.column == "price" and not sheet.is_end(spot))
    assert {spot.row for spot in cells if sheet.mark(spot) == "doubtful"} == doubtful


@pytest.mark.parametrize("key", ["F4", "Shift+F5"])
def test_rows_above_a_fix_still_need_a_look_when_she_comes_back(items, key):
    clerk = items([[(text, UNSURE) for text in row] for row in ROWS])
    clerk.press("Down", "Down", key)
    clerk.window.open_project(clerk.desk.project.path)
    assert {"items/0/price", "items/1/price"} <= {spot.key for spot in clerk.desk.sheet.stops()}


def test_an_empty_row_added_to_a_confirmed_document_keeps_it_out_of_the_export(items):
    clerk = items(ROWS)
    clerk.press("Ctrl+Return", "Ctrl+PgDown")
    clerk.tab_to("items/0/description")
    clerk.press("F5")
    assert clerk.desk.entry.state == "to review"
    clerk.press("Ctrl+Return")
    assert stored_rows(clerk) == ROWS


def test_the_editor_keeps_to_its_cell_when_the_columns_change_width(items):
    clerk = items(ROWS)
    clerk.tab_to("items/0/description")
    grid, before = clerk.bench.grid, clerk.bench.grid.editor.width()
    clerk.window.resize(1200, 768)
    cell = grid.rows.index(0, 0)
    clerk.wait(lambda: grid.editor.width() == grid.table.visualRect(cell).width() < before)


def test_the_history_names_the_cell_or_row_that_a_step_changed(items):
    clerk = items([ROWS[0], ["Invoice", "16", "1.25", "20.00"], ["Total", "17", "4.10", "131.70"], ROWS[2]])
    clerk.tab_to("items/2/description")
    clerk.press("Shift+F5")
    clerk.tab_to("items/1/description")
    clerk.click("hinges")
    clerk.press("Ctrl+Z")

    def read(dialog):
        table = dialog.findChild(QTreeWidget)
        lines = [table.topLevelItem(row) for row in range(table.topLevelItemCount())]
        assert [[line.text(column) for column in range(2, 6)] for line in lines] == [
            ["Description, row 2", "Undone", "Brass hinges", "Invoice"],
            ["Description, row 2", "Fixed", "Invoice", "Brass hinges"],
            ["Row 3", "Deleted", "Total · 17 · 4.10 · 131.70", ""],
        ]
        pressing("Close")(dialog)

    clerk.through_dialogs("F3", read)


def test_the_ready_made_invoice_fields_raise_no_alarm_over_a_discount(sit, tmp_path):
    totals = {"net_total": "120.00", "tax_total": "24.00", "gross_total": "144.00"}
    lines = ["Alder Ltd", "INV-7 of 14 March 2026", *ROWS, "Discount -11.70", *map(" ".join, totals.items())]
    pile = make_pile(tmp_path, PRESETS["invoice"].read_text(encoding="utf-8"), [typeset(tmp_path / "a.pdf", lines)])
    head = {"supplier": "Alder Ltd", "invoice_number": "INV-7", "invoice_date": "14 March 2026"}
    clerk = sit(predict(pile, head | totals, {"items": ROWS}))
    clerk.press("Ctrl+Return")
    assert clerk.stored("a.pdf").entry.state == "confirmed"
