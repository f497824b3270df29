"""What a person decides. Each step is on the disk before it returns."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from types import MappingProxyType

from fieldmark.extraction.answers import Answer
from fieldmark.review.decisions.log import BY_COLUMN, Changes, Log
from fieldmark.review.decisions.settling import LOOKED_AT, all_settled, complete, decided, graded, rows_agree, same
from fieldmark.review.records import READ, Decided, Imported, Record, Settled, SettledTable, Standing
from fieldmark.review.storage.store import ConflictError


class Decisions:
    """A step takes the record on screen, and gives it back changed but with the prediction that it had."""

    def __init__(self, log: Log) -> None:
        self._log = log
        self._store = log.store
        self.together = log.steps.together

    def decide(
        self,
        record: Record,
        fields: Mapping[str, Answer] = MappingProxyType({}),
        tables: Mapping[str, SettledTable] = MappingProxyType({}),
        confirm: bool = False,
        *,
        by_column: bool = False,
    ) -> Record:
        """With `confirm`, all else is settled as it was shown, and the document is confirmed in the same step."""
        id, cells = record.entry.id, record.cells()
        new_fields = {name: decided(cells.get(name), answer) for name, answer in fields.items()}
        new_tables = {name: graded(record, name, table) for name, table in tables.items()}
        changes: dict[str | None, Decided | None] = {}
        changes.update([*new_fields.items(), *new_tables.items()])
        if confirm:
            shown = replace(record, fields={**record.fields, **new_fields}, tables={**record.tables, **new_tables})
            changes.update(all_settled(self._log.schema, shown, "passed").items())
            changes[None] = Standing("confirmed")
        with self._current(record) as current:
            if not confirm:
                changes = {**self._reopened(record, current, new_tables), **changes}
            for key in current.drafts:
                if confirm or key in fields:
                    self.save_draft(id, key, "")
            action = BY_COLUMN if by_column else "confirm" if confirm else "decide"
            return self._step(current, action, changes, next(iter([*fields, *tables]), None))

    def _reopened(self, shown: Record, current: Record, tables: Mapping[str, SettledTable]) -> Changes:
        """A document that is finished goes back to the queue when a decision would leave it partly settled."""
        accepted_meanwhile = current.entry.state == "accepted" and shown.entry.state != "accepted"
        filled_in = all(one.whole and all(any(row.values()) for row in one.answers) for one in tables.values())
        unfinished = current.entry.state in ("accepted", "confirmed") and not filled_in
        return _back_to_review(current) if accepted_meanwhile or unfinished else {}

    def set_aside(self, record: Record, note: str) -> Record:
        with self._current(record) as current:
            return self._step(current, "set aside", {**_back_to_review(current), None: Standing("set aside", note)})

    def make_reference(self, record: Record) -> Record:
        """Takes an approved contract out of the queue. Reopening brings it back, with all that people settled."""
        with self._current(record) as current:
            return self._step(current, "reference", {**_back_to_review(current), None: Standing("reference")})

    def reopen(self, record: Record) -> Record:
        with self._current(record) as current:
            return self._step(current, "reopen", _back_to_review(current))

    @contextmanager
    def _current(self, record: Record) -> Iterator[Record]:
        with self._store.writing():
            current = self._log.record(record.entry.id, predicted=False)
            name = current.entry.name
            if current.entry.state not in READ:
                raise ConflictError(f"{name} has not been read, so nothing can be decided on it yet.")
            if current.revision != record.revision:
                sql = "SELECT who FROM steps WHERE document_id = ? ORDER BY id DESC LIMIT 1"
                raise ConflictError(
                    f"{name} was changed by {self._store.value(sql, [current.entry.id])} in another window or by an "
                    "import, so your last change was not saved. Look at its values again, and then repeat your change."
                )
            yield replace(current, prediction=record.prediction)

    def _step(self, current: Record, action: str, changes: Changes, about: str | None = None) -> Record:
        if step := self._log.append(current, action, changes, about=about):
            self._log.steps.allow_undo(step)
        return replace(self._log.record(current.entry.id, predicted=False), prediction=current.prediction)

    def save_draft(self, id: int, key: str, text: str) -> None:
        """Keeps text that is typed but not confirmed. An empty text deletes the draft."""
        if text:
            sql = "INSERT OR REPLACE INTO drafts SELECT id, ?, ? FROM documents WHERE id = ?"
            self._store.write(sql, [key, text, id])
        else:
            self._store.write("DELETE FROM drafts WHERE document_id = ? AND key = ?", [id, key])

    def import_values(self, imports: Iterable[Imported]) -> list[tuple[int, str]]:
        """Gives the documents and names where the import differs from a value fixed or checked here, which stays."""
        with self._store.writing():
            return [(one.document, name) for one in imports for name in self._import(one)]

    def _import(self, imported: Imported) -> list[str]:
        record, schema = self._log.record(imported.document), self._log.schema
        if record.entry.state not in READ:
            raise ConflictError(f"{record.entry.name} has not been read, so no values can be imported for it.")
        fields = {name: one for name, one in record.fields.items() if one.how != "accepted"}
        tables = {name: one for name, one in record.tables.items() if one.how != "accepted"}
        disputed = []
        for name, answer in imported.fields.items():
            old = fields.get(name)
            if old and same(old.answer, answer):
                continue
            if old and old.how in LOOKED_AT:
                disputed.append(name)
            else:
                fields[name] = Settled(answer, "imported")
        for name, rows in imported.tables.items():
            earlier = tables.get(name)
            cells = [{column: Settled(answer, "imported") for column, answer in row.items()} for row in rows]
            if earlier and rows_agree(earlier.answers, rows if earlier.whole else rows[: len(earlier.rows)]):
                merged = [{**new, **row} for new, row in zip(cells, earlier.rows, strict=False)]
                tables[name] = SettledTable((*merged, *cells[len(merged) :]), whole=True, how=earlier.how)
            elif earlier and earlier.how in LOOKED_AT:
                disputed.append(name)
            else:
                tables[name] = SettledTable(tuple(cells), whole=True, how="imported")
        changes: dict[str | None, Decided | None] = {}
        if imported.fields or imported.tables:
            if complete(schema, fields, tables):
                changes[None] = Standing("confirmed")
            elif record.entry.state != "set aside":
                changes.update(_back_to_review(record))
        changes.update([*fields.items(), *tables.items()])
        self._log.append(record, "import", changes)
        return disputed


def _back_to_review(record: Record) -> Changes:
    """What people settled stays. What the machine accepted is a prediction again."""
    accepted = [
        name for settled in (record.fields, record.tables) for name in settled if settled[name].how == "accepted"
    ]
    changes: dict[str | None, Decided | None] = dict.fromkeys(accepted)
    return {**changes, None: Standing("to review")}
