"""Turning a page. Boxes are kept on the page as its file has it, so no turn and no new reading moves a decision."""

from contextlib import closing

from fieldmark.extraction.document import Page
from fieldmark.review.adding.portions import SECONDS_A_PART, broke_the_reader
from fieldmark.review.documents.documents import Documents
from fieldmark.review.documents.files import Files, Source
from fieldmark.review.storage.packing import pack_page, unpack_page
from fieldmark.review.storage.store import Store
from fieldmark.review.workers.processes import Worker, WorkerError, time_limit

CLEARER = 1.1
"""The reader also reads lines that run sideways, so a wrong turn can give the same words, a trifle surer by chance."""


class Turning:
    def __init__(self, store: Store, locale: str) -> None:
        self._store, self._locale = store, locale

    def of(self, document: int) -> dict[int, int]:
        """For each page that a person has turned, its `Page.quarter_turns` as she would have it."""
        sql = """SELECT number - first_page, turns FROM documents JOIN pages USING (file_id)
                 WHERE id = ? AND number >= first_page AND number < first_page + page_count AND turns IS NOT NULL"""
        return dict(self._store.rows(sql, [document]))

    def turn(self, document: int, page: int, clockwise: int) -> None:
        """By quarter turns, from how it is shown now."""
        with self._store.writing():
            file, first = Files(self._store).of(document)
            if stored := self._stored(file, first + page):
                sql = "UPDATE pages SET turns = ? WHERE file_id = ? AND number = ?"
                self._store.write(sql, [(stored[1] - clockwise) % 4, file, first + page])

    def _stored(self, file: int, number: int) -> tuple[Page, int] | None:
        sql = "SELECT words, turns FROM pages WHERE file_id = ? AND number = ?"
        for words, turns in self._store.rows(sql, [file, number]):
            page = unpack_page(words)
            return page, page.quarter_turns if turns is None else turns
        return None

    def read_again(self, file: int, number: int, password: str | None) -> list[int]:
        """Reads a scan the way she has turned it, and keeps what reads better. Gives the documents that changed."""
        stored = self._stored(file, number)
        if not stored or not stored[0].scanned or stored[0].quarter_turns == stored[1]:
            return []
        (old, turns), source = stored, Files(self._store).source(file)
        try:
            with closing(Worker()) as worker:
                words, version = worker.call(_read, source, self._locale, password, number, turns)
        except WorkerError:
            raise broke_the_reader(source.name) from None
        if legible(unpack_page(words)) <= CLEARER * legible(old):
            return []
        with self._store.writing():
            sql = "UPDATE pages SET words = ?, reader_version = ? WHERE file_id = ? AND number = ?"
            self._store.write(sql, [words, version, file, number])
            documents = self._store.column(
                "SELECT id FROM documents WHERE file_id = ? AND ? BETWEEN first_page AND first_page + page_count - 1",
                [file, number],
            )
            for document in documents:
                Documents(self._store).renew(document)
            return documents


def legible(page: Page) -> float:
    """Print that is read the wrong way round gives fewer letters, and far less sure ones."""
    return sum(len(word.text) * word.confidence**4 for word in page.words)


def _read(source: Source, locale: str, password: str | None, number: int, turns: int) -> tuple[bytes, int]:
    from fieldmark.extraction.reading.files import READER_VERSION, read_file

    with time_limit(SECONDS_A_PART):
        [page] = read_file(*source, locale=locale, password=password, pages=range(number, number + 1), turns=turns)
    return pack_page(page), READER_VERSION
