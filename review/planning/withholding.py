"""Decisions that the fields have no room for at present: a value that does not fit its type, or a removed column."""

from collections.abc import Mapping
from typing import NamedTuple

from fieldmark.extraction.fields import Field
from fieldmark.review.records import Settled, SettledTable
from fieldmark.review.storage.packing import pack, unpack
from fieldmark.review.storage.store import Store

Cells = Mapping[str, Settled]


class Withheld(NamedTuple):
    field: Field
    """As it was when the decision stood."""
    rows: tuple[Cells, ...]
    """The whole table at that time, by which a cell finds its row again. A field is one row of one cell."""


class Withholding:
    """`name` is a field's or a table's, and `part` a column's or empty."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def put(self, document: int, name: str, part: str, withheld: Withheld) -> None:
        self._store.write(
            "INSERT INTO withheld (document_id, name, part, field, decided) VALUES (?, ?, ?, ?, ?)",
            [document, name, part, pack(withheld.field), pack(SettledTable(withheld.rows))],
        )

    def of(self, document: int, name: str, part: str) -> list[Withheld]:
        """Latest first."""
        sql = "SELECT field, decided FROM withheld WHERE document_id = ? AND name = ? AND part = ? ORDER BY id DESC"
        rows = self._store.rows(sql, [document, name, part])
        return [Withheld(unpack(Field, field), unpack(SettledTable, decided).rows) for field, decided in rows]


def cells_for(rows: list[dict[str, Settled]], withheld: Withheld) -> dict[int, Settled]:
    """The withheld cell of each row that is still known by most of its other cells."""
    name = withheld.field.name
    free = [(_traits(row, but=name), row.get(name)) for row in withheld.rows]
    cells = {}
    for index, row in enumerate(rows):
        own = _traits(row, but="")
        shares = [len(own & traits) / max(1, min(len(own), len(traits))) for traits, _cell in free]
        if max(shares, default=0) > 0.5 and (cell := free.pop(shares.index(max(shares)))[1]):
            cells[index] = cell
    return cells


def _traits(row: Cells, but: str) -> set[object]:
    """A place outlasts a change of type, which a canonical value may not."""
    return {value.places or value.canonical for name, cell in row.items() if name != but for value in cell.answer}
