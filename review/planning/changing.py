"""Changes a project's fields in one transaction, or says beforehand what that would do."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from fieldmark.extraction.fields import Schema
from fieldmark.extraction.fields_file import check_schema
from fieldmark.extraction.values import conventions
from fieldmark.review.batches import values_of
from fieldmark.review.decisions.log import EDITION, FieldsChangedError, Log
from fieldmark.review.decisions.splitting.pieces import Shelved
from fieldmark.review.documents.queue import Selection
from fieldmark.review.lists.catalogue import Link
from fieldmark.review.planning import exports, renaming
from fieldmark.review.planning.carrying import Carried, Carrier, needs_predicting
from fieldmark.review.planning.entering import Entering
from fieldmark.review.planning.from_project import REMOVED_FIELDS
from fieldmark.review.planning.plan import Plan, Slot, schema_of
from fieldmark.review.planning.rereading import reads_alike, reread
from fieldmark.review.project import Project
from fieldmark.review.records import READ, Progress, Record, Settled, SettledTable
from fieldmark.review.storage.packing import pack, unpack
from fieldmark.review.storage.store import listed


@dataclass
class Outcome:
    to_review: int = 0
    """Finished documents that need a look again."""
    finished_again: int = 0
    unfit: int = 0
    """Values that do not fit their new type."""

    def count(self, record: Record, carried: Carried) -> None:
        moved = record.entry.state != carried.standing.state
        self.to_review += moved and carried.standing.state == "to review"
        self.finished_again += moved and carried.standing.state == "confirmed"
        self.unfit += carried.unfit


def _all_known(plan: Plan, names: Mapping[Slot, str]) -> Schema:
    """Every field that the project has or had, as it was, under these names."""

    def as_it_was(slot: Slot) -> Slot:
        assert slot.origin
        columns = [as_it_was(column) for column in slot.columns if column.origin]
        return Slot(replace(slot.origin.field, name=names.get(slot, slot.origin.field.name)), columns=columns)

    return schema_of(as_it_was(slot) for slot in plan.slots if slot.origin)


def _carried(project: Project, plan: Plan, progress: Progress | None) -> Iterator[tuple[Record, Carried]]:
    """In the order in which they taught, which a change must keep."""
    log = Log(project.store, _all_known(plan, {}), plan.edition)
    sql = "SELECT id FROM documents WHERE id IN (SELECT value FROM json_each(?)) ORDER BY taught, id"
    ids = project.store.column(sql, [listed(project.queue.ids(Selection(READ)))])
    for done, id in enumerate(ids, 1):
        record = log.record(id, predicted=False)
        yield record, Carrier(project, plan, record).carried()
        if progress:
            progress(done, len(ids))


def foresee(project: Project, plan: Plan, progress: Progress | None = None) -> Outcome:
    plan.reunite()
    outcome = Outcome()
    for record, carried in _carried(project, plan, progress):
        outcome.count(record, carried)
    return outcome


def create(path: Path, plan: Plan) -> None:
    with Project.create(path, check_schema(plan.schema().described(), path.name)) as project:
        project.lists.replace_all(_links(plan))
        exports.arrange_like_hers(project, plan)


def change_fields(path: Path, plan: Plan, progress: Progress | None = None) -> Outcome:
    """Any `Project` that is open on the file refuses to work afterwards, and has to be opened again."""
    plan.reunite()
    schema, outcome = check_schema(plan.schema().described(), path.name), Outcome()
    with Project.open(path) as project, project.store.writing():
        if project.settings.get(EDITION, 0) != plan.edition:
            raise FieldsChangedError(path)
        names, carried = renaming.stored_names(plan), {}
        for record, one in _carried(project, plan, None):
            outcome.count(record, one)
            carried[record.entry.id] = one, values_of(record)
        anew = needs_predicting(plan) or plan.locale != project.schema.locale
        anew |= project.lists.replace_all(_links(plan))
        exports.carry_arrangement(project, plan)
        _reread_displaced(project, plan)
        renaming.rename(project.store, plan, names)
        project.settings.set("fields", schema.described())
        project.settings.set(REMOVED_FIELDS, _removed(plan, names).described())
        project.settings.set(EDITION, plan.edition + 1)
        entering = Entering(project, plan, names, schema, anew)
        for done, (id, (one, before)) in enumerate(carried.items(), 1):
            entering.write(id, one, before)
            if progress:
                progress(done, len(carried))
        entering.end_undoing()
        project.lessons.begin_new()
    return outcome


def _reread_displaced(project: Project, plan: Plan) -> None:
    """Values that gave way when two documents were joined return if they are split again, and must fit then."""
    slots = {slot.origin.field.name: (slot.origin, slot) for slot in plan.slots if slot.origin}
    for row, name, text in project.store.rows("SELECT rowid, name, value FROM shelved"):
        one, (old, slot) = unpack(Shelved, text), slots[name]
        fitted: Settled | SettledTable | None
        if isinstance(one.decision, Settled):
            fitted = reread(one.decision, old.field, slot.final, lambda: conventions(plan.locale))
        else:
            fitted = one.decision if all(map(_as_before, slot.columns)) else None
        if fitted:
            project.store.write(
                "UPDATE shelved SET value = ? WHERE rowid = ?", [pack(replace(one, decision=fitted)), row]
            )
        else:
            project.store.write("DELETE FROM shelved WHERE rowid = ?", [row])


def _as_before(column: Slot) -> bool:
    old = column.origin
    return not old or (
        old.removed == column.removed and old.field.name == column.field.name and reads_alike(old.field, column.final)
    )


def _links(plan: Plan) -> dict[str, Link]:
    return {
        slot.field.name: Link(
            {other.field.name: heading for other, heading in slot.backing.fills.items() if not other.removed},
            slot.backing.listing,
        )
        for slot in plan.fields()
        if slot.backing
    }


def _removed(plan: Plan, names: Mapping[Slot, str]) -> Schema:
    """Removed fields and tables, and under each other table its removed columns."""
    known = _all_known(plan, names)
    gone = {names[slot] for slot in plan.slots if slot.removed and slot.origin}
    tables = {
        table: {name: column for name, column in columns.items() if table in gone or name.endswith("]")}
        for table, columns in known.tables.items()
    }
    return Schema(fields={name: field for name, field in known.fields.items() if name in gone}, tables=tables)
