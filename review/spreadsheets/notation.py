"""What export and import agree on: the columns, where a table's file is, and how text is kept from being run."""

import datetime
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Literal, NamedTuple

from fieldmark.extraction.errors import FieldmarkError
from fieldmark.extraction.fields import Field

UNKNOWN = "?"
FILE, ROW, STATUS = "file", "row", "status"

Content = str | Decimal | datetime.date
"""What a cell holds. A text has been through `guarded`."""

LOST = r"#(?:N/A|NV|REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!|SPILL!|BEZUG!|WERT!|###+)"
"""What a spreadsheet shows in the place of a value that it has lost."""
ROUNDED = r"\d[.,]\d+E\+\d\d"
"""What it makes of a long code."""

_MARK = rf"(?:\?|{LOST}|{ROUNDED})\Z"
_FORMULA = "[=+@＝＋＠－-]"
_STARTS_FORMULA = re.compile(rf"\A(?=\s*{_FORMULA}|[\t\r])|(?<=;)(?==)")
_NEEDS_GUARD = re.compile(rf"\A(?='+(?:\s*{_FORMULA}|[\t\r])|'*{_MARK})|(?<=;)(?='+=)")
_GUARD = re.compile(rf"\A'(?='*(?:\s*{_FORMULA}|[\t\r]|{_MARK}))|(?<=;)'(?='*=)")


class SpreadsheetError(FieldmarkError):
    """A whole file cannot be read or written."""


class Marks(NamedTuple):
    """For CSV. A workbook holds real numbers, which Excel shows in the computer's own way."""

    separator: Literal[",", ";", "\t", "|"] = ","
    decimal: Literal[".", ","] = "."


class Column(NamedTuple):
    heading: str
    field: Field | None = None
    """None for `file`, `row` and `status`."""
    part: Literal["value", "unit", "confidence"] = "value"


Sheets = Mapping[str | None, Sequence[Column]]
"""The columns of the documents' sheet, under None, and then of each table's."""
Write = Callable[[str | None, Sequence[Content]], None]
"""Adds a row to a sheet."""


def field_columns(fields: Iterable[Field], *, confidence: bool) -> Iterator[Column]:
    for field in fields:
        yield Column(field.name, field)
        if field.type == "measure":
            yield Column(f"{field.name}_unit", field, "unit")
        if confidence:
            yield Column(f"{field.name}_confidence", field, "confidence")


def table_path(path: Path, table: str) -> Path:
    return path.with_name(f"{path.stem}.{table}{path.suffix}")


def guarded(text: str) -> str:
    """Puts an apostrophe before a text that import would take for a mark such as `?`, or for one that was defused."""
    return _NEEDS_GUARD.sub("'", text)


def defused(text: str) -> str:
    """Puts an apostrophe before a formula. Excel set to semicolons also starts a cell after each semicolon."""
    return _STARTS_FORMULA.sub("'", text)


def restored(text: str) -> str:
    """Undoes `guarded` and `defused`."""
    return _GUARD.sub("", text)


def joined(values: Iterable[str]) -> str:
    return " | ".join(value.replace("|", r"\|") for value in values)


def parted(text: str) -> list[str]:
    return [part.strip().replace(r"\|", "|") for part in re.split(r"(?<!\\)\|", text) if part.strip()]
