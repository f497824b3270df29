"""Carries one document's decisions and prediction over to changed fields."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

from fieldmark.extraction.answers import Extraction, TablePrediction
from fieldmark.extraction.values import Conventions, conventions
from fieldmark.review.planning.plan import Plan, Slot, kept
from fieldmark.review.planning.rereading import reads_alike, reread
from fieldmark.review.planning.withholding import Withheld, Withholding, cells_for
from fieldmark.review.project import Project
from fieldmark.review.records import FIELDS_CHANGED, Record, Settled, SettledTable, Standing


class ToWithhold(NamedTuple):
    slot: Slot
    withheld: Withheld


@dataclass
class Carried:
    settled: dict[Slot, Settled | SettledTable]
    standing: Standing
    to_withhold: list[ToWithhold]
    unfit: int
    """Values of hers that the new types cannot read."""


class Carrier:
    """It only reads, and by the names that the project still has."""

    def __init__(self, project: Project, plan: Plan, record: Record) -> None:
        self._plan, self._record, self._withholding = plan, record, Withholding(project.store)
        self._to_withhold: list[ToWithhold] = []
        self._unfit = 0
        self._lost = False

        @cache
        def habits() -> Conventions:
            return conventions(plan.locale, project.documents.words(record.entry.id).text)

        self._habits = habits

    def carried(self) -> Carried:
        slots, entry = kept(self._plan.slots), self._record.entry
        found = {slot: (self._table if slot.is_table else self._field)(slot) for slot in slots}
        # The machine's values count only while the whole document is the machine's.
        settled = {
            slot: one for slot, one in found.items() if one and (one.how != "accepted" or entry.state == "accepted")
        }
        lacking = [slot for slot in slots if not _complete(slot, settled.get(slot))]
        # What a finished document lacked before this change, she had chosen to leave open.
        reopened = self._lost or (not self._plan.from_now_on and any(map(_arrives, lacking)))
        standing = Standing(entry.state, entry.note)
        if not lacking and standing == Standing("to review", FIELDS_CHANGED):
            standing = Standing("confirmed")
        elif reopened and entry.state == "confirmed":
            standing = Standing("to review", FIELDS_CHANGED)
        elif reopened and entry.state == "accepted":
            standing = Standing("to review")
            settled = {slot: one for slot, one in settled.items() if one.how != "accepted"}
        return Carried(settled, standing, self._to_withhold, self._unfit)

    def _field(self, slot: Slot) -> Settled | None:
        if not slot.origin:
            return None
        old = slot.origin.field
        if standing := self._record.fields.get(old.name):
            fitted = reread(standing, old, slot.final, self._habits)
            self._lost |= not fitted
            if not fitted and standing.how != "accepted":
                self._to_withhold.append(ToWithhold(slot, Withheld(old, ({old.name: standing},))))
                self._unfit += 1
            return fitted
        for field, (row,) in self._withholding.of(self._record.entry.id, old.name, "")[:1]:
            return reread(row[field.name], field, slot.final, self._habits)
        return None

    def _table(self, slot: Slot) -> SettledTable | None:
        table = self._record.tables.get(slot.origin.field.name) if slot.origin else None
        if not (table and slot.origin):
            return None
        old_rows = [dict(row) for row in table.rows]
        rows: list[dict[str, Settled]] = [{} for _row in old_rows]
        for column in slot.columns:
            if not column.origin:
                continue
            old = column.origin.field
            cells = {index: (row[old.name], old) for index, row in enumerate(old_rows) if old.name in row}
            standing = set(cells)
            if len(cells) < len(rows) and not column.removed:
                for withheld in self._withholding.of(self._record.entry.id, slot.origin.field.name, old.name):
                    cells = {at: (cell, withheld.field) for at, cell in cells_for(old_rows, withheld).items()} | cells
            for index, (cell, field) in cells.items() if not column.removed else ():
                if fitted := reread(cell, field, column.final, self._habits):
                    rows[index][column.field.name] = fitted
                    standing.discard(index)
            self._lost |= bool(standing) and not column.removed
            if standing and table.how != "accepted":
                self._to_withhold.append(ToWithhold(column, Withheld(old, table.rows)))
                self._unfit += 0 if column.removed else len(standing)
        below = _unchanged(slot.columns)
        whole = len(below) == len(kept(slot.columns))
        guesses = tuple({new: row[old] for old, new in below.items() if old in row} for row in table.below if whole)
        return replace(table, rows=tuple(rows), below=guesses)


def _arrives(slot: Slot) -> bool:
    """It is new or comes back, or one of its columns does."""
    return not slot.origin or slot.origin.removed or any(map(_arrives, kept(slot.columns)))


def _complete(slot: Slot, settled: Settled | SettledTable | None) -> bool:
    if isinstance(settled, SettledTable):
        return settled.whole and all(len(row) == len(kept(slot.columns)) for row in settled.rows)
    return settled is not None


def _unchanged(slots: list[Slot]) -> Mapping[str, str]:
    """Old and new names, where a prediction for the old is one for the new."""
    return {
        slot.origin.field.name: slot.field.name
        for slot in kept(slots)
        if slot.origin
        and not slot.origin.removed
        and reads_alike(slot.origin.field, slot.final)
        and slot.origin.field.keyed == slot.field.keyed
    }


def has_arrivals(plan: Plan) -> bool:
    return any(map(_arrives, kept(plan.slots)))


def needs_predicting(plan: Plan) -> bool:
    groups = [plan.slots, *(table.columns for table in kept(plan.slots))]
    return any(len(_unchanged(group)) < len(kept(group)) for group in groups)


def carried_prediction(plan: Plan, old: Extraction) -> Extraction:
    """What still holds of a prediction, under the new names."""
    names, tables = _unchanged(plan.slots), {}
    for slot in kept(plan.slots):
        table, columns = old.tables.get(slot.origin.field.name) if slot.origin else None, _unchanged(slot.columns)
        if table and len(columns) == len(kept(slot.columns)):
            rows = tuple({new: row[name] for name, new in columns.items() if name in row} for row in table.rows)
            tables[slot.field.name] = TablePrediction(rows, table.confidence)
    return replace(
        old, fields={new: old.fields[name] for name, new in names.items() if name in old.fields}, tables=tables
    )
