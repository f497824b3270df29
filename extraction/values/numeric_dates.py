"""Dates in digits: `02/01/2027`, `2027-01-02`, `2027年1月2日`, `01.-30.11.2018`. All texts here are `plain`."""

import re
from collections.abc import Iterator

from fieldmark.extraction.values.calendars import ERAS, iso_date
from fieldmark.extraction.values.value_type import Conventions, Found

YEAR = r"(?:(?:1[789]|2[0145])\d\d(?!:\d\d(?!\d))|\d\d)(?:(?!\d)|(?=\d\d?:\d\d))"
"""OCR often glues the time to it."""
THROUGH = r"\s?(?:-|~|&|to|thru|through|until|and|bis(?: zum)?|und|au|et|al?|até|tot|t/m)\s?"

# Each pattern starts with one plain digit or sign, which lets the search skip quickly to the next.
_FIRST = r"\d(?:(?<!\d\d)|(?<=:\d\d\d))"
_THREE_PARTS = re.compile(
    rf"({_FIRST}\d?)(?: ?([./-]) ?(\d\d?) ?\2 ?"
    rf"|[./-](\d\d?)[./ ,-] ?(?=(?:19|20)\d\d)| (\d\d) (?=(?:19|20)\d\d))'?({YEAR})"
)
_YEAR_FIRST = re.compile(rf"({_FIRST}\d\d\d) ?([./-]) ?(\d\d?) ?\2 ?(\d\d?)(?:(?!\d)|(?=\d\d?:\d\d))")
_SHORT_YEAR_FIRST = re.compile(r"(\d(?<![\d./-]\d)\d)([./-]) ?(\d\d?)\2 ?(\d)(?!\d|\2\d)")
_PACKED = re.compile(r"(\d(?<!\d\d)\d\d\d)([01]\d)([0-3]\d)(?:(?![\da-z])|(?=t\d|z\b))")
"""With letters after it, it is a part of a code or of a file's name."""
_SLIPPED = r"\s?[-/~t|\\]\s?"
_GARBLED = re.compile(
    rf"({_FIRST}\d)(?:{_SLIPPED}(\d\d)(?:{_SLIPPED}| (?=20\d\d))| (\d\d)[-/]|(\d\d)(?=20\d\d \d\d?[:;]\d\d))"
    rf"(2 0 ?\d\d(?!\d)|{YEAR})(?![-/]\d)"
)
"""With a mark that OCR misread or lost, or with no marks but a time after it."""
_EASTERN = re.compile(r"([\d元]\d{0,3})\s?[年년]\s?(\d\d?)\s?[月월]\s?(\d\d?)(?:\s?[日일号])?")
_REIWA = re.compile(r"(?<![a-z\d])(?:r|令和) ?(\d\d?)([./])(\d\d?)\2(\d\d?)(?!\d)")
_ROMAN_MONTHS = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii")
_ROMAN = re.compile(
    rf"(\d(?<!\d\d)\d?)(?:\. ?|[ /-])({'|'.join(_ROMAN_MONTHS)})(?:\. ?|[/-]|(?<! x) )((?:19|20)\d\d)(?!\d)"
)
_VIETNAMESE = re.compile(r"(\d\d?) (?:tháng|thg) (\d\d?),? (?:năm )?(\d{4})")
_ERA = re.compile(rf"({'|'.join(ERAS)})\s?\Z")
_RANGE_START = re.compile(rf"(?<![\d./-])(\d\d?)(?:([./])(\d\d?))?(\.)?{THROUGH}\Z")
_WITHOUT_MARKS = re.compile(r"(\d\d) ?(\d\d) ?(\d\d|\d{4})")
_WITHOUT_YEAR = re.compile(r"(\d\d?)[./-] ?(\d\d?)\.?")


