import datetime
from decimal import Decimal

import pytest
from babel.dates import format_date
from babel.numbers import format_currency, format_decimal
from babel.units import format_unit
from hypothesis import given, settings
from hypothesis import strategies as st

from fieldmark.extraction.fields import Field
from fieldmark.extraction.values import TYPES, conventions, find, parse, parse_typed, same

LOCALES = st.sampled_from(
    [
        *("en_US", "en_GB", "en_IN", "en_CA", "en_ZA", "de_DE", "de_CH", "de_AT", "fr_FR", "fr_CA", "es_ES", "es_MX"),
        *("it_IT", "pt_BR", "pt_PT", "nl_NL", "sv_SE", "nb_NO", "da_DK", "fi_FI", "pl_PL", "cs_CZ", "hu_HU", "ro_RO"),
        *("ru_RU", "uk_UA", "el_GR", "tr_TR", "id_ID", "ms_MY", "hi_IN", "ja_JP", "ko_KR", "zh_CN", "he_IL", "ar_EG"),
    ]
)
seeded = settings(derandomize=True, max_examples=150, deadline=None)


def assert_read(field, printed, locale, canonical):
    usual = conventions(locale)
    assert same(field, parse_typed(field, printed, usual) or "0", canonical)
    assert any(same(field, found.canonical, canonical) for found in find(field, f"Word\n{printed}\nWord\n", usual))


@seeded
@given(
    LOCALES,
    st.integers(-(10**11), 10**11),
    st.sampled_from(["EUR", "USD", "CHF", "BRL", "INR"]),
    st.sampled_from(["standard", "accounting"]),
)
def test_an_amount_printed_in_any_locale_is_read_back(locale, cents, currency, style):
    amount = Decimal(cents).scaleb(-2)
    printed = format_currency(amount, currency, locale=locale, format_type=style)
    assert_read(Field("total", "amount"), printed, locale, str(amount))


@seeded
@given(LOCALES, st.integers(-(10**9), 10**9), st.integers(0, 3))
def test_a_number_printed_in_any_locale_is_read_back(locale, digits, decimals):
    number = Decimal(digits).scaleb(-decimals)
    assert_read(Field("count", "number"), format_decimal(number, "#,##0.###", locale), locale, str(number))


@seeded
@given(
    LOCALES,
    st.dates(datetime.date(1970, 1, 1), datetime.date(2040, 12, 31)),
    st.sampled_from(["short", "medium", "long", "full"]),
)
def test_a_date_printed_in_any_locale_is_read_back(locale, day, style):
    assert_read(Field("day", "date"), format_date(day, style, locale), locale, day.isoformat())


@seeded
@given(
    LOCALES,
    st.integers(3, 9999),
    st.sampled_from([("area-square-meter", "m²"), ("mass-kilogram", "kg"), ("duration-month", "months")]),
    st.sampled_from(["short", "long"]),
)
def test_a_measure_printed_in_any_locale_is_read_back(locale, count, unit, length):
    field = Field("size", "measure", units=("m²", "kg", "months"))
    length = "long" if unit[1] == "months" else length  # "3 m" is never taken for months.
    assert_read(field, format_unit(count, unit[0], length, locale=locale), locale, f"{count} {unit[1]}")


PIECES = st.sampled_from(
    [
        *"0123456789.,-/ \n()$€':#İ²½１٣年月",
        *("00", "000", "12", "2020", "31", "Feb", "may", "th", " to ", "CR", "years", "two", "RM", "No.", "[x]", "a"),
    ]
)


@pytest.mark.parametrize("kind", TYPES)
@seeded
@given(st.lists(PIECES, max_size=12).map("".join) | st.text(max_size=12), st.sampled_from(["en_US", "de_DE", "ja_JP"]))
def test_whatever_is_read_from_any_text_is_canonical_and_has_a_place(kind, text, locale):
    field, usual = Field("any", kind, choices=("EUR", "USD"), units=("years",)), conventions(locale, text)
    found = list(find(field, text, usual))
    assert all(0 <= start < end <= len(text) for start, end, _ in found)
    for canonical in {*(one.canonical for one in found), parse(field, text, usual)} - {None}:
        assert same(field, canonical, canonical)
        assert len(canonical) > 24 or parse_typed(field, canonical, conventions("en_US")) == canonical


@pytest.mark.parametrize("locale", ["pl_PL", "cs_CZ", "eu_ES"])
def test_english_ordinals_are_read_in_a_language_whose_own_are_not_known(locale):
    assert_read(Field("term", "measure", units=("years",)), "second anniversary", locale, "2 years")
