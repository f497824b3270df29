"""A document's words, which are those of a range of its file's pages."""

import zlib
from typing import NamedTuple

from fieldmark.extraction.document import Document
from fieldmark.review.documents import search
from fieldmark.review.documents.lessons import Lessons
from fieldmark.review.documents.queue import gone
from fieldmark.review.storage.packing import unpack_page
from fieldmark.review.storage.store import StorageError, Store


class Packed(NamedTuple):
    """A document's words as they are stored, which is also the cheap way to send them."""

    key: str
    pages: list[bytes]
    if_damaged: StorageError

    def unpacked(self) -> Document:
        try:
            return Document(self.key, tuple(map(unpack_page, self.pages)))
        except (zlib.error, ValueError) as error:
            raise self.if_damaged from error


class Documents:
    def __init__(self, store: Store) -> None:
        self._store = store

    def key(self, id: int) -> str:
        """Stands for the document's words: `edition` goes up whenever they change."""
        sql = "SELECT edition, sha256 FROM documents JOIN files ON files.id = file_id WHERE documents.id = ?"
        for edition, sha256 in self._store.rows(sql, [id]):
            return f"{id}-{edition}-{sha256[:12]}"
        raise gone()

    def packed(self, id: int) -> Packed:
        sql = """SELECT words FROM documents JOIN pages USING (file_id)
                 WHERE id = ? AND number >= first_page AND number < first_page + page_count ORDER BY number"""
        with self._store.reading():
            return Packed(self.key(id), self._store.column(sql, [id]), self._store.damaged())

    def words(self, id: int) -> Document:
        return self.packed(id).unpacked()

    def renew(self, id: int) -> None:
        """Its pages or their words have changed, so it is indexed, predicted and learned from afresh."""
        with self._store.writing():
            self._store.write("DELETE FROM predictions WHERE document_id = ?", [id])
            self._store.write(
                """UPDATE documents SET edition = edition + 1, predicted = -1, layout = NULL, novelty = 1,
                   sampled = sampled AND state != 'to review', doubts = iif(state = 'confirmed', doubts, NULL)
                   WHERE id = ?""",
                [id],
            )
            search.index(self._store, id)
            Lessons(self._store).begin_new()

    def replace_words(self, file: int, number: int, words: bytes, reader_version: int) -> list[int]:
        """Of one page of a file. Gives the documents that have that page."""
        with self._store.writing():
            sql = "UPDATE pages SET words = ?, reader_version = ? WHERE file_id = ? AND number = ?"
            self._store.write(sql, [words, reader_version, file, number])
            documents = self._store.column(
                "SELECT id FROM documents WHERE file_id = ? AND ? BETWEEN first_page AND first_page + page_count - 1",
                [file, number],
            )
            for document in documents:
                self.renew(document)
            return documents
