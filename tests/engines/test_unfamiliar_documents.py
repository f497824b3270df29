import pytest

from fieldmark.extraction.fields import Field
from tests.engines.pages import example, read, schema_of, taught, typeset


def guessed(schema, text):
    return read(taught(schema), typeset(text))


@pytest.mark.parametrize("value", ["12", "IT", "cash on delivery", "07700 900123", "Ana van der Berg"])
def test_whatever_fills_a_labels_place_is_its_text(value):
    page = f"Harbour Clinic\n\nRoom: {value}\n\nVisited: 3 May 2027"
    assert guessed(schema_of(room="text"), page) == {"room": value}


def test_notes_run_on_to_the_next_label():
    page = """
        Damage:  water came through the ceiling
                 and soaked two chairs.
        Excess:  100.00"""
    assert guessed(schema_of(damage="text"), page) == {"damage": "water came through the ceiling and soaked two chairs"}


def test_labels_under_their_values_are_read_upwards():
    page = """
        03/05/2027
        Arrival


        09/05/2027
        Departure


        14/04/2027
        Booking"""
    found = guessed(schema_of(arrival="date", departure="date", booking="date"), page)
    assert found == {"arrival": "2027-05-03", "departure": "2027-05-09", "booking": "2027-04-14"}


@pytest.mark.parametrize("code", ["NWBKGBLL", "C", "QQ 12 34 56 C"])
def test_a_code_may_have_no_digits_or_end_in_a_letter(code):
    assert guessed(schema_of(band="code"), f"Band: {code}\nStaff number: 48213") == {"band": code}


def test_a_value_under_anothers_label_is_not_borrowed():
    found = guessed(schema_of(order_date="date", delivery_date="date"), "Order date: 3 May 2027\nDelivery date:")
    assert found == {"order_date": "2027-05-03", "delivery_date": ""}


def test_a_name_in_a_sentence_follows_its_label_and_ends_at_the_full_stop():
    schema = schema_of(Field("manager", "text", question="Who will she report to?"))
    page = "We are glad to confirm that you will report to Peter van der Berg. Your first day is in the new year."
    assert guessed(schema, page) == {"manager": "Peter van der Berg"}


DEED = """This record is made at the land registry on house 21 of block 7, whose papers are in file 40 here.
The house was sold by its builder to the present owner, {owner}, who agreed with him on the price of
£{price} in all. Duty was £1,250.00."""


def test_in_prose_a_label_may_stand_at_the_end_of_the_line_before():
    page = DEED.format(owner="Ana Reis", price="318,000.00")
    assert guessed(schema_of(price="amount"), page) == {"price": "318000.00"}


@pytest.mark.parametrize("owner", ["Iracema Toledo Pádua", "Iracema dos Santos Lobo"])
def test_a_name_in_prose_is_taken_whole_though_the_confirmed_one_was_shorter(owner):
    schema = schema_of(who="text")
    confirmed = example(schema, typeset(DEED.format(owner="Ana Reis", price="318,000.00")), who="Ana Reis")
    assert read(taught(schema, [confirmed]), typeset(DEED.format(owner=owner, price="99,500.00"))) == {"who": owner}


def test_each_measure_in_a_list_goes_by_its_own_words():
    schema = schema_of(Field("area", "measure", "Área privativa", units=("m²",)), locale="pt_BR")
    assert guessed(schema, "Casa com área privativa de 523,73 m², área comum de 14,20 m²") == {"area": "523.73 m²"}


def test_a_line_item_is_not_the_total_though_its_column_is_called_so():
    page = """
        Libellé     Qté    Prix     Total
        Gants       2      10,00    20,00

        Sous-total                  20,00
        TVA                          4,00
        Net à payer                 24,00"""
    found = guessed(schema_of(net_total="amount", total="amount", locale="fr_FR"), page)
    assert found == {"net_total": "20.00", "total": "24.00"}


def test_one_confirmed_form_does_not_empty_another_with_the_same_words():
    schema, foot = (
        schema_of(ward="text", collected="date", glucose="number"),
        "Printed by the county laboratory service",
    )
    listed = typeset(f"Ward        ICU\nCollected   3 May 2027\nGlucose     91\n\n{foot}")
    boxed = [
        typeset(f"Glucose       Ward        Collected\n{level}            {ward}        9 May 2027\n\n{foot}")
        for level, ward in (("77", "East"), ("82", "West"), ("95", "Main"))
    ]
    extractor = taught(schema, [example(schema, listed, ward="ICU", collected="2027-05-03", glucose="91")], boxed)
    assert read(extractor, boxed[0]) == {"ward": "East", "collected": "2027-05-09", "glucose": "77"}


def test_a_guide_points_at_a_whole_code_and_not_at_its_first_half():
    schema = schema_of(ticket="code")
    first, second = (typeset(f"Harbour ferry service\nKeep this safe   {code}") for code in ("PO841528", "5142/15"))
    assert read(taught(schema, [example(schema, first, ticket="PO841528")], [second]), second) == {"ticket": "5142/15"}


def test_a_code_of_a_new_form_is_less_certain():
    schema = schema_of(account="code")
    codes = [str(40_000_000 + 7919 * step) for step in range(12)]
    pages = [typeset(f"Harbour savings bank\nAccount: {code}") for code in (*codes, "55512345", "EGGMGBGX")]
    extractor = taught(schema, [example(schema, page, account=code) for page, code in zip(pages, codes, strict=False)])
    usual, strange = (extractor.predict(page).fields["account"].confidence for page in pages[-2:])
    assert strange < usual - 0.05
