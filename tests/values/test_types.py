import pytest

from fieldmark.extraction.fields import Field
from fieldmark.extraction.values import TYPES, conventions, expected, find, parse, parse_typed, same
from fieldmark.extraction.values.characters import bare, fold, plain

AMOUNT, NUMBER, DATE = Field("total", "amount"), Field("count", "number"), Field("day", "date")
CODE, TEXT, CHECKBOX = Field("number", "code"), Field("name", "text"), Field("paid", "checkbox")
TERM = Field("term", "measure", units=("days", "weeks", "months", "years"))
AREA = Field("area", "measure", units=("m²", "ha", "sq ft"))
CURRENCY = Field("currency", "choice", choices=("EUR", "USD", "GBP", "CHF"))

PRINTED = [
    (AMOUNT, "en_US", "1.234,50", "1234.50"),
    (AMOUNT, "fr_FR", "1 234,50", "1234.50"),
    (AMOUNT, "fr_FR", "1\u202f234\u202f567,50 €", "1234567.50"),
    (AMOUNT, "de_CH", "CHF 1’234.50", "1234.50"),
    (AMOUNT, "en_IN", "Rs.1,23,456.00", "123456.00"),
    (AMOUNT, "en_IN", "₹ 1,23,456/-", "123456.00"),
    (AMOUNT, "en_US", "(12.50)", "-12.50"),
    (AMOUNT, "en_US", "($12.50)", "-12.50"),
    (AMOUNT, "en_US", "$(12.50)", "-12.50"),
    (AMOUNT, "en_US", "<12.50>", "-12.50"),
    (AMOUNT, "fr_FR", "12€50", "12.50"),
    (AMOUNT, "sv_SE", "1 234:50", "1234.50"),
    (AMOUNT, "en_US", "-$12.50", "-12.50"),
    (AMOUNT, "en_US", "$-12.50", "-12.50"),
    (AMOUNT, "en_US", "−12.50", "-12.50"),
    (AMOUNT, "en_US", "12.50-", "-12.50"),
    (AMOUNT, "en_US", "12.50 CR", "-12.50"),
    (AMOUNT, "en_US", "12.50DR", "12.50"),
    (AMOUNT, "en_US", "$.99", "0.99"),
    (AMOUNT, "en_US", "$1.5 million", "1500000.00"),
    (AMOUNT, "en_US", "-0.00", "0.00"),
    (AMOUNT, "en_US", "1.234.50", "1234.50"),
    (AMOUNT, "en_US", "1,234", "1234.00"),
    (AMOUNT, "en_US", "1.234", "1.234"),
    (AMOUNT, "de_DE", "1.234", "1234.00"),
    (AMOUNT, "de_DE", "12,-", "12.00"),
    (AMOUNT, "de_CH", "Fr. 12.–", "12.00"),
    (AMOUNT, "de_DE", "3,3333", "3.3333"),
    (AMOUNT, "de_DE", "12,50 €-", "-12.50"),
    (AMOUNT, "en_MY", "RM9.00", "9.00"),
    (AMOUNT, "en_MY", "RM-0.02", "-0.02"),
    (AMOUNT, "id_ID", "Rp. 60.000", "60000.00"),
    (AMOUNT, "ja_JP", "￥１，２３４", "1234.00"),
    (AMOUNT, "ja_JP", "▲1,234円", "-1234.00"),
    (AMOUNT, "ja_JP", "￥１２，４５０－", "12450.00"),
    (AMOUNT, "ja_JP", "-¥12,450", "-12450.00"),
    (AMOUNT, "ar_EG", "١٬٢٣٤٫٥٠", "1234.50"),
    (NUMBER, "de_DE", "12,50", "12.5"),
    (NUMBER, "de_DE", "20,0000", "20"),
    (NUMBER, "en_US", "19 %", "19"),
    (NUMBER, "en_US", "2x", "2"),
    (NUMBER, "en_US", "-3", "-3"),
    (DATE, "en_US", "03/04/2027", "2027-03-04"),
    (DATE, "en_GB", "03/04/2027", "2027-04-03"),
    (DATE, "en_US", "13/04/27", "2027-04-13"),
    (DATE, "de_DE", "2027-03-04", "2027-03-04"),
    (DATE, "de_DE", "4. 3. 2027", "2027-03-04"),
    (DATE, "de_DE", "20270304", "2027-03-04"),
    (DATE, "de_DE", "4. März 2027", "2027-03-04"),
    (DATE, "de_DE", "March 4, 2027", "2027-03-04"),
    (DATE, "de_DE", "1er février 2027", "2027-02-01"),
    (DATE, "fr_FR", "4 FEVR. 2027", "2027-02-04"),
    (DATE, "pt_BR", "1º de março de 2027", "2027-03-01"),
    (DATE, "ru_RU", "4 марта 2027 г.", "2027-03-04"),
    (DATE, "hu_HU", "2027. március 4.", "2027-03-04"),
    (DATE, "en_US", "14th day of August, 2020", "2020-08-14"),
    (DATE, "en_US", "twenty-first day of\nAugust, 2020", "2020-08-21"),
    (DATE, "en_US", "Friday, Sept. 4th, 1998", "1998-09-04"),
    (DATE, "en_US", "21FEB20", "2020-02-21"),
    (DATE, "en_US", "21-Feb-98", "1998-02-21"),
    (DATE, "en_US", "Feb21/20", "2020-02-21"),
    (DATE, "en_US", "2020-02-21T10:30:00Z", "2020-02-21"),
    (DATE, "en_MY", "25/12/201810:30", "2018-12-25"),
    (DATE, "en_MY", "25/12/1810:30", "2018-12-25"),
    (DATE, "en_MY", "25/12/2010:30", "2020-12-25"),
    (DATE, "en_MY", "25~12-18", "2018-12-25"),
    (DATE, "en_MY", "25\n/12/2018", "2018-12-25"),
    (DATE, "en_MY", "25-12-2 0 18", "2018-12-25"),
    (DATE, "en_MY", "25122018 10:30", "2018-12-25"),
    (DATE, "ja_JP", "２０２７年３月４日", "2027-03-04"),
    (DATE, "ja_JP", "令和元年5月1日", "2019-05-01"),
    (DATE, "ar_EG", "٢٠٢٧-٠٣-٠٤", "2027-03-04"),
    (DATE, "ja_JP", "27/03/04", "2027-03-04"),
    (DATE, "ja_JP", "R9.3.14", "2027-03-14"),
    (DATE, "tr_TR", "14 KASIM 2027", "2027-11-14"),
    (DATE, "tr_TR", "14 Mayıs 2027", "2027-05-14"),
    (DATE, "pl_PL", "14.VIII.2027", "2027-08-14"),
    (DATE, "fr_FR", "1ᵉʳ févr. 2027", "2027-02-01"),
    (DATE, "es_ES", "1º de setiembre del 2027", "2027-09-01"),
    (TERM, "en_US", "1 1/2 years", "1.5 years"),
    (DATE, "ko_KR", "2027년 3월 4일", "2027-03-04"),
    (DATE, "ko_KR", "2027. 3. 4.", "2027-03-04"),
    (DATE, "th_TH", "4 มีนาคม 2570", "2027-03-04"),
    (DATE, "vi_VN", "ngày 04 tháng 03 năm 2027", "2027-03-04"),
    (TERM, "en_US", "two (2) years", "2 years"),
    (TERM, "en_US", "one-year", "1 years"),
    (TERM, "en_US", "twenty-four\nmonths", "24 months"),
    (TERM, "en_US", "one hundred and eighty calendar days", "180 days"),
    (TERM, "en_US", "second anniversary", "2 years"),
    (TERM, "en_US", "third (3rd) anniversary", "3 years"),
    (TERM, "pt_BR", "30 (trinta) dias", "30 days"),
    (TERM, "de_DE", "drei Monaten", "3 months"),
    (TERM, "ja_JP", "3ヶ月", "3 months"),
    (AREA, "pt_BR", "64,02 metros quadrados", "64.02 m²"),
    (AREA, "pt_BR", "64,02M2", "64.02 m²"),
    (AREA, "ko_KR", "64.02㎡", "64.02 m²"),
    (AREA, "en_US", "1,200 sq. ft.", "1200 sq ft"),
    (AREA, "en_US", "3 hectares", "3 ha"),
    (Field("weight", "measure"), "de_DE", "2,5 Kilogramm", "2.5 kg"),
    (Field("load", "measure", units=("pallets",)), "en_US", "1 pallet", "1 pallets"),
    (CURRENCY, "de_DE", "€", "EUR"),
    (CURRENCY, "de_DE", "Euro", "EUR"),
    (CURRENCY, "de_DE", "usd", "USD"),
    (CHECKBOX, "en_US", "☒", "yes"),
    (CHECKBOX, "en_US", "☐", "no"),
    (CHECKBOX, "de_DE", "Nein", "no"),
    (CODE, "en_US", "INV-0042", "INV-0042"),
    (CODE, "en_US", "0042", "0042"),
    (CODE, "de_DE", "DE89 3704 0044 0532 0130 00", "DE89 3704 0044 0532 0130 00"),
]


