"""What a locale says about printed values, from the Unicode CLDR data that Babel ships."""

import re
from functools import cache

from babel import Locale
from babel.numbers import get_currency_precision, get_decimal_symbol, get_territory_currencies

from fieldmark.extraction.values.value_type import Conventions

ENGLISH = "en_US"


@cache
def locale_data(locale: str) -> Locale:
    return Locale.parse(locale)


def with_english(locale: str) -> tuple[Locale, Locale]:
    """English turns up on documents everywhere. It comes first, so that the locale's own words overrule it."""
    return locale_data(ENGLISH), locale_data(locale)


@cache
def usual_conventions(locale: str) -> Conventions:
    data = locale_data(locale)
    order = re.sub("[^yMd]", "", data.date_formats["short"].pattern)
    decimal = "," if get_decimal_symbol(data) == "," else "."
    return Conventions(locale, order.index("d") < order.index("M"), order.startswith("y"), decimal)


@cache
def brackets_are_minus(locale: str) -> bool:
    """Whether the locale's own accountants write -5 as (5)."""
    return "(" in locale_data(locale).currency_formats["accounting"].pattern


@cache
def money_decimals(locale: str) -> int:
    """How many decimals the local currency has."""
    currencies = get_territory_currencies(locale_data(locale).territory or "")
    return get_currency_precision(str(currencies[0])) if currencies else 2
