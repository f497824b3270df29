"""Writes CSV in UTF-8 with a byte-order mark, which is what makes Excel take it for UTF-8."""

import csv
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from decimal import Decimal
from pathlib import Path

from fieldmark.review.spreadsheets.notation import Column, Content, Marks, defused, guarded, table_path

Sheets = Mapping[str | None, Sequence[Column]]
"""The columns of the documents' sheet, under None, and then of each table's."""
Write = Callable[[str | None, Sequence[Content]], None]
"""Adds a row to a sheet."""
Placing = Callable[[Sequence[Path]], AbstractContextManager[list[Path]]]
"""Gives a draft to write for each path, and puts the drafts in place when all went well."""


@contextmanager
def csv_writer(path: Path, sheets: Sheets, marks: Marks, placing: Placing) -> Iterator[tuple[list[Path], Write]]:
    paths = [path if table is None else table_path(path, table) for table in sheets]
    with placing(paths) as drafts, ExitStack() as files:
        writers = {
            table: csv.writer(
                files.enter_context(draft.open("x", encoding="utf-8-sig", newline="")), delimiter=marks.separator
            )
            for table, draft in zip(sheets, drafts, strict=True)
        }

        def write(table: str | None, row: Sequence[Content]) -> None:
            writers[table].writerow(_text(content, marks) for content in row)

        for table, columns in sheets.items():
            write(table, [guarded(column.heading) for column in columns])
        yield paths, write


def _text(content: Content, marks: Marks) -> str:
    if isinstance(content, str):
        # Excel set to commas starts a cell after each, and only between commas is such a text put in quotes.
        return defused(content) if marks.separator == "," else defused(content).replace(",=", ",'=")
    return f"{content:f}".replace(".", marks.decimal) if isinstance(content, Decimal) else content.isoformat()
