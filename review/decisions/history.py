"""Looking back through the log: undo and redo, who changed what, and how well the predictions served."""

from fieldmark.extraction.answers import Answer, Prediction
from fieldmark.review.clauses.rulings import Rulings
from fieldmark.review.decisions.log import KINDS, Log, person, standing_in
from fieldmark.review.decisions.splitting.splitting import Splitting
from fieldmark.review.documents.queue import Queue
from fieldmark.review.records import CLAUSE, Change, Decided, Figures, Reversal, Ruling
from fieldmark.review.storage.packing import unpack
from fieldmark.review.storage.store import ConflictError

RECENT_DOCUMENTS = 20


def _decided(kind: str, text: str | None) -> Decided | None:
    return unpack(KINDS[kind], text) if text else None


def _logged(kind: str, text: str | None) -> Decided | Ruling | None:
    return unpack(Ruling, text) if text and kind == "clause" else _decided(kind, text)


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

    def undo(self) -> Reversal | None:
        return self._reverse(undone=False)

    def redo(self) -> Reversal | None:
        return self._reverse(undone=True)

    def next_steps(self, undone: bool = False) -> dict[int, Reversal]:
        """What an undo, or with `undone` a redo, would reverse: one step, or those that were taken together."""
        steps = self._store.rows(
            """SELECT id, document_id, name FROM undoable JOIN steps ON id = step_id
               WHERE undoable.who = :who AND undone = :undone
               AND (id = :top OR together = (SELECT together FROM undoable WHERE step_id = :top)) ORDER BY id""",
            {"who": person(), "undone": undone, "top": self._top(undone)},
        )
        return {step: Reversal(document, about) for step, document, about in steps}

    def _reverse(self, undone: bool) -> Reversal | None:
        with self._store.writing():
            steps = self.next_steps(undone)
            stuck = [where.document for step, where in steps.items() if not self._reverse_step(step, where, undone)]
            names = ", ".join(entry.name for entry in Queue(self._store).entries(stuck))
        if stuck:
            others = " For the rest of its screenful it took effect." if len(stuck) < len(steps) else ""
            raise ConflictError(
                f"That step was left as it is, because {names} has since been changed by someone else or by an "
                f"import. Open the document and change its values there.{others}"
            )
        return next(iter(steps.values()), None)

    def _reverse_step(self, step: int, where: Reversal, undone: bool) -> bool:
        if self._store.rows("SELECT 1 FROM recuts WHERE step_id = ?", [step]):
            return Splitting(self._log).reverse(step, where.document, redo=undone)
        if where.name and where.name.startswith(CLAUSE):
            return Rulings(self._store).reverse(step, where.document, where.name, redo=undone)
        action, start, end = ("redo", "before", "after") if undone else ("undo", "after", "before")
        record = self._log.record(where.document)
        decisions = self._store.rows(f"SELECT name, kind, {start}, {end} FROM decisions WHERE step_id = ?", [step])
        if self._overtaken(step, where.document) or not all(
            standing_in(record, name) == _decided(kind, text) for name, kind, text, _ in decisions
        ):
            self._store.write("DELETE FROM undoable WHERE step_id = ?", [step])
            return False
        changes = {name: _decided(kind, text) for name, kind, _, text in decisions}
        self._log.append(record, action, changes, about=where.name, reverses=step)
        self._store.write("UPDATE undoable SET undone = ? WHERE step_id = ?", [not undone, step])
        return True

    def _overtaken(self, step: int, document: int) -> bool:
        """Another's later step may rest on this one, as a confirmation rests on every value."""
        sql = "SELECT 1 FROM steps WHERE document_id = ? AND id > ? AND (who != ? OR action = 'import')"
        return bool(self._store.rows(sql, [document, step, person()]))

    def of(self, id: int) -> list[Change]:
        """A document's changes, oldest first."""
        return [
            Change(at, who, action, name, _logged(kind, before), _logged(kind, after), _guess(kind, predicted))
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
