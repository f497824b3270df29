"""Days of the calendar, and how a document orders their parts."""

import datetime
import re
from collections import Counter
from dataclasses import replace
from functools import lru_cache

from fieldmark.extraction.fields import Field
from fieldmark.extraction.values.calendars import weekdays
from fieldmark.extraction.values.characters import plain
from fieldmark.extraction.values.named_dates import named_dates
from fieldmark.extraction.values.numeric_dates import either_way, numeric_dates, plain_dates, shorthand_date
from fieldmark.extraction.values.value_type import Conventions, Found, ValueType

LONGEST = 120

_TIME = re.compile(r"t?\d\d?[:.]\d\d(?::\d\d(?:\.\d+)?)? ?(?:[ap]\.?m\.?|uhr|h)? ?(?:z|utc|gmt|[+-]\d\d:?\d\d)?|z\b")
_FILLERS = frozenset({"the", "this", "on", "at", "le", "den", "der", "am", "um", "г", "р", "года", "r", "ngày", "d"})
_DOTTED = re.compile(r"\b\d\d?\.\d\d?\.(?:19|20)\d\d\b")
_ISO = re.compile(r"\d{4}-\d\d-\d\d")


def with_dates_settled(usual: Conventions, text: str) -> Conventions:
    """Adds what a `plain` text's dates show: whether the day comes first, and which year it is."""
    plain_days = [found.canonical for found in (*plain_dates(text), *named_dates(text, usual.locale, None))]
    known, years = set(plain_days), Counter(day[:4] for day in plain_days)
    votes = 0
    for by_day, by_month in either_way(text):
        if by_day and by_month:
            votes += (by_day in known) - (by_month in known)
        else:
            votes += 2 * (bool(by_day) - bool(by_month))
        if day := by_day or by_month:
            years[day[:4]] += 1
    year = int(years.most_common(1)[0][0]) if years else None
    # Where both are written so, as in most of Europe, the month never comes first.
    continental = usual.decimal == "," and bool(_DOTTED.search(text))
    return replace(usual, day_first=votes > 0 if votes else usual.day_first or continental, year=year)


def _read(field: Field, text: str, conventions: Conventions) -> str | None:
    text = plain(text)
    if _ISO.fullmatch(text):
        # A date that was stored must come back, however far off it is.
        try:
            return datetime.date.fromisoformat(text).isoformat()
        except ValueError:
            return None
    if len(text) > LONGEST:
        return None
    for start, end, date in _all_dates(text, conventions):
        rest = weekdays(conventions.locale).sub(" ", _TIME.sub(" ", f"{text[:start]} {text[end:]}"))
        if _FILLERS.issuperset(re.findall(r"\w+", rest)):
            return date
    return shorthand_date(text, conventions)


@lru_cache(maxsize=4)
def _all_dates(printed: str, conventions: Conventions) -> tuple[Found, ...]:
    text = plain(printed)
    dates = {*numeric_dates(text, conventions), *named_dates(text, conventions.locale, conventions.year)}
    # "Section 5 may be changed" names no day.
    return tuple(sorted(date for date in dates if not printed.startswith("may ", date.end - 3)))


def _expects(field: Field, conventions: Conventions) -> str:
    return f"a date such as 2027-01-31 or {'31/01/2027' if conventions.day_first else '01/31/2027'}"


DATE = ValueType(
    label="Date",
    about="However it is printed, it is exported like 2027-01-31.",
    read=_read,
    expects=_expects,
    find=lambda field, text, conventions: _all_dates(text, conventions),
)
