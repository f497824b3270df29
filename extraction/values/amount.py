"""Money: `1.234,50 €`, `(12.50)`, `12.50 CR`, `12,-`."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache

from babel.numbers import format_decimal

from fieldmark.extraction.fields import Field
from fieldmark.extraction.values.characters import LETTER, plain
from fieldmark.extraction.values.currencies import currency_words
from fieldmark.extraction.values.locales import brackets_are_minus
from fieldmark.extraction.values.numerals import NUMERAL, canonical, digits_of, numerals
from fieldmark.extraction.values.value_type import Conventions, Found, ValueType

LONGEST_WHOLE = 12
"""A longer run of digits with no mark in it is a reference number."""
SCALES = {"thousand": 3, "million": 6, "billion": 9, "tsd": 3, "mio": 6, "mrd": 9, "lakh": 5, "crore": 7, "万": 4}

_SIGN = "[$£¥¢\u20a0-\u20c0฿]"
_CURRENCY = rf"(?:(?:{LETTER}{{0,3}}{_SIGN}(?: ?(?:us|ca|au)\b)?|{LETTER}{{1,4}})\.?)"
_NO_CENTS = r"[.,] ?-{1,2}|[.,]=|/[-=]|:-"
_YEN_CLOSED = re.compile(r"(¥ ?\d[\d,]*)-(?!\w)")
"""A Japanese receipt ends its sum with a dash, so that no digit can be added."""
_ANGLED = re.compile(rf"<((?:{_SIGN} ?)?\d[\d,.]*[.,]\d\d)>")
"""Older accounting programs print a negative amount so."""
_EURO_AS_COMMA = re.compile(r"(?<=\d)€(?=\d\d(?![\d.,]))")
_COLON_AS_COMMA = re.compile(r"(?<![\d:])(\d+):(?=\d\d(?![\d:]))")
_BEFORE = re.compile(rf"(?P<open>\( ?)?(?P<minus>-(?P<gap> )?)?(?:(?P<currency>{_CURRENCY}) ?)?(?P<inner>- ?|\( ?)?\Z")
_AFTER = re.compile(
    rf"(?P<whole>{_NO_CENTS})?(?: ?(?P<scale>{'|'.join(SCALES)})(?![a-z]))?"
    rf"(?:(?: ?(?P<currency>{_CURRENCY}))??(?:(?P<close> ?\))|(?P<minus>-| -(?=\n|\Z))(?!\w|-)| ?(?P<side>cr|dr)\b))?"
)
_ALONE = re.compile(rf"(?P<before>\D*?)(?P<numeral>(?:(?<!{LETTER})|(?=\d)){NUMERAL})(?P<after>\D*)")
_DECORATION = re.compile(rf"{_NO_CENTS}|{_SIGN}|[-+()*@=.,:]|(?<!{LETTER})(?:cr|dr|{'|'.join(SCALES)})(?![a-z])")
_NAME_BEFORE = re.compile(rf"({LETTER}+)\s\Z")


def _usual(text: str, conventions: Conventions) -> str:
    """With rarer spellings changed into common ones of the same length."""
    text = _ANGLED.sub(r"(\1)", _YEN_CLOSED.sub(r"\1 ", plain(text)))
    text = _EURO_AS_COMMA.sub(",", text)
    return _COLON_AS_COMMA.sub(r"\1,", text) if conventions.locale.startswith("sv") else text


def _read(field: Field, text: str, conventions: Conventions) -> str | None:
    text = _usual(text, conventions)
    match = _ALONE.fullmatch(text)
    if not match or not (digits := digits_of(match["numeral"], conventions.decimal)):
        return None
    before, after = (" ".join(_DECORATION.sub(" ", match[side]).split()) for side in ("before", "after"))
    # A few letters beside a dollar sign only say whose dollars they are.
    if not all(_is_currency(word, conventions) or (len(word) <= 3 and "$" in text) for word in (before, after) if word):
        return None
    ending = _AFTER.match(text, match.end("numeral"))
    assert ending
    negative = "-" in match["before"] or bool(ending["minus"]) or ("(" in match["before"] and ")" in match["after"])
    negative = negative or _by_side(ending["side"], field.credits_positive)
    return canonical(_scaled(digits, ending["scale"]), negative=negative, money=True)


def _is_currency(word: str, conventions: Conventions) -> bool:
    return word.rstrip(".") in currency_words(conventions.locale) or bool(re.search(_SIGN, word))


def _by_side(side: str | None, credits_positive: bool) -> bool:
    return side == ("dr" if credits_positive else "cr")


def _scaled(digits: tuple[str, str], scale: str | None) -> tuple[str, str]:
    zeros = SCALES.get(scale or "", 0)
    return digits[0] + digits[1][:zeros].ljust(zeros, "0"), digits[1][zeros:]


@lru_cache(maxsize=4)
def _all_amounts(text: str, conventions: Conventions, credits_positive: bool) -> tuple[Found, ...]:
    text = _usual(text, conventions)
    found: list[Found] = []
    for start, end, numeral in numerals(text):
        reference = numeral.isdigit() and (len(numeral) > LONGEST_WHOLE or (len(numeral) > 2 and numeral[0] == "0"))
        if not reference and (digits := digits_of(numeral, conventions.decimal)):
            found += _signed(text, start, end, digits, conventions, credits_positive)
    return tuple(found)


def _signed(
    text: str, start: int, end: int, digits: tuple[str, str], conventions: Conventions, credits_positive: bool
) -> Iterator[Found]:
    """The amount with the sign that stands around it. Where that may be mere punctuation, it comes both ways."""
    after = _AFTER.match(text, end)
    assert after
    near = text[max(0, start - 9) : start]
    before = _BEFORE.search(text, start - len(near), start) if "-" in near or "(" in near else None
    digits, end = _scaled(digits, after["scale"]), max(end, after.end("whole"), after.end("scale"))
    positive, negative = (canonical(digits, negative=sign, money=True) for sign in (False, True))
    ends = not after["currency"] or _is_currency(after["currency"], conventions)
    if ends and (after["minus"] or after["side"]):
        signed = bool(after["minus"]) or _by_side(after["side"], credits_positive)
        yield Found(start, after.end(), negative if signed else positive)
        return
    if before:
        money = not before["currency"] or _is_currency(before["currency"], conventions)
        inner, first = before["inner"] or "", before.start("inner")
        if ends and after["close"] and (inner.startswith("(") or (before["open"] and money and not inner)):
            first = first if inner else before.start()
            # In "five dollars ($5)" the brackets only repeat the words.
            name = _NAME_BEFORE.search(text, max(0, first - 16), first)
            if not (name and len(name[1]) > 3 and _is_currency(name[1], conventions)):
                yield Found(first, after.end(), negative)
                if not (name and after["currency"]) or brackets_are_minus(conventions.locale):
                    return
        elif inner.startswith("-") or (before["minus"] and money):
            first = first if inner.startswith("-") else before.start("minus")
            previous, spaced = text[first - 1 : first], text[first + 1] == " "
            in_word = previous.isalnum() and not (before["currency"] and money and inner)
            if not in_word and previous != "-":
                yield Found(first, end, negative)
                if not spaced or (digits[1] and (previous in ("", "\n") or text.endswith(": ", 0, first))):
                    return
    yield Found(start, end, positive)


def _expects(field: Field, conventions: Conventions) -> str:
    return f"an amount such as {format_decimal(1234.5, '#,##0.00', conventions.locale)}"


AMOUNT = ValueType(
    label="Money",
    about="An amount, exported like 1234.50.",
    read=_read,
    expects=_expects,
    find=lambda field, text, conventions: _all_amounts(text, conventions, field.credits_positive),
    identity=Decimal,
)
