import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fieldmark.extraction.answers import Example, Value
from fieldmark.extraction.document import Document, Page
from fieldmark.extraction.fields import Field
from tests.engines.pages import example, read, schema_of, taught, typeset

INVOICE = """
Alder Timber Ltd                      INVOICE
12 Harbour Road
Portwick 40417
Tel: 01632 960001

Bill to:                              Invoice no:    A-2291
Quince Bakery Ltd                     Customer no:   88213
                                      Date:          14/03/2027
                                      Due:           13/04/2027

Planks                 4      25.00       100.00
                                      Subtotal       100.00
                                      VAT             20.00
                                      Total          120.00
"""
EVERY_TYPE = schema_of(
    Field("kind", "choice", choices=("Work", "Study")),
    Field("area", "measure", units=("m²",)),
    Field("names", "text", many=True),
    name="text",
    number="code",
    day="date",
    total="amount",
    count="number",
    agreed="checkbox",
)


def test_labels_alone_find_the_usual_fields_of_an_invoice():
    schema = schema_of(
        supplier="text",
        customer="text",
        address="text",
        invoice_number="code",
        date="date",
        due_date="date",
        tax="amount",
        total="amount",
        discount="amount",
    )
    assert read(taught(schema), typeset(INVOICE)) == {
        "supplier": "Alder Timber Ltd",
        "customer": "Quince Bakery Ltd",
        "address": "12 Harbour Road Portwick 40417",
        "invoice_number": "A-2291",
        "date": "2027-03-14",
        "due_date": "2027-04-13",
        "tax": "20.00",
        "total": "120.00",
        "discount": "",
    }


def test_an_english_label_is_understood_on_a_german_page():
    page = "Kundennummer:   7788\nRechnungsnummer:   R-551\nNettobetrag   100,00\nGesamtbetrag   119,00"
    schema = schema_of(invoice_number="code", total="amount", locale="de_DE")
    assert read(taught(schema), typeset(page)) == {"invoice_number": "R-551", "total": "119.00"}


def test_a_label_works_in_a_script_without_spaces():
    schema = schema_of(Field("number", "code", "請求番号"), locale="ja_JP")
    assert read(taught(schema), typeset("顧客番号:77881\n請求番号:55123\n電話:99112")) == {"number": "55123"}


def test_the_question_says_which_value_is_meant():
    schema = schema_of(Field("ref", "code", "Ours", question="What is the consignment number?"))
    assert read(taught(schema), typeset("Pallet:   77881\nConsignment:   55123\nDock:   99112")) == {"ref": "55123"}


def test_the_two_ends_of_a_period_go_to_start_and_end():
    schema = schema_of(lease_start="date", lease_end="date")
    page = typeset("Printed 20/01/2027\n\nLease:   13/02/2027 - 14/08/2027")
    assert read(taught(schema), page) == {"lease_start": "2027-02-13", "lease_end": "2027-08-14"}


def test_a_value_inside_a_word_gets_its_own_part_of_the_box():
    page = typeset("Date:14/03/2027")
    (value,) = taught(schema_of(date="date")).predict(page).fields["date"].answer
    word = page.words[0].box
    assert value.printed == "14/03/2027"
    assert value.places[0].box == pytest.approx((word.x0 + word.width / 3, word.y0, word.x1, word.y1))


def scattered(seed, wanted=True):
    """Every document has a layout of its own."""
    chance = random.Random(seed)
    keys = ["Zork", "Blip", "Quux", "Frob", "Narf"] if wanted else ["Blip", "Quux", "Frob", "Narf"]
    values = {key: str(chance.randrange(10_000, 99_999)) for key in chance.sample(keys, len(keys))}
    lines = ["\n" * chance.randrange(6) + " " * chance.randrange(60) + f"{key}: {n}" for key, n in values.items()]
    return typeset("\n".join(lines)), values.get("Zork", "")


def test_it_learns_a_wording_that_the_label_does_not_give_and_when_the_value_is_absent():
    schema = schema_of(ref="code")
    pile = [scattered(seed, wanted=seed % 4 > 0) for seed in range(24)]
    before = [read(taught(schema), document)["ref"] == value for document, value in pile[12:]]
    extractor = taught(schema, [example(schema, page, ref=value) for page, value in pile[:12]], without=["template"])
    assert sum(before) < 8
    assert [read(extractor, document)["ref"] for document, _ in pile[12:]] == [value for _, value in pile[12:]]


def test_a_changed_answer_replaces_what_the_earlier_one_taught():
    schema, page = schema_of(ref="code"), "Our form of order\nLeft hand:   {}\nRight hand:   {}"
    first, second = typeset(page.format(11111, 22222)), typeset(page.format(33333, 44444))
    extractor = taught(schema, [example(schema, first, ref="11111")])
    assert read(extractor, second) == {"ref": "33333"}
    extractor.learn([example(schema, first, ref="22222")], [])
    assert read(extractor, second) == {"ref": "44444"}


