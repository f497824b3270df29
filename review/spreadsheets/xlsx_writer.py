"""Writes one workbook, with real dates and numbers, and a sheet for each table."""

import datetime
import io
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory

from fieldmark.review.spreadsheets.notation import (
    FILE,
    Column,
    Content,
    Marks,
    Sheets,
    SpreadsheetError,
    Write,
    guarded,
)

EXACT_DIGITS = 15
"""Excel rounds a longer number, so it is written as text."""
FIRST_DAY = datetime.date(1900, 3, 1)
"""Excel counts earlier days wrongly or not at all."""
LONGEST_TITLE = 31


def sheet_titles(tables: Sequence[str]) -> dict[str | None, str]:
    """Each table's name, unless Excel would refuse it."""
    titles: dict[str | None, str] = {None: "Documents"}
    for number, table in enumerate(tables, 1):
        fits = len(table) <= LONGEST_TITLE and "'" not in table and table.casefold() not in ("documents", "history")
        titles[table] = table if fits else f"{table[:24].replace(chr(39), '')} ({number})"
    return titles


@contextmanager
def xlsx_writer(files: Sequence[Path], sheets: Sheets, marks: Marks) -> Iterator[Write]:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    with TemporaryDirectory() as scratch:
        packed = io.BytesIO()
        book = Workbook(packed, {"constant_memory": True, "tmpdir": scratch})
        looks = {
            "heading": book.add_format({"bold": True}),
            "text": book.add_format({"num_format": "@"}),
            "date": book.add_format({"num_format": "yyyy-mm-dd"}),
            "amount": book.add_format({"num_format": "#,##0.00######"}),
        }
        titles = sheet_titles([table for table in sheets if table is not None])
        pages = {table: book.add_worksheet(titles[table]) for table in sheets}
        written = dict.fromkeys(sheets, 1)
        for table, columns in sheets.items():
            pages[table].freeze_panes(1, 1)
            for index, column in enumerate(columns):
                pages[table].set_column(index, index, _width(column))
                pages[table].write_string(0, index, guarded(column.heading), looks["heading"])

        def write(table: str | None, row: Sequence[Content]) -> None:
            page, at = pages[table], written[table]
            for index, (column, content) in enumerate(zip(sheets[table], row, strict=True)):
                if isinstance(content, Decimal) and len(content.as_tuple().digits) <= EXACT_DIGITS:
                    money = column.field and column.field.type == "amount" and column.part == "value"
                    fault = page.write_number(at, index, content, looks["amount"] if money else None)
                elif isinstance(content, datetime.date) and content >= FIRST_DAY:
                    fault = page.write_datetime(at, index, content, looks["date"])
                else:
                    text = f"{content:f}" if isinstance(content, Decimal) else str(content)
                    fault = text and page.write_string(at, index, text, looks["text"])
                if fault:
                    raise SpreadsheetError(
                        f"A workbook cannot hold {column.heading} of {row[0]}: Excel takes no more than 32,767 "
                        "characters in a cell and 1,048,576 rows. Export as CSV instead."
                    )
            written[table] += 1

        try:
            yield write
        finally:
            try:
                book.close()
            except FileCreateError as error:
                # XlsxWriter leaves its archive open, which would complain once the memory under it is gone.
                traceback.clear_frames(error.args[0].__traceback__)
                raise error.args[0] from None
        files[0].write_bytes(packed.getvalue())


def _width(column: Column) -> int:
    wordy = column.heading == FILE or (column.field and column.field.type == "text" and column.part == "value")
    return max(len(column.heading) + 2, 32 if wordy else 14)
