"""The connection to a project file: what is refused, short transactions, and SQLite's errors in a clerk's words."""

import json
import os
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from fieldmark.extraction.errors import FieldmarkError, WrongCallError

APPLICATION_ID = int.from_bytes(b"FMRK")
FORMAT = 2
BUSY_SECONDS = 30
SMALL_BYTES = 64 << 20

Parameters = Sequence[object] | Mapping[str, object]

_DAMAGED = "is damaged, and was left as it is. Use a copy, or the latest backup in the folder beside it."
_SIGNS_OF_DAMAGE = ("no such table", "no such column", "Could not decode", "malformed JSON")
"""SQLite's own check passes over these, and has no code for them."""
_READ_ONLY = "cannot be written, because it or its folder is read-only. Copy it to a folder of your own."
_CAUSES = {
    sqlite3.SQLITE_FULL: "cannot be written, because the disk is full. Free some space and try again.",
    sqlite3.SQLITE_READONLY: _READ_ONLY,
    sqlite3.SQLITE_PERM: _READ_ONLY,
    sqlite3.SQLITE_CANTOPEN: "cannot be opened or written. Check that you may write to its folder.",
    sqlite3.SQLITE_BUSY: "is being written by another program. Try again when that has finished.",
    sqlite3.SQLITE_IOERR: "cannot be read or written. Check that its disk is connected and not full, and try again.",
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: "is not a Fieldmark project, or is damaged. It was left as it is.",
}


class StorageError(FieldmarkError):
    """The project file cannot be used. All that was saved before is still in it."""


class ConflictError(FieldmarkError):
    """Someone else changed or removed a document since it was loaded."""


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def listed(items: Iterable[object]) -> str:
    """A parameter for `IN (SELECT value FROM json_each(?))`, which has no limit on its length."""
    return json.dumps(list(items))


class _Turns:
    """A lock that its holder may take again, and that a thread in a loop cannot take back past one that is waiting."""

    def __init__(self) -> None:
        self._lock, self._next_in_line = threading.Lock(), threading.Lock()
        self._holder: int | None = None

    @contextmanager
    def taken(self) -> Iterator[None]:
        if self._holder == threading.get_ident():
            yield
            return
        with ExitStack() as turn:
            with self._next_in_line:
                turn.enter_context(self._lock)
            try:
                self._holder = threading.get_ident()
                yield
            finally:
                self._holder = None


class Store:
    """One connection for all threads, so that they take turns on a lock and never on SQLite's sleeping retries."""

    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise WrongCallError(f"There is no project {path}. Check the name, or make one with `fieldmark new`.")
        self.path = path
        self._turns = _Turns()
        with self._explained():
            self._db = sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False)
        try:
            self._vet()
        except BaseException:
            self._db.close()
            raise

    @staticmethod
    def create(path: Path, settings: Mapping[str, object]) -> None:
        from fieldmark.review.storage.migrations import migrate

        with closing(sqlite3.connect(":memory:", isolation_level=None)) as db:
            db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            migrate(db)
            db.executemany("INSERT INTO settings VALUES (?, ?)", [(k, json.dumps(v)) for k, v in settings.items()])
            image = db.serialize()
        try:
            path.touch(exist_ok=False)
            try:
                with path.open("wb") as file:
                    file.write(image)
                    file.flush()
                    os.fsync(file.fileno())
            except OSError:
                path.unlink()
                raise
        except FileExistsError:
            raise WrongCallError(f"{path} exists already, and was left as it is. Choose another name.") from None
        except OSError as error:
            raise WrongCallError(f"{path} cannot be made: {error.strerror}. Choose another folder.") from None

    def _vet(self) -> None:
        self.rows("PRAGMA trusted_schema = OFF")
        if self.value("PRAGMA application_id") != APPLICATION_ID:
            raise self._refusal(_CAUSES[sqlite3.SQLITE_NOTADB])
        if self.format > FORMAT:
            raise self._refusal("was saved by a newer Fieldmark, and was left as it is. Update Fieldmark to open it.")
        if self.rows("SELECT 1 FROM sqlite_master WHERE type IN ('trigger', 'view')"):
            raise self._refusal("holds triggers or views that Fieldmark did not write and will not run. Drop them.")
        # EXTRA also syncs the folder once the journal is deleted, without which a power cut can undo a commit.
        for pragma in ("synchronous = EXTRA", "fullfsync = ON", "secure_delete = ON", "foreign_keys = ON"):
            self.rows(f"PRAGMA {pragma}")

    def _refusal(self, cause: str) -> StorageError:
        return StorageError(f"{self.path.name} {cause}")

    def damaged(self) -> StorageError:
        return self._refusal(_DAMAGED)

    @property
    def format(self) -> int:
        return int(self.value("PRAGMA user_version"))

    def is_small(self) -> bool:
        """Going through all of the file takes too little time to be noticed."""
        return self.path.stat().st_size <= SMALL_BYTES

    def check(self) -> None:
        """Refuses a damaged file, and takes a sound one out of WAL mode, where another program may have put it."""
        if self.is_small() and self.value("PRAGMA quick_check(1)") != "ok":
            raise self.damaged()
        with suppress(StorageError):  # That program may have it open still.
            self.rows("PRAGMA journal_mode = DELETE")

    def migrate(self) -> None:
        from fieldmark.review.storage.migrations import migrate

        with self._explained():
            migrate(self._db)

    def close(self) -> None:
        with self._turns.taken():
            self._db.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        with self._turns.taken():
            try:
                yield
            except sqlite3.Error as error:
                cause = _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
                if str(error).startswith(_SIGNS_OF_DAMAGE):
                    cause = _DAMAGED
                if cause is None:
                    raise
                raise self._refusal(cause) from error

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        with self._explained():
            if self._db.in_transaction:
                yield
                return
            self._db.execute(begin)
            try:
                yield
                self._db.commit()
            except BaseException:
                self._db.rollback()
                raise

    def writing(self) -> AbstractContextManager[None]:
        """All or nothing, and on the disk when it ends. Inside another transaction, it is part of that one."""
        return self._transaction("BEGIN IMMEDIATE")

    def reading(self) -> AbstractContextManager[None]:
        """Several queries that see the same moment."""
        return self._transaction("BEGIN")

    def rows(self, sql: str, parameters: Parameters = ()) -> list[Any]:
        with self._explained():
            return self._db.execute(sql, parameters).fetchall()

    def column(self, sql: str, parameters: Parameters = ()) -> list[Any]:
        return [row[0] for row in self.rows(sql, parameters)]

    def value(self, sql: str, parameters: Parameters = ()) -> Any:
        """The first column of the first row, or None."""
        return next(iter(self.column(sql, parameters)), None)

    def write(self, sql: str, parameters: Parameters = ()) -> int:
        """Gives the id of the row that an INSERT made."""
        with self.writing():
            return self._db.execute(sql, parameters).lastrowid or 0


class Settings:
    """Small JSON values that belong to the project."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def get(self, key: str, default: Any = None) -> Any:
        text = self._store.value("SELECT value FROM settings WHERE key = ?", [key])
        try:
            return default if text is None else json.loads(text)
        except ValueError as error:
            raise self._store.damaged() from error

    def set(self, key: str, value: object) -> None:
        if self.get(key) != value:
            self._store.write("INSERT OR REPLACE INTO settings VALUES (?, ?)", [key, json.dumps(value)])
