import random

from tests.tables.printing import ORDER, STATEMENT, located, order, printed, statement

HEADER = [(40, "#"), (70, "Description"), (-380, "Qty"), (-470, "Price"), (-550, "Amount")]


def item(number, text, quantity, price, amount):
    return [(40, number), (70, text), (-380, quantity), (-470, price), (-550, amount)]


def corner(answer):
    """The right edge and the top of a value's first line, in points."""
    box = answer[0].places[0].box
    return round(box.x1 * 595, -1), round(box.y0 * 842)


def test_equal_figures_each_take_their_own_column_and_row():
    lines = [item(str(number), "Oak panel", "1", "9.50", "9.50") for number in (1, 2, 3)]
    rows = located(ORDER, printed(HEADER, *lines), [("Oak panel", "1", "9.50", "9.50")] * 3)
    for row in rows:
        assert [corner(row[name])[0] for name in ("quantity", "unit_price", "amount")] == [380, 470, 550]
        assert len({corner(answer)[1] for answer in row.values()}) == 1
    tops = [corner(row["amount"])[1] for row in rows]
    assert tops[0] < tops[1] < tops[2]


def test_the_order_of_imported_rows_does_not_matter():
    document, rows = order(3, 45)
    in_order = dict(zip(rows, located(ORDER, document, rows), strict=True))
    random.Random(0).shuffle(rows)
    assert list(located(ORDER, document, rows)) == [in_order[row] for row in rows]
    assert all(row["description"][0].printed == row["description"][0].canonical for row in in_order.values())


def test_another_spelling_is_found_and_the_imported_one_is_kept():
    document = printed(HEADER, item("1", "Galvanlsed steel-bolts", "2", "1,200.00", "2,400.00"))
    (row,) = located(ORDER, document, [("Galvanised steel bolts", "2", "1200", "2400.00")])
    (text,), (price,) = row["description"], row["unit_price"]
    assert (text.canonical, text.printed) == ("Galvanised steel bolts", "Galvanlsed steel-bolts")
    assert (price.canonical, price.printed) == ("1200", "1,200.00")


def test_unknown_empty_and_unprinted_cells_stay_as_they_are():
    document, rows = statement(1, 2)
    day, _, debit, _, _ = rows[0]
    (row,) = located(STATEMENT, document, [(day, "Nothing like it", debit, "", "?")])
    assert row["date"][0].printed == "13 Mar 2026"
    assert (row["details"][0].places, row["details"][0].source) == ((), "typed")
    assert row["credit"] == ()
    assert "balance" not in row


def test_a_price_printed_once_is_not_taken_from_the_total():
    document = printed([(40, "Liability cover"), (-300, "50.00")], [(40, "Total"), (-300, "50.00")])
    (row,) = located(ORDER, document, [("Liability cover", "", "50.00", "50.00")])
    assert corner(row["unit_price"])[1] == corner(row["amount"])[1] == corner(row["description"])[1]
