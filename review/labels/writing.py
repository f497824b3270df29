"""Writes a project's labels. Pages are drawn on all cores, and only a few are in hand at a time."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass, field
from itertools import chain, groupby
from pathlib import Path
from typing import BinaryIO, NamedTuple

from fieldmark.extraction.errors import FieldmarkError
from fieldmark.extraction.reading.refusals import PasswordError
from fieldmark.review.documents.passwords import Passwords
from fieldmark.review.events import Refused
from fieldmark.review.labels.bundles import Bundle, Subject, make_bundle
from fieldmark.review.labels.card import PAGES, QUESTIONS
from fieldmark.review.labels.facts import facts_of
from fieldmark.review.labels.folder import image_name, refilling
from fieldmark.review.project import Project
from fieldmark.review.records import Progress
from fieldmark.review.storage.store import ConflictError
from fieldmark.review.workers.processes import BYTES_A_READER, JOBS_A_WORKER, NoWorkerError, Pool, WorkerError, readers

PAGES_A_BUNDLE = 8
PAGES_A_WORKER = 12
"""Starting a worker takes as long as drawing so many pages."""

_SETTLED = """SELECT id, page_count FROM documents WHERE state IN ('to review', 'accepted', 'confirmed')
              AND EXISTS (SELECT 1 FROM answers WHERE document_id = documents.id AND how != 'accepted') ORDER BY id"""


@dataclass
class LabelsReport:
    documents: int = 0
    pages: int = 0
    questions: int = 0
    refused: list[Refused] = field(default_factory=list)


class _Job(NamedTuple):
    subject: Subject
    pages: range
    result: Future[Bundle]


def write_labels(project: Project, folder: Path, passwords: Passwords, progress: Progress) -> LabelsReport:
    """An error that `progress` raises stops the work, and leaves the folder as it was."""
    sizes: dict[int, int] = dict(project.store.rows(_SETTLED))
    total = sum(sizes.values())
    workers = min(readers(), total // PAGES_A_WORKER + 1)
    with (
        refilling(folder, project.settings.get("id")) as draft,
        Pool(workers, low_priority=True, most_bytes=BYTES_A_READER) as pool,
    ):
        with (draft / PAGES).open("wb") as pages, (draft / QUESTIONS).open("wb") as questions:
            shelf = _Shelf(draft, pages, questions, progress, total)
            progress(0, total)
            jobs = _jobs(_subjects(project, _ordered(project, list(sizes)), passwords), pool, JOBS_A_WORKER * workers)
            for subject, own in groupby(jobs, lambda job: job.subject):
                shelf.take(subject, own)
            for file in pages, questions:
                file.flush()
                os.fsync(file.fileno())
        for name in PAGES, QUESTIONS:
            if not (draft / name).stat().st_size:
                (draft / name).unlink()
    return shelf.report


def _ordered(project: Project, ids: list[int]) -> Iterable[int]:
    """One with a value on its pages leads, since a reader that guesses types learns nothing from empty lists."""
    records = project.records(ids, predicted=False)
    leader = next(([one.entry.id] for one in records if facts_of(one, project.schema).on_the_page), [])
    return dict.fromkeys(chain(leader, ids))


def _subjects(project: Project, ids: Iterable[int], passwords: Passwords) -> Iterator[Subject]:
    for id in ids:
        try:
            with project.store.reading():
                record, key = project.record(id), project.documents.key(id)
                (file, first), turns = project.files.of(id), project.turning.of(id)
        except ConflictError:  # It was removed meanwhile.
            continue
        entry, facts = record.entry, facts_of(record, project.schema)
        if facts.facts or facts.known:
            about = id, key, entry.name, file, first, entry.pages, turns
            yield Subject(project.path, project.schema, *about, facts, passwords.of(file))


def _jobs(subjects: Iterable[Subject], pool: Pool, ahead: int) -> Iterator[_Job]:
    """In order, each once so many later ones are under way."""
    under_way: deque[_Job] = deque()
    for subject in subjects:
        for first in range(0, subject.pages, PAGES_A_BUNDLE):
            pages = range(first, min(first + PAGES_A_BUNDLE, subject.pages))
            under_way.append(_Job(subject, pages, pool.submit(make_bundle, subject, pages)))
            if len(under_way) > ahead:
                yield under_way.popleft()
    yield from under_way


class _Shelf:
    """The draft's files. A document is in them whole or not at all."""

    def __init__(self, draft: Path, pages: BinaryIO, questions: BinaryIO, progress: Progress, total: int) -> None:
        self._draft, self._pages, self._questions = draft, pages, questions
        self._progress, self._done, self._total = progress, 0, total
        self.report = LabelsReport()

    def take(self, subject: Subject, jobs: Iterable[_Job]) -> None:
        ends, asked, refusal = {file: file.tell() for file in (self._pages, self._questions)}, 0, None
        for job in jobs:
            if isinstance(bundle := refusal or _outcome(job), Refused):
                refusal = bundle
                job.result.cancel()
            else:
                for name, image in bundle.images.items():
                    (self._draft / name).write_bytes(image)
                self._pages.writelines(bundle.pages)
                self._questions.writelines(bundle.questions)
                asked += len(bundle.questions)
            self._done += len(job.pages)
            self._progress(self._done, max(self._done, self._total))
        if refusal:
            for file, end in ends.items():
                file.truncate(file.seek(end))
            for page in range(subject.pages):
                (self._draft / image_name(subject.id, page)).unlink(missing_ok=True)
            self.report.refused.append(refusal)
        else:
            self.report.documents += 1
            self.report.pages += subject.pages
            self.report.questions += asked


def _outcome(job: _Job) -> Bundle | Refused:
    name, id = job.subject.name, job.subject.id
    try:
        return job.result.result()
    except NoWorkerError:
        raise
    except PasswordError:
        cause = "does not open with this password" if job.subject.password else "needs its password"
        return Refused(f"{name} is left out: it {cause}.", id, needs_password=True)
    except FieldmarkError as error:
        return Refused(f"{name} is left out. {error}", id)
    except WorkerError:
        return Refused(f"{name} is left out: its pages cannot be drawn. Print it to a new PDF, and add that.", id)
