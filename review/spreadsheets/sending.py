"""Puts an export's files in place and records its batch, so that neither happens without the other."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from fieldmark.review.batches import Batch, Kind, Outbox
from fieldmark.review.project import Project
from fieldmark.review.spreadsheets.replacing import replacing
from fieldmark.review.storage.store import StorageError


def whole_name(path: Path) -> Path:
    return Path(os.path.realpath(path))


def batch_at(project: Project, path: Path) -> Batch | None:
    """The batch whose file this is."""
    if path.is_file():
        for batch in project.batches.all():
            with suppress(OSError):
                if batch.path.name.casefold() == whole_name(path).name.casefold() and batch.path.samefile(path):
                    return batch
    return None


class Sending:
    """Made before any document is read, so that a change that comes during the export is flagged afterwards."""

    def __init__(self, project: Project, kind: Kind = "all", again: int | None = None) -> None:
        self._project, self._batches, self._kind, self._again = project, project.batches, kind, again
        self.notes: list[str] = []
        with self._if_possible():
            self._batches.settle()
        self._start = self._batches.start()
        self.shape = ""
        self.documents = Outbox()
        self.batch: int | None = None

    @contextmanager
    def _if_possible(self) -> Iterator[None]:
        """A project that cannot be written must still give up its values."""
        try:
            yield
        except StorageError as error:
            if self._kind != "all":
                raise
            self.notes = [f"This export is not recorded, so its documents will be offered again. {error}"]

    @contextmanager
    def placing(self, paths: Sequence[Path]) -> Iterator[list[Path]]:
        earlier = self._in_the_way(paths[0])
        copies: list[Path] = []
        spare = copies
        try:
            with replacing(paths, self._project.path) as drafts:
                yield drafts
                for path, copy in zip(paths, _free_names(paths, earlier), strict=True) if earlier else ():
                    if path.is_file():
                        copies.append(copy)
                        shutil.copyfile(path, copy)
                if self.documents.posts:
                    with self._if_possible():
                        where = drafts[0], whole_name(paths[0])
                        self.batch = self._batches.record(self._start, self._kind, self.shape, self.documents, *where)
                # A table's file may be replaced before the first file fails, so from here on the copies stay.
                spare = []
        except Exception:
            # Only here is it certain that the file is not in place. After Ctrl+C, `settle` looks for it.
            if self.batch:
                self._batches.take_back(self.batch)
            for copy in spare:
                with suppress(OSError):
                    copy.unlink()
            raise
        if earlier:
            self.notes.append(f"{paths[0].name} held batch {earlier.id}, which is kept as {copies[0].name}.")
        # The files are out. If this cannot be noted now, `settle` finds the batch by its file.
        with suppress(StorageError):
            if earlier:
                self._batches.placed(earlier.id, whole_name(copies[0]))
            if batch := self.batch or self._again:
                self._batches.placed(batch, whole_name(paths[0]))

    def _in_the_way(self, path: Path) -> Batch | None:
        """A batch that may not be posted yet. Only an export of everything may simply replace another such."""
        earlier = batch_at(self._project, path)
        if not earlier or (earlier.id == self._again if self._again else earlier.kind == self._kind == "all"):
            return None
        return earlier


def _free_names(paths: Sequence[Path], batch: Batch) -> list[Path]:
    """`day.csv` and `day.items.csv` become `day (batch 3).csv` and `day (batch 3).items.csv`."""
    stem = paths[0].stem
    for number in count(1):
        remark = f"batch {batch.id}" if number == 1 else f"batch {batch.id}, {number}"
        names = [path.with_name(f"{stem} ({remark}){path.name.removeprefix(stem)}") for path in paths]
        if not any(name.exists() for name in names):
            break
    return names