def test_a_many_field_gives_each_value_once():
    schema = schema_of(Field("party", "text", many=True))
    page = typeset(
        "This agreement is made today by and between Alder Timber Ltd, a company of this country, and\n"
        "Quince Bakery Inc., a company of another, who each agree to keep the secrets of the other.\n\n"
        "Alder Timber Ltd"
    )
    assert sorted(read(taught(schema), page)["party"].split(" | ")) == ["Alder Timber Ltd", "Quince Bakery Inc."]


def test_the_values_of_a_many_field_come_as_they_are_read_and_not_the_likeliest_first():
    page = typeset("Made between Ann Lee (“Seller”) and Quince Bakery Inc. (the “Company”).")
    assert read(taught(schema_of(Field("party", "text", many=True))), page)["party"] == "Ann Lee | Quince Bakery Inc."


def test_a_required_many_field_takes_its_best_guess_where_an_optional_one_is_absent():
    page = typeset("Notes for the week\n\nAnn Lee")
    optional, required = (schema_of(Field("party", "text", many=True, required=needed)) for needed in (False, True))
    empty = [typeset(f"Notes for the {word}\n\nBo Ray") for word in ("day", "year", "term")]
    assert read(taught(optional, [example(optional, one, party="") for one in empty]), page)["party"] == ""
    assert read(taught(required, [example(required, one, party="") for one in empty]), page)["party"] != ""


@pytest.mark.parametrize(
    "opening",
    [
        "Ladies and Gentlemen,\n\nWe have agreed with Alder Timber Ltd to keep its secrets.",
        "This agreement is made between us, a Delaware corporation (the “Company”), and Alder Timber Ltd, a company.",
    ],
)
def test_neither_a_greeting_nor_the_description_of_a_firm_is_a_party(opening):
    assert read(taught(schema_of(Field("party", "text", many=True))), typeset(opening))["party"] == "Alder Timber Ltd"


def test_the_total_of_a_credit_note_is_its_most_negative_amount():
    page = typeset("Returned   -7.67\nRebate     0.23\nTax        -1.12\n\n           -8.79")
    assert read(taught(schema_of(total="amount")), page)["total"] == "-8.79"


def test_reference_numbers_in_brackets_do_not_make_a_credit_note():
    page = typeset("Client (1339413)\nBrand (117617)\nAgency (20144)\n\nSpots      400.00\n           1,910.00")
    assert read(taught(schema_of(total="amount")), page)["total"] == "1910.00"


def test_an_address_goes_on_after_a_line_that_ends_in_a_comma():
    page = typeset("Quince Bakery Ltd\n12 Harbour Road,\n40417 Portwick,\nmoorshire\n\n\nTotal    4.20")
    found = read(taught(schema_of(supplier="text", address="text")), page)
    assert found == {"supplier": "Quince Bakery Ltd", "address": "12 Harbour Road, 40417 Portwick, moorshire"}


def test_a_keyed_field_is_never_predicted():
    assert read(taught(schema_of(Field("total", "amount", keyed=True))), typeset(INVOICE)) == {}


@pytest.mark.parametrize("blank", [Document("none", ()), Document("blank", (Page(600, 800, ()),))])
def test_a_document_without_words_teaches_nothing_wrong_and_has_no_values(blank):
    examples = [Example(blank, {"name": (Value("Typed", source="typed"),), "total": ()})]
    extractor = taught(EVERY_TYPE, [*examples, example(EVERY_TYPE, typeset(INVOICE), total="120.00")], [blank])
    assert set(read(extractor, blank).values()) == {""}
    assert read(extractor, typeset(INVOICE))["total"] == "120.00"


PIECES = ["Total", "1,50", "14/03/2027", "☒", "☐", "Work", ":", "(", ")", "64 m²", "A-1", "合計", "é", "-", ".", "0"]
ANY_PAGE = st.lists(st.sampled_from([*PIECES, " ", " ", "   ", "\n", "\n"]), max_size=40).map("".join)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(ANY_PAGE, ANY_PAGE, ANY_PAGE)
def test_whatever_is_printed_each_predicted_value_has_its_place(first, second, third):
    answers = {"name": "Total", "total": "1.50", "agreed": "yes", "kind": "Work", "names": ["Work", "é"], "day": ""}
    examples = [example(EVERY_TYPE, typeset(text, scanned=True), **answers) for text in (first, second)]
    document = typeset(third, scanned=True)
    for prediction in taught(EVERY_TYPE, examples, [document]).predict(document).fields.values():
        assert 0 <= prediction.confidence < 1
        assert all(value.printed and document.words_at(value.places) for value in prediction.answer + prediction.others)
