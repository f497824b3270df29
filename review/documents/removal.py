"""Removes a document so that nothing of it can be read again: not in the project, its backups or its models."""

from fieldmark.review.documents import search
from fieldmark.review.documents.files import Files
from fieldmark.review.documents.lessons import Lessons
from fieldmark.review.documents.models_folder import ModelsFolder
from fieldmark.review.documents.queue import gone
from fieldmark.review.storage import backups
from fieldmark.review.storage.store import Settings, Store

_TO_SCRUB = "to scrub"
_FILED = "FROM documents JOIN files ON files.id = file_id"
_ON_ITS_PAGES = "sha256 = ?1 AND file_name = ?2 AND first_page >= ?3 AND (first_page < ?3 + ?4 OR documents.id = ?5)"


def remove(store: Store, id: int) -> None:
    with store.writing():
        sql = f"SELECT sha256, file_name, first_page, documents.page_count {_FILED} WHERE documents.id = ?"
        if not (place := store.rows(sql, [id])):
            raise gone()
        ModelsFolder(store).unlearn(id)
        _erase(store, id)
        Lessons(store).begin_new()
    for backup in backups.opened(store.path):
        # By its pages, since it may have been split or joined after the backup was written.
        with backup.writing():
            for same in backup.column(f"SELECT documents.id {_FILED} WHERE {_ON_ITS_PAGES}", [*place[0], id]):
                _erase(backup, same)
        scrub(backup)
    if store.is_small():
        scrub(store)


def scrub(store: Store) -> None:
    """Rewrites the file after a removal. `secure_delete` misses the copies that rows left behind as they moved."""
    settings = Settings(store)
    if settings.get(_TO_SCRUB):
        search.purge(store)
        store.rows("VACUUM")
        settings.set(_TO_SCRUB, False)


def _erase(store: Store, id: int) -> None:
    files = Files(store)
    file, _ = files.of(id)
    files.drop(id)
    store.write(
        """DELETE FROM pages WHERE file_id = :file AND NOT EXISTS (SELECT 1 FROM documents WHERE file_id = :file
           AND (page_count = 0 OR number BETWEEN first_page AND first_page + page_count - 1))""",
        {"file": file},
    )
    Settings(store).set(_TO_SCRUB, True)
