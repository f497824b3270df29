"""Changes a project's fields in one transaction, or says beforehand what that would do."""

from collections.abc import Iterator, Mapping
from copy import copy
from dataclasses import dataclass, replace
from pathlib import Path

from fieldmark.extraction.fields import Schema
from fieldmark.extraction.fields_file import check_schema
from fieldmark.review.batches import Values, values_of
from fieldmark.review.lists.catalogue import Link
from fieldmark.review.log import EDITION, FieldsChangedError, Log
from fieldmark.review.packing import pack
from fieldmark.review.planning import exports, renaming
from fieldmark.review.planning.carrying import Carried, Carrier, carried_prediction, needs_predicting
from fieldmark.review.planning.plan import Backing, Plan, Slot, kept, schema_of, slots_of
from fieldmark.review.planning.withholding import Withholding
from fieldmark.review.project import Project
from fieldmark.review.queue import Selection
from fieldmark.review.records import READ, Decided, Progress, Record, Settled, SettledTable, Standing
from fieldmark.review.store import listed

ACTION = "change fields"
_REMOVED = "removed fields"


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


def plan_of(project: Project) -> Plan:
    """The project's fields with their lists, and those that were removed. It loads the lists' rows."""
    plan = Plan.of(project.schema)
    plan.edition = project.edition
    named = {slot.field.name: slot for slot in plan.slots}
    for slot in slots_of(Schema.from_described(project.settings.get(_REMOVED, Schema().described()))):
        if slot.field.name not in named:
            plan.slots.append(named.setdefault(slot.field.name, slot))
            slot.removed, columns, slot.columns = True, slot.columns, []
        else:
            columns = slot.columns
        for column in columns:
            column.table, column.removed = named[slot.field.name], column.field.name.endswith("]")
            named[slot.field.name].columns.append(column)
    plan.slots.sort(key=lambda slot: slot.is_table)
    for slot in plan.everything():
        slot.origin = copy(slot)
    for name, links in project.lists.fills.items():
        fills = {named[other]: heading for other, heading in links.items()}
        named[name].backing = Backing(project.lists.listing(name), fills)
    return plan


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
        renaming.rename(project.store, plan, names)
        project.settings.set("fields", schema.described())
        project.settings.set(_REMOVED, _removed(plan, names).described())
        project.settings.set(EDITION, plan.edition + 1)
        writer = _Writer(project, plan, names, schema, anew)
        for done, (id, (one, before)) in enumerate(carried.items(), 1):
            writer.write(id, one, before)
            if progress:
                progress(done, len(carried))
        writer.end_undoing()
        project.lessons.begin_new()
    return outcome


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


class _Writer:
    """Logs what has changed for each document, once the file has the new names."""

    def __init__(self, project: Project, plan: Plan, names: Mapping[Slot, str], schema: Schema, anew: bool) -> None:
        self._store, self._plan, self._names, self._anew = project.store, plan, names, anew
        self._log = Log(project.store, schema, plan.edition + 1)
        self._moves = {slot.origin.field.name: names[slot] for slot in plan.slots if slot.origin}
        self._stepped: list[int] = []

    def write(self, id: int, carried: Carried, before: Values) -> None:
        record = self._log.record(id)
        for slot, withheld in carried.to_withhold:
            name, part = (self._names[slot.table], self._names[slot]) if slot.table else (self._names[slot], "")
            Withholding(self._store).put(id, name, part, withheld)
        record = self._with_prediction(record, carried.standing)
        changes: dict[str | None, Decided | None] = {None: carried.standing}
        changes.update((slot.field.name, carried.settled.get(slot)) for slot in kept(self._plan.slots))
        if self._append(record, changes):
            record = replace(self._log.record(id, predicted=False), prediction=record.prediction)
        exports.carry_posted(self._store, id, self._moves, before, values_of(record))
        if self._log.tally(record)[1] and record.entry.state == "accepted":
            settled: dict[str, Settled | SettledTable] = {**record.fields, **record.tables}
            changes = dict.fromkeys(name for name, one in settled.items() if one.how == "accepted")
            self._append(record, {**changes, None: Standing("to review")})

    def _append(self, record: Record, changes: Mapping[str | None, Decided | None]) -> bool:
        if not self._log.append(record, ACTION, changes):
            return False
        self._stepped.append(record.entry.id)
        if not record.revision:  # No person has had a hand in it, so the machine may accept it again.
            self._store.write("UPDATE documents SET revision = 0 WHERE id = ?", [record.entry.id])
        return True

    def _with_prediction(self, record: Record, standing: Standing) -> Record:
        """A document to review waits for a whole new prediction, since the one on screen never gets a second."""
        id = record.entry.id
        if not record.prediction or (self._anew and standing.state == "to review"):
            self._store.write("DELETE FROM predictions WHERE document_id = ?", [id])
            return replace(record, prediction=None)
        prediction = carried_prediction(self._plan, record.prediction)
        if prediction != record.prediction:
            self._store.write("UPDATE predictions SET extraction = ? WHERE document_id = ?", [pack(prediction), id])
        return replace(record, prediction=prediction)

    def end_undoing(self) -> None:
        """Undo stops before the latest step that rests on the old fields. It must not skip that one and go on."""
        self._store.write(
            """DELETE FROM undoable WHERE step_id IN (
                   SELECT mine.step_id FROM undoable AS mine JOIN (
                       SELECT undoable.who, max(step_id) AS latest FROM undoable JOIN steps ON steps.id = step_id
                       WHERE document_id IN (SELECT value FROM json_each(?))
                          OR EXISTS (SELECT 1 FROM decisions WHERE step_id = steps.id
                                     AND name IN (SELECT value FROM json_each(?)))
                       GROUP BY undoable.who) USING (who)
                   WHERE mine.step_id <= latest OR mine.undone)""",
            [listed(self._stepped), listed(self._names[slot] for slot in self._plan.slots if self._outdated(slot))],
        )

    def _outdated(self, slot: Slot) -> bool:
        """Redoing a step on it would bring back a value of the old form."""
        narrowed = any(column.removed and column.origin and not column.origin.removed for column in slot.columns)
        return bool(slot.origin) and (slot.removed or narrowed or needs_predicting(Plan("", "", [slot])))
