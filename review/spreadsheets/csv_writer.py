"""Writes comma-separated UTF-8 with a byte-order mark, which is what makes Excel take it for UTF-8."""

import csv
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from decimal import Decimal
from pathlib import Path

from fieldmark.review.spreadsheets.notation import Column, Content, defused, guarded, table_path
from fieldmark.review.spreadsheets.replacing import replacing

Sheets = Mapping[str | None, Sequence[Column]]
"""The columns of the documents' sheet, under None, and then of each table's."""
Write = Callable[[str | None, Sequence[Content]], None]
"""Adds a row to a sheet."""


@contextmanager
def csv_writer(path: Path, sheets: Sheets, project: Path) -> Iterator[tuple[list[Path], Write]]:
    paths = [path if table is None else table_path(path, table) for table in sheets]
    with replacing(paths, project) as drafts, ExitStack() as files:
        writers = {
            table: csv.writer(files.enter_context(draft.open("x", encoding="utf-8-sig", newline="")))
            for table, draft in zip(sheets, drafts, strict=True)
        }

        def write(table: str | None, row: Sequence[Content]) -> None:
            writers[table].writerow(map(_text, row))

        for table, columns in sheets.items():
            write(table, [guarded(column.heading) for column in columns])
        yield paths, write


def _text(content: Content) -> str:
    if isinstance(content, str):
        return defused(content)
    return f"{content:f}" if isinstance(content, Decimal) else content.isoformat()
