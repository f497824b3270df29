"""What runs in a comparing process: a reference that lives on, and takes the project's contracts one by one."""

import logging
import math
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from fieldmark.extraction.clauses.contract import Contract
from fieldmark.extraction.clauses.findings import Checked
from fieldmark.review.clauses.contracts import Clauses, Contracts, Member
from fieldmark.review.documents.documents import Documents
from fieldmark.review.storage.store import ConflictError, StorageError, Store
from fieldmark.review.workers.processes import trace

logger = logging.getLogger(__name__)


class Taken(NamedTuple):
    read: list[Clauses]
    """For the project to keep."""
    done: int
    total: int


@contextmanager
def _alone() -> Iterator[None]:
    """A contract that has been removed meanwhile, or that the engine fails on, must not stop the others."""
    try:
        yield
    except ConflictError:
        pass
    except StorageError:
        raise
    except Exception as error:
        logger.error("%s", trace(error))


class _Pile:
    def __init__(self, path: Path) -> None:
        from fieldmark.extraction.clauses.reference import Reference

        self._store = Store(path)
        self._contracts = Contracts(self._store)
        self._reference = Reference()
        self._members: dict[int, Member] = {}

    def contract(self, id: int, read: list[Clauses]) -> Contract:
        """One that the project does not keep yet is added to `read`."""
        from fieldmark.extraction.clauses.structure.outline import read_contract

        if packed := self._contracts.kept(id):
            return Contract.from_bytes(packed)
        # The edition comes first: should the words change in between, what is kept counts as outdated.
        edition = self._store.value("SELECT edition FROM documents WHERE id = ?", [id])
        packed = read_contract(Documents(self._store).words(id)).to_bytes()
        read.append(Clauses(id, edition, packed))
        return Contract.from_bytes(packed)

    def take_up(self, seconds: float) -> Taken:
        end, members = time.monotonic() + seconds, self._contracts.members()
        for id in [id for id, member in self._members.items() if members.get(id) != member]:
            self._reference.remove(id)
            del self._members[id]
        read: list[Clauses] = []
        for id in [id for id in members if id not in self._members]:
            with _alone():
                self._reference.add(id, self.contract(id, read), approved=members[id].approved)
            self._members[id] = members[id]
            if time.monotonic() > end:
                break
        return Taken(read, len(self._members), len(members))

    def check(self, id: int) -> Checked | None:
        from fieldmark.extraction.clauses.checking import check

        with _alone():
            return check(self.contract(id, []), self._reference)
        return None


@cache
def _pile(path: Path) -> _Pile:
    return _Pile(path)


def read(path: Path, ids: Sequence[int]) -> list[Clauses]:
    """The costly step for each contract, by itself, so that several processes can share it."""
    found: list[Clauses] = []
    for id in ids:
        with _alone():
            _pile(path).contract(id, found)
    return found


def take_up(path: Path, seconds: float) -> Taken:
    """Brings the reference up to date with the project, and stops after the contract with which `seconds` run out."""
    return _pile(path).take_up(seconds)


def check(path: Path, ids: Sequence[int], *, sentences: bool) -> dict[int, Checked | None]:
    """None stands for a contract that could not be checked. Accepted wordings are still among the findings."""
    pile = _pile(path)
    pile.take_up(math.inf)
    results = {id: pile.check(id) for id in ids}
    return {id: one if sentences or not one else replace(one, sentences=()) for id, one in results.items()}
