from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fieldmark.review.documents.queue import Selection
from fieldmark.review.project import Project
from tests.project.piles import SCHEMA, extraction, predicted, put


@pytest.fixture(scope="module")
def pile(tmp_path_factory):
    with Project.create(tmp_path_factory.mktemp("queue") / "pile.fieldmark", SCHEMA) as project:
        predicted(project, put(project, "c.pdf", "Müller Holzbau", "Rechnung 2026-0042"), confidence=0.99)
        predicted(project, put(project, "A.pdf", "東京電力株式会社", "請求書"), total="-5.00")
        record = predicted(project, put(project, "b.pdf", "Miller AND Sons", "Invoice No77"))
        project.decisions.set_aside(record, "Ask the buyer")
        put(project, "d.pdf")
        yield project


def test_the_queue_filters_by_state_doubt_and_failed_rule(pile):
    assert pile.queue.ids(Selection(states=("set aside",))) == [3]
    assert pile.queue.ids(Selection(doubtful=True, states=("to review",))) == [2]
    assert pile.queue.ids(Selection(failing=True)) == [2]
    assert pile.queue.ids(Selection(order="name")) == [2, 3, 1, 4]
    assert pile.queue.counts() == {"to review": 3, "set aside": 1}
    assert pile.queue.next_to_review(2, count=5) == [4, 1]


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("muller", [1]),
        ("rechn holz", [1]),
        ("2026-0042", [1]),
        ("電力", [2]),
        ("AND", [3]),
        ("77", [3]),
        ("no77", [3]),
        ("B.PDF", [3]),
        ("x", []),
    ],
)
def test_search_finds_words_by_their_start_and_documents_by_name(pile, typed, found):
    assert pile.queue.ids(Selection(search=typed)) == found


@settings(max_examples=200, derandomize=True, database=None, deadline=None)
@given(st.text(st.sampled_from('"*()^:-+ NEARO\0%＂é,')) | st.text())
def test_nothing_typed_is_taken_as_search_syntax(pile, typed):
    assert set(pile.queue.ids(Selection(search=typed))) <= {1, 2, 3, 4}


def test_the_teaching_order_shows_each_new_layout_before_a_second_of_any(orders):
    looks = [("known", 0.1), ("new", 0.9), ("new", 0.9), ("other", 0.8)]
    for n, (layout, novelty) in enumerate(looks):
        orders.predictions.keep({put(orders, f"{n}.pdf"): replace(extraction(), layout=layout, novelty=novelty)}, 0)
    put(orders, "not predicted.pdf")
    assert orders.queue.ids(Selection(order="teaching")) == [2, 4, 1, 3, 5]


def test_an_unseen_layout_comes_before_a_large_one_that_is_known_from_an_import(orders):
    for n, (layout, novelty) in enumerate([*[("known", 0.3)] * 4, ("new", 0.9)]):
        orders.predictions.keep({put(orders, f"{n}.pdf"): replace(extraction(), layout=layout, novelty=novelty)}, 0)
    assert orders.queue.ids(Selection(order="teaching")) == [5, 1, 2, 3, 4]


def test_the_same_key_fields_flag_the_document_that_is_added_or_finished_later(orders):
    first, second = (predicted(orders, put(orders, name), number=name[:-4]) for name in ("inv 7.pdf", "INV-7.pdf"))
    assert (first.entry.duplicate_of, second.entry.duplicate_of) == (None, 1)
    orders.decisions.decide(second, confirm=True)
    assert orders.queue.entry(1).duplicate_of == 2


def test_key_amounts_that_differ_in_their_sign_or_point_are_no_duplicates(tmp_path):
    schema = replace(SCHEMA, fields={**SCHEMA.fields, "total": replace(SCHEMA.fields["total"], key=True)})
    with Project.create(tmp_path / "keyed.fieldmark", schema) as project:
        totals = enumerate(["12.50", "-12.50", "1.250", "12.50"])
        records = [predicted(project, put(project, f"{n}.pdf"), number="A1", total=total) for n, total in totals]
    assert [record.entry.duplicate_of for record in records] == [None, None, None, 1]


def test_a_documents_key_leads_back_to_it(pile):
    assert pile.queue.keyed(pile.documents.words(3).key).name == "b.pdf"
