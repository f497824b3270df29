import random

import pytest

from fieldmark.extraction.fields import Field
from tests.engines.pages import example, read, schema_of, taught, typeset

NAMES = ["Ada", "Bruno", "Chidi", "Dana", "Emil", "Farah", "Goran", "Hana", "Ines", "Jonas", "Keiko", "Lars"]
PLACES = ["Mill Lane", "Quay Side", "Old Orchard", "High Moor", "Long Acre", "Elm Rise", "Fern Hill", "Kiln Close"]
SCHEMA = schema_of(
    Field("d", "choice", choices=("Work", "Study", "Family")), a="text", b="text", c="text", e="checkbox"
)
"""Its labels say nothing, so that only the example can show where a value stands."""


def form(seed, *, spouse=True, agent=False, notice=0, lines=2, **scan):
    chance = random.Random(seed)
    own, partner, other = chance.sample(NAMES, 3)
    home, kind = chance.sample(PLACES, lines), ("Work", "Study", "Family")[seed % 3]
    ticks = "   ".join(f"{'☒' if one == kind else '☐'} {one}" for one in ("Work", "Study", "Family"))
    text = [
        "Request for a garden plot with the borough council",
        *["Please write clearly and answer every question"] * notice,
        "\nPersonal details\n",
        f"First name      {own}",
        "\nDwelling        " + "\n                ".join(home),
        f"\nSpouse details\n\nFirst name      {partner}" * spouse,
        f"\nAgent\n\nFirst name      {other}" * agent,
        f"\nWhat you ask for\n\nGrounds         {ticks}",
        f"\n{'☐' if seed % 2 else '☒'} I have held one before",
        "\nI declare that all the answers above are true",
    ]
    values = {"a": own, "b": partner * spouse, "c": " ".join(home), "d": kind, "e": "no" if seed % 2 else "yes"}
    return typeset("\n".join(text), **scan), values


@pytest.fixture(scope="module")
def golden():
    return form(0)


@pytest.fixture(scope="module")
def extractor(golden):
    return taught(SCHEMA, [example(SCHEMA, golden[0], **golden[1])], [form(seed)[0] for seed in range(20, 28)])


@pytest.mark.parametrize(
    "change",
    [
        {},
        {"notice": 3},
        {"spouse": False},
        {"spouse": False, "agent": True},
        {"agent": True},
        {"lines": 1},
        {"lines": 4},
        {"scanned": True, "scale": 0.85, "shift": 0.07},
        {"scanned": True, "angle": 2.5, "shift": 0.05},
    ],
    ids=str,
)
def test_one_example_teaches_a_form_however_its_copies_differ(extractor, change):
    for seed in (1, 2, 3):
        document, values = form(seed, **change)
        assert read(extractor, document) == values


def test_an_empty_place_is_absent_and_not_filled_from_elsewhere(extractor):
    document, values = form(1)
    emptied = [word for word in document.words if word.text != values["a"]]
    page = document.pages[0]
    document = type(document)("emptied", (type(page)(page.width, page.height, tuple(emptied)),))
    assert read(extractor, document) == values | {"a": ""}


def test_a_value_names_the_document_that_guided_it(extractor, golden):
    prediction = extractor.predict(form(1)[0]).fields["a"]
    assert prediction.guide == golden[0].key
    assert "It follows “First name”." in prediction.reasons


def test_a_mixed_pile_is_sorted_into_layouts_and_the_unconfirmed_one_is_novel(golden):
    notes = [typeset(f"Delivery note of the quarry\nTonnes weighed {n}\nDriver signs below here") for n in range(3)]
    forms = [form(seed)[0] for seed in (1, 2, 3)]
    extractor = taught(SCHEMA, [example(SCHEMA, golden[0], **golden[1])], notes + forms)
    of_notes, of_forms = ([extractor.predict(document) for document in pile] for pile in (notes, forms))
    assert len({one.layout for one in of_notes}) == len({one.layout for one in of_forms}) == 1
    assert of_notes[0].layout != of_forms[0].layout
    assert min(one.novelty for one in of_notes) > 0.8 > 0.4 > max(one.novelty for one in of_forms)


@pytest.mark.parametrize("copies", [0, 4])
def test_another_name_at_the_head_of_a_known_form_is_read_and_not_taken_for_none(copies):
    schema = schema_of(supplier="text", total="amount")
    slip = "{}\n\n\n\n\nThank you for shopping with us today\nPlease keep this slip for your records\nTotal   9.50"
    first = example(schema, typeset(slip.format("Alder Timber Ltd")), supplier="Alder Timber Ltd", total="9.50")
    extractor = taught(schema, [first], [typeset(slip.format("Alder Timber Ltd")) for _ in range(copies)])
    assert read(extractor, typeset(slip.format("Birch Paper Company")))["supplier"] == "Birch Paper Company"
