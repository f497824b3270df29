"""The contracts that a project holds, and their clauses as they were last read, which spares reading them again."""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from fieldmark.extraction.clauses.contract import VERSION
from fieldmark.review.records import READ
from fieldmark.review.storage.store import StorageError, Store, listed

_ALL = "FROM documents WHERE state IN (SELECT value FROM json_each(:read))"
_KEPT = "FROM contracts WHERE document_id = documents.id AND edition = documents.edition AND version = :version"
_GIVEN = {"read": listed(READ), "version": VERSION}


class Member(NamedTuple):
    """All about a contract that the reference depends on."""

    edition: int
    approved: bool


class Clauses(NamedTuple):
    document: int
    edition: int
    packed: bytes


class Contracts:
    def __init__(self, store: Store) -> None:
        self._store = store

    def members(self) -> dict[int, Member]:
        rows = self._store.rows(f"SELECT id, edition, state = 'reference' {_ALL} ORDER BY id", _GIVEN)
        return {id: Member(edition, bool(approved)) for id, edition, approved in rows}

    def not_kept(self) -> list[int]:
        return self._store.column(f"SELECT id {_ALL} AND NOT EXISTS (SELECT 1 {_KEPT}) ORDER BY id", _GIVEN)

    def kept(self, document: int) -> bytes | None:
        sql = f"SELECT (SELECT clauses {_KEPT}) FROM documents WHERE id = :id"
        packed: bytes | None = self._store.value(sql, {**_GIVEN, "id": document})
        return packed

    def keep(self, read: Iterable[Clauses]) -> None:
        """A project that cannot be written can still be checked."""
        with suppress(StorageError), self._store.writing():
            for one in read:
                sql = "INSERT OR REPLACE INTO contracts SELECT id, ?, ?, ? FROM documents WHERE id = ?"
                self._store.write(sql, [one.edition, VERSION, one.packed, one.document])
