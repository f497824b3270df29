"""Writes CSV in UTF-8 with a byte-order mark, which is what makes Excel take it for UTF-8."""

import csv
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from decimal import Decimal
from pathlib import Path

from fieldmark.review.spreadsheets.notation import Content, Marks, Sheets, Write, defused, guarded


@contextmanager
def csv_writer(files: Sequence[Path], sheets: Sheets, marks: Marks) -> Iterator[Write]:
    with ExitStack() as opened:
        writers = {
            table: csv.writer(
                opened.enter_context(file.open("x", encoding="utf-8-sig", newline="")), delimiter=marks.separator
            )
            for table, file in zip(sheets, files, strict=True)
        }

        def write(table: str | None, row: Sequence[Content]) -> None:
            writers[table].writerow(_text(content, marks) for content in row)

        for table, columns in sheets.items():
            write(table, [guarded(column.heading) for column in columns])
        yield write


def _text(content: Content, marks: Marks) -> str:
    if isinstance(content, str):
        # Excel set to commas starts a cell after each, and only between commas is such a text put in quotes.
        return defused(content) if marks.separator == "," else defused(content).replace(",=", ",'=")
    return f"{content:f}".replace(".", marks.decimal) if isinstance(content, Decimal) else content.isoformat()
