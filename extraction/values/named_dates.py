"""Dates with a month's name: `21FEB20`, `14th day of August, 2020`, `Feb 21 - Mar 3, 2020`. Texts here are `plain`."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from fieldmark.extraction.values.calendars import iso_date, month_numbers
from fieldmark.extraction.values.characters import WORD_END, any_of
from fieldmark.extraction.values.number_words import spelled_before
from fieldmark.extraction.values.numeric_dates import THROUGH, YEAR, not_after
from fieldmark.extraction.values.value_type import Found

_DAY = r"(?P<day>\d\d?)(?P<ordinal>\s?(?:st|nd|rd|th)\b|er|re|e\b|\.?[º°o]\b|\.?°|-?го|\"|»|\*|')?"
_OF = r"(?:(?:days?\s)?of(?:\sthe\smonth\sof)?\s|day,?\s|dias?\sdo\smês\sde\s|días?\sdel\smes\sde\s|de\s|d'|ב)"
_GLUED = ("st", "nd", "rd", "th", "of", "ב")
"""May touch the start of a month's name."""
_GAP = r"[\s.,/_-]{0,4}"
_DAY_BEFORE = re.compile(rf"(?<!\d)(?<!\d[:,]){_DAY}\)?{_GAP}{_OF}?_*\Z")
_SPELLED_DAY_BEFORE = re.compile(rf"\s{_OF}?\Z")
_YEAR_BEFORE = re.compile(r"(?<!\d)((?:19|20)\d\d)(?:\.?\s|[./-]|\.\sgada\s|\sm\.\s|)\Z")
_OF_YEAR = r"(?:del?|of|(?:in|of)\sthe\syear(?:\sof)?|do\sano\sde|del\saño(?:\sde)?|a\.d\.,?|พ\.ศ\.|ค\.ศ\.)\s"
_YEAR_AFTER = re.compile(rf"{_GAP}(?:{_OF_YEAR})?'?(?P<year>{YEAR})(?!:\d|[.,]\d\d\b)")
_DAY_AFTER = re.compile(rf"{_GAP}(?:the\s)?{_DAY}(?:(?!\d)|(?=(?:19|20)\d\d(?!\d)))(?!:\d)")
_DAY_THROUGH = re.compile(rf"(?<![\d./:-]){_DAY}\.?{THROUGH}\Z")
_THROUGH_DAY = re.compile(rf"{THROUGH}{_DAY}(?=,?\s(?P<year>(?:19|20)\d\d)\b)")
_THROUGH = re.compile(rf"\.?,?{THROUGH}(?:[a-z]{{2,9}}[.,]{{0,2}}\s)?")


class _Named(NamedTuple):
    start: int
    end: int
    year: str | None
    month: int
    day: str | int


@cache
def _month_names(locale: str) -> re.Pattern[str]:
    return re.compile(any_of(month_numbers(locale)) + WORD_END)


def named_dates(text: str, locale: str, year: int | None) -> list[Found]:
    """A date with no year takes it from the end of its range, or else takes the year given."""
    found: list[Found] = []
    for named in reversed(list(_named(text, locale))):
        if named.year:
            date = iso_date(named.year, named.month, named.day)
        elif found and _THROUGH.fullmatch(text, named.end, found[-1].start):
            date = not_after(found[-1].canonical, named.month, named.day)
        else:
            date = iso_date(year, named.month, named.day) if year else None
        if date:
            found.append(Found(named.start, named.end, date))
    return found[::-1]


def _named(text: str, locale: str) -> Iterator[_Named]:
    taken = 0
    for name in _month_names(locale).finditer(text):
        start, end = name.span()
        if text[start - 1 : start].isalpha() and not text.endswith(_GLUED, 0, start):
            continue
        month = month_numbers(locale)[name[0].replace("\n", " ")]
        for named in _around(text, max(taken, start - 32), start, end, month, locale):
            taken = named.end
            yield named


def _around(text: str, earliest: int, start: int, end: int, month: int, locale: str) -> Iterator[_Named]:
    before, after = _DAY_BEFORE.search(text, earliest, start), _DAY_AFTER.match(text, end)
    year = _YEAR_AFTER.match(text, end)
    if after:
        last = _THROUGH_DAY.match(text, after.end())
        later = _YEAR_AFTER.match(text, after.end())
        # In "21 Feb 20 2020" and "21 Feb 20\n15" the first three parts belong together.
        day_leads = before and year and "\n" not in text[before.start() : year.end()]
        if last and not day_leads:
            yield _Named(start, after.end(), last["year"], month, after["day"])
            yield _Named(last.start("day"), last.end("year"), last["year"], month, last["day"])
            return
        if later and (len(later["year"]) == 4 or not (day_leads or "\n" in later[0])):
            yield _Named(start, later.end(), later["year"], month, after["day"])
            return
        if first := _YEAR_BEFORE.search(text, earliest, start):
            yield _Named(first.start(), after.end(), first[1], month, after["day"])
            return
    if before and (year or not after) and ("\n" not in before[0] or (year and len(year["year"]) == 4)):
        if year and "\n" in year[0] and len(year["year"]) == 2:
            year = None
        if opening := _DAY_THROUGH.search(text, earliest, before.start()):
            yield _Named(opening.start(), max(opening.end("day"), opening.end("ordinal")), None, month, opening["day"])
        first = None if year else _YEAR_BEFORE.search(text, earliest, before.start())
        if first and "gada" in first[0]:
            yield _Named(first.start(), end, first[1], month, before["day"])
        else:
            yield _Named(
                before.start(), year.end() if year else end, year["year"] if year else None, month, before["day"]
            )
    elif after and "\n" not in after[0]:
        yield _Named(start, after.end(), None, month, after["day"])
    elif year and len(year["year"]) == 4 and (link := _SPELLED_DAY_BEFORE.search(text, earliest, start)):
        spelled = spelled_before(text, link.start(), locale, ordinal=True) or spelled_before(text, link.start(), locale)
        if spelled:
            yield _Named(spelled[0], year.end(), year["year"], month, spelled[1])
