"""The signs, codes and names of currencies."""

from functools import cache

from babel.core import get_global

from fieldmark.extraction.values.characters import plain
from fieldmark.extraction.values.locales import with_english

LOCAL_SIGNS = {
    "BRL": ("r$",),
    "CHF": ("fr", "sfr", "franken"),
    "CNY": ("元", "rmb", "yuan"),
    "CZK": ("kč",),
    "DKK": ("kr",),
    "EUR": ("euro", "euros"),
    "GBP": ("pounds", "sterling"),
    "HUF": ("ft",),
    "IDR": ("rp",),
    "INR": ("rs", "rupees"),
    "JPY": ("円", "yen"),
    "KRW": ("원", "won"),
    "MYR": ("rm", "ringgit"),
    "NOK": ("kr",),
    "PLN": ("zł",),
    "SEK": ("kr",),
    "SGD": ("s$",),
    "USD": ("us$", "dollar", "dollars"),
}
"""What a currency is called at home, which CLDR tells only to that home's locale."""


@cache
def currency_spellings(locale: str) -> dict[str, frozenset[str]]:
    """For each currency's ISO code, the ways to print it, as `plain` text with no full stop at the end."""
    spellings = {code: {code, *LOCAL_SIGNS.get(code, ())} for code in get_global("all_currencies")}
    for data in with_english(locale):
        for code, sign in data.currency_symbols.items():
            spellings.setdefault(code, {code}).add(sign)
        for code, names in data._data["currency_names_plural"].items():
            spellings.setdefault(code, {code}).update(names.values())
    return {code: frozenset(plain(word).strip(" .") for word in words) for code, words in spellings.items()}


@cache
def currency_words(locale: str) -> frozenset[str]:
    """Every way to print any currency."""
    return frozenset(word for words in currency_spellings(locale).values() for word in words)
