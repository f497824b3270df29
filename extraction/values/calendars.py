"""The names of months and days, and the ways to count years."""

import datetime
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from fieldmark.extraction.values.characters import any_of, plain, unaccented
from fieldmark.extraction.values.locales import locale_data, with_english

NEIGHBOURS = ("nl", "it", "pt", "es", "fr", "de_AT", "de")
"""A pile of invoices often holds some from abroad, so these languages' full month names are always known."""
CUSTOMARY = {"sept": 9, "mrz": 3, "maerz": 3, "setiembre": 9, "pebruari": 2, "nopember": 11}
ERAS = {"令和": 2018, "平成": 1988, "昭和": 1925, "民國": 1911, "民国": 1911}
"""The year before each era's first."""
BUDDHIST = 543
YEARS_AHEAD = 20
"""A year of two digits is at most this far in the future."""


@cache
def month_numbers(locale: str) -> dict[str, int]:
    """By `plain` name, with no full stop at the end."""
    months = dict(CUSTOMARY)
    for neighbour in NEIGHBOURS:
        months |= _spellings(locale_data(neighbour).months["format"]["wide"].items())
    for data in with_english(locale):
        full = _spellings(item for context in data.months.values() for item in context["wide"].items())
        short = _spellings(item for context in data.months.values() for item in context["abbreviated"].items())
        cut = defaultdict(set)
        for name, month in full.items():
            cut[name[:3]].add(month)
        months |= {name: min(meant) for name, meant in cut.items() if len(meant) == 1} | short | full
    return months


def _spellings(names: Iterable[tuple[int, str]]) -> dict[str, int]:
    spellings = {}
    for month, name in names:
        if not any(map(str.isdigit, name)):
            name = plain(name).removeprefix("de ").removeprefix("d'").rstrip(".")
            spellings[name] = spellings[unaccented(name)] = month
    return spellings


@cache
def weekdays(locale: str) -> re.Pattern[str]:
    contexts = (context for data in with_english(locale) for context in data.days.values())
    names = (name for context in contexts for width in ("wide", "abbreviated") for name in context[width].values())
    return re.compile(any_of(plain(name).rstrip(".") for name in names))


def iso_date(year: str | int, month: str | int, day: str | int) -> str | None:
    """None for a day that the calendar does not have, or that no document would name."""
    number = int(year)
    if number < 100:
        number += 2000 if 2000 + number <= datetime.date.today().year + YEARS_AHEAD else 1900
    elif 1950 <= number - BUDDHIST < 2100:
        number -= BUDDHIST
    try:
        return datetime.date(number, int(month), int(day)).isoformat() if 1700 <= number < 2200 else None
    except ValueError:
        return None
