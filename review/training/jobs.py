"""What runs in the training process. It reads the project, and writes only into the folder that it is given."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from fieldmark.extraction.answers import MOST_PILE, Example
from fieldmark.extraction.fields import Schema
from fieldmark.extraction.neural import hub
from fieldmark.extraction.neural.kinds import KINDS
from fieldmark.review.documents.lessons import example
from fieldmark.review.learning.models_in_use import in_use
from fieldmark.review.project import Project
from fieldmark.review.storage.store import ConflictError, Store
from fieldmark.review.workers.processes import tell

MOST_TEACHERS = 2000


class Gone(NamedTuple):
    """How far a piece of work has come."""

    share: float
    seconds_left: float | None = None
    device: str = ""


@contextmanager
def _opened(path: Path) -> Iterator[Project]:
    """Closing the project itself would write its backup."""
    with closing(Store(path)) as store:
        yield Project(store)


@lru_cache(1)
def _examples(path: Path, lesson: int) -> tuple[Schema, dict[int, Example]]:
    """With the fields as they were then, since another window may change those while a model is trained."""
    examples = {}
    with _opened(path) as project:
        for record in project.records(project.lessons.teachers(MOST_TEACHERS), predicted=False):
            with suppress(ConflictError):
                examples[record.entry.id] = example(record, project.documents.words(record.entry.id))
    return project.schema, {id: one for id, one in examples.items() if one.document.pages}


def teachers(path: Path, lesson: int) -> dict[str, list[int]]:
    """For each kind that is trained, the documents that it can learn from. They are held as they are for the lesson."""
    examples = _examples(path, lesson)[1].items()
    return {name: [id for id, one in examples if kind.learns_from(one)] for name, kind in KINDS.items() if kind.trained}


def devices() -> dict[str, str]:
    from fieldmark.extraction.neural.devices import available, choose

    return {"auto": choose("auto").title, **available()}


def fetch(found: hub.Found) -> hub.Found:
    return hub.fetch(found, lambda done: tell(Gone(done / max(done, found.size, 1))))


def train(path: Path, lesson: int, kind: str, ids: list[int], sources: Sequence[Path], to: Path, device: str) -> None:
    from fieldmark.extraction.neural import training

    schema, known = _examples(path, lesson)
    examples = [one for id, one in known.items() if id in ids]
    training.train(kind, sources, schema, examples, to, device, lambda progress: tell(Gone(*progress)))


def compare(path: Path, lesson: int, kind: str, new: Path, device: str) -> tuple[int, int, int, int, bool]:
    from fieldmark.extraction.neural import training

    pile = []
    with _opened(path) as project:
        before = in_use(project).models
        for id in project.lessons.pile(MOST_PILE):
            with suppress(ConflictError):
                pile.append(project.documents.words(id))
    schema, known = _examples(path, lesson)
    examples = list(known.values())
    pile = [document for document in pile if document.pages]
    documents, values, old, now, better = training.compare(schema, examples, pile, before, before | {kind: new}, device)
    # A class of that module's, or one of NumPy's numbers, would have the other process import it.
    return int(documents), int(values), int(old), int(now), bool(better)
