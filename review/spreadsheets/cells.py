"""Reads the cells of an imported sheet as canonical values."""

import datetime
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from decimal import Decimal
from functools import cached_property

from fieldmark.extraction.answers import Answer, Value
from fieldmark.extraction.fields import FIGURES, Field
from fieldmark.extraction.values import Conventions, conventions, expected, find, identity, parse_typed
from fieldmark.review.spreadsheets.notation import LOST, ROUNDED, UNKNOWN, Content, parted, restored
from fieldmark.review.spreadsheets.sheets import KeyedLine, KeyedSheet
from fieldmark.review.spreadsheets.xlsx_writer import EXACT_DIGITS

DAY_ZERO = datetime.date(1899, 12, 30)
"""Of the day numbers that a date cell shows once it has lost its format."""

_DAY_NUMBER = re.compile(r"([345]\d{4})(?:[.,]\d+)?")
_AS_EXPORTED = re.compile(r"-?\d+\.\d*[1-9](?: .*)?")
_DASH = re.compile("[-–—]+")


class CellError(ValueError):
    """Says which column, what is wrong, and what to write."""


class DocumentText:
    """The document that a line is about, for what the sheet leaves open. It is only read if it is asked."""

    def __init__(self, text: Callable[[], str], locale: str) -> None:
        self._text, self._locale = text, locale

    @cached_property
    def _read(self) -> tuple[str, Conventions]:
        text = self._text()
        return text, conventions(self._locale, text)

    def values(self, field: Field) -> set[str]:
        return {found.canonical for found in find(field, *self._read)}