def numeric_dates(text: str, conventions: Conventions) -> Iterator[Found]:
    clear = list(plain_dates(text))
    for match in _REIWA.finditer(text) if conventions.locale.startswith("ja") else ():
        if date := iso_date(ERAS["令和"] + int(match[1]), match[3], match[4]):
            clear.append(Found(*match.span(), date))
            text = text[: match.start()] + " " * len(match[0]) + text[match.end() :]
    for match in _three_parts(text):
        if date := _ordered(*_parts(match), conventions):
            clear += Found(*match.span(), date), *_range_start(text, match.start(), date, conventions)
    for match in _SHORT_YEAR_FIRST.finditer(text) if conventions.year_first else ():
        if date := iso_date(match[1], match[3], match[4]):
            clear.append(Found(*match.span(), date))
    yield from clear
    covered = {place for start, end, _ in clear for place in range(start, end)}
    for match in _GARBLED.finditer(text):
        start, end = match.span()
        date = _ordered(match[1], match[2] or match[3] or match[4], match[5].replace(" ", ""), conventions)
        if date and start not in covered and end - 1 not in covered and text[start - 1 : start] not in ("-", "/"):
            yield Found(start, end, date)
    for match in _PACKED.finditer(text):
        if "1980" <= match[1] < "2060" and (date := iso_date(*match.groups())):
            yield Found(*match.span(), date)


def plain_dates(text: str) -> Iterator[Found]:
    """The dates in digits that can be read in only one way."""
    for match in _YEAR_FIRST.finditer(text):
        if date := iso_date(match[1], match[3], match[4]):
            yield Found(*match.span(), date)
    for match in _ROMAN.finditer(text):
        if date := iso_date(match[3], _ROMAN_MONTHS.index(match[2]) + 1, match[1]):
            yield Found(*match.span(), date)
    if text.isascii():
        return
    for match in _EASTERN.finditer(text):
        era = _ERA.search(text, max(0, match.start() - 3), match.start())
        year = int(match[1].replace("元", "1")) + (ERAS[era[1]] if era else 0)
        if date := iso_date(year, match[2], match[3]):
            yield Found((era or match).start(), match.end(), date)
    for match in _VIETNAMESE.finditer(text):
        if date := iso_date(match[3], match[2], match[1]):
            yield Found(*match.span(), date)


def shorthand_date(text: str, conventions: Conventions) -> str | None:
    """`020127` or `2.1.`, which are dates only where nothing else is expected."""
    if match := _WITHOUT_MARKS.fullmatch(text):
        return _ordered(match[1], match[2], match[3], conventions)
    if conventions.year and (match := _WITHOUT_YEAR.fullmatch(text)):
        return _ordered(match[1], match[2], str(conventions.year), conventions)
    return None


def either_way(text: str) -> Iterator[tuple[str | None, str | None]]:
    """Each date in digits with the year last, read with the day first and with the month first."""
    for match in _three_parts(text):
        first, second, year = _parts(match)
        yield iso_date(year, second, first), iso_date(year, first, second)


def _three_parts(text: str) -> Iterator[re.Match[str]]:
    """Leaves out the middle of a longer row of numbers, such as 01.23.45.67.89."""
    for match in _THREE_PARTS.finditer(text):
        mark, (start, end) = match[2], match.span()
        if not mark or len(match[6]) == 4 or not _goes_on(text, start, end, mark):
            yield match


def _goes_on(text: str, start: int, end: int, mark: str) -> bool:
    before, after = text[max(0, start - 9) : start], text[end : end + 9]
    if re.fullmatch(r"(?:\d\d-){3}", before) or re.fullmatch(r"(?:-\d\d){3}", after):
        return False
    return (before[-1:] == mark and before[-2:-1].isdigit()) or (after[:1] == mark and after[1:2].isdigit())


def _parts(match: re.Match[str]) -> tuple[str, str, str]:
    return match[1], match[3] or match[4] or match[5], match[6]


def _ordered(first: str, second: str, third: str, conventions: Conventions) -> str | None:
    if conventions.year_first and len(first) == len(third) == 2 and (date := iso_date(first, second, third)):
        return date
    day, month = (first, second) if conventions.day_first else (second, first)
    return iso_date(third, month, day) or iso_date(third, day, month)


def _range_start(text: str, start: int, last: str, conventions: Conventions) -> Iterator[Found]:
    """The first day of a range that prints the year, or the month too, only with its last day."""
    match = _RANGE_START.search(text, max(0, start - 15), start)
    if not match or not (match[3] or match[4]):
        return
    day, month = match[1], match[3] or last[5:7]
    if match[3] and not conventions.day_first:
        day, month = month, day
    if date := not_after(last, int(month), day):
        yield Found(match.start(), max(match.end(3), match.end(4)), date)


def not_after(last: str, month: int, day: str | int) -> str | None:
    """A range may run over New Year."""
    return iso_date(int(last[:4]) - (month > int(last[5:7])), month, day)
