"""All that a worker of `extract` needs, taken out of the project, and its calls: it may be on another machine."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from fieldmark.extraction.answers import Extraction
from fieldmark.extraction.document import Document
from fieldmark.extraction.fields import Schema
from fieldmark.review.documents.documents import Packed
from fieldmark.review.learning.course import Course
from fieldmark.review.learning.model_choices import Choices
from fieldmark.review.learning.models_in_use import in_use
from fieldmark.review.learning.pupil import Pupil
from fieldmark.review.lists.catalogue import Lists
from fieldmark.review.project import Project
from fieldmark.review.records import Record
from fieldmark.review.storage.store import ConflictError
from fieldmark.review.workers.processes import Parcel

Papers = list[tuple[Record, Packed]]


@dataclass(frozen=True, eq=False)
class Material(Parcel):
    """Its `folders` are the models in use, by their kind."""

    schema: Schema
    lists: Lists
    teachers: Papers
    pile: list[Packed]
    device: str
    missing: list[str]
    """Why a model that should be in use is not."""


def gather(project: Project, course: Course) -> Material:
    teachers, pile = (
        [(record, words) for record, words in papers(project, ids) if words.pages]  # A backup has none at first.
        for ids in (course.teachers(project), course.pile(project))
    )
    (models, missing), device = in_use(project), Choices(project).device
    return Material(models, project.schema, project.lists, teachers, [words for _, words in pile], device, missing)


def papers(project: Project, ids: Iterable[int]) -> Papers:
    """Less any that were removed meanwhile."""
    found = []
    with project.store.reading():
        for record in project.records(ids, predicted=False):
            with suppress(ConflictError):
                found.append((record, project.documents.packed(record.entry.id)))
    return found


@lru_cache(1)
def _taught(material: Material) -> tuple[Pupil, dict[str, Document]]:
    """Also gives the pile, whose documents the extractor has studied already."""
    pupil, pile = Pupil(material.schema, material.lists), {words.key: words.unpacked() for words in material.pile}
    teachers = [(record, words.unpacked()) for record, words in material.teachers]
    pupil.learn(teachers, list(pile.values()), material.folders, material.device, material.missing)
    return pupil, pile


def learn_from(material: Material) -> list[str]:
    """Gives the pupil's warnings."""
    return _taught(material)[0].warnings()


def predict_from(material: Material, papers: Papers) -> tuple[dict[int, Extraction], list[str]]:
    """A process that is new to the material learns it first. A model may fail only now, so it warns too."""
    pupil, pile = _taught(material)
    documents = ((record, pile.get(words.key) or words.unpacked()) for record, words in papers)
    return {record.entry.id: pupil.predict(record, document) for record, document in documents}, learn_from(material)
