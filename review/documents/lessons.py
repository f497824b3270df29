"""What there is to learn from, and which predictions are older than it.

A lesson is a number that goes up whenever there is something new to learn. A document notes the lesson in which it
last `taught`, and the one from which it was last `predicted`.
"""

from collections.abc import Collection, Sequence

from fieldmark.extraction.answers import Example
from fieldmark.extraction.document import Document
from fieldmark.review.records import FIELDS_CHANGED, Record
from fieldmark.review.storage.store import Settings, Store, listed

MOST_COUNTED = 1000
_OUTDATED = "state = 'to review' AND predicted < :lesson AND id NOT IN (SELECT value FROM json_each(:but))"


class Lessons:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._settings = Settings(store)

    @property
    def latest(self) -> int:
        return int(self._settings.get("lesson", 0))

    def begin_new(self) -> int:
        with self._store.writing():
            self._settings.set("lesson", self.latest + 1)
            return self.latest

    def teachers(self, most: int) -> dict[int, int]:
        """The latest documents to learn from, oldest first, with their revisions."""
        sql = "SELECT id, revision FROM documents WHERE taught IS NOT NULL ORDER BY taught DESC LIMIT ?"
        return dict(reversed(self._store.rows(sql, [most])))

    def count_teachers(self) -> int:
        return int(self._store.value("SELECT count(*) FROM documents WHERE taught IS NOT NULL"))

    def count_confirmed_and_begun(self) -> tuple[int, int]:
        """Every confirmed document is a teacher. The others are still to review."""
        with self._store.reading():
            confirmed = int(self._store.value("SELECT count(*) FROM documents WHERE state = 'confirmed'"))
            return confirmed, self.count_teachers() - confirmed

    def pile(self, most: int) -> list[int]:
        """Other documents. It changes little from one lesson to the next, so that work on them can be kept."""
        sql = "SELECT id FROM documents WHERE state = ? AND taught IS NULL ORDER BY id LIMIT ?"
        waiting = self._store.column(sql, ["to review", most])
        return waiting + self._store.column(sql, ["accepted", most - len(waiting)])

    def outdated_among(self, lesson: int, ids: Sequence[int], but: Collection[int] = ()) -> list[int]:
        """Those of the documents that were last predicted before this lesson, in the order given."""
        return self._store.column(
            f"""SELECT id FROM (SELECT key AS place, value AS wanted FROM json_each(:ids))
                CROSS JOIN documents ON id = wanted WHERE {_OUTDATED} ORDER BY place""",
            {"lesson": lesson, "but": listed(but), "ids": listed(ids)},
        )

    def outdated(self, lesson: int, most: int, but: Collection[int] = ()) -> list[int]:
        """Documents that were last predicted before this lesson. Those that have waited longest come first."""
        sql = f"SELECT id FROM documents WHERE {_OUTDATED} ORDER BY predicted, id LIMIT :most"
        return self._store.column(sql, {"lesson": lesson, "but": listed(but), "most": most})

    def count_outdated(self, lesson: int, but: Collection[int] = ()) -> int:
        """No further than `MOST_COUNTED`, since it is asked after every few predictions."""
        sql = f"SELECT count(*) FROM (SELECT 1 FROM documents WHERE {_OUTDATED} LIMIT {MOST_COUNTED})"
        return int(self._store.value(sql, {"lesson": lesson, "but": listed(but)}))


def teaches(record: Record) -> bool:
    """A document teaches once it is confirmed, or while it is in the queue with imported values or for a new field.

    A fix teaches at once too. The next document is shown before its confirmation can be learned, and then holds still.
    """
    hows = [one.how for one in record.fields.values()] + [one.how for one in record.tables.values()]
    fixed = any(one.how == "fixed" for one in record.fields.values())
    partly = fixed or "imported" in hows or record.entry.note == FIELDS_CHANGED
    return record.entry.state == "confirmed" or (record.entry.state == "to review" and partly)


def example(record: Record, document: Document) -> Example:
    """What can be learned from a document: nothing that the machine accepted, and no table that may go on."""
    fields = {name: one for name, one in record.fields.items() if one.how != "accepted"}
    tables = {name: one for name, one in record.tables.items() if one.how != "accepted" and one.whole}
    return Example(
        document,
        {name: one.answer for name, one in fields.items()},
        {name: tuple(row for row in one.answers if any(row.values())) for name, one in tables.items()},
        frozenset(name for settled in (fields, tables) for name, one in settled.items() if one.how == "passed"),
    )


def known(record: Record, document: Document) -> Example | None:
    """What a prediction for the document has to go along with."""
    if not record.fields and not record.tables:
        return None
    fields = {name: one.answer for name, one in record.fields.items()}
    return Example(document, fields, {name: one.answers for name, one in record.tables.items()})
