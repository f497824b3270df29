"""The log of decisions, which is only ever added to, and the records that follow from it."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from fieldmark.extraction.answers import Extraction
from fieldmark.extraction.fields import Schema
from fieldmark.review.decisions.doubts import count_doubts, count_failures, identity
from fieldmark.review.decisions.steps import ACCEPTING, Steps
from fieldmark.review.documents.lessons import Lessons, teaches
from fieldmark.review.documents.queue import Queue
from fieldmark.review.records import Decided, Record, Settled, SettledTable, Standing
from fieldmark.review.storage.packing import pack, unpack
from fieldmark.review.storage.store import Settings, StorageError, Store

EDITION = "edition of the fields"
BY_COLUMN = "by column"
KINDS: dict[str, type[Decided]] = {"field": Settled, "table": SettledTable, "state": Standing}
_KIND_NAMES = {kind: name for name, kind in KINDS.items()}

Changes = Mapping[str | None, Decided | None]
"""By the name of a field or table, and under None for the document's state. A value of None unsettles."""


class FieldsChangedError(StorageError):
    """What is open still goes by the old fields, and would read and write values under the wrong names."""

    def __init__(self, project: Path | str) -> None:
        super().__init__(str(project))

    def __str__(self) -> str:
        return f"The fields of {Path(self.args[0]).name} were changed in another window meanwhile. Please try again."


def standing_in(record: Record, name: str | None) -> Decided | None:
    if name is None:
        return Standing(record.entry.state, record.entry.note)
    return record.fields.get(name) or record.tables.get(name)


class Log:
    def __init__(self, store: Store, schema: Schema, edition: int) -> None:
        self.store = store
        self.steps = Steps(store)
        self.schema = schema
        self._edition = edition

    def outdated(self) -> bool:
        return bool(Settings(self.store).get(EDITION, 0) != self._edition)

    def record(self, id: int, *, predicted: bool = True) -> Record:
        """Decisions on fields that the project no longer has stay in the log, and out of the record."""
        with self.store.reading():
            if self.outdated():
                raise FieldsChangedError(self.store.path)
            entry = Queue(self.store).entry(id)
            revision = self.store.value("SELECT revision FROM documents WHERE id = ?", [id])
            sql = "SELECT extraction FROM predictions WHERE document_id = ?"
            prediction = self.store.value(sql, [id]) if predicted else None
            drafts = self.store.rows("SELECT key, text FROM drafts WHERE document_id = ?", [id])
            decided = {
                (kind, name): after
                for kind, name, after in self.store.rows(
                    """SELECT kind, answers.name, after FROM answers JOIN decisions ON id = decision_id
                       WHERE document_id = ?""",
                    [id],
                )
            }
        try:
            return Record(
                entry,
                revision,
                unpack(Extraction, prediction) if prediction else None,
                {n: unpack(Settled, text) for n in self.schema.fields if (text := decided.get(("field", n)))},
                {n: unpack(SettledTable, text) for n in self.schema.tables if (text := decided.get(("table", n)))},
                dict(drafts),
            )
        except ValueError as error:
            raise self.store.damaged() from error

    def append(
        self, record: Record, action: str, changes: Changes, *, about: str | None = None, reverses: int | None = None
    ) -> int | None:
        """Logs one step on a record that is up to date, and gives its id. Nothing is logged when nothing changes."""
        changes = {name: after for name, after in changes.items() if after != standing_in(record, name)}
        if not changes:
            return None
        id, by_machine = record.entry.id, action == ACCEPTING
        with self.store.writing():
            step = self.steps.add(id, action, about, reverses)
            for name, after in changes.items():
                self._enter(step, record, name, after)
            changed = replace(self.record(id, predicted=False), prediction=record.prediction)
            teaching = self._teaches(changed)
            lesson = Lessons(self.store).begin_new() if teaching or self._teaches(record) else None
            # The machine's step leaves the revision alone, so that it never stands in the way of a person's.
            self.store.write(
                "UPDATE documents SET revision = revision + ?, taught = ? WHERE id = ?",
                [not by_machine, lesson if teaching else None, id],
            )
            self.tally(changed)
        return step

    def _teaches(self, record: Record) -> bool:
        """In a review by column no document is confirmed until the last field, and she should not wait for that."""
        begun = record.entry.state == "to review" and bool(record.fields)
        sql = "SELECT 1 FROM steps WHERE document_id = ? AND action = ? LIMIT 1"
        return teaches(record) or (begun and bool(self.store.rows(sql, [record.entry.id, BY_COLUMN])))

    def _enter(self, step: int, record: Record, name: str | None, after: Decided | None) -> None:
        id, before = record.entry.id, standing_in(record, name)
        guesses = record.prediction or Extraction({})
        guess = None if name is None else guesses.fields.get(name) or guesses.tables.get(name)
        decision = self.store.write(
            """INSERT INTO decisions (step_id, kind, name, how, before, after, predicted, confidence)
               VALUES (?, ?, ?, ?, ?, ?, ?, ?)""",
            [
                step,
                next(_KIND_NAMES[type(one)] for one in (after, before) if one),
                name,
                after.how if isinstance(after, Settled | SettledTable) else None,
                *(pack(one) if one else None for one in (before, after, guess)),
                float(guess.confidence) if guess else None,
            ],
        )
        if after is None:
            self.store.write("DELETE FROM answers WHERE document_id = ? AND name = ?", [id, name])
        elif isinstance(after, Standing):
            self.store.write("UPDATE documents SET state = ?, note = ? WHERE id = ?", [after.state, after.note, id])
        else:
            canonical = "\n".join(value.canonical for value in after.answer) if isinstance(after, Settled) else None
            sql = "INSERT OR REPLACE INTO answers VALUES (?, ?, ?, ?, ?)"
            self.store.write(sql, [id, name, decision, after.how, canonical])

    def tally(self, record: Record) -> tuple[int | None, int]:
        """Notes a document's doubts, failed rules and key fields where the queue can go by them."""
        counts = count_doubts(self.schema, record), count_failures(self.schema, record)
        self.store.write(
            "UPDATE documents SET doubts = ?, failures = ?, identity = ? WHERE id = ?",
            [*counts, identity(self.schema, record), record.entry.id],
        )
        return counts
