"""How she wants her exports: which columns, in what order, under which headings, and with which marks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from fieldmark.extraction.fields import Schema
from fieldmark.review.decisions.predictions import ACCEPT
from fieldmark.review.project import Project
from fieldmark.review.spreadsheets.formats import FORMATS
from fieldmark.review.spreadsheets.notation import FILE, ROW, STATUS, Column, Marks, field_columns
from fieldmark.review.storage.packing import pack, unpack

SETTING = "export layout"
DOCUMENTS = ""
"""Stands for the documents' own sheet among those of the tables."""


class Choice(NamedTuple):
    name: str
    """The column's standard heading."""
    heading: str
    included: bool = True


@dataclass(frozen=True)
class Arrangement:
    sheets: Mapping[str, tuple[Choice, ...]] = field(default_factory=dict)
    marks: Marks = field(default_factory=Marks)
    suffix: str = ".csv"
    """Of one of the `FORMATS`."""

    def choices(self, sheet: str, columns: Sequence[Column]) -> tuple[Choice, ...]:
        """Hers for the columns that there are now. A column that is new comes last, so that no other moves."""
        names = [column.heading for column in columns]
        kept = {choice.name: choice for choice in self.sheets.get(sheet, ()) if choice.name in names}
        return (*kept.values(), *(Choice(name, name) for name in names if name not in kept))


def standard_sheets(schema: Schema, *, confidence: bool, status: bool) -> dict[str | None, list[Column]]:
    documents = [Column(FILE), *field_columns(schema.fields.values(), confidence=confidence)]
    sheets: dict[str | None, list[Column]] = {None: [*documents, Column(STATUS)] if status else documents}
    for table, columns in schema.tables.items():
        sheets[table] = [Column(FILE), Column(ROW), *field_columns(columns.values(), confidence=confidence)]
    return sheets


def has_status(project: Project) -> bool:
    """A program that reads her file each day needs the same columns, whether or not a row is accepted that day."""
    return bool(project.settings.get(ACCEPT) or project.queue.counts()["accepted"])


def remembered(project: Project) -> Arrangement:
    """With a choice for each column that there is now."""
    try:
        hers = unpack(Arrangement, project.settings.get(SETTING, "{}"))
    except ValueError as error:
        raise project.store.damaged() from error
    if hers.suffix not in FORMATS:  # The project was last used with a Fieldmark that has more formats.
        hers = replace(hers, suffix=Arrangement.suffix)
    sheets = standard_sheets(project.schema, confidence=False, status=has_status(project))
    named = {table or DOCUMENTS: columns for table, columns in sheets.items()}
    return replace(hers, sheets={sheet: hers.choices(sheet, columns) for sheet, columns in named.items()})


def remember(project: Project, arrangement: Arrangement) -> None:
    project.settings.set(SETTING, pack(arrangement))
