"""The formats that can be exported. The command line, the window's dialogs and batches all go by `FORMATS`."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import NamedTuple

from fieldmark.extraction.errors import WrongCallError
from fieldmark.review.spreadsheets.csv_writer import csv_writer
from fieldmark.review.spreadsheets.notation import Marks, Sheets, Write, table_path
from fieldmark.review.spreadsheets.xlsx_writer import xlsx_writer
from fieldmark.review.translation import _

Placing = Callable[[Sequence[Path]], AbstractContextManager[list[Path]]]
"""Gives a draft to write for each path, and puts the drafts in place when all went well."""


class Format(NamedTuple):
    title: str
    writer: Callable[[Sequence[Path], Sheets, Marks], AbstractContextManager[Write]]
    """Is given the files to make, and gives the function that adds a row. The files must be whole when it ends."""
    file_per_table: bool = False
    """Otherwise one file holds all sheets."""
    uses_marks: bool = False
    """The window then lets her choose the separator and the decimal mark."""

    def paths(self, path: Path, sheets: Sheets) -> list[Path]:
        return [path, *(table_path(path, table) for table in sheets if table and self.file_per_table)]

    @contextmanager
    def writing(self, path: Path, sheets: Sheets, marks: Marks, placing: Placing) -> Iterator[Write]:
        with placing(self.paths(path, sheets)) as drafts, self.writer(drafts, sheets, marks) as write:
            yield write


FORMATS = {
    ".csv": Format(_("CSV"), csv_writer, file_per_table=True, uses_marks=True),
    ".xlsx": Format(_("Excel workbook"), xlsx_writer),
}


def format_of(path: Path) -> Format:
    if path.suffix.lower() not in FORMATS:
        raise WrongCallError(f"{path} is not a name for a spreadsheet. End it in {' or '.join(FORMATS)}.")
    return FORMATS[path.suffix.lower()]
