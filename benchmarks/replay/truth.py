"""A corpus's true values, and how a value is compared with them."""

import csv
import unicodedata
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from pathlib import Path

from fieldmark.extraction.answers import Answer
from fieldmark.extraction.fields import Field, Schema

Wanted = tuple[str, ...] | None
"""Canonical values. None is "not known"."""
Cells = dict[str, Wanted]


@dataclass(frozen=True)
class Values:
    fields: Cells
    tables: dict[str, list[Cells] | None]
    """None for a table of which any cell is not known."""

    @property
    def keys_to_type(self) -> int:
        """With a Tab after each value that is known."""
        rows = [self.fields, *(row for rows in self.tables.values() for row in rows or ())]
        return sum(len("|".join(wanted)) + 1 for row in rows for wanted in row.values() if wanted is not None)


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold().replace("&", "and")))


def essence(field: Field, canonical: str) -> Hashable:
    """Text is the same whatever its case, spaces and punctuation, and a figure whatever zeros it ends in."""
    if field.type in ("amount", "number", "measure"):
        figure, _, unit = canonical.partition(" ")
        with suppress(InvalidOperation):
            return Decimal(figure), letters(unit).removesuffix("s")
    return canonical if field.type == "date" else letters(canonical)


def alike(field: Field, some: Iterable[str], others: Iterable[str]) -> bool:
    return {essence(field, text) for text in some} - {""} == {essence(field, text) for text in others} - {""}


def is_right(field: Field, answer: Answer, wanted: Wanted) -> bool:
    return wanted is None or alike(field, (value.canonical for value in answer), wanted)


def read_values(path: Path, schema: Schema) -> dict[str, Values]:
    """By file name, from a corpus's truth.csv or from an export."""
    tables: dict[str, dict[str, list[Cells]]] = {name: {} for name in schema.tables}
    for name, columns in schema.tables.items():
        for row in _rows(path.with_suffix(f".{name}.csv")):
            tables[name].setdefault(row["file"], []).append(_cells(row, columns))

    def table(name: str, file: str) -> list[Cells] | None:
        rows = tables[name].get(file, [])
        return None if any(None in row.values() for row in rows) else rows

    return {
        row["file"]: Values(_cells(row, schema.fields), {name: table(name, row["file"]) for name in tables})
        for row in _rows(path)
    }


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def _cells(row: Mapping[str, str], fields: Mapping[str, Field]) -> Cells:
    def wanted(name: str, field: Field) -> Wanted:
        text = row.get(name, "?").strip()
        if text == "?":
            return None
        if text and field.type == "measure":
            text += f" {row[f'{name}_unit']}"
        return tuple(filter(None, map(str.strip, text.split("|") if field.many else [text])))

    return {name: wanted(name, field) for name, field in fields.items()}


def score(schema: Schema, true: Mapping[str, Values], exported: Mapping[str, Values]) -> tuple[Counter[str], int]:
    """The wrong values by field and column, and the number of values. A missing or surplus cell is a wrong one."""
    wrong: Counter[str] = Counter()
    count = 0
    for file, values in true.items():
        got = exported[file]
        for name, wanted in values.fields.items():
            if wanted is not None:
                count += 1
                wrong[name] += not alike(schema.fields[name], got.fields[name] or (), wanted)
        for table, rows in values.tables.items():
            for name, column in schema.tables[table].items() if rows is not None else ():
                ours, theirs = (
                    Counter(essence(column, text) for row in side for text in row[name] or ())
                    for side in (got.tables[table] or (), rows or ())
                )
                cells = max(ours.total(), theirs.total())
                count += cells
                wrong[f"{table}.{name}"] += cells - (ours & theirs).total()
    return +wrong, count
