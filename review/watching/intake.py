"""Takes the new files of a folder into a project, each once, when it is fully written."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from fieldmark.extraction.reading.refusals import UnreadableError
from fieldmark.review.adding.adding import BATCH_FILES, document_name, keep_batch, load
from fieldmark.review.documents.files import PIECE, Incoming
from fieldmark.review.events import Refused, Report, Warned, Watching
from fieldmark.review.project import Project
from fieldmark.review.storage.store import ConflictError
from fieldmark.review.watching.finished import check_unlocked, grew_from, has_its_end
from fieldmark.review.watching.seen import Seen
from fieldmark.review.watching.survey import Found, Stamp, Survey

QUIET_SECONDS = 3.0
"""For so long a file must not change. It is our own clock that counts, since a scanner's may be wrong."""
QUIET_TIFF_SECONDS = 20.0
"""A TIFF looks whole after each of its pages."""
PATIENCE_SECONDS = 120.0
"""A file that still lacks its end is then taken as it is, for the reader to judge."""
LOOKS_APART, THOROUGH_LOOKS_APART = 20, 100
"""As multiples of the time that such a look takes, so that a huge folder or a slow share costs no more than a small."""


@dataclass
class _Waiting:
    stamp: Stamp
    since: float
    wait: float
    told: bool = False


class Intake:
    """It uses the project, and reports, only inside `turn`. No call to the folder, which may hang, is made there."""

    def __init__(
        self,
        project: Project,
        folder: Path,
        report: Report,
        turn: Callable[[], AbstractContextManager[object]] = nullcontext,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._project, self._folder, self._report = project, folder, report
        self._turn, self._clock = turn, clock
        self._survey, self._seen = Survey(folder), Seen(project.store)
        self._waiting: dict[str, _Waiting] = {}
        self._next_look = self._next_thorough_look = clock()
        self._reachable = True
        self._told: set[str] = set()
        self._state: Watching | None = None

    def step(self) -> None:
        if self._clock() >= self._next_look:
            self._look()
        self._show()
        batch: list[tuple[str, Incoming | Refused]] = []
        for ready in self._ready():
            batch.append(ready)
            if len(batch) >= BATCH_FILES or sum(self._waiting[path].stamp.size for path, _ in batch) >= PIECE:
                self._take(batch)
                batch = []
        if batch:
            self._take(batch)

    def _look(self) -> None:
        start = self._clock()
        thorough = start >= self._next_thorough_look
        try:
            changes = self._survey.changes(thorough=thorough)
        except OSError:
            self._reachable, self._survey = False, Survey(self._folder)
            return
        self._reachable, now = True, self._clock()
        if thorough:
            self._next_thorough_look = now + THOROUGH_LOOKS_APART * (now - start)
        else:
            self._next_look = now + LOOKS_APART * (now - start)
        with self._turn():
            for path, stamp in self._seen.unseen(changes).items():
                self._wait_for(path, stamp)
            for path in sorted(self._survey.closed - self._told):
                self._report(Warned(f"The folder {self._folder / path} is not watched, since you may not open it."))
                self._told.add(path)

    def _wait_for(self, path: str, stamp: Stamp) -> _Waiting:
        if path not in self._waiting or self._waiting[path].stamp != stamp:
            quiet = QUIET_TIFF_SECONDS if path.lower().endswith((".tif", ".tiff")) else QUIET_SECONDS
            self._waiting[path] = _Waiting(stamp, self._clock(), quiet)
        return self._waiting[path]

    def _ready(self) -> Iterator[tuple[str, Incoming | Refused]]:
        """In the order in which they were written."""
        for path in sorted(self._waiting, key=lambda path: (self._waiting[path].stamp.changed, path)):
            try:
                waiting = self._wait_for(path, Stamp.of(self._folder / path))
                if self._clock() - waiting.since >= waiting.wait and (ready := self._loaded(path, waiting)):
                    yield path, ready
            except OSError:  # It was renamed, or the folder has gone away.
                del self._waiting[path]
                self._survey.forget(path)

    def _loaded(self, path: str, waiting: _Waiting) -> Incoming | Refused | None:
        file, overdue = self._folder / path, self._clock() - waiting.since >= PATIENCE_SECONDS
        try:
            check_unlocked(file)
            data = load(file)
        except (OSError, UnreadableError) as error:
            if isinstance(error, UnreadableError) and not isinstance(error.__context__, OSError):
                return Refused(str(error)) if overdue else None  # A scanner may begin with an empty file.
            if overdue and not waiting.told:
                waiting.told = True
                with self._turn():
                    cause = "Another program holds it, or you may not read it. It is taken in as soon as that changes."
                    self._report(Warned(f"{document_name(file)} cannot be opened. {cause}"))
            return None
        if Stamp.of(file) != waiting.stamp:
            return None
        if overdue or has_its_end(data):
            return Incoming(document_name(file), data, may_mend=False)  # A scanner uses its names again.
        waiting.wait = min(2 * (self._clock() - waiting.since), PATIENCE_SECONDS)  # Its size may have been set first.
        return None

    def _take(self, batch: list[tuple[str, Incoming | Refused]]) -> None:
        """They are noted after they are stored. A kill in between is harmless, since their bytes are then known."""
        files: dict[str, Incoming] = {}
        for _, one in batch:
            if isinstance(one, Incoming):
                files.setdefault(one.sha256, one)
        stamps: Found = {path: self._waiting[path].stamp for path, _ in batch}
        with self._turn():
            if new := [one for one in files.values() if not self._seen.has_bytes(one.sha256)]:
                replaced = tuple(document for whole in new for document in self._drop_earlier_forms(whole))
                self._report(replace(keep_batch(self._project, new), replaced=replaced))
            with self._project.store.writing():
                self._seen.note_bytes(files)
                self._seen.note(stamps)
            for path, one in batch:
                del self._waiting[path]
                if isinstance(one, Refused):
                    self._report(one)
        self._show()

    def _drop_earlier_forms(self, whole: Incoming) -> Iterator[int]:
        """A file whose writer paused for long was taken in too early. Now that it has grown, it comes in anew."""
        files = self._project.files
        for document, unreadable in files.untouched_namesakes(whole).items():
            with suppress(ConflictError):  # It was removed just now, or this is a backup.
                if grew_from(whole.data, files.source(files.of(document)[0]).data, damaged=unreadable):
                    with self._project.store.writing():
                        if document not in files.untouched_namesakes(whole):  # She has just begun on it.
                            continue
                        files.drop(document)
                    yield document

    def _show(self) -> None:
        if (state := Watching(self._folder, self._reachable, len(self._waiting))) != self._state:
            self._state = state
            with self._turn():
                self._report(state)
