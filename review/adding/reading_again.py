"""Reads a scanned page again, the way up that a person has turned it."""

from contextlib import closing

from fieldmark.extraction.document import Page
from fieldmark.review.adding.portions import Portion, broke_the_reader, read_portion
from fieldmark.review.documents.passwords import Passwords
from fieldmark.review.project import Project
from fieldmark.review.storage.packing import unpack_page
from fieldmark.review.workers.processes import Worker, WorkerError

CLEARER = 1.1
"""The reader also reads lines that run sideways, so a wrong turn can give the same words, a trifle surer by chance."""


def read_again(project: Project, document: int, page: int, passwords: Passwords) -> list[int]:
    """Keeps the new words only if they read better. Gives the documents whose words have changed."""
    file, first = project.files.of(document)
    number = first + page
    old, turns = project.turning.page(file, number) or (None, None)
    if not old or not old.scanned or old.quarter_turns == turns:
        return []
    source, pages = project.files.source(file), range(number, number + 1)
    try:
        with closing(Worker()) as worker:
            read = worker.call(read_portion, Portion(*source, project.schema.locale, passwords.of(file), pages, turns))
    except WorkerError:
        raise broke_the_reader(source.name) from None
    if _legibility(unpack_page(read.pages[number])) <= CLEARER * _legibility(old):
        return []
    return project.documents.replace_words(file, number, read.pages[number], read.reader_version)


def _legibility(page: Page) -> float:
    """Print that is read the wrong way round gives fewer letters, and far less sure ones."""
    return sum(len(word.text) * word.confidence**4 for word in page.words)