def found(field, text, locale="en_US"):
    return [value.canonical for value in find(field, text, conventions(locale, text))]


@pytest.mark.parametrize(("field", "locale", "printed", "canonical"), PRINTED)
def test_a_value_is_read_as_printed_typed_and_among_other_text(field, locale, printed, canonical):
    usual = conventions(locale)
    assert parse(field, printed, usual) == canonical
    assert parse_typed(field, printed, usual) == canonical
    assert canonical in [value.canonical for value in find(field, f"Heading\nLabel: {printed}\nEnd\n", usual)]


@pytest.mark.parametrize(
    ("field", "typed"),
    [
        *((AMOUNT, typed) for typed in ("abc", "12abc", "1e5", "1,2,3", "12.03.2020", "10 20", "NaN", "-", "10-20")),
        *((NUMBER, typed) for typed in ("many", "1.2.3", "3 apples")),
        *((DATE, typed) for typed in ("31/02/2027", "2027-13-01", "March 2027", "soon", "1/2/2027 or later", "4.3.")),
        *((TERM, typed) for typed in ("12", "years", "12 kg")),
        (CURRENCY, "JPY"),
        (CHECKBOX, "maybe"),
        (TEXT, "  "),
    ],
)
def test_a_slip_in_typing_is_no_value(field, typed):
    assert parse_typed(field, typed, conventions("en_US")) is None


