"""Gives fields, tables and columns their new names wherever the project file mentions them."""

import json
from collections.abc import Mapping
from itertools import count

from fieldmark.review.planning.plan import REMOVED, Plan, Slot
from fieldmark.review.storage.store import Store

_NAMED = ("decisions", "answers", "steps", "withheld", "shelved")
_BETWEEN = "|"
"""No name starts with it, so two fields can swap their names by way of it."""


def stored_names(plan: Plan) -> dict[Slot, str]:
    """A removed field steps aside, so that another can have its name without getting its decisions."""
    names: dict[Slot, str] = {}
    for group in (plan.slots, *(slot.columns for slot in plan.slots)):
        taken = {slot.origin.field.name for slot in group if slot.origin}
        for slot in group:
            if not slot.removed:
                names[slot] = slot.field.name
            elif slot.origin and REMOVED.search(slot.origin.field.name):
                names[slot] = slot.origin.field.name
            elif slot.origin:
                marks = (f" [removed {number}]" if number > 1 else " [removed]" for number in count(1))
                names[slot] = next(name for mark in marks if (name := slot.origin.field.name + mark) not in taken)
                taken.add(names[slot])
    return names


def _moves(slots: list[Slot], names: Mapping[Slot, str]) -> dict[str, str]:
    return {slot.origin.field.name: names[slot] for slot in slots if slot.origin}


def rename(store: Store, plan: Plan, names: Mapping[Slot, str]) -> None:
    _rename_drafts(store, plan)
    for table in plan.slots:
        if table.origin:
            _rename_columns(store, table.origin.field.name, _moves(table.columns, names))
    for holder in _NAMED:
        _swap(store, f"UPDATE {holder} SET name = :new WHERE name = :old", _moves(plan.slots, names))


def _swap(store: Store, sql: str, moves: Mapping[str, str], **more: str) -> None:
    moves = {old: new for old, new in moves.items() if old != new}
    for old, new in moves.items():
        store.write(sql, {"old": old, "new": _BETWEEN + new, **more})
    for new in moves.values():
        store.write(sql, {"old": _BETWEEN + new, "new": new, **more})


def _rename_columns(store: Store, table: str, moves: Mapping[str, str]) -> None:
    if all(old == new for old, new in moves.items()):
        return

    def renamed(text: str | None) -> str | None:
        if text is None:
            return None
        packed = json.loads(text)
        for key in packed.keys() & {"rows", "below"}:
            packed[key] = [{moves.get(name, name): cell for name, cell in row.items()} for row in packed[key]]
        return json.dumps(packed, ensure_ascii=False, separators=(",", ":"))

    for id in store.column("SELECT id FROM decisions WHERE kind = 'table' AND name = ?", [table]):
        [texts] = store.rows("SELECT before, after, predicted FROM decisions WHERE id = ?", [id])
        store.write(
            "UPDATE decisions SET before = ?, after = ?, predicted = ? WHERE id = ?", [*map(renamed, texts), id]
        )
    _swap(store, "UPDATE withheld SET part = :new WHERE part = :old AND name = :table", moves, table=table)


def _rename_drafts(store: Store, plan: Plan) -> None:
    """Text that was typed for a removed field and never confirmed goes with the field."""
    live = {slot.origin.field.name: slot for slot in plan.slots if slot.origin and not slot.removed}
    drafts = store.rows("SELECT document_id, key, text FROM drafts")
    store.write("DELETE FROM drafts")
    for document, key, text in drafts:
        name, *cell = key.split("/")
        if slot := live.get(name):
            columns = {one.origin.field.name: one for one in slot.columns if one.origin and not one.removed}
            if not cell or cell[-1] in columns:
                tail = [cell[0], columns[cell[-1]].field.name] if cell else []
                store.write("INSERT INTO drafts VALUES (?, ?, ?)", [document, "/".join([slot.field.name, *tail]), text])
