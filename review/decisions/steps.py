"""Steps: who did what to which document and when, and which of them each person can still undo or redo."""

import getpass
from collections.abc import Iterator
from contextlib import contextmanager

from fieldmark.review.records import Reversal
from fieldmark.review.storage.store import Store, now

MACHINE = "Fieldmark"
ACCEPTING = "accept"
"""The one action that is not a person's."""


def person() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container may run as a user without a name.
        return "unknown"


class Steps:
    """What a step changed is kept by whoever takes it: the log, a split or a ruling."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, document: int, action: str, about: str | None = None, reverses: int | None = None) -> int:
        return self._store.write(
            "INSERT INTO steps (document_id, at, who, action, name, reverses) VALUES (?, ?, ?, ?, ?, ?)",
            [document, now(), MACHINE if action == ACCEPTING else person(), action, about, reverses],
        )

    def latest(self) -> int | None:
        step: int | None = self._store.value("SELECT max(id) FROM steps")
        return step

    def allow_undo(self, step: int) -> None:
        """What she had undone before can then no longer be redone."""
        self._store.write("DELETE FROM undoable WHERE who = ? AND undone = 1", [person()])
        self._store.write("INSERT INTO undoable (step_id, who) VALUES (?, ?)", [step, person()])

    @contextmanager
    def together(self) -> Iterator[None]:
        """The steps that are taken inside, each on another document, are stored at once and undone as one."""
        with self._store.writing():
            latest = self.latest() or 0
            yield
            self._store.write("UPDATE undoable SET together = ? WHERE step_id > ?", [latest, latest])

    def next_to_reverse(self, *, redo: bool) -> dict[int, Reversal]:
        """One step, or those that were taken together."""
        sql = f"SELECT {'min' if redo else 'max'}(step_id) FROM undoable WHERE who = ? AND undone = ?"
        steps = self._store.rows(
            """SELECT id, document_id, name FROM undoable JOIN steps ON id = step_id
               WHERE undoable.who = :who AND undone = :undone
               AND (id = :top OR together = (SELECT together FROM undoable WHERE step_id = :top)) ORDER BY id""",
            {"who": person(), "undone": redo, "top": self._store.value(sql, [person(), redo])},
        )
        return {step: Reversal(document, about) for step, document, about in steps}

    def overtaken(self, step: int, document: int) -> bool:
        """Another's later step may rest on this one, as a confirmation rests on every value."""
        sql = "SELECT 1 FROM steps WHERE document_id = ? AND id > ? AND (who != ? OR action = 'import')"
        return bool(self._store.rows(sql, [document, step, person()]))

    def note_reversed(self, step: int, *, redo: bool) -> None:
        self._store.write("UPDATE undoable SET undone = ? WHERE step_id = ?", [not redo, step])

    def forbid_undo(self, step: int) -> None:
        self._store.write("DELETE FROM undoable WHERE step_id = ?", [step])

    def forbid_undo_on(self, document: int) -> None:
        sql = "DELETE FROM undoable WHERE step_id IN (SELECT id FROM steps WHERE document_id = ?)"
        self._store.write(sql, [document])
