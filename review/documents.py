"""A document's words, and its removal."""

import zlib

from fieldmark.extraction.document import Document
from fieldmark.review import backups, search
from fieldmark.review.files import Files
from fieldmark.review.lessons import Lessons
from fieldmark.review.packing import unpack_page
from fieldmark.review.queue import gone
from fieldmark.review.store import Settings, Store

_TO_SCRUB = "to scrub"


class Documents:
    def __init__(self, store: Store) -> None:
        self._store = store

    def key(self, id: int) -> str:
        """Stands for the document's words: `edition` goes up whenever they change."""
        sql = "SELECT edition, sha256 FROM documents JOIN files ON files.id = file_id WHERE documents.id = ?"
        for edition, sha256 in self._store.rows(sql, [id]):
            return f"{id}-{edition}-{sha256[:12]}"
        raise gone()

    def words(self, id: int) -> Document:
        with self._store.reading():
            key = self.key(id)
            pages = self._store.column(
                """SELECT words FROM documents JOIN pages USING (file_id)
                   WHERE id = ? AND number >= first_page AND number < first_page + page_count ORDER BY number""",
                [id],
            )
        try:
            return Document(key, tuple(map(unpack_page, pages)))
        except (zlib.error, ValueError) as error:
            raise self._store.damaged() from error

    def remove(self, id: int) -> None:
        """Overwrites its bytes, words, predictions and decisions, here and in the backups."""
        with self._store.writing():
            key = self.key(id)
            self._erase(id)
            Lessons(self._store).begin_new()
        for backup in backups.opened(self._store.path):
            theirs = Documents(backup)
            # The folder may also hold the backups of an earlier project of the same name.
            if backup.rows("SELECT 1 FROM documents WHERE id = ?", [id]) and theirs.key(id)[-12:] == key[-12:]:
                with backup.writing():
                    theirs._erase(id)
                theirs.scrub()
        if self._store.is_small():
            self.scrub()

    def scrub(self) -> None:
        """Rewrites the file after a removal. `secure_delete` misses the copies that rows left behind as they moved."""
        settings = Settings(self._store)
        if settings.get(_TO_SCRUB):
            self._store.rows("VACUUM")
            settings.set(_TO_SCRUB, False)

    def _erase(self, id: int) -> None:
        files = Files(self._store)
        file, _ = files.of(id)
        self._store.write("DELETE FROM documents WHERE id = ?", [id])
        files.drop_if_unused(file)
        search.purge(self._store, id)
        Settings(self._store).set(_TO_SCRUB, True)
