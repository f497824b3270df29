"""What a worker needs in order to learn and predict, taken out of the project: it may be on another machine."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from fieldmark.extraction.answers import MOST_EXAMPLES, MOST_PILE
from fieldmark.extraction.fields import Schema
from fieldmark.review.documents.documents import Packed
from fieldmark.review.learning.course import Course
from fieldmark.review.lists.catalogue import Lists
from fieldmark.review.project import Project
from fieldmark.review.records import Record
from fieldmark.review.storage.store import ConflictError
from fieldmark.review.training.choices import Choices
from fieldmark.review.training.in_use import in_use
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
        for ids in (
            course.among(project.lessons.teachers(MOST_EXAMPLES)),
            course.among(project.lessons.pile(MOST_PILE)),
        )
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
