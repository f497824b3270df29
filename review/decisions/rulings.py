"""What people have decided about findings. Each ruling is a step in the log, and is on the disk before it returns."""

import secrets
from collections.abc import Sequence
from dataclasses import replace

from fieldmark.extraction.clauses.findings import Kind
from fieldmark.extraction.geometry import Place
from fieldmark.review.decisions.steps import Steps
from fieldmark.review.documents.files import Files
from fieldmark.review.records import CLAUSE, Ruling
from fieldmark.review.storage.packing import pack, unpack
from fieldmark.review.storage.store import ConflictError, Store, listed


class Rulings:
    """As stored, a ruling's pages count from the start of its file, so that no split or join has to rewrite it."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def of(self, document: int) -> dict[str, Ruling]:
        """By their names, and with pages that count from the document's first."""
        sql = """SELECT rulings.name, ruling, first_page, page_count FROM rulings JOIN documents ON id = document_id
                 WHERE id = ? ORDER BY step_id"""
        try:
            return {
                name: _moved(unpack(Ruling, text), -first, range(first, first + count))
                for name, text, first, count in self._store.rows(sql, [document])
            }
        except ValueError as error:
            raise self._store.damaged() from error

    def accepted(self) -> frozenset[str]:
        """The keys of the wordings whose latest ruling, on any contract, accepted them."""
        sql = "SELECT key, verdict, max(step_id) FROM rulings WHERE key IS NOT NULL GROUP BY key"
        return frozenset(key for key, verdict, _ in self._store.rows(sql) if verdict == "accepted")

    def flagged_elsewhere(self, key: str, document: int) -> str | None:
        """The name of the other contract on which the same wording was last flagged."""
        sql = """SELECT documents.name FROM rulings JOIN documents ON id = document_id
                 WHERE key = ? AND verdict = 'flagged' AND id != ? ORDER BY step_id DESC LIMIT 1"""
        name: str | None = self._store.value(sql, [key, document])
        return name

    def give(self, document: int, ruling: Ruling | None, seen: dict[str, Ruling], name: str | None = None) -> None:
        """Adds a ruling, or replaces or withdraws the named one. `seen` are the document's rulings as on screen."""
        with self._store.writing():
            _, first = Files(self._store).of(document)
            if self.of(document) != seen:
                raise ConflictError(
                    "The findings of this contract were changed in another window, so your last decision was not "
                    "saved. Look at them again, and then repeat it."
                )
            name = name or f"{CLAUSE}{secrets.token_hex(4)}"
            if ruling != seen.get(name):
                step = self._log(document, "rule", name, pack(_moved(ruling, first)) if ruling else None)
                Steps(self._store).allow_undo(step)

    def reverse(self, step: int, document: int, name: str, *, redo: bool) -> bool:
        """Puts a ruling as it was before the step, or after it. Says no if it has been changed since."""
        [(before, after)] = self._store.rows("SELECT before, after FROM decisions WHERE step_id = ?", [step])
        start, end = (before, after) if redo else (after, before)
        if self._stored(document, name) != start:
            return False
        self._log(document, "redo" if redo else "undo", name, end, reverses=step)
        return True

    def follow_pages(self, parts: Sequence[int]) -> None:
        """After a split, each ruling goes to the part on which its sentence begins."""
        self._store.write(
            """UPDATE rulings SET document_id = id FROM documents
               WHERE document_id IN (SELECT value FROM json_each(:parts))
               AND id IN (SELECT value FROM json_each(:parts))
               AND page BETWEEN first_page AND first_page + page_count - 1""",
            {"parts": listed(parts)},
        )

    def _stored(self, document: int, name: str) -> str | None:
        sql = "SELECT ruling FROM rulings WHERE document_id = ? AND name = ?"
        text: str | None = self._store.value(sql, [document, name])
        return text

    def _log(self, document: int, action: str, name: str, after: str | None, reverses: int | None = None) -> int:
        step = Steps(self._store).add(document, action, name, reverses)
        self._store.write(
            "INSERT INTO decisions (step_id, kind, name, before, after) VALUES (?, 'clause', ?, ?, ?)",
            [step, name, self._stored(document, name), after],
        )
        self._store.write("DELETE FROM rulings WHERE document_id = ? AND name = ?", [document, name])
        if after:
            ruling = unpack(Ruling, after)
            # That one contract may do without a clause says nothing about the next.
            key = None if ruling.kind == Kind.MISSING and not ruling.everywhere else ruling.key or None
            row = [document, name, step, ruling.places[0].page, key, ruling.verdict, after]
            self._store.write("INSERT INTO rulings VALUES (?, ?, ?, ?, ?, ?, ?)", row)
        return step


def _moved(ruling: Ruling, by: int, within: range | None = None) -> Ruling:
    places = (Place(page + by, box) for page, box in ruling.places if within is None or page in within)
    return replace(ruling, places=tuple(places))
