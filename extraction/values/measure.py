"""A number with its unit: `64,02 metros quadrados`, `two (2) years`, `second anniversary`."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache

from fieldmark.extraction.fields import Field
from fieldmark.extraction.values.characters import LETTER, WORD_END, any_of, plain
from fieldmark.extraction.values.number import FRACTION, read_number
from fieldmark.extraction.values.number_words import spelled_before
from fieldmark.extraction.values.numerals import NUMERAL
from fieldmark.extraction.values.units import EVERYDAY, unit_key, unit_spellings
from fieldmark.extraction.values.value_type import Conventions, Found, ValueType

_LINK = r"[\s-]{0,2}(?:(?:calendar|consecutive|full|business|working|successive|additional|whole|de)[\s-]){0,2}\Z"
_DIGITS_BEFORE = re.compile(
    rf"(?P<open>\(\s?)?(?<![\d.,])(?<!\d/)(?P<number>{FRACTION}|(?:(?<![^\s:(])-)?{NUMERAL})"
    rf"(?P<ordinal>st|nd|rd|th)?(?P<close>\s?\))?(?:\s\([^()\d]{{2,40}}\))?{_LINK}"
)
_LINK_BEFORE = re.compile(_LINK)
_ARTICLE = re.compile(r"\ban?\Z")
_OWN_UNIT = re.compile(rf"(-?{NUMERAL}) ?({LETTER}.{{0,30}})")
ANNIVERSARY = "anniversary"


def split_measure(canonical: str) -> tuple[str, str]:
    """The number and the unit."""
    number, _, unit = canonical.partition(" ")
    return number, unit


@cache
def _spellings(units: tuple[str, ...], locale: str) -> tuple[re.Pattern[str], dict[str, str]]:
    spellings = unit_spellings(units or EVERYDAY, locale)
    if "year" in spellings:
        spellings = spellings | {ANNIVERSARY: spellings["year"]}
    dotted = {spelling.replace(" ", ". "): unit for spelling, unit in spellings.items()}
    by_key = {unit_key(spelling): unit for spelling, unit in spellings.items()}
    return re.compile(any_of(spellings | dotted) + WORD_END + r"(?![\d²³])"), by_key


def _find(field: Field, text: str, conventions: Conventions) -> Iterator[Found]:
    text = plain(text)
    pattern, units = _spellings(field.units, conventions.locale)
    for match in pattern.finditer(text):
        in_word = match[0][0].isascii() and match[0][0].isalpha() and text[match.start() - 1 : match.start()].isalpha()
        if not in_word and (count := _count_before(text, match.start(), conventions, match[0] == ANNIVERSARY)):
            yield Found(count[0], match.end(), f"{count[1]} {units[unit_key(match[0])]}")


def _count_before(text: str, end: int, conventions: Conventions, ordinal: bool) -> tuple[int, str] | None:
    earliest, locale = max(0, end - 80), conventions.locale
    if digits := _DIGITS_BEFORE.search(text, earliest, end):
        number = read_number(digits["number"], conventions)
        if number is None or (digits["ordinal"] and not ordinal):
            return None
        if not (digits["open"] and digits["close"]):
            return digits.start("number"), number
        words = spelled_before(text, digits.start(), locale, ordinal=ordinal)
        return words[0] if words else digits.start(), number
    link = _LINK_BEFORE.search(text, earliest, end)
    assert link
    if words := spelled_before(text, link.start(), locale, ordinal=ordinal):
        return words[0], str(words[1])
    article = _ARTICLE.search(text, earliest, link.start())
    return (article.start(), "1") if article and locale.startswith("en") else None


def _read(field: Field, text: str, conventions: Conventions) -> str | None:
    for start, end, measure in _find(field, text, conventions):
        if start == 0 and text[end:] in ("", "."):
            return measure
    if len(field.units) == 1 and (number := read_number(text, conventions)):
        return f"{number} {field.units[0]}"
    if not field.units and (own := _OWN_UNIT.fullmatch(text)) and (number := read_number(own[1], conventions)):
        return f"{number} {own[2]}"
    return None


def _identity(canonical: str) -> tuple[Decimal, str]:
    number, unit = split_measure(canonical)
    return Decimal(number), unit_key(unit)


def _expects(field: Field, conventions: Conventions) -> str:
    if not field.units:
        return "a number and its unit, such as 12 kg"
    return f"a number and a unit ({', '.join(field.units)}), such as 12 {field.units[0]}"


MEASURE = ValueType(
    label="Number with a unit",
    about="Such as 64 m² or 2 years.",
    read=_read,
    expects=_expects,
    find=_find,
    identity=_identity,
)
