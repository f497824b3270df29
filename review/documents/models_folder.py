"""The folder of models beside the project file: which are in use, and which documents each has learned from."""

import os
import re
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Annotated, NamedTuple

from pydantic import Field

from fieldmark.extraction.errors import FieldmarkError
from fieldmark.review.documents.lessons import Lessons
from fieldmark.review.storage.packing import pack, unpack
from fieldmark.review.storage.store import Settings, StorageError, Store, listed

_VERSION = r"^[a-z0-9]+-\d{4}-\d\d-\d\d-[0-9a-f]{6}$"
_PAGES = (
    "SELECT substr(sha256, 1, 16), first_page, documents.page_count FROM documents JOIN files ON files.id = file_id"
)


class BusyError(FieldmarkError):
    def __init__(self, project: Path) -> None:
        super().__init__(f"{project.name} is being trained by another window or command. Wait until that has finished.")


class Pages(NamedTuple):
    """Unlike a document's id, they stay what they are when a file is split or joined."""

    file: str
    first: int
    length: int

    def overlap(self, other: "Pages") -> bool:
        return self.file == other.file and -other.length < other.first - self.first < self.length


@dataclass(frozen=True)
class Verdict:
    """How a training came out, on confirmed documents that it had not seen."""

    at: str
    learned_from: int
    fields: str
    documents: int
    values: int
    wrong_before: int
    wrong_after: int
    better: bool


@dataclass
class Version:
    sources: tuple[str, ...]
    """The names of the pretrained models that it started from."""
    folder: Annotated[str, Field(pattern=_VERSION)] | None = None
    """None for a pretrained model that is used as it is."""
    fields: str = ""
    pages: frozenset[Pages] = frozenset()
    """What it was given to learn from."""
    verdict: Verdict | None = None


@dataclass
class Unfinished:
    version: Version
    trained: bool = False
    """Only comparing is left to do."""
    paused: bool = False
    """It was cancelled or it failed, so it does not go on by itself."""


@dataclass
class Shelf:
    """All that is kept of one kind of model."""

    versions: list[Version] = field(default_factory=list)
    """The latest, and the one that was in use before it."""
    steps_back: Annotated[int, Field(ge=0)] = 0
    """One step behind the oldest version is no model at all."""
    unfinished: Unfinished | None = None
    latest: Verdict | None = None

    @property
    def in_use(self) -> Version | None:
        return next(iter(self.versions[self.steps_back :]), None)

    def can_step(self, steps_back: int) -> bool:
        return 0 <= self.steps_back + steps_back <= len(self.versions)

    def adopt(self, version: Version) -> None:
        self.versions, self.steps_back = [version, *filter(None, [self.in_use])], 0

    def everything(self) -> list[Version]:
        return self.versions + ([self.unfinished.version] if self.unfinished else [])

    def discard(self, version: Version) -> None:
        if version in self.versions:
            self.steps_back -= self.versions.index(version) < self.steps_back
            self.versions.remove(version)
        else:
            self.unfinished = None


@dataclass
class _Index:
    shelves: dict[str, Shelf]


def new_version(kind: str, sources: Iterable[str], fields: str) -> Version:
    """No folder's name is used twice, so a model that has been loaded never changes."""
    return Version(tuple(sources), f"{kind}-{date.today()}-{uuid.uuid4().hex[:6]}", fields)


class ModelsFolder:
    def __init__(self, store: Store) -> None:
        self._store = store
        own = uuid.UUID(Settings(store).get("id")).hex[:8]
        self.path = store.path.with_name(f"{store.path.name}-models") / own
        self._index = self.path / "models.json"

    def shelves(self) -> dict[str, Shelf]:
        with self._explained():
            try:
                return unpack(_Index, self._index.read_text(encoding="utf-8")).shelves
            except (FileNotFoundError, NotADirectoryError):
                return {}
            except ValueError:
                raise StorageError(
                    f"{self._index} is damaged, so no model is used. Delete its folder, and train again."
                ) from None

    def shelf(self, kind: str) -> Shelf:
        return self.shelves().get(kind, Shelf())

    def of(self, version: Version) -> Path:
        assert version.folder
        return self.path / version.folder

    @contextmanager
    def changing(self, kind: str) -> Iterator[Shelf]:
        """The project file's lock keeps others out meanwhile. If another model is then in use, a new lesson begins."""
        with self._store.writing(), self._explained():
            shelves = self.shelves()
            shelf = shelves.setdefault(kind, Shelf())
            before = shelf.in_use
            yield shelf
            if shelf.in_use != before:
                Lessons(self._store).begin_new()
            self._write(shelves)
            kept = {version.folder for one in shelves.values() for version in one.everything()}
            unused = [one for one in self.path.iterdir() if re.match(_VERSION, one.name) and one.name not in kept]
        for folder in unused:
            # Windows cannot delete a model that is loaded. It goes with the next change.
            shutil.rmtree(folder, ignore_errors=True)

    def step(self, kind: str, steps_back: int) -> bool:
        """Goes back, or forward with a negative number. False if there is nothing to go to."""
        if not self.shelf(kind).can_step(steps_back):
            return False
        with self.changing(kind) as shelf:
            shelf.steps_back += steps_back if shelf.can_step(steps_back) else 0
        return True

    def _write(self, shelves: dict[str, Shelf]) -> None:
        self.path.mkdir(parents=True, exist_ok=True)
        draft = self._index.with_suffix(".part")
        with draft.open("w", encoding="utf-8") as file:
            file.write(pack(_Index(shelves)))
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self._index)

    @contextmanager
    def training(self) -> Iterator[None]:
        """The system gives the lock back if this process dies."""
        from filelock import FileLock, Timeout

        with ExitStack() as held:
            with self._explained():
                self.path.mkdir(parents=True, exist_ok=True)
                try:
                    held.enter_context(FileLock(self.path / "training.lock", timeout=0))
                except Timeout:
                    raise BusyError(self._store.path) from None
            yield

    def pages_of(self, ids: Iterable[int]) -> frozenset[Pages]:
        sql = f"{_PAGES} WHERE documents.id IN (SELECT value FROM json_each(?))"
        return frozenset(Pages(*row) for row in self._store.rows(sql, [listed(ids)]))

    def taught_by(self, id: int) -> list[tuple[str, Version]]:
        """The models that may repeat a document's words, unless a duplicate keeps those in the project anyway."""
        shelves = {}
        with suppress(StorageError):
            shelves = self.shelves()
        return [
            (kind, version)
            for own in (self.pages_of([id]) if shelves else ())
            if own not in self._store.rows(f"{_PAGES} WHERE sha256 GLOB ? AND documents.id != ?", [f"{own.file}*", id])
            for kind, shelf in shelves.items()
            for version in shelf.everything()
            if any(map(own.overlap, version.pages))
        ]

    def unlearn(self, id: int) -> None:
        """A model cannot forget one document, so each that learned from it is deleted."""
        for kind, version in self.taught_by(id):
            with self.changing(kind) as shelf:
                shelf.discard(version)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise self.unusable(error.strerror) from None

    def unusable(self, cause: str | None) -> StorageError:
        return StorageError(
            f"Models cannot be kept in {self.path.parent}: {cause}. Check that the disk has room and that you may "
            "write there. The project itself is saved."
        )