@pytest.mark.parametrize(
    ("field", "selected", "canonical"),
    [
        (AMOUNT, "Total: 1 234,50 EUR", "1234.50"),
        (AMOUNT, "12.50 13.50", None),
        (DATE, "Date:01/02/2020", "2020-01-02"),
        (CODE, "No.:0042,", "0042"),
        (CODE, "#A-17", "A-17"),
        (CODE, "NORTH", "NORTH"),
        (TEXT, ": Acme\n Ltd.", "Acme Ltd."),
    ],
)
def test_a_selection_may_hold_a_label_but_not_two_values(field, selected, canonical):
    assert parse(field, selected, conventions("en_US")) == canonical


def test_a_typed_code_is_kept_whole():
    assert parse_typed(CODE, "AB:12.", conventions("en_US")) == "AB:12."


@pytest.mark.parametrize(
    ("locale", "text", "dates"),
    [
        ("en_US", "02/21/20-03/03/20", ["2020-02-21", "2020-03-03"]),
        ("en_US", "02-21-20-03-03-20", ["2020-02-21", "2020-03-03"]),
        ("en_US", "2/21 - 3/3/2020", ["2020-02-21", "2020-03-03"]),
        ("en_US", "Feb 21 - Mar 3, 2020", ["2020-02-21", "2020-03-03"]),
        ("en_US", "Dec 21 to Jan 3, 2020", ["2019-12-21", "2020-01-03"]),
        ("en_US", "February 21-28, 2020", ["2020-02-21", "2020-02-28"]),
        ("en_US", "Feb21/20 - Mar03/20", ["2020-02-21", "2020-03-03"]),
        ("en_GB", "21 - 28 Feb 2020", ["2020-02-21", "2020-02-28"]),
        ("en_GB", "21 Feb 20 - 3 Mar 20", ["2020-02-21", "2020-03-03"]),
        ("de_DE", "01.-30.11.2018", ["2018-11-01", "2018-11-30"]),
        ("de_DE", "21. Februar bis 3. März 2020", ["2020-02-21", "2020-03-03"]),
        ("en_GB", "Statement of 1 March 2020\n3 Feb Rent", ["2020-03-01", "2020-02-03"]),
        ("en_US", "From 1 March 2020, Section 5 may be changed", ["2020-03-01"]),
        ("fr_FR", "Tél. 01.02.03.04.05", []),
    ],
)
def test_dates_share_what_is_printed_only_once(locale, text, dates):
    assert found(DATE, text, locale) == dates


def test_eight_digits_inside_a_file_name_are_no_date():
    assert found(DATE, "iex-20171231xex1034.htm", "en_US") == []
    assert found(DATE, "20171230 and 20171231T1015", "en_US") == ["2017-12-30", "2017-12-31"]


def test_the_documents_other_dates_settle_day_and_month_before_the_locale_does():
    assert found(DATE, "03/04/2027 due 25/04/2027") == ["2027-04-03", "2027-04-25"]
    assert found(DATE, "03/04/2027 due 04/25/2027", "en_GB") == ["2027-03-04", "2027-04-25"]
    assert found(DATE, "03/04/2027, that is 3 April 2027") == ["2027-04-03", "2027-04-03"]
    assert found(DATE, "2027-03-04 due 25/04/2027") == ["2027-03-04", "2027-04-25"]


