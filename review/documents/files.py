"""The original files in a project, and the pages read from them. Files with the same bytes are kept and read once."""

import hashlib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import count
from pathlib import PurePosixPath
from typing import Literal, NamedTuple

from fieldmark.review.documents import search
from fieldmark.review.documents.queue import gone
from fieldmark.review.storage.store import ConflictError, Store, listed, now

PIECE = 2 << 20
"""An original is kept in pieces of this many bytes. It is part of the file's format."""
NAMESAKES = 3
"""A scanner may have used a name thousands of times, but only the latest of those files can still be growing."""

_LACKS_WORDS = "NOT EXISTS (SELECT 1 FROM search WHERE rowid = documents.id)"
"""True of a document that is not read yet, and of each document in a backup."""
_NOT_READ = "+state IN ('unread', 'locked', 'unreadable')"
"""The plus keeps SQLite from going through all unread documents when it could go by their file."""


@dataclass
class Incoming:
    name: str
    data: bytes
    may_mend: bool = True
    """Whether its name alone makes it the repaired or unlocked form of a file that could not be read."""
    sha256: str = field(init=False)

    def __post_init__(self) -> None:
        self.sha256 = hashlib.sha256(self.data).hexdigest()


class Stored(NamedTuple):
    document: int
    name: str
    new: bool


class Source(NamedTuple):
    """What to read or render, and the name that the reader is to call it by."""

    data: bytes
    name: str


