"""How a value comes to be settled."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from fieldmark.extraction.answers import Answer, Row
from fieldmark.extraction.fields import Schema
from fieldmark.review.records import Cell, How, Record, Settled, SettledTable

LOOKED_AT: tuple[How, ...] = ("fixed", "checked")


def same(a: Answer, b: Answer) -> bool:
    """The same values, wherever on the page they were taken from."""
    return sorted(value.canonical for value in a) == sorted(value.canonical for value in b)


def rows_agree(rows: Sequence[Row], others: Sequence[Row]) -> bool:
    """The same number of rows, with the same values in the cells that both know."""
    return len(rows) == len(others) and all(
        same(row[column], other[column])
        for row, other in zip(rows, others, strict=True)
        for column in row.keys() & other
    )


def complete(schema: Schema, fields: Mapping[str, Settled], tables: Mapping[str, SettledTable]) -> bool:
    """Every field is settled, and every cell of every table."""
    return fields.keys() >= schema.fields.keys() and all(
        name in tables and tables[name].whole and all(row.keys() >= columns.keys() for row in tables[name].rows)
        for name, columns in schema.tables.items()
    )


def decided(shown: Cell | None, answer: Answer) -> Settled:
    """A person looked at what was shown, and gave this answer."""
    agreed = shown is not None and same(shown.answer, answer)
    fixed_before = isinstance(shown, Settled) and shown.how == "fixed"
    return Settled(answer, "checked" if agreed and not fixed_before else "fixed")


def waved_through(shown: Cell | None, how: How) -> Settled:
    """What was shown stands, and what a person has settled keeps its mark."""
    if isinstance(shown, Settled) and shown.how != "accepted":
        return shown
    return Settled(shown.answer if shown else (), how)


def settled_row(row: Mapping[str, Cell], columns: Iterable[str], how: How) -> dict[str, Settled]:
    return {column: waved_through(row.get(column), how) for column in columns}


def graded(record: Record, name: str, table: SettledTable) -> SettledTable:
    """Marks a table as one value. A row that was deleted leaves no fixed cell, so the rows are compared too."""
    before, shown = record.tables.get(name), record.rows().get(name, ())
    hows = {cell.how for row in table.rows for cell in row.values()}
    kept = rows_agree(table.answers, shown if table.whole else shown[: len(table.rows)])
    if "fixed" in hows or not kept or (before and before.how == "fixed"):
        return replace(table, how="fixed")
    return replace(table, how="passed" if "passed" in hows else "checked")


def all_settled(schema: Schema, record: Record, how: How) -> dict[str, Settled | SettledTable]:
    """Every field and table as it stands, with `how` on whatever no person has settled."""
    cells = record.cells()
    everything: dict[str, Settled | SettledTable] = {
        name: waved_through(cells.get(name), how) for name in schema.fields
    }
    for name, columns in schema.tables.items():
        rows = (settled_row(row, columns, how) for row in record.grid(name))
        filled = tuple(row for row in rows if any(cell.answer for cell in row.values()))
        before = record.tables.get(name, SettledTable((), how=how))
        keeps_mark = before.how == "fixed" or (before.whole and before.rows == filled and before.how != "accepted")
        everything[name] = SettledTable(filled, whole=True, how=before.how if keeps_mark else how)
    return everything