def test_a_dotted_date_among_decimal_commas_has_the_day_first_in_any_locale():
    assert found(DATE, "05.08.2027\nTotal 1.234,50", "en_US") == ["2027-08-05"]
    assert found(DATE, "05.08.2027\nTotal 1,234.50", "en_US") == ["2027-05-08"]
    assert found(DATE, "05.08.2027 due 05.18.2027\nTotal 1.234,50", "en_US") == ["2027-05-08", "2027-05-18"]


@pytest.mark.parametrize(
    ("locale", "text", "first"),
    [
        ("de_DE", "1,234\n12.50", "1234.00"),
        ("en_US", "1.234\n12,50", "1234.00"),
        ("de_DE", "2.199\n1,012.50", "2.199"),
        ("en_US", "2.199\n35.540\n78.15", "2.199"),
        ("en_US", "25.000\n10.000\n35.000", "25000.00"),
        ("id_ID", "60,000", "60000.00"),
        ("id_ID", "60,000\n20.000", "60000.00"),
        ("ar_KW", "1.250\n2.500\n3.750", "1.250"),
    ],
)
def test_the_documents_other_amounts_settle_the_decimal_mark_before_the_locale_does(locale, text, first):
    assert found(AMOUNT, text, locale)[0] == first


@pytest.mark.parametrize(
    ("text", "amounts"),
    [
        ("10.00-20.00", ["10.00", "20.00"]),
        ("INV-1234", ["1234.00"]),
        ("five hundred dollars ($500)", ["500.00"]),
        ("Discount (5.00)", ["-5.00"]),
        ("-----9.00", ["9.00"]),
        ("Total - 9.00", ["-9.00", "9.00"]),
        ("01/02/2020 10:30", []),
        ("2 150.00", ["2150.00", "2.00", "150.00"]),
        ("2 050.00", ["2050.00"]),
        ("-1 234 567.50", ["-1234567.50"]),
        ("Total: - 9.00", ["-9.00"]),
    ],
)
def test_only_a_minus_sign_makes_an_amount_negative(text, amounts):
    assert found(AMOUNT, text) == amounts


def test_brackets_may_be_an_aside_where_accountants_do_not_use_them():
    assert found(AMOUNT, "mit Steuer (35,13 €)", "de_DE") == ["-35.13", "35.13"]


def test_a_field_may_say_that_credits_are_positive():
    balance = Field("balance", "amount", credits_positive=True)
    assert found(balance, "12.50 CR\n3.00 DR") == ["12.50", "-3.00"]
    assert parse(balance, "12.50 CR", conventions("en_GB")) == "12.50"


def test_a_code_is_found_without_the_label_that_is_glued_to_it():
    text = "Invoice No.:0042, Rechnungsnr.471102 (Ref#A-17)"
    codes = list(find(CODE, text, conventions("en_US")))
    assert [text[start:end] for start, end, _ in codes] == ["0042", "471102", "A-17"]


def test_a_code_that_starts_like_a_label_is_found_both_ways():
    assert found(CODE, "InvoiceNo4711 INV4712") == ["InvoiceNo4711", "4711", "INV4712"]


def test_numbers_are_found_in_running_text_but_not_in_names():
    assert found(NUMBER, "one of the twelve copies for Seven Seas Ltd") == ["12"]


def test_a_choice_is_not_found_inside_a_word():
    assert found(CURRENCY, "Europa, Ingenieur, 12EUR, 5£") == ["EUR", "GBP"]


def test_a_choice_may_be_a_whole_paragraph():
    terms = " ".join(["payable on delivery"] * 60)
    assert found(Field("terms", "choice", choices=("prepaid", terms)), f"Terms: {terms}.", "en_US") == [terms]


def test_simplified_texts_have_no_capitals_left():
    assert [simplify("Größe № ５") for simplify in (plain, fold, bare)] == ["größe № 5", "grosse no 5", "grosseno5"]


def test_two_forms_of_one_value_are_the_same():
    assert same(AMOUNT, "9.90", "9.9000")
    assert same(CODE, "DE89 3704", "de893704")
    assert not same(CODE, "042", "42")
    assert not same(TERM, "2 years", "2 months")


@pytest.mark.parametrize("field", [AMOUNT, NUMBER, DATE, TERM, CURRENCY, CHECKBOX])
@pytest.mark.parametrize("locale", ["en_US", "de_DE", "fr_FR"])
def test_the_example_in_a_hint_is_accepted(field, locale):
    usual = conventions(locale)
    example = expected(field, usual).split("such as ")[-1].split(" or ")[-1].split(", ")[-1]
    assert field.type in TYPES
    assert parse_typed(field, example, usual)