class Files:
    def __init__(self, store: Store) -> None:
        self._store = store

    def keep_bytes(self, incoming: Incoming) -> int:
        """Gives the file's id. Outside a transaction, each piece has its own, and nobody waits for a large file."""
        file = self._id(incoming)
        kept = set(self._store.column("SELECT start FROM originals WHERE file_id = ?", [file]))
        for start in sorted(set(range(0, len(incoming.data), PIECE)) - kept):
            with self._store.writing():
                piece = [self._id(incoming), start, incoming.data[start : start + PIECE]]
                self._store.write("INSERT OR IGNORE INTO originals VALUES (?, ?, ?)", piece)
        return file

    def _id(self, incoming: Incoming) -> int:
        with self._store.writing():
            file: int | None = self._store.value("SELECT id FROM files WHERE sha256 = ?", [incoming.sha256])
            sql = "INSERT INTO files (sha256, size) VALUES (?, ?)"
            return file or self._store.write(sql, [incoming.sha256, len(incoming.data)])

    def keep(self, incoming: Incoming) -> Stored:
        """Makes a file an unread document, unless the project holds it under that name already."""
        with self._store.writing():
            file = self.keep_bytes(incoming)
            for document, name, lacks_words in self._store.rows(
                f"SELECT id, name, {_LACKS_WORDS} FROM documents WHERE file_id = :file AND :name IN (name, file_name)",
                {"file": file, "name": incoming.name},
            ):
                if lacks_words:
                    self.retry(file)
                return Stored(document, name, new=bool(lacks_words))
            if incoming.may_mend:
                self.drop_refused(self._store.column("SELECT id FROM documents WHERE name = ?", [incoming.name]))
            name = self.free_name(incoming.name)
            document = self._store.write(
                "INSERT INTO documents (name, file_name, file_id, added_at) VALUES (?, ?, ?, ?)",
                [name, incoming.name, file, now()],
            )
            self._store.write("UPDATE files SET to_read = 1 WHERE id = ?", [file])
            return Stored(document, name, new=True)

    def await_as_reference(self, document: int) -> None:
        """A document that is not read yet becomes a reference contract when it is, and never enters the queue."""
        self._store.write(f"UPDATE documents SET added_as_reference = 1 WHERE id = ? AND {_NOT_READ}", [document])

    def drop(self, document: int) -> None:
        """Takes a document out, and its file unless another has it too. Only `removal` leaves no trace of it."""
        with self._store.writing():
            file, _ = self.of(document)
            self._store.write("DELETE FROM documents WHERE id = ?", [document])
            search.forget(self._store, document)
            self._drop_if_unused(file)

    def drop_refused(self, documents: Iterable[int]) -> None:
        """Takes out those of the documents that could not be read."""
        with self._store.writing():
            for document in self._store.column(
                """SELECT documents.id FROM json_each(?) CROSS JOIN documents ON documents.id = value
                   WHERE state IN ('locked', 'unreadable')""",
                [listed(dict.fromkeys(documents))],
            ):
                self.drop(document)

    def untouched_namesakes(self, incoming: Incoming) -> dict[int, bool]:
        """The latest documents that came under its name, are no larger, and that no person has worked on or exported.

        Each comes with whether it is unreadable.
        """
        stem = PurePosixPath(incoming.name).stem
        found = self._store.rows(
            f"""SELECT documents.id, state = 'unreadable' FROM documents JOIN files ON files.id = file_id
                WHERE (name = :name OR name BETWEEN :stem || ' (' AND :stem || ' )') AND file_name = :name
                AND size <= :size AND NOT added_as_reference AND whole_name IS NULL
                AND NOT EXISTS (SELECT 1 FROM steps WHERE document_id = documents.id AND action != 'accept')
                AND NOT EXISTS (SELECT 1 FROM drafts WHERE document_id = documents.id)
                AND NOT EXISTS (SELECT 1 FROM exported WHERE document_id = documents.id)
                ORDER BY documents.id DESC LIMIT {NAMESAKES}""",
            {"name": incoming.name, "stem": stem, "size": len(incoming.data)},
        )
        return dict(found)

    def _drop_if_unused(self, file: int) -> None:
        sql = "DELETE FROM files WHERE id = :file AND NOT EXISTS (SELECT 1 FROM documents WHERE file_id = :file)"
        self._store.write(sql, {"file": file})

    def drop_unfinished(self) -> None:
        """Deletes the pieces that a kill left without a document. Another program that is storing them starts over."""
        sql = "SELECT id FROM files WHERE page_count IS NULL AND NOT to_read"
        for file in self._store.column(f"{sql} AND NOT EXISTS (SELECT 1 FROM documents WHERE file_id = files.id)"):
            self._drop_if_unused(file)

    def free_name(self, name: str) -> str:
        """The name of a document that is split stays taken, for when its parts are joined again."""
        path, numbers = PurePosixPath(name), count(2)
        while self._store.rows("SELECT 1 FROM documents WHERE name = :name OR whole_name = :name", {"name": name}):
            name = f"{path.stem} ({next(numbers)}){path.suffix}"
        return name

    def of(self, document: int) -> tuple[int, int]:
        """A document's file, and its first page there."""
        for file, first in self._store.rows("SELECT file_id, first_page FROM documents WHERE id = ?", [document]):
            return file, first
        raise gone()

    def source(self, file: int) -> Source:
        for name, size, pdf in self._store.rows(
            """SELECT name, size, pdf FROM documents JOIN files ON files.id = file_id
               LEFT JOIN conversions USING (file_id)
               WHERE file_id = ? ORDER BY state = 'unread' DESC, documents.id LIMIT 1""",
            [file],
        ):
            if pdf:
                return Source(pdf, name)
            sql = "SELECT data FROM originals WHERE file_id = ? AND start = ?"
            pieces = [self._store.value(sql, [file, start]) for start in range(0, size, PIECE)]
            if not all(pieces):
                raise ConflictError(f"The project does not hold the original of {name}. Add that file again to see it.")
            return Source(b"".join(pieces), name)
        raise gone()

    def next_unread(self, but: Collection[int]) -> int | None:
        sql = (
            "SELECT id FROM files WHERE to_read = 1 AND id NOT IN (SELECT value FROM json_each(?)) ORDER BY id LIMIT 1"
        )
        file: int | None = self._store.value(sql, [listed(but)])
        return file

    def count_unread(self) -> int:
        return int(self._store.value("SELECT count(*) FROM files WHERE to_read = 1"))

    def missing_pages(self, file: int) -> list[int] | None:
        """None as long as the pages have not been counted."""
        with self._store.reading():
            total = self._store.value("SELECT page_count FROM files WHERE id = ?", [file])
            kept = set(self._store.column("SELECT number FROM pages WHERE file_id = ?", [file]))
        return None if total is None else [number for number in range(total) if number not in kept]

    def keep_pages(self, file: int, total: int, pages: Mapping[int, bytes], version: int, pdf: bytes | None) -> None:
        with self._store.writing():
            if not self._store.rows("SELECT 1 FROM files WHERE id = ?", [file]):
                return  # It was removed while it was being read.
            self._store.write("UPDATE files SET page_count = ? WHERE id = ?", [total, file])
            if pdf is not None:
                self._store.write("INSERT OR IGNORE INTO conversions VALUES (?, ?)", [file, pdf])
            for number, words in pages.items():
                sql = "INSERT OR IGNORE INTO pages (file_id, number, reader_version, words) VALUES (?, ?, ?, ?)"
                self._store.write(sql, [file, number, version, words])

    def finish(self, file: int) -> list[int]:
        """Once a file's pages are all read, its documents can be searched, and those that waited can be reviewed."""
        with self._store.writing():
            pages = self._store.value("SELECT count(*) FROM pages WHERE file_id = ?", [file])
            self._store.write("UPDATE files SET to_read = 0 WHERE id = ?", [file])
            self._store.write(
                f"""UPDATE documents SET state = iif(added_as_reference, 'reference', 'to review'), note = '',
                    page_count = ? WHERE file_id = ? AND {_NOT_READ}""",
                [pages, file],
            )
            documents = self._store.column(f"SELECT id FROM documents WHERE file_id = ? AND {_LACKS_WORDS}", [file])
            for document in documents:
                search.index(self._store, document)
                self._store.write("UPDATE documents SET edition = edition + 1, predicted = -1 WHERE id = ?", [document])
            return documents

    def give_up(self, file: int, state: Literal["locked", "unreadable"], cause: str) -> int | None:
        """Marks the first document that waits for the file. Another one is tried, and named, in its turn."""
        with self._store.writing():
            waiting = self._store.column(
                "SELECT id FROM documents WHERE file_id = ? AND +state = 'unread' ORDER BY id", [file]
            )
            document = next(iter(waiting), None)
            self._store.write("UPDATE documents SET state = ?, note = ? WHERE id = ?", [state, cause, document])
            self._store.write("UPDATE files SET to_read = ? WHERE id = ?", [len(waiting) > 1, file])
            return document

    def retry(self, file: int) -> None:
        with self._store.writing():
            self._store.write("UPDATE files SET to_read = 1 WHERE id = ?", [file])
            sql = f"UPDATE documents SET state = 'unread', note = '' WHERE file_id = ? AND {_NOT_READ}"
            self._store.write(sql, [file])
