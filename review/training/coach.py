"""Downloads and trains models in a process of its own, and keeps a new model only if it helps."""

import hashlib
import shutil
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from fieldmark.extraction.errors import FieldmarkError, WrongCallError
from fieldmark.extraction.neural import hub
from fieldmark.extraction.neural.kinds import KINDS, ROLES, ModelError, NoMemoryError, kinds_with
from fieldmark.review.documents.models_folder import ModelsFolder, Shelf, Unfinished, Verdict, Version, new_version
from fieldmark.review.learning.model_choices import DEFAULT, Choices, check
from fieldmark.review.project import Project
from fieldmark.review.storage.store import StorageError, now
from fieldmark.review.training import jobs
from fieldmark.review.training.jobs import Gone
from fieldmark.review.workers.processes import Worker, WorkerDiedError, WorkerError

ROOM = 3
"""A model in training takes up to this many times its size on the disk."""
_LOOK_SECONDS = 2.0


@dataclass(frozen=True)
class Step:
    doing: Literal["preparing", "downloading", "training", "comparing"]
    share: float | None = None
    seconds_left: float | None = None
    device: str = ""


class StoppedError(Exception):
    """The coach was closed."""


class _DiscardedError(Exception):
    """A document that it was learning from has been removed, and its folder with it."""


def fields_of(project: Project) -> str:
    """Changes when the fields do, in a way that matters to a model."""
    schema = project.schema
    tables = {"": schema.fields, **schema.tables}.items()
    fields = [(table, one.name, one.type, one.many) for table, columns in tables for one in columns.values()]
    return hashlib.sha256(repr(fields).encode()).hexdigest()[:12]


