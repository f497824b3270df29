"""Keeps her export's columns, and what is known to have gone out, true through a change of fields."""

import json
from collections.abc import Mapping
from dataclasses import replace

from fieldmark.review.batches import Values
from fieldmark.review.planning.plan import Plan, Slot, kept
from fieldmark.review.project import Project
from fieldmark.review.spreadsheets.arrangement import DOCUMENTS, SETTING, Choice, remember, remembered
from fieldmark.review.spreadsheets.notation import FILE
from fieldmark.review.storage.store import Store


def arrange_like_hers(project: Project, plan: Plan) -> None:
    """Her own columns come first, so that the rows can be pasted under those that she has."""
    if plan.like_hers:
        hers = {slot.field.name: slot.heading for slot in plan.fields() if slot.heading}
        choices = (Choice(one.name, hers.get(one.name, one.name)) for one in remembered(project).sheets[DOCUMENTS])
        columns = tuple(sorted(choices, key=lambda one: one.name == FILE))
        remember(project, replace(plan.like_hers, sheets={DOCUMENTS: columns}))


def carry_arrangement(project: Project, plan: Plan) -> None:
    """Call it while the project still has its old fields. A heading that she chose herself stays."""
    if project.settings.get(SETTING) is None:
        return
    hers = remembered(project)
    sheets = {DOCUMENTS: _renamed(hers.sheets[DOCUMENTS], plan.fields())}
    for table in kept(plan.slots):
        if table.origin and table.origin.field.name in hers.sheets:
            sheets[table.field.name] = _renamed(hers.sheets[table.origin.field.name], kept(table.columns))
    remember(project, replace(hers, sheets=sheets))


def _renamed(choices: tuple[Choice, ...], slots: list[Slot]) -> tuple[Choice, ...]:
    moves = {
        slot.origin.field.name + end: slot.field.name + end for slot in slots if slot.origin for end in ("", "_unit")
    }
    own = {name: name for name in ("file", "row", "status")}
    return tuple(
        Choice(new, new if choice.heading == choice.name else choice.heading, choice.included)
        for choice in choices
        if (new := (own | moves).get(choice.name))
    )


def carry_posted(store: Store, document: int, moves: Mapping[str, str], before: Values, after: Values) -> None:
    """A value that has only changed its name or its form still counts as the one that went out."""
    sql = "SELECT export_id, posted FROM exported WHERE document_id = ? AND posted IS NOT NULL"
    for batch, text in store.rows(sql, [document]):
        posted = {
            moves[name]: after.get(moves[name], value) if value == before.get(name) else value
            for name, value in json.loads(text).items()
            if name in moves
        }
        sql = "UPDATE exported SET posted = ? WHERE document_id = ? AND export_id = ?"
        store.write(sql, [json.dumps(posted, ensure_ascii=False), document, batch])
