"""Turns the documents' values into rows, one document at a time."""

import datetime
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import ROUND_DOWN, Decimal
from pathlib import Path

from fieldmark.extraction.answers import Prediction
from fieldmark.extraction.errors import WrongCallError
from fieldmark.extraction.fields import Schema
from fieldmark.extraction.values import split_measure
from fieldmark.review.project import Project
from fieldmark.review.queue import Selection
from fieldmark.review.records import READ, Cell, Progress, Record, State
from fieldmark.review.spreadsheets.csv_writer import Sheets, csv_writer
from fieldmark.review.spreadsheets.notation import (
    FILE,
    ROW,
    STATUS,
    UNKNOWN,
    Column,
    Content,
    counted,
    field_columns,
    guarded,
    joined,
)
from fieldmark.review.spreadsheets.xlsx_writer import xlsx_writer

WRITERS = {".csv": csv_writer, ".xlsx": xlsx_writer}
FINISHED: tuple[State, ...] = ("confirmed", "accepted")


@dataclass(frozen=True)
class ExportReport:
    paths: tuple[Path, ...]
    documents: int
    left: int
    """Documents that are not in the files, because they are not confirmed or not read."""

    @property
    def message(self) -> str:
        done = f"Exported {counted(self.documents, 'document')} to {', '.join(map(str, self.paths))}."
        return f"{done} Left out {counted(self.left, 'unconfirmed document')}." if self.left else done


def export_values(
    project: Project,
    path: Path,
    *,
    everything: bool = False,
    confidence: bool = False,
    progress: Progress | None = None,
) -> ExportReport:
    """Confirmed and accepted documents, and with `everything` the predictions for all others that are read."""
    writer = WRITERS.get(path.suffix.lower())
    if writer is None:
        raise WrongCallError(f"{path} is not a name for a spreadsheet. End it in {' or '.join(WRITERS)}.")
    counts = project.queue.counts()
    states = READ if everything else FINISHED if counts["accepted"] else ("confirmed",)
    sheets = _sheets(project.schema, confidence=confidence, status=len(states) > 1)
    ids, documents = project.queue.ids(Selection(states)), 0
    with writer(path, sheets, project.path) as (paths, write):
        for done, record in enumerate(project.records(ids, predicted=everything or confidence), 1):
            # Someone may have reopened it since the list was made.
            if record.entry.state in states:
                documents += 1
                for table, row in _rows(record, sheets):
                    write(table, row)
            if progress:
                progress(done, len(ids))
    return ExportReport(tuple(paths), documents, max(0, counts.total() - documents))


def _sheets(schema: Schema, *, confidence: bool, status: bool) -> Sheets:
    documents = [Column(FILE), *field_columns(schema.fields.values(), confidence=confidence)]
    sheets: dict[str | None, list[Column]] = {None: [*documents, Column(STATUS)] if status else documents}
    for table, columns in schema.tables.items():
        sheets[table] = [Column(FILE), Column(ROW), *field_columns(columns.values(), confidence=confidence)]
    return sheets


def _rows(record: Record, sheets: Sheets) -> Iterator[tuple[str | None, list[Content]]]:
    state = record.entry.state
    own: dict[str, Content] = {FILE: guarded(record.entry.name), STATUS: state if state in FINISHED else "to review"}
    for table, columns in sheets.items():
        if table is None:
            yield None, _row(columns, own, record.cells(), record.prediction.fields if record.prediction else {})
            continue
        predicted = record.predicted_table(table)
        # One row of question marks tells a table that is not known from one that is empty.
        grid = record.grid(table) if predicted or table in record.tables else [{}]
        for index, cells in enumerate(grid):
            guesses = predicted.rows[index] if predicted and index < len(predicted.rows) else {}
            yield table, _row(columns, own | {ROW: Decimal(index + 1)}, cells, guesses)


def _row(
    columns: Sequence[Column], own: Mapping[str, Content], cells: Mapping[str, Cell], guesses: Mapping[str, Prediction]
) -> list[Content]:
    row = []
    for column in columns:
        if column.field is None:
            row.append(own[column.heading])
        elif (cell := cells.get(column.field.name)) is None:
            row.append("" if column.part == "confidence" else UNKNOWN)
        elif column.part == "confidence":
            row.append(_confidence(cell, guesses.get(column.field.name)))
        else:
            row.append(_content(column, [value.canonical for value in cell.answer]))
    return row


def _content(column: Column, values: list[str]) -> Content:
    assert column.field
    kind = column.field.type
    if kind == "measure":
        values = [split_measure(value)[column.part == "unit"] for value in values]
        kind = "text" if column.part == "unit" else "number"
    if len(values) == 1 and kind in ("amount", "number"):
        return Decimal(values[0])
    if len(values) == 1 and kind == "date":
        return datetime.date.fromisoformat(values[0])
    return guarded(joined(values) if column.field.many else " ".join(values))


def _confidence(cell: Cell, guess: Prediction | None) -> Content:
    if not isinstance(cell, Prediction):
        if cell.how != "accepted":
            return Decimal(1)
        if guess is None:
            return ""
        cell = guess
    # Rounding up could make a doubtful value look sure.
    return Decimal(str(cell.confidence)).quantize(Decimal("0.0001"), ROUND_DOWN)
