"""Keeps the learning process up with the clerk: it learns after each confirmation, and predicts what she sees next."""

from collections import deque
from collections.abc import Sequence
from contextlib import suppress

from fieldmark.review.decisions.predictions import ACCEPT
from fieldmark.review.events import Learned, Learning, Predicted, Report, RowsFollowed
from fieldmark.review.learning import follower
from fieldmark.review.learning.course import Course, teach
from fieldmark.review.learning.mishaps import Mishaps
from fieldmark.review.project import Project
from fieldmark.review.records import Record, SettledTable
from fieldmark.review.storage.store import ConflictError
from fieldmark.review.workers.errand import Errand
from fieldmark.review.workers.processes import Worker, WorkerError

UPCOMING = 3
OFFERED = 32
"""Documents in one call, of which the process predicts as many as it has time for."""
SECONDS_A_BATCH = 0.25
"""How long a newer request may have to wait behind predicting."""
RENEWED = 500
"""After a lesson, so many of the oldest predictions are renewed. In a huge project, renewing all would never end."""
FULL_PILE = 256
"""Up to this size, a pile that has doubled is worth learning from again."""


class Learner:
    """Each step looks afresh at what is most urgent, so a newer request supersedes an older one."""

    def __init__(self, project: Project, report: Report) -> None:
        self._project, self._lessons = project, project.lessons
        self._report = report
        self._worker = Worker(low_priority=True)
        self._upcoming: Sequence[int] = ()
        self._rows: deque[tuple[Record, str]] = deque(maxlen=1)
        self._lesson: int | None = None
        self._without: frozenset[int] = frozenset()
        self._pile = 0
        self._renewed = 0
        self._accepting = bool(project.settings.get(ACCEPT))
        self._just_learned = self._warm = False
        self._suspects: list[int] = []
        self._mishaps = Mishaps(project, report)
        self._errand = Errand("learner", self._step, report)
        self.wake = self._errand.wake

    def close(self) -> None:
        self._errand.stop(self._worker.close)

    def show(self, document: int | None, upcoming: Sequence[int]) -> None:
        self._project.predictions.on_screen, self._upcoming = document, upcoming
        self.wake()

    def follow_rows(self, record: Record, table: str) -> None:
        self._rows.append((record, table))
        self.wake()

    def _step(self) -> bool:
        if self._lesson is not None:
            if self._rows:
                self._follow(self._lesson, *self._rows.pop())
                return True
            # However fast she confirms, the next documents get the good of each lesson.
            just_learned, self._just_learned = self._just_learned, False
            if (just_learned or self._screen_is_blank()) and self._predict(self._lesson):
                return True
        lesson = self._due()
        if lesson is None:
            return self._warm_up()
        if lesson != self._lesson:
            self._learn(lesson)
            return True
        return self._predict(lesson)

    def _due(self) -> int | None:
        """The lesson to work from, or None while there is nothing to predict."""
        if self._project.only_clauses:
            return None
        pile, accepting = len(self._lessons.pile(FULL_PILE)), bool(self._project.settings.get(ACCEPT))
        if not self._rows and not self._project.queue.next_to_review(None):
            return None
        if (self._lesson == self._lessons.latest and pile >= max(2 * self._pile, 8)) or accepting > self._accepting:
            self._lessons.begin_new()
        self._accepting = accepting
        lesson = self._lessons.latest
        if lesson != self._lesson:
            self._pile = pile
        return lesson

    def _warm_up(self) -> bool:
        """While the first documents are read, so that their values need not wait for the process to start."""
        if self._warm or self._project.only_clauses or not self._project.queue.count("unread"):
            return False
        self._warm = True
        with suppress(WorkerError):  # Learning tries again, and tells of it.
            self._worker.call(follower.warm_up, self._project.path)
        return True

    def _learn(self, lesson: int) -> None:
        self._report(Learning())
        self._lesson = None

        def learn(course: Course) -> None:
            self._worker.call(follower.learn, self._project.path, course)

        self._without = teach(self._project, Course(lesson, self._without), learn, self._report).without
        self._lesson, self._just_learned, self._renewed = lesson, True, 0
        self._report(Learned(*self._lessons.count_confirmed_and_begun()))
        self._warn()

    def _warn(self) -> None:
        with suppress(WorkerError):
            self._mishaps.warn(self._worker.call(follower.warnings, self._project.path))

    def _screen_is_blank(self) -> bool:
        shown = self._project.predictions.on_screen
        entries = self._project.queue.entries([shown] if shown else [])
        return any(entry.state == "to review" and entry.doubts is None for entry in entries)

    def _fresh_from(self, lesson: int) -> int:
        """The oldest lesson whose predictions may stay. One that knew less than half of today's never does."""
        return lesson if self._renewed < RENEWED else lesson // 2

    def _predict(self, lesson: int) -> bool:
        shown = self._project.predictions.on_screen
        held = [shown] if shown else []
        second_try = bool(self._suspects)
        if second_try:
            ids = [self._suspects.pop()]
        elif self._screen_is_blank():
            ids = held
        else:
            first = self._upcoming or self._project.queue.next_to_review(shown, UPCOMING)
            ids = self._lessons.outdated_among(lesson, first, but=held)
            ids = ids or self._lessons.outdated(self._fresh_from(lesson), OFFERED, but=held)
        if not ids:
            return False
        try:
            editions = self._project.predictions.editions(ids)
            course = Course(lesson, self._without)
            extractions = self._worker.call(follower.predict, self._project.path, course, ids, SECONDS_A_BATCH)
            kept = self._project.predictions.keep(extractions, lesson, editions)
        except WorkerError:
            if self._errand.stopped:
                return False
            if not second_try:
                self._suspects = ids[::-1]
                return True
            kept = self._mishaps.give_up_on(ids[0], lesson)
        # As long as the machine finds documents to accept, it is worth going on.
        accepted = any(entry.state == "accepted" for entry in self._project.queue.entries(kept))
        self._renewed = 0 if accepted else self._renewed + len(kept)
        self._report(Predicted(tuple(kept), self._lessons.count_outdated(self._fresh_from(lesson), but=held)))
        self._warn()
        return True

    def _follow(self, lesson: int, record: Record, table: str) -> None:
        """If it fails, the rows that stood below stay."""
        with suppress(WorkerError, ConflictError):
            course = Course(lesson, self._without)
            prediction = self._worker.call(follower.follow_rows, self._project.path, course, record, table)
            if prediction and record.tables.get(table, SettledTable(())).agrees_with(prediction):
                self._report(RowsFollowed(record.entry.id, record.revision, table, prediction))
