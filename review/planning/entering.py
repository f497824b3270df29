"""Logs what a change of fields does to each document, once the file has the new names."""

from collections.abc import Mapping
from dataclasses import replace

from fieldmark.extraction.fields import Schema
from fieldmark.review.batches import Values, values_of
from fieldmark.review.decisions.log import Log
from fieldmark.review.planning import exports
from fieldmark.review.planning.carrying import Carried, carried_prediction, needs_predicting
from fieldmark.review.planning.plan import Plan, Slot, kept
from fieldmark.review.planning.withholding import Withholding
from fieldmark.review.project import Project
from fieldmark.review.records import Decided, Record, Settled, SettledTable, Standing
from fieldmark.review.storage.packing import pack
from fieldmark.review.storage.store import listed

ACTION = "change fields"


class Entering:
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
            self._store.write("UPDATE documents SET predicted = -1 WHERE id = ?", [id])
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
                          OR step_id IN (SELECT step_id FROM recuts)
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
