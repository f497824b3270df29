"""Looking back through the log: undo and redo, who changed what, and how well the predictions served."""

from fieldmark.extraction.answers import Answer, Prediction
from fieldmark.review.log import KINDS, Log, person, standing_in
from fieldmark.review.packing import unpack
from fieldmark.review.records import Change, Decided, Figures, Reversal
from fieldmark.review.store import ConflictError

RECENT_DOCUMENTS = 20


def _decided(kind: str, text: str | None) -> Decided | None:
    return unpack(KINDS[kind], text) if text else None


def _guess(kind: str, text: str | None) -> Answer | None:
    return unpack(Prediction, text).answer if text and kind == "field" else None


class History:
    """Each person undoes her own steps. An undo is one more step in the log, and erases nothing."""

    def __init__(self, log: Log) -> None:
        self._log = log
        self._store = log.store

    def _top(self, undone: bool) -> int | None:
        sql = f"SELECT {'min' if undone else 'max'}(step_id) FROM undoable WHERE who = ? AND undone = ?"
        step: int | None = self._store.value(sql, [person(), undone])
        return step

    def latest_step(self) -> int | None:
        step: int | None = self._store.value("SELECT max(id) FROM steps")
        return step

    def can_undo(self) -> bool:
        return self._top(undone=False) is not None

    def can_redo(self) -> bool:
        return self._top(undone=True) is not None

    def undo(self) -> Reversal | None:
        return self._reverse(undone=False)

    def redo(self) -> Reversal | None:
        return self._reverse(undone=True)

    def _reverse(self, undone: bool) -> Reversal | None:
        action, start, end = ("redo", "before", "after") if undone else ("undo", "after", "before")
        with self._store.writing():
            step = self._top(undone)
            if step is None:
                return None
            [(document, about)] = self._store.rows("SELECT document_id, name FROM steps WHERE id = ?", [step])
            record = self._log.record(document)
            decisions = self._store.rows(f"SELECT name, kind, {start}, {end} FROM decisions WHERE step_id = ?", [step])
            if not self._overtaken(step, document) and all(
                standing_in(record, name) == _decided(kind, text) for name, kind, text, _ in decisions
            ):
                changes = {name: _decided(kind, text) for name, kind, _, text in decisions}
                self._log.append(record, action, changes, about=about, reverses=step)
                self._store.write("UPDATE undoable SET undone = ? WHERE step_id = ?", [not undone, step])
                return Reversal(document, about)
            self._store.write("DELETE FROM undoable WHERE step_id = ?", [step])
        raise ConflictError(
            f"That step was left as it is, because {record.entry.name} has since been changed by someone else or by "
            "an import. Open the document and change its values there."
        )

    def _overtaken(self, step: int, document: int) -> bool:
        """Another's later step may rest on this one, as a confirmation rests on every value."""
        sql = "SELECT 1 FROM steps WHERE document_id = ? AND id > ? AND (who != ? OR action = 'import')"
        return bool(self._store.rows(sql, [document, step, person()]))

    def of(self, id: int) -> list[Change]:
        """A document's changes, oldest first."""
        return [
            Change(at, who, action, name, _decided(kind, before), _decided(kind, after), _guess(kind, predicted))
            for at, who, action, name, kind, before, after, predicted in self._store.rows(
                """SELECT at, who, action, decisions.name, kind, before, after, predicted
                   FROM steps JOIN decisions ON step_id = steps.id WHERE document_id = ? ORDER BY decisions.id""",
                [id],
            )
        ]

    def earlier_values(self, field: str, limit: int = 2000) -> list[str]:
        """The different values that people gave a field on the latest documents, latest first."""
        answers = self._store.column(
            """SELECT canonical FROM answers WHERE name = ? AND how != 'accepted' AND canonical != ''
               ORDER BY decision_id DESC LIMIT ?""",
            [field, limit],
        )
        return list(dict.fromkeys(value for answer in answers for value in answer.split("\n")))

    def figures(self) -> Figures:
        count = """SELECT count(DISTINCT document_id), count(*), coalesce(sum(how = 'fixed'), 0) FROM answers
                   WHERE how != 'imported' AND document_id IN (SELECT id FROM documents {})"""
        recent = f"""INDEXED BY documents_that_teach WHERE taught IS NOT NULL AND state = 'confirmed'
                     ORDER BY taught DESC LIMIT {RECENT_DOCUMENTS}"""
        [(_, values, fixes)] = self._store.rows(count.format(recent))
        [sample] = self._store.rows(count.format("INDEXED BY documents_sampled WHERE sampled AND state = 'confirmed'"))
        return Figures(values, fixes, *sample)
