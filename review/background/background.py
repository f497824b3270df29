"""All that goes on behind an open window. No call here waits: what comes of it is reported as events."""

import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, ParamSpec, TypeVar

from fieldmark.review.adding.adding import store_files
from fieldmark.review.adding.reader import Reader
from fieldmark.review.adding.reading_again import read_again
from fieldmark.review.background.checker import Checker
from fieldmark.review.background.learner import Learner
from fieldmark.review.background.lister import Lister
from fieldmark.review.background.pictures import Pictures
from fieldmark.review.documents.passwords import Passwords
from fieldmark.review.documents.queue import Selection
from fieldmark.review.events import Added, ChangedElsewhere, Event, Read, Report, View
from fieldmark.review.project import Project
from fieldmark.review.records import Progress, Record
from fieldmark.review.storage.store import StorageError
from fieldmark.review.watching.watcher import Watcher
from fieldmark.review.workers.errand import Errand, failure
from fieldmark.review.workers.processes import BYTES_A_READER, Pool, readers

if TYPE_CHECKING:
    from fieldmark.review.clauses.points import Point
    from fieldmark.review.clauses.reporting import Findings
    from fieldmark.review.labels.writing import LabelsReport

P = ParamSpec("P")
T = TypeVar("T")

PAUSE_SECONDS = 120
"""After so long without a decision, a backup is written."""
POLL_SECONDS = 1.0
"""SQLite has no way to announce another program's writing, so it is asked."""


class Background:
    """Takes up whatever was left unread or unpredicted. `report` is called on other threads, until `close` returns."""

    def __init__(self, project: Project, report: Report) -> None:
        self._project = project
        self._report = report
        self._passwords = Passwords()
        self._closing = threading.Event()
        self._reader: Reader | None = None
        self._watcher: Watcher | None = None
        self._version = self._data_version()
        self._step: int | None = None
        self._quiet = 0
        self._pictures = Pictures(project, self._passwords, report)
        self._learner = Learner(project, report)
        self._lister = Lister(project, report)
        self._checker = Checker(project, report)
        self._reading = Errand("reader", self._read, report)
        self._polling = Errand("polling", self._poll, report)
        self._storing = ThreadPoolExecutor(1, "storing")
        self._chores = ThreadPoolExecutor(1, "chores")
        self._writing = ThreadPoolExecutor(2, "writing")
        for wake in (self._reading.wake, self._learner.wake, self._polling.wake):
            wake()

    def add(self, paths: Iterable[Path], *, reference: bool = False) -> None:
        self._storing.submit(self._store, list(paths), reference)

    def watch(self, folder: Path | None) -> None:
        """From now on new files are added from this folder, and from no other."""
        if self._watcher:
            self._watcher.stop()
        self._watcher = Watcher(self._project, folder, self._report_watching) if folder else None

    @property
    def watched(self) -> Path | None:
        return self._watcher.folder if self._watcher else None

    def unlock(self, document: int, password: str) -> None:
        """Lets a file be read, or be shown again after the project was reopened."""
        file, _ = self._project.files.of(document)
        self._passwords.by_file[file] = password
        if self._project.files.missing_pages(file) != []:
            self._project.files.retry(file)
            self._take_up_new_files()

    def show(self, document: int | None, upcoming: Sequence[int] = ()) -> None:
        """From now on the document keeps its prediction. Load its record only afterwards."""
        self._learner.show(document, upcoming)

    def relearn(self) -> None:
        self._learner.wake()
        if self._reader:  # A run that failed, as on a full disk, gets another chance.
            self._reading.wake()

    def follow_rows(self, record: Record, table: str) -> None:
        self._learner.follow_rows(record, table)

    def render(self, views: Sequence[View]) -> None:
        self._pictures.want(views)

    def make_list(self, selection: Selection) -> None:
        self._lister.want(selection)

    def read_again(self, document: int, page: int) -> list[int]:
        """Unlike the other calls it waits, so give it to `run`. Gives the documents whose words have changed."""
        return read_again(self._project, document, page, self._passwords)

    def write_labels(self, folder: Path, progress: Progress) -> "Future[LabelsReport]":
        """It may take minutes, so it holds up no other chore, and closing stops it."""
        from fieldmark.review.labels.writing import write_labels

        def advance(done: int, total: int) -> None:
            if self._closing.is_set():
                raise CancelledError
            progress(done, total)

        return self._writing.submit(write_labels, self._project, folder, self._passwords, advance)

    def check_clauses(self, documents: Sequence[int]) -> None:
        self._checker.want(documents)

    def write_findings(self, path: Path) -> "Future[Findings]":
        """Like the labels, it holds up no other chore, and closing stops it."""
        from fieldmark.review.clauses.reporting import write_findings

        def advance(doing: str, done: int, total: int) -> None:
            if self._closing.is_set():
                raise CancelledError

        return self._writing.submit(write_findings, self._project, path, advance)

    def save_marked_copy(self, document: int, points: "Sequence[Point]", path: Path) -> None:
        """It waits, so give it to `run`."""
        from fieldmark.review.clauses.copies import begin_copy, save_copy

        password = self._passwords.of(self._project.files.of(document)[0])
        with Pool(1) as pool:
            save_copy(self._project, begin_copy(self._project, pool, document, points, password), path)

    def run(self, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        """For an import, an export or a removal. Closing waits for it."""
        return self._chores.submit(function, *args, **kwargs)

    def close(self) -> None:
        self.watch(None)
        self._polling.stop(self._closing.set)
        self._storing.shutdown(cancel_futures=True)
        self._reading.stop(self._stop_reader)
        self._learner.close()
        self._pictures.close()
        self._lister.close()
        self._checker.close()
        self._chores.shutdown()
        self._writing.shutdown()

    def _store(self, paths: list[Path], reference: bool) -> None:
        try:
            for event in store_files(self._project, paths, reference=reference):
                self._report(event)
                self._take_up_new_files()
                if self._closing.is_set():
                    break
        except Exception as error:
            self._report(failure(error))

    def _report_watching(self, event: Event) -> None:
        self._report(event)
        if isinstance(event, Added):
            self._take_up_new_files()

    def _take_up_new_files(self) -> None:
        self._reading.wake()
        self._learner.wake()
        if reader := self._reader:
            reader.wake()

    def _stop_reader(self) -> None:
        if reader := self._reader:
            reader.stop()

    def _read(self) -> bool:
        """The workers end with each run, and give back the memory that OCR takes."""
        with Pool(readers(), low_priority=True, most_bytes=BYTES_A_READER) as pool:
            self._reader = Reader(self._project, pool, readers(), self._passwords, self._report_reading)
            if not self._closing.is_set():
                self._reader.run()
        self._reader = None
        return False

    def _report_reading(self, event: Event) -> None:
        self._report(event)
        if isinstance(event, Read):
            self._learner.wake()

    def _data_version(self) -> int:
        return int(self._project.store.value("PRAGMA data_version"))

    def _poll(self) -> bool:
        if self._closing.wait(POLL_SECONDS):
            return False
        with suppress(StorageError):
            if (version := self._data_version()) != self._version:
                self._version = version
                self._report(ChangedElsewhere())
                self._learner.wake()
            self._back_up_in_a_pause()
        return True

    def _back_up_in_a_pause(self) -> None:
        """A window may stay open for weeks. Copying holds up writing, so it waits until she has stopped for a while."""
        step = self._project.history.latest_step()
        self._quiet = self._quiet + 1 if step == self._step else 0
        self._step = step
        if self._quiet == PAUSE_SECONDS // POLL_SECONDS:
            self._project.back_up()
