import pytest

from fieldmark.review.decisions.table_edits import Grid
from fieldmark.review.documents.lessons import example, known
from tests.project.piles import SCHEMA, answer, extraction, predicted, put, table_of

ITEMS = [("Nails", "4.00"), ("galvanised", ""), ("Glue", "6.00"), ("Subtotal", "10.00")]


@pytest.fixture
def record(orders):
    return predicted(orders, put(orders, "a.pdf", *(what for what, _ in ITEMS)), items=ITEMS)


@pytest.fixture
def edit(orders):
    def edit(record, verb, *args):
        table = getattr(Grid(record, "items", SCHEMA.tables["items"]), verb)(*args)
        return orders.decisions.decide(record, tables={"items": table})

    return edit


def test_fixing_a_cell_settles_the_rows_down_to_it_and_each_cell_says_how(orders, record, edit):
    record = edit(record, "set_cell", 1, "price", answer("0.50"))
    assert [[cell.how for cell in row.values()] for row in record.tables["items"].rows] == [
        ["passed", "passed"],
        ["passed", "fixed"],
    ]
    assert table_of(orders.record(1)) == [ITEMS[0], ("galvanised", "0.50"), *ITEMS[2:]]


def test_a_partly_settled_table_guides_the_prediction_but_is_not_learned(orders, record, edit):
    record, document = edit(record, "check_row", 0), orders.documents.words(1)
    assert len(known(record, document).tables["items"]) == 1
    assert example(record, document).tables == {}
    assert len(example(orders.decisions.decide(record, confirm=True), document).tables["items"]) == 4


def test_the_rows_below_come_from_a_prediction_only_if_it_follows_the_settled_ones(record, edit):
    record = edit(record, "set_cell", 0, "price", answer("5.00"))
    following = extraction(items=[("Nails", "5.00"), ("Tape", "1.00")]).tables["items"]
    assert table_of(record.with_table("items", following)) == [("Nails", "5.00"), ("Tape", "1.00")]
    stale = extraction(items=[("Nails", "4.00"), ("Tape", "1.00")]).tables["items"]
    assert table_of(record.with_table("items", stale)) == [("Nails", "5.00"), *ITEMS[1:]]


@pytest.mark.parametrize("row", range(4))
def test_a_deleted_row_stays_away_counts_as_a_fix_and_comes_back_with_undo(orders, record, edit, row):
    edit(record, "delete_row", row)
    assert table_of(predicted(orders, 1, items=ITEMS)) == ITEMS[:row] + ITEMS[row + 1 :]
    assert orders.decisions.decide(orders.record(1), confirm=True).tables["items"].how == "fixed"
    orders.history.undo()
    orders.history.undo()
    assert table_of(orders.record(1)) == ITEMS


def test_merging_runs_texts_on_and_splitting_parts_them_again(orders, record, edit):
    document = orders.documents.words(1)
    record = edit(record, "merge_rows", 0, document)
    assert table_of(record) == [("Nails galvanised", "4.00"), *ITEMS[2:]]
    assert len(record.rows()["items"][0]["what"][0].places) == 2
    assert table_of(edit(record, "split_row", 0, document)) == ITEMS


def test_a_row_that_adds_nothing_to_a_merge_still_goes(orders, edit):
    record = predicted(orders, put(orders, "a.pdf"), items=[("Nails", "4.00"), ("", "4.00")])
    assert table_of(edit(record, "merge_rows", 0, orders.documents.words(1))) == [("Nails", "4.00")]


def test_a_row_that_is_left_empty_is_dropped_on_confirming(orders, record, edit):
    record = edit(edit(record, "insert_row", 1), "set_cell", 5, "what", answer("Tape"))
    assert table_of(record) == [ITEMS[0], ("", ""), *ITEMS[1:], ("Tape", "")]
    assert table_of(orders.decisions.decide(record, confirm=True)) == [*ITEMS, ("Tape", "")]


def test_checking_the_whole_table_makes_it_count_as_looked_at(orders, record, edit):
    record = orders.decisions.decide(edit(record, "check_all"), confirm=True)
    assert (record.tables["items"].how, table_of(record)) == ("checked", ITEMS)
