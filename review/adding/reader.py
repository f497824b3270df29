"""Reads a project's unread documents on all cores. Only this process writes what the workers read."""

from collections import deque
from collections.abc import Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass, replace
from queue import SimpleQueue

from fieldmark.extraction.errors import FieldmarkError
from fieldmark.extraction.reading.refusals import PasswordError, UnreadableError
from fieldmark.extraction.reading.scripts import illegible
from fieldmark.review.adding.portions import Portion, ReadPortion, broke_the_reader, read_portion, split
from fieldmark.review.documents.passwords import Passwords
from fieldmark.review.events import Read, Refused, Report, Warned
from fieldmark.review.project import Project
from fieldmark.review.storage.store import ConflictError
from fieldmark.review.workers.processes import JOBS_A_WORKER, WorkerDiedError, WorkerError

MOST_BYTES_IN_HAND = 64 << 20


@dataclass(frozen=True)
class _Job:
    file: int
    portion: Portion


class Reader:
    """One run, from the first unread document until none is left, also of those that are added meanwhile."""

    def __init__(self, project: Project, pool: Executor, workers: int, passwords: Passwords, report: Report) -> None:
        self._project, self._files = project, project.files
        self._pool, self._workers = pool, workers
        self._passwords = passwords
        self._report = report
        self._waiting: deque[_Job] = deque()
        self._under_way: dict[Future[ReadPortion], _Job] = {}
        self._ended: SimpleQueue[Future[ReadPortion] | None] = SimpleQueue()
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

    def _keep(self, ended: list[Future[ReadPortion]]) -> None:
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
                future = self._pool.submit(read_portion, job.portion)
                self._under_way[future] = job
                future.add_done_callback(self._ended.put)
        return bool(self._under_way)

    def _open_next(self) -> bool:
        in_hand = {job.file: len(job.portion.data) for job in self._under_way.values()}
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
            portion = Portion(*self._files.source(file), self._project.schema.locale, self._passwords.of(file))
        except ConflictError as error:  # It was removed just now, or this is a backup.
            self._tell([*self._refuse(file, error)])
            return True
        portions = [portion] if missing is None else split(portion, missing, self._workers)
        self._waiting.extend(_Job(file, portion) for portion in portions)
        return True

    def _take(self, future: Future[ReadPortion]) -> Sequence[int | Refused | Warned]:
        """Gives the documents that are now read, and what there is to say."""
        job = self._under_way.pop(future)
        if job.file in self._refused:
            return []
        try:
            read = future.result()
        except WorkerError as error:
            # A worker may also die by no fault of the file, as when memory runs short.
            if isinstance(error, WorkerDiedError) and not job.portion.second_try:
                self._waiting.appendleft(_Job(job.file, replace(job.portion, second_try=True)))
                return []
            return self._refuse(job.file, broke_the_reader(job.portion.name))
        except UnreadableError as error:
            return self._refuse(job.file, error)
        self._files.keep_pages(job.file, read.total, read.pages, read.reader_version, read.pdf)
        missing = self._files.missing_pages(job.file)
        if missing and job.portion.pages is None:
            rest = split(replace(job.portion, data=read.pdf or job.portion.data), missing, self._workers)
            self._waiting.extend(_Job(job.file, portion) for portion in rest)
        self._illegible.setdefault(job.file, []).extend(read.illegible)
        if missing != []:
            return []
        pages = self._illegible.pop(job.file)
        warnings = [Warned(illegible(job.portion.name, pages, job.portion.locale))] if pages else []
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
