"""Opens a CSV or XLSX file as rows of cells, without knowing yet what they mean."""

import csv
import datetime
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from fieldmark.extraction.decoding import decoded
from fieldmark.review.spreadsheets.notation import Content, SpreadsheetError

LARGEST = 100_000_000
"""Bytes in a file."""
LARGEST_UNPACKED = 1_000_000_000
SEPARATORS = ",;\t|"

_END = "\ue000end"
_KEPT_AS_TEXT = re.compile(r'\A="([^"]*)"\Z')
"""How other programs keep Excel from dropping a code's zeros."""
_TOTAL = re.compile(
    r"((grand|sub) ?)?(totals?|sum|summe|gesamt(summe)?|somme|suma|soma|totale|totaal|合計|合计|总计|합계) ?[:：]?",
    re.IGNORECASE,
)
_OTHER_FORMATS = (b"\xd0\xcf\x11\xe0", b"%PDF", b"SQLite format")


class Grid(NamedTuple):
    title: str
    """The sheet's, in a workbook."""
    separator: str
    """In a CSV file."""
    rows: Callable[[], Iterator[tuple[int, list[Content]]]]
    """Those that hold anything, with the number that a spreadsheet shows beside each."""


def grids(path: Path, locale: str) -> list[Grid]:
    """A workbook's sheets, or a text file once for each separator that it may have."""
    try:
        if path.stat().st_size > LARGEST:
            raise SpreadsheetError(f"{path.name} is larger than {LARGEST // 10**6} MB. Import it in several parts.")
        data = path.read_bytes()
    except OSError as error:
        raise SpreadsheetError(f"{path} cannot be opened: {error.strerror}. Check its name.") from error
    if data.startswith(b"PK\x03\x04"):
        return _workbook(path, data)
    if data.startswith(_OTHER_FORMATS):
        raise _unreadable(path)
    try:
        text = decoded(data, locale)
    except UnicodeError as error:
        raise SpreadsheetError(
            f"{path.name} is neither CSV nor XLSX, or is saved in the encoding of another language than the project's. "
            "Save it as XLSX or as CSV UTF-8."
        ) from error
    return [Grid("", separator, partial(_lines, path, text, separator)) for separator in SEPARATORS]


def _unreadable(path: Path) -> SpreadsheetError:
    return SpreadsheetError(
        f"{path.name} is damaged, has a password, or is neither CSV nor XLSX. Save it as XLSX or as CSV UTF-8."
    )


def _tidy(text: str) -> str:
    """A Mac may spell an accent as a character of its own, which no page or typed value would match."""
    return unicodedata.normalize("NFC", text).strip()


def names_a_total(cell: Content) -> bool:
    """As the row does in which people add up their columns."""
    return bool(_TOTAL.fullmatch(str(cell)))


def _lines(path: Path, text: str, separator: str) -> Iterator[tuple[int, list[Content]]]:
    # A quote that is never closed swallows the rest of the file, and so the line that is added here.
    rows = csv.reader(
        io.StringIO(f"{text}\n{_END}".replace("\0", ""), newline=""), delimiter=separator, skipinitialspace=True
    )
    number = 0
    try:
        for number, row in enumerate(rows, 1):
            if row == [_END]:
                return
            if any(cell.strip() for cell in row):
                yield number, [_KEPT_AS_TEXT.sub(r"\1", _tidy(cell)) for cell in row]
    except csv.Error:
        number += 1
    raise SpreadsheetError(f'{path.name}, row {number}: a cell starts with a quote (") that is never closed. Close it.')


def _workbook(path: Path, data: bytes) -> list[Grid]:
    from openpyxl import load_workbook

    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > LARGEST_UNPACKED:
            raise SpreadsheetError(f"{path.name} unpacks to more than 1 GB. Import it in several parts.")
        with warnings.catch_warnings(action="ignore"):
            book = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
        return [Grid(sheet.title, "", partial(_sheet_rows, path, sheet)) for sheet in book.worksheets]
    except SpreadsheetError:
        raise
    except Exception as error:  # A damaged workbook makes openpyxl raise errors of every kind.
        raise _unreadable(path) from error


def _sheet_rows(path: Path, sheet: Any) -> Iterator[tuple[int, list[Content]]]:
    # Some programs state a wrong size, which would cut rows off.
    sheet.reset_dimensions()
    try:
        for number, cells in enumerate(sheet.iter_rows(), 1):
            row = [_content(cell) for cell in cells]
            if any(content != "" for content in row):
                yield number, row
    except Exception as error:
        raise _unreadable(path) from error


def _content(cell: Any) -> Content:
    """As near as can be to what the spreadsheet shows."""
    value = cell.value
    if isinstance(value, datetime.date):
        return value.date() if isinstance(value, datetime.datetime) else value
    if isinstance(value, bool) or not isinstance(value, int | float):
        # openpyxl leaves Excel's way to write a control character as it is.
        text = "" if value is None else str(value)
        return _tidy(re.sub("_x(00[01][0-9A-F]|005F)_", lambda match: chr(int(match[1], 16)), text))
    number, look = Decimal(f"{value:.15g}" if isinstance(value, float) else value), cell.number_format or ""
    if re.fullmatch("00+", look) and number == number.to_integral_value():
        return f"{number:0{len(look)}f}"
    return number.scaleb(2) if look.endswith("%") else number
