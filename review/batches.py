"""What went out in which export, so that nothing is posted twice and nothing is left out.

A file and a database cannot change in one step. So a batch is written under a hidden name, recorded with that name, and
only then given its own. Whether the hidden file is still there tells afterwards how far an interrupted export came.
"""

import hashlib
import json
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

from fieldmark.extraction.answers import Answer
from fieldmark.extraction.errors import WrongCallError
from fieldmark.review.decisions.log import Log
from fieldmark.review.decisions.steps import person
from fieldmark.review.records import FIELDS_CHANGED, Record, State
from fieldmark.review.storage.store import ConflictError, listed, now

FINISHED: tuple[State, ...] = ("confirmed", "accepted")
DOCUMENTS_A_TRANSACTION = 200

Kind = Literal["new", "changed", "all"]
"""The finished documents that have not gone out, those that changed since they did, or all of them."""
Values = Mapping[str, Any]
"""A document's canonical values by field, and its rows of them by table."""

_POSTED = """SELECT document_id, max(export_id) AS export_id, step_id, posted FROM exported
             WHERE posted IS NOT NULL {} GROUP BY document_id"""


@dataclass(frozen=True)
class Batch:
    id: int
    at: str
    who: str
    path: Path
    kind: Kind
    documents: int
    removed: int
    """How many of its documents have since been removed from the project."""
    interrupted: bool
    """It is not known whether its file was ever in place."""


class Difference(NamedTuple):
    name: str
    before: Any
    after: Any


@dataclass(frozen=True)
class Sent:
    """How a document stands to the batch in which it was last posted."""

    batch: int
    kind: Kind
    differences: tuple[Difference, ...] = ()
    finished: bool = True
    withdrawn: bool = False
    """A person reopened it or set it aside. One that only waits for a new field is not withdrawn."""

    @property
    def flagged(self) -> bool:
        return bool(self.differences) or self.withdrawn


class Outgoing(NamedTuple):
    document: int
    rows: str
    posted: Values | None
    """None when the batch only repeats a document that is in the books already."""


class Outbox:
    """The documents of an export until it is recorded. They are kept compressed, a transaction's worth together."""

    def __init__(self) -> None:
        self.count = 0
        self.posts = False
        """Some document in it is not in the books yet."""
        self._sealed: list[bytes] = []
        self._latest: list[Outgoing] = []

    def add(self, document: Outgoing) -> None:
        self.count, self.posts = self.count + 1, self.posts or document.posted is not None
        self._latest.append(document)
        if len(self._latest) == DOCUMENTS_A_TRANSACTION:
            self._sealed.append(zlib.compress(json.dumps(self._latest).encode(), 1))
            self._latest = []

    def bundles(self) -> Iterator[list[Outgoing]]:
        for sealed in self._sealed:
            yield [Outgoing(*one) for one in json.loads(zlib.decompress(sealed))]
        yield self._latest


class Start(NamedTuple):
    """The latest step and batch when an export began to gather its documents."""

    step: int
    batch: int


