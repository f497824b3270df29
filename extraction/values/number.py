"""Counts, rates and other numbers that are not money: `12,5`, `19 %`, `2 x`, `twelve`."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache

from babel.numbers import format_decimal

from fieldmark.extraction.fields import Field
from fieldmark.extraction.values.characters import LETTER, bare, plain
from fieldmark.extraction.values.number_words import spelled_before, spelled_numbers
from fieldmark.extraction.values.numerals import NUMERAL, canonical, digits_of, numerals
from fieldmark.extraction.values.value_type import Conventions, Found, ValueType

_ALONE = re.compile(rf"(?:(?P<minus>-)|[+x×])? ?(?P<numeral>{NUMERAL})(?:(?P<trailing>-)| ?[%x×]|[.,]-?)?")
FRACTION = r"(?:(\d{1,6})(?:[ -]|(?!\d)))?([¼½¾]|1/[24]|3/4)"
_FRACTION = re.compile(FRACTION)
_WORD = re.compile(f"{LETTER}{{3,}}")
_QUARTERS = {"¼": "25", "½": "5", "¾": "75", "1/4": "25", "1/2": "5", "3/4": "75"}


def read_number(text: str, conventions: Conventions) -> str | None:
    text = plain(text)
    if match := _ALONE.fullmatch(text):
        digits = digits_of(match["numeral"], conventions.decimal)
        return digits and canonical(digits, negative=bool(match["minus"] or match["trailing"]), money=False)
    if match := _FRACTION.fullmatch(text):
        return f"{int(match[1] or 0)}.{_QUARTERS[match[2]]}"
    spelled = spelled_numbers(conventions.locale).get(bare(text)) if text[:1].isalpha() else None
    return None if spelled is None else str(spelled)


def _in_words(printed: str, locale: str) -> Iterator[Found]:
    """In running text only: with a capital, such a word is mostly part of a name. "One" is mostly an article."""
    numbers = spelled_numbers(locale)
    for word in _WORD.finditer(printed):
        if word[0].islower() and (word[0] if word[0].isascii() else bare(word[0])) in numbers:
            spelled = spelled_before(plain(printed), word.end(), locale)
            if spelled and spelled[1] != 1:
                yield Found(spelled[0], word.end(), str(spelled[1]))


@lru_cache(maxsize=4)
def _all_numbers(printed: str, conventions: Conventions) -> tuple[Found, ...]:
    text = plain(printed)
    found = list(_in_words(printed, conventions.locale))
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
    label="Number",
    about="A quantity or a percentage.",
    read=lambda field, text, conventions: read_number(text, conventions),
    expects=_expects,
    find=lambda field, text, conventions: _all_numbers(text, conventions),
    identity=Decimal,
)
