"""A document's words, and its removal."""

import zlib
from typing import NamedTuple

from fieldmark.extraction.document import Document
from fieldmark.review.documents import search
from fieldmark.review.documents.files import Files
from fieldmark.review.documents.lessons import Lessons
from fieldmark.review.documents.queue import gone
from fieldmark.review.storage import backups
from fieldmark.review.storage.packing import unpack_page
from fieldmark.review.storage.store import Settings, StorageError, Store
from fieldmark.review.training.folder import ModelsFolder

_TO_SCRUB = "to scrub"
_FILED = "FROM documents JOIN files ON files.id = file_id"
_ON_ITS_PAGES = "sha256 = ?1 AND file_name = ?2 AND first_page >= ?3 AND (first_page < ?3 + ?4 OR documents.id = ?5)"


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

    def remove(self, id: int) -> None:
        """Overwrites its bytes, words, predictions and decisions, here and in the backups, and deletes its models."""
        with self._store.writing():
            sql = f"SELECT sha256, file_name, first_page, documents.page_count {_FILED} WHERE documents.id = ?"
            if not (place := self._store.rows(sql, [id])):
                raise gone()
            ModelsFolder(self._store).unlearn(id)
            self._erase(id)
            Lessons(self._store).begin_new()
        for backup in backups.opened(self._store.path):
            theirs = Documents(backup)
            # By its pages, since it may have been split or joined after the backup was written.
            with backup.writing():
                for same in backup.column(f"SELECT documents.id {_FILED} WHERE {_ON_ITS_PAGES}", [*place[0], id]):
                    theirs._erase(same)
            theirs.scrub()
        if self._store.is_small():
            self.scrub()

    def scrub(self) -> None:
        """Rewrites the file after a removal. `secure_delete` misses the copies that rows left behind as they moved."""
        settings = Settings(self._store)
        if settings.get(_TO_SCRUB):
            search.purge(self._store)
            self._store.rows("VACUUM")
            settings.set(_TO_SCRUB, False)

    def _erase(self, id: int) -> None:
        files = Files(self._store)
        file, _ = files.of(id)
        self._store.write("DELETE FROM documents WHERE id = ?", [id])
        files.drop_if_unused(file)
        self._store.write(
            """DELETE FROM pages WHERE file_id = :file AND NOT EXISTS (SELECT 1 FROM documents WHERE file_id = :file
               AND (page_count = 0 OR number BETWEEN first_page AND first_page + page_count - 1))""",
            {"file": file},
        )
        search.forget(self._store, id)
        Settings(self._store).set(_TO_SCRUB, True)
