"""What runs in the window's learning process: a pupil that follows the project from lesson to lesson.

Little changes between two lessons, so it reads the project for itself and keeps what it has unpacked. The workers of
`extract` learn only once, perhaps on another machine, and are sent their `Material` instead.
"""

import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from fieldmark.extraction.answers import Extraction, TablePrediction
from fieldmark.extraction.document import Document
from fieldmark.review.learning.course import Course
from fieldmark.review.learning.model_choices import Choices
from fieldmark.review.learning.models_in_use import in_use
from fieldmark.review.learning.pupil import Pupil
from fieldmark.review.project import Project
from fieldmark.review.records import Record
from fieldmark.review.storage.store import ConflictError, Store


class _Follower:
    """Keeps a pupil up with a project, which it reads without writing to it."""

    def __init__(self, path: Path) -> None:
        self.project = Project(Store(path))
        self.course: Course | None = None
        self._documents: dict[str, Document] = {}
        self._records: dict[int, Record] = {}

    def words(self, id: int) -> Document:
        return self._documents.get(self.project.documents.key(id)) or self.project.documents.words(id)

    def _loaded(self, ids: Iterable[int]) -> dict[int, Document]:
        documents = {}
        for id in ids:
            with suppress(ConflictError):
                documents[id] = self.words(id)
        return {id: document for id, document in documents.items() if document.pages}  # A backup has none at first.

    def learn(self, course: Course) -> None:
        if course == self.course:
            return
        if self.course is None:  # The last attempt may have broken off half way.
            self.pupil = Pupil(self.project.schema, self.project.lists)
        self.course = None
        revisions = course.teachers(self.project)
        teachers, pile = self._loaded(revisions), self._loaded(course.pile(self.project))
        self._documents = {document.key: document for document in (*teachers.values(), *pile.values())}
        self._records = {id: record for id, record in self._records.items() if record.revision == revisions.get(id)}
        changed = self.project.records([id for id in teachers if id not in self._records], predicted=False)
        self._records.update((record.entry.id, record) for record in changed)
        taught = [(self._records[id], teachers[id]) for id in teachers if id in self._records]
        models, missing = in_use(self.project)
        self.pupil.learn(taught, list(pile.values()), models, Choices(self.project).device, missing)
        self.course = course

    def predict(self, record: Record) -> Extraction:
        return self.pupil.predict(record, self.words(record.entry.id))


@cache
def _follower(path: Path) -> _Follower:
    return _Follower(path)


def warm_up(path: Path) -> None:
    """Loads the engines, which takes as long as reading a first scan."""
    project = _follower(path).project
    Pupil(project.schema, project.lists)


def learn(path: Path, course: Course) -> None:
    _follower(path).learn(course)


def warnings(path: Path) -> list[str]:
    follower = _follower(path)
    return follower.pupil.warnings() if follower.course else []


def predict(path: Path, course: Course, ids: Sequence[int], seconds: float) -> dict[int, Extraction]:
    """Stops after the document with which `seconds` run out. A process that is new to the course learns it first."""
    follower = _follower(path)
    follower.learn(course)
    start, extractions = time.monotonic(), {}
    for record in follower.project.records(ids, predicted=False):
        with suppress(ConflictError):
            extractions[record.entry.id] = follower.predict(record)
        if time.monotonic() - start > seconds:
            break
    return extractions


def follow_rows(path: Path, course: Course, record: Record, table: str) -> TablePrediction | None:
    follower = _follower(path)
    follower.learn(course)
    return follower.predict(record).tables.get(table)
