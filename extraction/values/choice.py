"""One of a field's choices. A currency may also be printed by its sign or name."""

import re
from collections.abc import Iterator
from functools import cache

from fieldmark.extraction.fields import Field
from fieldmark.extraction.values.characters import WORD_END, WORD_START, any_of, bare, plain, unaccented
from fieldmark.extraction.values.currencies import currency_spellings
from fieldmark.extraction.values.value_type import Conventions, Found, ValueType


@cache
def _spellings(choices: tuple[str, ...], locale: str) -> dict[str, list[str]]:
    """The choices that each `plain` spelling may stand for: `$` is several currencies' sign."""
    spellings: dict[str, list[str]] = {}
    currencies = currency_spellings(locale)
    money = 2 * sum(choice in currencies for choice in choices) > len(choices)
    for choice in choices:
        name = plain(" ".join(choice.split()))
        words = {name, unaccented(name), name.replace("_", " "), name.replace("-", " ")}
        if money:
            words |= currencies.get(choice, frozenset())
            words |= {"$" for word in words if word.endswith("$")}
        for word in words:
            spellings.setdefault(word, []).append(choice)
    return spellings


@cache
def _pattern(choices: tuple[str, ...], locale: str) -> re.Pattern[str]:
    spellings = _spellings(choices, locale)
    words = any_of(word for word in spellings if word[-1].isalpha() and word[0].isalpha())
    numbered = any_of(word for word in spellings if word[-1].isdigit() or word[0].isdigit())
    signs = any_of(
        word for word in spellings if not (word[-1].isalnum() and word[0].isalnum()) and not word[0].isdigit()
    )
    return re.compile(rf"(?<!\w)(?<!\d[.,]){numbered}(?!\w|[.,]\d)|{WORD_START}(?:{signs}|{words}{WORD_END})|[€£¥₹]")


def _find(field: Field, text: str, conventions: Conventions) -> Iterator[Found]:
    spellings = _spellings(field.choices, conventions.locale)
    for match in _pattern(field.choices, conventions.locale).finditer(plain(text)):
        for choice in spellings.get(" ".join(match[0].split()), ()):
            yield Found(*match.span(), choice)


def _read(field: Field, text: str, conventions: Conventions) -> str | None:
    if text in field.choices:
        return text
    meant = _spellings(field.choices, conventions.locale).get(plain(text))
    meant = meant or [choice for choice in field.choices if bare(text) and bare(choice) == bare(text)]
    return meant[0] if len(meant) == 1 else None


CHOICE = ValueType(
    label="One of a few choices",
    about="Such as a currency.",
    read=_read,
    expects=lambda field, conventions: f"one of {', '.join(field.choices)}",
    find=_find,
)
