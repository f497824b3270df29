"""What runs in a learning process: an extractor that lives on between calls.

The window's process reads the project for itself, since little changes from one lesson to the next. The workers of
`extract` are sent all that they need.
"""

import time
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

from fieldmark.extraction.answers import MOST_EXAMPLES, MOST_PILE, Extraction, TablePrediction
from fieldmark.extraction.document import Document
from fieldmark.extraction.fields import Schema
from fieldmark.extraction.neural.kinds import Models
from fieldmark.review.documents.lessons import example, known
from fieldmark.review.learning.course import Course
from fieldmark.review.learning.material import Material, Papers
from fieldmark.review.lists.catalogue import Lists
from fieldmark.review.lists.predicting import with_lists
from fieldmark.review.project import Project
from fieldmark.review.records import Record
from fieldmark.review.storage.packing import pack, unpack
from fieldmark.review.storage.store import ConflictError, Store
from fieldmark.review.training.choices import Choices
from fieldmark.review.training.in_use import in_use
from fieldmark.review.workers.processes import time_limit

SECONDS_A_DOCUMENT = 600
"""After that, predicting is taken to hang."""


class Pupil:
    def __init__(self, schema: Schema, lists: Lists) -> None:
        from fieldmark.extraction.extractor import Extractor

        self._schema, self._lists = schema, lists
        self.extractor = Extractor(schema)

    def learn(
        self, teachers: Sequence[tuple[Record, Document]], pile: Sequence[Document], models: Models, device: str
    ) -> None:
        self.extractor.use(models, device)
        self.extractor.learn([example(record, document) for record, document in teachers], pile)

    def predict(self, record: Record, document: Document) -> Extraction:
        with time_limit(SECONDS_A_DOCUMENT):
            extraction = self.extractor.predict(document, known(record, document))
        settled = {name: one.answer for name, one in record.fields.items()}
        extraction = with_lists(self._lists, self._schema, extraction, document, settled)
        # What could not be loaded again, such as a NaN, is to fail here and not in the project file.
        return unpack(Extraction, pack(extraction))


@lru_cache(1)
def _taught(material: Material) -> tuple[Pupil, dict[str, Document]]:
    """Also gives the pile, whose documents the extractor has studied already."""
    pupil, pile = Pupil(material.schema, material.lists), {words.key: words.unpacked() for words in material.pile}
    teachers = [(record, words.unpacked()) for record, words in material.teachers]
    pupil.learn(teachers, list(pile.values()), material.folders, material.device)
    return pupil, pile


def learn_from(material: Material) -> list[str]:
    """Gives a warning for each model that has had to be left out so far."""
    return [*material.missing, *map(str, _taught(material)[0].extractor.broken.values())]


def predict_from(material: Material, papers: Papers) -> tuple[dict[int, Extraction], list[str]]:
    """A process that is new to the material learns it first. A model may fail only now, so it warns too."""
    pupil, pile = _taught(material)
    documents = ((record, pile.get(words.key) or words.unpacked()) for record, words in papers)
    return {record.entry.id: pupil.predict(record, document) for record, document in documents}, learn_from(material)


class _Follower:
    """Keeps a pupil up with a project, which it reads without writing to it."""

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
        if course == self.course:
            return
        if self.course is None:  # The last attempt may have broken off half way.
            self.pupil = Pupil(self.project.schema, self.project.lists)
        self.course = None
        revisions = self.project.lessons.teachers(MOST_EXAMPLES)
        teachers, pile = (self._loaded(course.among(ids)) for ids in (revisions, self.project.lessons.pile(MOST_PILE)))
        self._documents = {document.key: document for document in (*teachers.values(), *pile.values())}
        self._records = {id: record for id, record in self._records.items() if record.revision == revisions.get(id)}
        changed = self.project.records([id for id in teachers if id not in self._records], predicted=False)
        self._records.update((record.entry.id, record) for record in changed)
        taught = [(self._records[id], teachers[id]) for id in teachers if id in self._records]
        models, self.missing = in_use(self.project)
        self.pupil.learn(taught, list(pile.values()), models, Choices(self.project).device)
        self.course = course

    def predict(self, record: Record) -> Extraction:
        return self.pupil.predict(record, self.words(record.entry.id))


@cache
def _follower(path: Path) -> _Follower:
    return _Follower(path)


def learn(path: Path, course: Course) -> None:
    _follower(path).learn(course)


def warnings(path: Path) -> list[str]:
    """One for each model that has had to be left out so far."""
    follower = _follower(path)
    return [*follower.missing, *map(str, follower.pupil.extractor.broken.values())] if follower.course else []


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
