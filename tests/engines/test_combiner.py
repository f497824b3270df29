import random

import numpy as np
import pytest

from fieldmark.extraction.answers import SURE, Value
from fieldmark.extraction.engines.calibration import Calibration
from fieldmark.extraction.engines.conventions import Conventions
from fieldmark.extraction.engines.interface import Lesson, Option
from fieldmark.extraction.fields import Field, Schema
from fieldmark.extraction.locating import locate
from fieldmark.extraction.study.study import Study
from tests.engines.pages import example, read, schema_of, taught, typeset

SHOP = schema_of(shop="text")
LETTERHEAD = "{}\n\nThank you for shopping with us today\nPlease keep this slip for your records\nTotal   9.50"


def slip(name, **scan):
    return typeset(LETTERHEAD.format(name), **scan)


def shops(*pairs):
    return taught(SHOP, [example(SHOP, slip(printed), shop=kept) for printed, kept in pairs])


def test_a_misread_name_is_offered_in_its_known_spelling_and_keeps_its_print():
    extractor = shops(("Acme Hardware Ltd", "Acme Hardware Ltd"))
    (value,) = extractor.predict(slip("Acrne Hardware Ltd", scanned=True, confidence=0.8)).fields["shop"].answer
    assert (value.canonical, value.printed) == ("Acme Hardware Ltd", "Acrne Hardware Ltd")


@pytest.mark.parametrize(
    ("known", "printed", "scanned"),
    [
        ("Meier Garden Centre", "Maier Garden Centre", False),
        ("Anna Meier", "Anna Maier", True),
        ("Harbour Store Ltd 12", "Harbour Store Ltd 17", True),
    ],
)
def test_a_name_that_truly_differs_is_left_as_printed(known, printed, scanned):
    assert read(shops((known, known)), slip(printed, scanned=scanned)) == {"shop": printed}


def test_other_copies_of_a_letterhead_mend_a_slip_before_anything_is_confirmed():
    schema = schema_of(supplier="text")
    misread = slip("Acme Hardvare Stores Ltd", scanned=True, confidence=0.7)
    pile = [misread, *(slip("Acme Hardware Stores Ltd", scanned=True) for _ in range(4))]
    assert read(taught(schema), misread) == {"supplier": "Acme Hardvare Stores Ltd"}
    assert read(taught(schema, pile=pile), misread) == {"supplier": "Acme Hardware Stores Ltd"}


def test_her_habits_carry_over_to_names_that_she_has_not_seen():
    extractor = shops(
        ("The Alder Mill Limited", "Alder Mill Limited"), ("The Birch Yard Limited", "Birch Yard Limited")
    )
    assert read(extractor, slip("The Cedar Works Limited")) == {"shop": "Cedar Works Limited"}
    extractor = shops(("Alder Mill Limited", "Alder Mill Ltd"), ("Birch Yard Limited", "Birch Yard Ltd"))
    assert read(extractor, slip("Cedar Works Limited")) == {"shop": "Cedar Works Ltd"}


def test_a_rule_chooses_between_amounts_that_labels_cannot():
    page = typeset("Net   100.00\nTax   7.00\nTax   19.00\nTax   12.00\nTotal   119.00")
    types = {"net": "amount", "tax": "amount", "total": "amount"}
    assert read(taught(schema_of(**types)), page)["tax"] != "19.00"
    assert read(taught(schema_of(rules=["net + tax == total"], **types)), page)["tax"] == "19.00"


def test_a_table_votes_for_the_total_that_its_rows_add_up_to():
    rows = "Item            Amount\nPlanks           40.00\nNails             2.50\nGlue              7.00\n\n\n"
    page = typeset(rows + "Total   61.00\nTotal   49.50\nTotal   58.00")
    tables = {"items": {"item": Field("item", "text"), "amount": Field("amount", "amount")}}
    fields = {"total": Field("total", "amount")}
    assert read(taught(Schema("", "en_GB", (), fields, tables)), page) != {"total": "49.50"}
    assert read(taught(Schema("", "en_GB", ("sum(items.amount) == total",), fields, tables)), page) == {
        "total": "49.50"
    }


ORDER = schema_of(ref="code", day="date", due="amount")


def order(seed, passed=(), wrong=False, **scan):
    chance = random.Random(seed)
    ref, decoy, day, due = chance.randrange(10**5, 10**6), chance.randrange(10**5, 10**6), seed % 15 + 13, seed + 10
    text = f"Order form of the seed merchants\nSlip   {ref}\nBin   {decoy}\nSown   {day}/03/2027\nOwing   {due}.50"
    values = {"ref": str(decoy if wrong else ref), "day": f"2027-03-{day}", "due": f"{due}.50"}
    return example(ORDER, typeset(text, **scan), passed, **values)