class Coach:
    """Its calls wait, and belong to one thread. Any thread may close it, which ends them."""

    def __init__(self, project: Project, show: Callable[[Step], None]) -> None:
        self._project, self._show = project, show
        self.choices, self.folder = Choices(project), ModelsFolder(project.store)
        self._worker = Worker(low_priority=True, all_cores=True, hear=self._hear)
        self._closed = False
        self._lesson = project.lessons.latest
        self._kind: str | None = None
        self._version: Version | None = None
        self._looked = 0.0

    def close(self) -> None:
        self._closed = True
        self._worker.close()

    def teachers(self) -> dict[str, list[int]]:
        self._show(Step("preparing"))
        self._lesson = self._project.lessons.latest
        return self._worker.call(jobs.teachers, self._project.path, self._lesson)

    def devices(self) -> dict[str, str]:
        """The titles of this computer's devices, and under `auto` that of the best."""
        return self._worker.call(jobs.devices)

    def here(self, name: str) -> hub.Found | None:
        return self._worker.call(hub.here, name)

    def look_up(self, names: Mapping[str, str]) -> dict[str, hub.Found]:
        """By role. It asks the hub about those that are not on this computer."""
        found = {role: self._worker.call(hub.look_up, name) for role, name in names.items()}
        for role, one in found.items():
            check(role, one)
        if "text" in found and "layout" in found and found["layout"].config.get("model_type", "lilt") != "lilt":
            raise ModelError(
                f"Only LiLT can be joined to a text model, and {names['layout']} is not LiLT. "
                f"Give `{DEFAULT}` for the text model to have none."
            )
        if not hub.has_tokenizer((last := [*found.values()][-1]).files):
            lilt = last.config.get("model_type") == "lilt"
            remedy = "Name a text model to join it to." if lilt else "Choose another, or add them to its folder."
            raise ModelError(f"{last.name} has no tokenizer's files. {remedy}")
        return found

    def choose(self, chosen: Mapping[str, str | None]) -> None:
        """By role, with None for the default. A wrong name changes nothing, as far as that can be told here and now."""
        if chosen.get("layout", "") is None:  # The default takes no text model.
            chosen = {"text": None, **chosen}
        names = {role: self.choices.name(role) for role in ROLES}
        names |= {role: name or ROLES[role].default for role, name in chosen.items()}
        for kind in kinds_with(chosen):
            try:
                with suppress(hub.OfflineError):
                    self.look_up({role: name for role in KINDS[kind].roles if (name := names[role])})
            except ModelError as error:
                raise WrongCallError(str(error)) from None
        for role, name in chosen.items():
            self.choices.choose(role, name)

    def fetch(self, found: Mapping[str, hub.Found]) -> dict[str, hub.Found]:
        fetched = dict(found)
        for role, one in found.items():
            if not one.folder:
                self._show(Step("downloading", 0.0))
                fetched[role] = self._worker.call(jobs.fetch, one)
                check(role, fetched[role])
        return fetched

    def take_up(self, kind: str, sources: Iterable[hub.Found]) -> None:
        """Puts a kind that needs no training to use. One that she has gone back from stays out."""
        version = Version(tuple(self.choices.portable(one.name) for one in sources))
        with self.folder.changing(kind) as shelf:
            if shelf.versions[:1] != [version]:
                shelf.versions, shelf.steps_back = [version], 0
            else:
                self._project.lessons.begin_new()  # It may have been missing on this computer.

    def resumes(self, kind: str) -> bool:
        unfinished, wanted = self.folder.shelf(kind).unfinished, self.choices.sources(kind)
        version = unfinished.version if unfinished else None
        return bool(version and version.sources == wanted and version.fields == fields_of(self._project))

    def train(self, kind: str, sources: Iterable[hub.Found]) -> Verdict:
        """Hold the folder's `training` lock. It goes on from where an earlier training stopped."""
        self._kind, sources, tried = kind, list(sources), False
        while True:
            try:
                return self._train(kind, sources)
            except _DiscardedError:
                continue
            except (WorkerError, FieldmarkError) as error:
                if self._closed:
                    raise StoppedError from None
                if self._discarded():
                    continue
                self._check_room(max(one.size for one in sources))
                self.pause()
                if isinstance(error, StorageError):
                    raise
                with self.folder.changing(kind) as shelf:
                    # A damaged checkpoint, or a finished model that does not load, would fail each time.
                    unsound = isinstance(error, ModelError) and not isinstance(error, NoMemoryError)
                    if type(error) is WorkerError or (unsound and _trained(shelf)):
                        shelf.unfinished = None
                if isinstance(error, FieldmarkError):
                    raise
                if tried:
                    raise _failure(kind, error) from None
                tried = True

    def pause(self) -> str | None:
        """The window then leaves an unfinished training alone until it is asked for. Gives its kind."""
        if self._kind:
            with suppress(StorageError), self.folder.changing(self._kind) as shelf:
                if shelf.unfinished:
                    shelf.unfinished.paused = True
        return self._kind

    def _train(self, kind: str, sources: list[hub.Found]) -> Verdict:
        self._version, path, device = None, self._project.path, self.choices.device
        ids = self.teachers()[kind]
        with self.folder.changing(kind) as shelf:
            if not (shelf.unfinished and self.resumes(kind)):
                names = (self.choices.portable(one.name) for one in sources)
                shelf.unfinished = Unfinished(new_version(kind, names, fields_of(self._project)))
            unfinished, version = shelf.unfinished, shelf.unfinished.version
            ids = [entry.id for entry in self._project.queue.entries(ids)]
            version.pages |= frozenset() if unfinished.trained else self.folder.pages_of(ids)
            unfinished.paused = False
        self._version, folder = version, self.folder.of(version)
        if not folder.exists():
            self._check_room(ROOM * max(one.size for one in sources))
        if not (unfinished.trained and folder.exists()):
            folders = [one.folder for one in sources if one.folder]
            self._worker.call(jobs.train, path, self._lesson, kind, ids, folders, folder, device)
            with self.folder.changing(kind) as shelf:
                if shelf.unfinished:
                    shelf.unfinished.trained = True
        self._show(Step("comparing"))
        counts = self._worker.call(jobs.compare, path, self._lesson, kind, folder, device)
        version.verdict = Verdict(now(), len(ids), version.fields, *counts)
        with self.folder.changing(kind) as shelf:
            if not shelf.unfinished:
                raise _DiscardedError
            shelf.unfinished, shelf.latest = None, version.verdict
            if version.verdict.better:
                shelf.adopt(version)
        self._kind = self._version = None
        return version.verdict

    def _hear(self, news: object) -> None:
        assert isinstance(news, Gone)
        if time.monotonic() - self._looked > _LOOK_SECONDS:
            self._looked = time.monotonic()
            if self._discarded():
                raise _DiscardedError
        self._show(Step("training" if news.device else "downloading", *news))

    def _discarded(self) -> bool:
        return bool(self._kind and self._version and self._version not in self.folder.shelf(self._kind).everything())

    def _check_room(self, size: int) -> None:
        if shutil.disk_usage(self.folder.path).free < size:
            self.pause()
            raise self.folder.unusable(f"training needs {size // 10**6 + 1:,} MB, and the disk has less room")


def _trained(shelf: Shelf) -> bool:
    return bool(shelf.unfinished and shelf.unfinished.trained)


def _failure(kind: str, error: WorkerError) -> FieldmarkError:
    if isinstance(error, WorkerDiedError):
        cause = "perhaps for lack of memory. Close other programs and train again: it goes on where it stopped"
    else:
        cause = "on a fault in Fieldmark or in the pretrained model"
    return FieldmarkError(f"Training the {KINDS[kind].title} stopped, {cause}. Predictions are as before.")