def values_of(record: Record) -> Values:
    def texts(answer: Answer) -> list[str]:
        return sorted(value.canonical for value in answer)

    values: dict[str, Any] = {name: texts(one.answer) for name, one in record.fields.items()}
    for name, table in record.tables.items():
        values[name] = [{column: texts(answer) for column, answer in row.items() if answer} for row in table.answers]
    return values


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class Batches:
    def __init__(self, log: Log) -> None:
        self._log, self._store = log, log.store

    def all(self) -> list[Batch]:
        """Latest first."""
        return [
            Batch(id, at, who, Path(path), kind, documents, documents - left, draft is not None)
            for id, at, who, path, kind, documents, draft, left in self._store.rows(
                """SELECT id, at, who, path, kind, documents, draft,
                          (SELECT count(*) FROM exported WHERE export_id = id) FROM exports ORDER BY id DESC"""
            )
        ]

    def get(self, number: int) -> Batch:
        for batch in self.all():
            if batch.id == number:
                return batch
        raise WrongCallError(f"There is no batch {number}. `fieldmark batches` lists those that there are.")

    def new(self) -> list[int]:
        """The finished documents that are in no batch."""
        return self._store.column(
            """SELECT id FROM documents WHERE state IN (SELECT value FROM json_each(?))
               AND NOT EXISTS (SELECT 1 FROM exported WHERE document_id = id AND posted IS NOT NULL) ORDER BY id""",
            [listed(FINISHED)],
        )

    def sent(self, document: int) -> Sent | None:
        sql = f"""SELECT export_id, kind, posted FROM ({_POSTED.format("AND document_id = ?")})
                  JOIN exports ON id = export_id"""
        with self._store.reading():
            for batch, kind, posted in self._store.rows(sql, [document]):
                record = self._log.record(document, predicted=False)
                before, after = json.loads(posted), values_of(record)
                differences = (Difference(name, before[name], after[name]) for name in after if name in before)
                changed = tuple(one for one in differences if one.before != one.after)
                finished = record.entry.state in FINISHED
                return Sent(batch, kind, changed, finished, not finished and record.entry.note != FIELDS_CHANGED)
        return None

    def flagged(self) -> dict[int, Sent]:
        """The documents that are no longer as they went out. Only those with a later step need to be compared."""
        touched = self._store.column(
            f"""SELECT document_id FROM ({_POSTED.format("")}) AS sent
                WHERE EXISTS (SELECT 1 FROM steps WHERE document_id = sent.document_id AND id > step_id)"""
        )
        return {id: sent for id in touched if (sent := self.sent(id)) and sent.flagged}

    def next_number(self) -> int:
        return int(self._store.value("SELECT seq FROM sqlite_sequence WHERE name = 'exports'") or 0) + 1

    def start(self) -> Start:
        return Start(self._log.steps.latest() or 0, self._store.value("SELECT coalesce(max(id), 0) FROM exports"))

    def record(self, start: Start, kind: Kind, shape: str, documents: Outbox, draft: Path, path: Path) -> int:
        """From now on the documents count as gone out, unless `settle` finds that the draft never took its place."""
        digest = _digest(draft)
        with self._store.writing():
            if self.start().batch > start.batch:
                raise ConflictError("Another export was made meanwhile, so this one was not written. Export again.")
            batch = self._store.write(
                "INSERT INTO exports (at, who, path, kind, documents, shape, draft, sha256) VALUES (?,?,?,?,?,?,?,?)",
                [now(), person(), str(path), kind, documents.count, shape, str(draft), digest],
            )
        try:
            for bundle in documents.bundles():
                with self._store.writing():
                    for one in bundle:
                        self._enter(batch, start.step, one)
        except BaseException:
            self.take_back(batch)
            raise
        return batch

    def _enter(self, batch: int, step: int, one: Outgoing) -> None:
        """Rows that went out before in the same form are kept once. What was removed meanwhile is left out."""
        posted = None if one.posted is None else json.dumps(one.posted, ensure_ascii=False)
        given = {"batch": batch, "step": step, "document": one.document, "rows": one.rows, "posted": posted}
        same = "FROM exported_rows WHERE document_id = :document AND rows = :rows"
        self._store.write(
            f"""INSERT INTO exported_rows (document_id, rows) SELECT id, :rows FROM documents
                WHERE id = :document AND NOT EXISTS (SELECT 1 {same})""",
            given,
        )
        self._store.write(
            f"""INSERT INTO exported SELECT document_id, :batch, :step, id, :posted {same}
                AND EXISTS (SELECT 1 FROM exports WHERE id = :batch)""",
            given,
        )

    def placed(self, batch: int, path: Path) -> None:
        """Its file is whole, and has this name."""
        self._store.write("UPDATE exports SET draft = NULL, path = ? WHERE id = ?", [str(path), batch])

    def settle(self) -> None:
        """Finds out what became of interrupted exports. One whose file cannot be found still counts as gone out."""
        for batch, draft, path, digest in self._store.rows(
            "SELECT id, draft, path, sha256 FROM exports WHERE draft IS NOT NULL"
        ):
            with suppress(OSError):
                # Someone else's project could name any file here.
                if Path(draft).match(".fieldmark-*.part") and Path(draft).is_file():
                    # An export that is still running loses its draft, and fails. It cannot go out unrecorded.
                    Path(draft).unlink()
                    self.take_back(batch)
                elif Path(path).is_file() and _digest(Path(path)) == digest:
                    self.placed(batch, Path(path))

    def take_back(self, batch: int) -> None:
        """As if it had never gone out."""
        with self._store.writing():
            self._store.write("DELETE FROM exports WHERE id = ?", [batch])
            self._store.write("DELETE FROM exported_rows WHERE id NOT IN (SELECT rows_id FROM exported)")

    def shape(self, batch: int) -> str:
        return str(self._store.value("SELECT shape FROM exports WHERE id = ?", [batch]))

    def rows(self, batch: int) -> Iterator[str]:
        """Of each document that is still in the project, in the order in which they went out."""
        ids = self._store.column("SELECT rows_id FROM exported WHERE export_id = ? ORDER BY document_id", [batch])
        for id in ids:
            yield from self._store.column("SELECT rows FROM exported_rows WHERE id = ?", [id])

    def twins(self, documents: Iterable[int]) -> dict[int, int]:
        """For each that has the bytes or key fields of one that went out or of an earlier one of these: that one."""
        sql = """SELECT min(other.id) FROM documents AS this JOIN documents AS other ON other.id != this.id
                 AND (other.identity = this.identity
                      OR other.file_id = this.file_id AND other.first_page = this.first_page)
                 WHERE this.id = :id AND (other.id < this.id AND other.state IN ('confirmed', 'accepted')
                     OR EXISTS (SELECT 1 FROM exported WHERE document_id = other.id AND posted IS NOT NULL))"""
        return {id: twin for id in documents if (twin := self._store.value(sql, {"id": id}))}
