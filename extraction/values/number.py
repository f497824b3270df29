"""Counts, rates and other numbers that are not money: `12,5`, `19 %`, `2 x`, `twelve`."""

import re
from decimal import Decimal
from functools import lru_cache

from babel.numbers import format_decimal

from fieldmark.extraction.fields import Field
from fieldmark.extraction.values.characters import bare, plain
from fieldmark.extraction.values.number_words import spelled_numbers
from fieldmark.extraction.values.numerals import NUMERAL, canonical, digits_of, numerals
from fieldmark.extraction.values.value_type import Conventions, Found, ValueType

_ALONE = re.compile(rf"(?:(?P<minus>-)|[+x×])? ?(?P<numeral>{NUMERAL})(?:(?P<trailing>-)| ?[%x×]|[.,]-?)?")
_FRACTION = re.compile(r"(?:(\d{1,6}) ?)?([¼½¾])")
_QUARTERS = {"¼": "25", "½": "5", "¾": "75"}


def read_number(text: str, conventions: Conventions) -> str | None:
    text = plain(text)
    if match := _ALONE.fullmatch(text):
        digits = digits_of(match["numeral"], conventions.decimal)
        return digits and canonical(digits, negative=bool(match["minus"] or match["trailing"]), money=False)
    if match := _FRACTION.fullmatch(text):
        return f"{int(match[1] or 0)}.{_QUARTERS[match[2]]}"
    spelled = spelled_numbers(conventions.locale).get(bare(text)) if text[:1].isalpha() else None
    return None if spelled is None else str(spelled)


@lru_cache(maxsize=4)
def _all_numbers(text: str, conventions: Conventions) -> tuple[Found, ...]:
    text = plain(text)
    found = []
    for start, end, numeral in numerals(text):
        if digits := digits_of(numeral, conventions.decimal):
            leading = text[max(0, start - 2) : start].rjust(2) in (" -", "\n-", ":-", "(-")
            trailing = not leading and text[end : end + 2] in ("-\n", "-")
            value = canonical(digits, negative=leading or trailing, money=False)
            found.append(Found(start - leading, end + trailing, value))
    return tuple(found)


def _expects(field: Field, conventions: Conventions) -> str:
    return f"a number such as {format_decimal(12.5, locale=conventions.locale)}"


NUMBER = ValueType(
    lambda field, text, conventions: read_number(text, conventions),
    _expects,
    lambda field, text, conventions: _all_numbers(text, conventions),
    Decimal,
)
