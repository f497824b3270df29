"""From printed or typed text to canonical values, for every field type."""

from collections.abc import Hashable, Iterable
from dataclasses import replace

from fieldmark.extraction.fields import Field
from fieldmark.extraction.values.amount import AMOUNT
from fieldmark.extraction.values.characters import plain
from fieldmark.extraction.values.checkbox import CHECKBOX
from fieldmark.extraction.values.choice import CHOICE
from fieldmark.extraction.values.code import CODE
from fieldmark.extraction.values.date import DATE, with_dates_settled
from fieldmark.extraction.values.locales import usual_conventions
from fieldmark.extraction.values.measure import MEASURE, split_measure
from fieldmark.extraction.values.number import NUMBER
from fieldmark.extraction.values.numerals import decimal_mark
from fieldmark.extraction.values.text import TEXT
from fieldmark.extraction.values.value_type import Conventions, Found, ValueType

__all__ = [
    "TYPES",
    "Conventions",
    "Found",
    "conventions",
    "expected",
    "find",
    "identity",
    "parse",
    "parse_typed",
    "same",
    "split_measure",
]

TYPES: dict[str, ValueType] = {
    "text": TEXT,
    "code": CODE,
    "date": DATE,
    "amount": AMOUNT,
    "number": NUMBER,
    "measure": MEASURE,
    "choice": CHOICE,
    "checkbox": CHECKBOX,
}


def conventions(locale: str, text: str = "") -> Conventions:
    """What a document's own text settles, and for the rest what the locale says."""
    usual = usual_conventions(locale)
    if not text:
        return usual
    text = plain(text)
    return with_dates_settled(replace(usual, decimal=decimal_mark(text, locale)), text)


def parse_typed(field: Field, typed: str, conventions: Conventions) -> str | None:
    """The canonical form of what a person typed. All of it must be the value, so that a slip is noticed."""
    tidy = " ".join(typed.split())
    return TYPES[field.type].read(field, tidy, conventions) if tidy else None


def parse(field: Field, printed: str, conventions: Conventions) -> str | None:
    """The canonical form of a stretch of a page, which may hold a label or other words beside its one value."""
    tidy = TYPES[field.type].trim(" ".join(printed.split()))
    if (canonical := parse_typed(field, tidy, conventions)) is not None:
        return canonical
    values, reach = set(), 0
    for found in sorted(find(field, tidy, conventions), key=lambda found: (found.start, -found.end)):
        if found.end > reach:
            values.add(found.canonical)
            reach = found.end
    return values.pop() if len(values) == 1 else None


def find(field: Field, text: str, conventions: Conventions) -> Iterable[Found]:
    """Every stretch that could be the field's value. Stretches overlap where the text can be read in two ways."""
    return TYPES[field.type].find(field, text, conventions)


def identity(field: Field, canonical: str) -> Hashable:
    """Is equal for canonical forms that mean the same, such as 9.90 and 9.9000, or two spellings in other case."""
    return TYPES[field.type].identity(canonical)


def same(field: Field, first: str, second: str) -> bool:
    return first == second or identity(field, first) == identity(field, second)


def expected(field: Field, conventions: Conventions) -> str:
    """What the field takes, such as "a date such as 2027-01-31 or 31/01/2027"."""
    return TYPES[field.type].expects(field, conventions)
