"""What runs in a learning process: an extractor that lives on, and reads the project without writing to it."""

import time
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from fieldmark.extraction.answers import Extraction, TablePrediction
from fieldmark.extraction.document import Document
from fieldmark.review.lessons import example, known
from fieldmark.review.lists.predicting import with_lists
from fieldmark.review.packing import pack, unpack
from fieldmark.review.project import Project
from fieldmark.review.records import Record
from fieldmark.review.store import ConflictError, Store
from fieldmark.review.teaching import Course
from fieldmark.review.workers import time_limit

SECONDS_A_DOCUMENT = 600
"""After that, predicting is taken to hang."""


class _Pupil:
    def __init__(self, path: Path) -> None:
        self.project = Project(Store(path))
        self.course: Course | None = None
        self._documents: dict[str, Document] = {}
        self._records: dict[int, Record] = {}

    def words(self, id: int) -> Document:
        return self._documents.get(self.project.documents.key(id)) or self.project.documents.words(id)

    def _loaded(self, ids: Sequence[int]) -> dict[int, Document]:
        documents = {}
        for id in ids:
            with suppress(ConflictError):
                documents[id] = self.words(id)
        return {id: document for id, document in documents.items() if document.pages}  # A backup has none at first.

    def learn(self, course: Course) -> None:
        from fieldmark.extraction.extractor import MOST_EXAMPLES, MOST_PILE, Extractor

        if course == self.course:
            return
        if self.course is None:  # The last attempt may have broken off half way.
            self.extractor = Extractor(self.project.schema)
        self.course = None
        revisions = self.project.lessons.teachers(MOST_EXAMPLES)
        teachers, pile = (
            self._loaded([id for id in ids if id not in course.without])
            for ids in (revisions, self.project.lessons.pile(MOST_PILE))
        )
        self._documents = {document.key: document for document in (*teachers.values(), *pile.values())}
        self._records = {id: record for id, record in self._records.items() if record.revision == revisions.get(id)}
        changed = self.project.records([id for id in teachers if id not in self._records], predicted=False)
        self._records.update((record.entry.id, record) for record in changed)
        examples = [example(self._records[id], teachers[id]) for id in teachers if id in self._records]
        self.extractor.learn(examples, list(pile.values()))
        self.course = course

    def predict(self, record: Record) -> Extraction:
        document = self.words(record.entry.id)
        with time_limit(SECONDS_A_DOCUMENT):
            extraction = self.extractor.predict(document, known(record, document))
        settled = {name: one.answer for name, one in record.fields.items()}
        extraction = with_lists(self.project.lists, self.project.schema, extraction, document, settled)
        # What could not be loaded again, such as a NaN, is to fail here and not in the project file.
        return unpack(Extraction, pack(extraction))


@cache
def _pupil(path: Path) -> _Pupil:
    return _Pupil(path)


def learn(path: Path, course: Course) -> None:
    _pupil(path).learn(course)


def predict(path: Path, course: Course, ids: Sequence[int], seconds: float | None = None) -> dict[int, Extraction]:
    """Stops after the document with which `seconds` run out. A process that is new to the course learns it first."""
    pupil = _pupil(path)
    pupil.learn(course)
    start, extractions = time.monotonic(), {}
    for record in pupil.project.records(ids, predicted=False):
        with suppress(ConflictError):
            extractions[record.entry.id] = pupil.predict(record)
        if seconds is not None and time.monotonic() - start > seconds:
            break
    return extractions


def follow_rows(path: Path, course: Course, record: Record, table: str) -> TablePrediction | None:
    pupil = _pupil(path)
    pupil.learn(course)
    return pupil.predict(record).tables.get(table)
