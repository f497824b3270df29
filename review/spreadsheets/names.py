"""Finds the document that a `file` cell means."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable
from decimal import Decimal
from functools import cached_property
from pathlib import PureWindowsPath

from rapidfuzz import fuzz, process

from fieldmark.review.documents.queue import Queue
from fieldmark.review.records import READ, Entry
from fieldmark.review.spreadsheets.cells import CellError
from fieldmark.review.spreadsheets.notation import Content, restored


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _base(name: str) -> str:
    return _folded(PureWindowsPath(name).name)


class Names:
    """By the very name, or else whatever its case, its folder or its missing ending, if that fits only one."""

    def __init__(self, queue: Queue) -> None:
        self._queue = queue

    @cached_property
    def _all(self) -> dict[str, int]:
        """Only a name that is not the very one needs them."""
        return self._queue.names()

    @cached_property
    def _ways(self) -> list[tuple[Callable[[str], str], dict[str, list[int]]]]:
        ways: list[tuple[Callable[[str], str], dict[str, list[int]]]] = []
        for kept, given in (
            (str.strip, str.strip),
            (_folded, _base),
            (lambda name: _base(name).rpartition(".")[0], _base),
        ):
            index = defaultdict(list)
            for name, id in self._all.items():
                index[kept(name)].append(id)
            ways.append((given, index))
        return ways

    def meant(self, name: str) -> list[Entry]:
        if exact := self._queue.named(name):
            return [exact]
        return self._queue.entries(
            next((index[given(name)] for given, index in self._ways if given(name) in index), [])
        )

    def entry(self, cell: Content) -> Entry:
        name = f"{cell:f}" if isinstance(cell, Decimal) else restored(str(cell))
        if not name:
            raise CellError('column "file" is empty. Give the name of the document\'s file')
        meant = self.meant(name)
        if len(meant) > 1:
            raise CellError(f'column "file" has "{name}", which may be {meant[0].name} or {meant[1].name}. Write which')
        if not meant:
            alike = self.alike(name)
            hint = f', or write "{alike.name}" if that is meant' if alike else ""
            raise CellError(f'column "file" has "{name[:200]}", which is not in the project. Add that file first{hint}')
        if meant[0].state == "reference":
            raise CellError(
                f'column "file" has "{name}", which is a reference contract and takes no values. Drop the row'
            )
        if meant[0].state not in READ:
            raise CellError(f'column "file" has "{name}", which has not been read. Add that file again first')
        return meant[0]

    def alike(self, name: str) -> Entry | None:
        match = process.extractOne(name, self._all.keys(), scorer=fuzz.ratio, score_cutoff=80)
        return self._queue.named(match[0]) if match else None