class CellReader:
    def __init__(self, sheet: KeyedSheet, fields: Mapping[str, Field], locale: str) -> None:
        self._sheet, self._fields, self._usual = sheet, fields, conventions(locale)
        self._point, self._comma = (replace(self._usual, decimal=mark) for mark in ".,")
        self._by_day, self._by_month = (replace(self._usual, day_first=first) for first in (True, False))
        self.by_locale: list[str] = []
        """Each cell that nothing but the locale could settle, and how it was read."""

    def answers(self, line: KeyedLine, page: DocumentText) -> dict[str, Answer]:
        """Leaves out the fields that are not known."""
        if line.fault:
            raise CellError(line.fault)
        answers = {}
        for name, field in self._fields.items():
            texts = self._texts(field, line)
            if texts is not None:
                values = (self._canonical(field, text, exact, line, page) for text, exact in texts)
                answers[name] = tuple(Value(value, source="typed") for value in values)
        return answers

    def _texts(self, field: Field, line: KeyedLine) -> list[tuple[str, bool]] | None:
        """Each value of a cell, and whether the workbook held it as a number or a date."""
        content = line.cells.get(field.name, UNKNOWN)
        if content == UNKNOWN:
            return None
        if re.fullmatch(f"{LOST}|{ROUNDED}" if field.type == "code" else LOST, str(content)):
            raise CellError(f'{self._column(field)} has "{content}", where a spreadsheet lost the value. Type it again')
        texts = _parts(field, content)
        if field.type == "measure" and texts:
            unit = line.cells.get(f"{field.name}_unit", UNKNOWN)
            if unit == UNKNOWN:
                bare_number = isinstance(content, Decimal) or all(re.fullmatch(r"[-\d.,' ]+", text) for text in texts)
                if bare_number and len(field.units) != 1:
                    return None
            elif units := _parts(field, unit):
                if len(units) not in (1, len(texts)):
                    raise CellError(f"{self._column(field)} has {len(texts)} values but {len(units)} units. Match them")
                units *= len(texts) // len(units)
                texts = [
                    text if text.endswith(unit) else f"{text} {unit}" for text, unit in zip(texts, units, strict=True)
                ]
        return [(text, not isinstance(content, str)) for text in texts]

    def _column(self, field: Field) -> str:
        return f'column "{self._sheet.headings[field.name]}"'

    def _canonical(self, field: Field, text: str, exact: bool, line: KeyedLine, page: DocumentText) -> str:
        if field.type == "date" and (number := _DAY_NUMBER.fullmatch(text)):
            return (DAY_ZERO + datetime.timedelta(int(number[1]))).isoformat()
        readings = self._readings(field, text)
        if not readings:
            remedy = f"Write {expected(field, self._usual)}, or nothing, or ? if it is not known"
            raise CellError(f'{self._column(field)} has "{text[:60]}". {remedy}')
        first = next(iter(readings.values()))
        if field.type == "code" and exact:
            printed_codes = page.values(field)
            if len(first) > EXACT_DIGITS and first.endswith("0") and first not in printed_codes:
                raise CellError(
                    f"{self._column(field)} has {first}, a code that a spreadsheet rounded. Type it as text"
                )
            return _with_zeros(first, printed_codes)
        if exact or len(set(readings.values())) == 1:
            return first
        if habit := self._date_habit if field.type == "date" else self._decimal_habit:
            return readings[habit]
        commas = self._sheet.separator == "," and field.type in FIGURES
        if commas and _AS_EXPORTED.fullmatch(text):
            return first
        printed = {identity(field, value) for value in page.values(field)}
        seen = [value for value in readings.values() if identity(field, value) in printed]
        if len(seen) == 1:
            return seen[0]
        value = readings[self._point if commas else self._usual]
        self.by_locale.append(f'"{text}" in row {line.number} as {value}')
        return value

    def _readings(self, field: Field, text: str) -> dict[Conventions, str]:
        """Under each of the two habits that a sheet may have, the export's own first."""
        habits = (self._by_day, self._by_month) if field.type == "date" else (self._point, self._comma)
        return {habit: value for habit in habits if (value := parse_typed(field, text, habit)) is not None}

    def _all_texts(self, *kinds: str) -> Iterator[str]:
        for field in self._fields.values():
            if field.type in kinds:
                cells = (line.cells.get(field.name) for line in self._sheet.lines if not line.fault)
                yield from (text for cell in cells if isinstance(cell, str) for text in _parts(field, cell))

    @cached_property
    def _decimal_habit(self) -> Conventions | None:
        """What the cells that can be read in only one way agree on."""
        marks = set()
        for text in self._all_texts(*FIGURES):
            if decimal := re.search(r"(?:^|\D)0([.,])\d+\D*$|([.,])(?:\d\d?|\d{4,})\D*$|[.,]\d{3}(?!\d)", text):
                marks.add(decimal[1] or decimal[2])
            marks.update(re.findall(r"\d[.,]\d{3}([.,])\d\d?(?!\d)", text))
        marks.discard(None)
        return {".": self._point, ",": self._comma}[marks.pop()] if len(marks) == 1 else None

    @cached_property
    def _date_habit(self) -> Conventions | None:
        pairs = (
            re.search(r"(?<![\d./-])(\d\d?) ?[./-] ?(\d\d?) ?[./-] ?\d\d", text) for text in self._all_texts("date")
        )
        habits = {
            self._by_day if int(pair[1]) > 12 else self._by_month
            for pair in pairs
            if pair and min(int(pair[1]), int(pair[2])) <= 12 < max(int(pair[1]), int(pair[2])) <= 31
        }
        return habits.pop() if len(habits) == 1 else None


def _parts(field: Field, content: Content) -> list[str]:
    if not isinstance(content, str):
        return [f"{content:f}" if isinstance(content, Decimal) else content.isoformat()]
    text = restored(content)
    if not text.strip() or (field.type in (*FIGURES, "date", "checkbox") and _DASH.fullmatch(text)):
        return []
    return parted(text) if field.many else [text]


def _with_zeros(code: str, printed: set[str]) -> str:
    """A code in a number cell has lost the zeros at its start, and the page still has them."""
    padded = [other for other in printed if other.lstrip("0") == code]
    return padded[0] if len(padded) == 1 else code