def confidences(extractor, document):
    return {name: prediction.confidence for name, prediction in extractor.predict(document).fields.items()}


@pytest.fixture(scope="module")
def practised():
    return taught(ORDER, map(order, range(30)))


def test_nothing_is_sure_until_enough_has_been_checked(practised):
    assert max(confidences(taught(ORDER, map(order, range(5))), order(99).document).values()) < SURE
    assert min(confidences(practised, order(99).document).values()) >= SURE


def test_values_that_passed_without_a_look_prove_nothing():
    extractor = taught(ORDER, [order(seed, passed=ORDER.fields) for seed in range(30)])
    assert max(confidences(extractor, order(99).document).values()) < SURE


def test_confidence_falls_on_an_unseen_layout_and_on_poor_print(practised):
    strange = typeset("Quarry weighbridge ticket\n\n\n      482913   17/03/2027\n      771204   88.50   12.00")
    assert max(confidences(practised, strange).values()) < SURE
    assert max(confidences(practised, order(99, scanned=True, confidence=0.4).document).values()) < SURE


def test_a_field_that_she_often_answers_otherwise_stays_doubtful():
    found = confidences(taught(ORDER, [order(seed, wrong=seed % 4 == 0) for seed in range(40)]), order(99).document)
    assert found["ref"] < 0.9 < found["day"]


def test_documents_confirmed_one_by_one_teach_as_much_as_a_batch(practised):
    examples, extractor = [order(seed) for seed in range(30)], taught(ORDER)
    for count in range(1, 31):
        extractor.learn(examples[:count], [])
    document = order(99).document
    assert read(extractor, document) == read(practised, document)
    assert confidences(extractor, document) == pytest.approx(confidences(practised, document), abs=0.01)


def test_of_the_predictions_called_sure_98_in_100_are_right_even_from_a_misleading_start():
    chance = np.random.default_rng(1)
    evidence = np.column_stack([np.ones(30_000), chance.normal(6, 4, 30_000)])
    right = chance.random(30_000) < 1 / (1 + np.exp(-evidence[:, 1] / 2))
    calibration = Calibration.fit(evidence[:600], right[:600], np.array([0.0, 1.5]), np.array([1.0, 0.5]))
    sure = calibration.confidence(evidence[600:]) >= SURE
    assert sure.mean() > 0.15
    assert right[600:][sure].mean() >= SURE


@pytest.mark.parametrize(
    ("kind", "value", "printed"),
    [
        ("date", "2027-03-14", "14 March 2027"),
        ("amount", "1234.50", "1,234.5"),
        ("code", "AB-10423", "A8-10423"),
        ("text", "ACME & SONS LTD.", "Acme and Sons Limited"),
        ("text", "Quince Bakery", "Ouince Bakerv"),
        ("text", "Walnut Press", ""),
        ("amount", "1234.60", ""),
    ],
)
def test_an_imported_value_is_found_in_another_spelling_or_kept_as_typed(kind, value, printed):
    page = typeset("Acme and Sons Limited\nTo:   Ouince Bakerv\nRef A8-10423 of 14 March 2027\nSum   1,234.5")
    (found,) = locate(page, schema_of(it=kind), {"it": (Value(value),)})["it"]
    assert (found.canonical, found.printed) == (value, printed)
    assert (found.source, bool(found.places)) == (("page", True) if printed else ("typed", False))


def test_an_imported_value_that_repeats_is_placed_beside_its_label():
    page = typeset("Cash   9.50\nTotal   9.50\nPlanks   9.50")
    (found,) = locate(page, schema_of(total="amount"), {"total": (Value("9.50"),)})["total"]
    assert page.words_at(found.places) == [3]


def test_a_habit_speaks_for_a_reading_that_is_on_the_ballot_already():
    field, page = SHOP.fields["shop"], Study(slip("The Quince Works"), "en_GB")
    habits = Conventions([field])
    habits.learn([Lesson(example(SHOP, slip("The Alder Mill"), shop="Alder Mill"), 0)], [])
    found = page.candidates(field).by_key
    ballot = {
        "thequinceworks": Option(found["thequinceworks"][0], evidence={"ranked": -1.2, "guided": 0.9}),
        "quinceworks": Option(found["quinceworks"][0], evidence={"ranked": -0.4}),
    }
    habits.propose(page, field, ballot)
    evidence = ballot["quinceworks"].evidence
    assert (evidence["ranked"], evidence["guided"], evidence["her way"]) == (-0.4, 0.9, 1)
