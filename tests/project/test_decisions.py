import json

import pytest

from fieldmark.review.decisions.steps import person
from fieldmark.review.documents.lessons import example
from fieldmark.review.project import Project
from fieldmark.review.records import Imported, Reversal, Standing
from fieldmark.review.storage.store import ConflictError
from tests.project.piles import answer, extraction, predicted, put, settled, table_of, text_of


@pytest.fixture
def record(orders):
    return predicted(orders, put(orders, "a.pdf"))


def test_a_value_is_checked_fixed_or_passed_by_what_the_clerk_did(orders, record):
    record = orders.decisions.decide(record, {"number": answer("A1")})
    assert settled(record) == {"number": ("A1", "checked")}
    record = orders.decisions.decide(record, {"number": answer("B2")})
    record = orders.decisions.decide(record, {"number": answer("B2")}, confirm=True)
    assert settled(record) == {"number": ("B2", "fixed"), "total": ("10.00", "passed")}
    assert record.entry.state == "confirmed"
    assert example(record, orders.documents.words(1)).passed == {"total", "items"}


def test_the_log_holds_who_when_the_boxes_and_the_prediction_that_was_replaced(orders, record):
    orders.decisions.decide(record, {"total": answer("12.00", row=3)})
    [(who, at, how, before, after, guess, confidence)] = orders.store.rows(
        "SELECT who, at, how, before, after, predicted, confidence FROM decisions JOIN steps ON steps.id = step_id"
    )
    assert (who, how, before, confidence) == (person(), "fixed", None, 0.5)
    assert at.endswith("+00:00")
    assert json.loads(after)["answer"][0]["places"] == [[0, pytest.approx([0.1, 0.4, 0.5, 0.45])]]
    assert json.loads(guess)["answer"][0]["canonical"] == "10.00"
    assert [text_of(change.predicted) for change in orders.history.of(1)] == ["10.00"]


def test_confirming_stores_what_she_saw_and_not_a_newer_prediction(orders, record):
    predicted(orders, 1, total="99.00", items=())
    orders.decisions.decide(record, confirm=True)
    assert settled(orders.record(1))["total"] == ("10.00", "passed")
    assert table_of(orders.record(1)) == [("Nails", "4.00"), ("Glue", "6.00")]


def test_the_document_on_screen_takes_a_first_prediction_and_no_later_one(orders):
    orders.predictions.on_screen = put(orders, "a.pdf")
    predicted(orders, 1, total="1.00")
    assert text_of(predicted(orders, 1, total="2.00").answers()["total"]) == "1.00"


def test_undo_and_redo_cross_documents_survive_reopening_and_erase_nothing(orders, record):
    orders.decisions.decide(record, {"total": answer("12.00")}, confirm=True)
    orders.decisions.set_aside(predicted(orders, put(orders, "b.pdf")), "Ask the buyer")
    entries = orders.store.rows("SELECT * FROM decisions")
    orders.close()
    with Project.open(orders.path) as again:
        assert [again.history.undo() for _ in range(3)] == [Reversal(2, None), Reversal(1, "total"), None]
        assert (again.record(1).entry.state, settled(again.record(1))) == ("to review", {})
        assert again.lessons.count_teachers() == 0
        again.history.redo()
        assert settled(again.record(1)) == {"number": ("A1", "passed"), "total": ("12.00", "fixed")}
        assert again.store.rows("SELECT * FROM decisions")[: len(entries)] == entries
        assert [(change.action, change.after) for change in again.history.of(2)] == [
            ("set aside", Standing("set aside", "Ask the buyer")),
            ("undo", Standing("to review")),
        ]


def test_a_second_window_cannot_overwrite_the_first_without_seeing_its_decision(orders, record):
    with Project.open(orders.path) as second:
        second.decisions.decide(second.record(1), {"total": answer("12.00")})
    with pytest.raises(ConflictError, match=r"a\.pdf was changed by"):
        orders.decisions.decide(record, confirm=True)
    assert settled(orders.record(1)) == {"total": ("12.00", "fixed")}


def test_undo_never_takes_away_what_another_person_has_built_on(orders, record, monkeypatch):
    orders.decisions.decide(record, {"total": answer("12.00")})
    with monkeypatch.context() as patch:
        patch.setattr("getpass.getuser", lambda: "colleague")
        assert orders.history.undo() is None
        orders.decisions.decide(orders.record(1), confirm=True)
    with pytest.raises(ConflictError, match="someone else"):
        orders.history.undo()
    assert settled(orders.record(1))["total"] == ("12.00", "fixed")
    assert orders.history.undo() is None


def test_a_draft_is_kept_until_its_field_is_decided(orders, record):
    orders.decisions.save_draft(1, "total", "12,")
    orders.decisions.save_draft(1, "items/0/what", "Scr")
    with Project.open(orders.path) as again:
        assert again.record(1).drafts == {"total": "12,", "items/0/what": "Scr"}
    record = orders.decisions.decide(record, {"total": answer("12.00")})
    assert record.drafts == {"items/0/what": "Scr"}
    assert orders.decisions.decide(record, confirm=True).drafts == {}


def test_an_import_confirms_a_document_only_once_every_cell_is_known(orders, record):
    fields = {"number": answer("A1"), "total": answer("4.00")}
    orders.decisions.import_values([Imported(1, fields, {"items": ({"what": answer("Nails")},)})])
    assert (orders.record(1).entry.state, orders.lessons.count_teachers()) == ("to review", 1)
    assert table_of(orders.record(1)) == [("Nails", "4.00")]
    orders.decisions.import_values([Imported(1, {}, {"items": ({"price": answer("3.50")},)})])
    assert (orders.record(1).entry.state, table_of(orders.record(1))) == ("confirmed", [("Nails", "3.50")])


def test_an_import_leaves_her_fixes_alone_and_changes_nothing_the_second_time(orders, record):
    orders.decisions.decide(record, {"total": answer("12.00")}, confirm=True)
    imports = [Imported(1, {"number": answer("B2"), "total": answer("10.00")}, {})]
    assert orders.decisions.import_values(imports) == [(1, "total")]
    after = orders.record(1)
    assert settled(after) == {"number": ("B2", "imported"), "total": ("12.00", "fixed")}
    orders.decisions.import_values(imports)
    assert orders.record(1) == after


def test_earlier_values_and_figures_follow_the_confirmed_documents(orders, record):
    orders.decisions.decide(record, {"total": answer("12.00")}, confirm=True)
    orders.decisions.decide(predicted(orders, put(orders, "b.pdf")), confirm=True)
    assert orders.history.earlier_values("total") == ["10.00", "12.00"]
    figures = orders.history.figures()
    assert (figures.recent_values, figures.recent_fixes) == (6, 1)


def test_a_prediction_never_changes_a_finished_document(orders, record):
    orders.decisions.decide(record, confirm=True)
    before = orders.record(1)
    assert orders.predictions.keep({1: extraction(total="1.00")}, 9) == []
    assert orders.record(1) == before
