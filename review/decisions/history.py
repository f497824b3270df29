"""Looking back through the log: undo and redo, who changed what, and how well the predictions served."""

from fieldmark.extraction.answers import Answer, Prediction, TablePrediction
from fieldmark.review.decisions.log import KINDS, Log, standing_in
from fieldmark.review.decisions.rulings import Rulings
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


def _guesses(kind: str, text: str | None) -> tuple[Answer | None, TablePrediction | None]:
    return (
        unpack(Prediction, text).answer if text and kind == "field" else None,
        unpack(TablePrediction, text) if text and kind == "table" else None,
    )


class History:
    """Each person undoes her own steps. An undo is one more step in the log, and erases nothing."""

    def __init__(self, log: Log) -> None:
        self._log = log
        self._store, self._steps = log.store, log.steps

    def latest_step(self) -> int | None:
        return self._steps.latest()

    def undo(self) -> Reversal | None:
        return self._reverse(redo=False)

    def redo(self) -> Reversal | None:
        return self._reverse(redo=True)

    def next_steps(self, undone: bool = False) -> dict[int, Reversal]:
        """What an undo, or with `undone` a redo, would reverse."""
        return self._steps.next_to_reverse(redo=undone)

    def _reverse(self, redo: bool) -> Reversal | None:
        with self._store.writing():
            steps, stuck = self.next_steps(redo), []
            for step, where in steps.items():
                if self._reverse_step(step, where, redo):
                    self._steps.note_reversed(step, redo=redo)
                else:
                    self._steps.forbid_undo(step)
                    stuck.append(where.document)
            names = ", ".join(entry.name for entry in Queue(self._store).entries(stuck))
        if stuck:
            others = " For the rest of its screenful it took effect." if len(stuck) < len(steps) else ""
            raise ConflictError(
                f"That step was left as it is, because {names} has since been changed by someone else or by an "
                f"import. Open the document and change its values there.{others}"
            )
        return next(iter(steps.values()), None)

    def _reverse_step(self, step: int, where: Reversal, redo: bool) -> bool:
        """Says no if what the step changed has been changed again since."""
        if self._store.rows("SELECT 1 FROM recuts WHERE step_id = ?", [step]):
            return Splitting(self._log).reverse(step, where.document, redo=redo)
        if where.name and where.name.startswith(CLAUSE):
            return Rulings(self._store).reverse(step, where.document, where.name, redo=redo)
        action, start, end = ("redo", "before", "after") if redo else ("undo", "after", "before")
        record = self._log.record(where.document)
        decisions = self._store.rows(f"SELECT name, kind, {start}, {end} FROM decisions WHERE step_id = ?", [step])
        if self._steps.overtaken(step, where.document) or not all(
            standing_in(record, name) == _decided(kind, text) for name, kind, text, _ in decisions
        ):
            return False
        changes = {name: _decided(kind, text) for name, kind, _, text in decisions}
        self._log.append(record, action, changes, about=where.name, reverses=step)
        return True

    def of(self, id: int) -> list[Change]:
        """A document's changes, oldest first."""
        return [
            Change(at, who, action, name, _logged(kind, before), _logged(kind, after), *_guesses(kind, predicted))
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
