"""Reads a project's unread documents on all cores. Only this process writes what the workers read."""

from collections import deque
from collections.abc import Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass, field, replace
from queue import SimpleQueue

from fieldmark.extraction.errors import FieldmarkError
from fieldmark.extraction.reading.refusals import PasswordError, UnreadableError
from fieldmark.extraction.reading.scripts import illegible
from fieldmark.review.adding.portions import Part, ReadPart, broke_the_reader, read_part, split
from fieldmark.review.events import Read, Refused, Report, Warned
from fieldmark.review.project import Project
from fieldmark.review.storage.store import ConflictError
from fieldmark.review.workers.processes import WorkerDiedError, WorkerError

JOBS_A_WORKER = 3
"""Under way at once, so that no worker stands idle while results are written."""
MOST_BYTES_IN_HAND = 64 << 20


@dataclass
class Passwords:
    """They are only ever held in memory."""

    for_all: str | None = field(default=None, repr=False)
    by_file: dict[int, str] = field(default_factory=dict, repr=False)

    def of(self, file: int) -> str | None:
        return self.by_file.get(file, self.for_all)


@dataclass(frozen=True)
class _Job:
    file: int
    part: Part
    second_try: bool = False


class Reader:
    """One run, from the first unread document until none is left, also of those that are added meanwhile."""

    def __init__(self, project: Project, pool: Executor, workers: int, passwords: Passwords, report: Report) -> None:
        self._project, self._files = project, project.files
        self._pool, self._workers = pool, workers
        self._passwords = passwords
        self._report = report
        self._waiting: deque[_Job] = deque()
        self._under_way: dict[Future[ReadPart], _Job] = {}
        self._ended: SimpleQueue[Future[ReadPart] | None] = SimpleQueue()
        self._refused: set[int] = set()
        self._illegible: dict[int, list[int]] = {}
        self._done = self._total = self._count_again_at = 0
        self._stopped = False

    def wake(self) -> None:
        """There are new documents."""
        self._ended.put(None)

    def stop(self) -> None:
        """Call it before the pool is shut down, or the files under way would be blamed."""
        self._stopped = True
        self.wake()

    def run(self) -> None:
        while not self._stopped and self._hand_out():
            ended = [self._ended.get()]
            while not self._ended.empty():
                ended.append(self._ended.get())
            if not self._stopped:
                self._keep([future for future in ended if future])

    def _keep(self, ended: list[Future[ReadPart]]) -> None:
        """An error for which no file is to blame ends the run, but only after the other results are kept."""
        fatal = [one for one in ended if not isinstance(one.exception(), WorkerError | UnreadableError | None)]
        with self._project.store.writing():
            outcomes = [outcome for future in ended if future not in fatal for outcome in self._take(future)]
        self._tell(outcomes)
        for future in fatal:
            future.result()

    def _hand_out(self) -> bool:
        while len(self._under_way) < JOBS_A_WORKER * self._workers and (self._waiting or self._open_next()):
            if self._waiting:
                job = self._waiting.popleft()
                future = self._pool.submit(read_part, job.part)
                self._under_way[future] = job
                future.add_done_callback(self._ended.put)
        return bool(self._under_way)

    def _open_next(self) -> bool:
        in_hand = {job.file: len(job.part.data) for job in self._under_way.values()}
        if len(self._under_way) >= self._workers and sum(in_hand.values()) > MOST_BYTES_IN_HAND:
            return False
        file = self._files.next_unread(but=in_hand)
        if file is None:
            return False
        self._refused.discard(file)
        missing = self._files.missing_pages(file)
        if missing == []:
            self._tell([*self._files.finish(file)])
            return True
        try:
            part = Part(*self._files.source(file), self._project.schema.locale, self._passwords.of(file))
        except ConflictError as error:  # It was removed just now, or this is a backup.
            self._tell([*self._refuse(file, error)])
            return True
        parts = [part] if missing is None else split(part, missing, self._workers)
        self._waiting.extend(_Job(file, part) for part in parts)
        return True

    def _take(self, future: Future[ReadPart]) -> Sequence[int | Refused | Warned]:
        """Gives the documents that are now read, and what there is to say."""
        job = self._under_way.pop(future)
        if job.file in self._refused:
            return []
        try:
            read = future.result()
        except WorkerError as error:
            # A worker may also die by no fault of the file, as when memory runs short.
            if isinstance(error, WorkerDiedError) and not job.second_try:
                self._waiting.appendleft(_Job(job.file, replace(job.part, on_processor=True), second_try=True))
                return []
            return self._refuse(job.file, broke_the_reader(job.part.name))
        except UnreadableError as error:
            return self._refuse(job.file, error)
        self._files.keep_pages(job.file, read.total, read.pages, read.reader_version, read.pdf)
        missing = self._files.missing_pages(job.file)
        if missing and job.part.pages is None:
            rest = split(replace(job.part, data=read.pdf or job.part.data), missing, self._workers)
            self._waiting.extend(_Job(job.file, part) for part in rest)
        self._illegible.setdefault(job.file, []).extend(read.illegible)
        if missing != []:
            return []
        pages = self._illegible.pop(job.file)
        warnings = [Warned(illegible(job.part.name, pages, job.part.locale))] if pages else []
        return [*self._files.finish(job.file), *warnings]

    def _refuse(self, file: int, error: FieldmarkError) -> list[Refused]:
        self._refused.add(file)
        self._illegible.pop(file, None)
        self._waiting = deque(job for job in self._waiting if job.file != file)
        locked = isinstance(error, PasswordError)
        document = self._files.give_up(file, "locked" if locked else "unreadable", str(error))
        return [Refused(str(error), document, needs_password=locked)]

    def _tell(self, outcomes: list[int | Refused | Warned]) -> None:
        self._done += sum(not isinstance(outcome, Warned) for outcome in outcomes)
        for outcome in outcomes:
            if not isinstance(outcome, int):
                self._report(outcome)
        if outcomes:
            documents = tuple(outcome for outcome in outcomes if isinstance(outcome, int))
            if self._done >= self._count_again_at:  # Counting after every file would make a huge pile slow.
                left = self._files.count_unread()
                self._total, self._count_again_at = self._done + left, self._done + left // 100
            self._report(Read(documents, self._done, self._total))
