"""Has a process learn a lesson. A document that learning fails on is found and left out, so that the rest are not."""

from bisect import bisect_left
from collections.abc import Callable
from typing import NamedTuple

from fieldmark.extraction.answers import MOST_EXAMPLES, MOST_PILE
from fieldmark.extraction.errors import FieldmarkError
from fieldmark.review.events import Report, Warned
from fieldmark.review.project import Project
from fieldmark.review.workers.processes import WorkerError

MOST_LEFT_OUT = 3
"""In one lesson. If learning still fails, the documents are hardly to blame."""


class LearningError(FieldmarkError):
    def __init__(self) -> None:
        super().__init__("Learning failed, perhaps for lack of memory. Close other programs and try again.")


class Course(NamedTuple):
    """What a process is to have learned."""

    lesson: int
    without: frozenset[int] = frozenset()

    def teachers(self, project: Project) -> dict[int, int]:
        """The documents to learn from, oldest first, with their revisions."""
        latest = project.lessons.teachers(MOST_EXAMPLES)
        return {id: revision for id, revision in latest.items() if id not in self.without}

    def pile(self, project: Project) -> list[int]:
        return [id for id in project.lessons.pile(MOST_PILE) if id not in self.without]


def teach(project: Project, course: Course, learn: Callable[[Course], object], report: Report) -> Course:
    """Gives the course that could be learned."""

    def fails(without: frozenset[int]) -> bool:
        try:
            learn(Course(course.lesson, without))
        except WorkerError:
            return True
        return False

    # A process may also die by no fault of a document.
    if not fails(course.without) or not fails(course.without):
        return course
    suspects, without = [*project.lessons.teachers(-1), *project.lessons.pile(-1)], course.without
    for _ in range(MOST_LEFT_OUT):
        # The fewest of the first documents with which learning fails. The last of them is to blame.
        count = bisect_left(range(len(suspects)), True, key=lambda n: fails(without.union(suspects[n:])))
        if count == 0:
            break
        without |= {suspects[count - 1]}
        if not fails(without):
            for entry in project.queue.entries(sorted(without - course.without)):
                report(Warned(f"Learning fails on {entry.name}, and goes on without it. Its values are kept."))
            return Course(course.lesson, without)
    raise LearningError
