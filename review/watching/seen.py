"""What a project has already met in a watched folder. It keeps only hashes, since they outlive a removal."""

import hashlib
from collections.abc import Iterable, Iterator
from itertools import islice

from fieldmark.review.storage.store import Store, listed
from fieldmark.review.watching.survey import Found

AT_ONCE = 2000
"""In one statement, so that no decision waits long."""


class Seen:
    def __init__(self, store: Store) -> None:
        self._store = store

    def unseen(self, found: Found) -> Found:
        for mark in (_left_mark, _file_mark):
            marks = {path: mark(path, *stamp) for path, stamp in found.items()}
            sql = "SELECT mark FROM json_each(?) CROSS JOIN seen_files ON mark = value"
            seen = {one for some in _in_parts(marks.values()) for one in self._store.column(sql, [some])}
            found = {path: stamp for path, stamp in found.items() if marks[path] not in seen}
        return found

    def has_bytes(self, sha256: str) -> bool:
        """Then the file was only renamed, moved or touched, or she has added it by hand."""
        sql = """SELECT 1 FROM seen_files WHERE mark = ?
                 UNION ALL SELECT 1 FROM files JOIN documents ON file_id = files.id WHERE sha256 = ?"""
        return bool(self._store.rows(sql, [_mark(sha256), sha256]))

    def note(self, files: Found) -> None:
        self._note(_file_mark(path, *stamp) for path, stamp in files.items())

    def note_bytes(self, sha256s: Iterable[str]) -> None:
        self._note(map(_mark, sha256s))

    def leave(self, files: Found) -> None:
        """Files that were there before the watch, and that she does not want. They are never read."""
        self._note(_left_mark(path, *stamp) for path, stamp in files.items())

    def _note(self, marks: Iterable[int]) -> None:
        for some in _in_parts(sorted(marks)):
            self._store.write("INSERT OR IGNORE INTO seen_files SELECT value FROM json_each(?)", [some])


def _file_mark(path: str, size: int, changed: int) -> int:
    return _mark(f"{size} {changed} /{path}")


def _left_mark(path: str, size: int, changed: int) -> int:
    """It holds when old files are moved into a subfolder, and from a computer that sees the times less finely."""
    return _mark(f"{size} {changed // 10**9} {path.rpartition('/')[2]}")


def _mark(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest(), signed=True)


def _in_parts(marks: Iterable[int]) -> Iterator[str]:
    rest = iter(marks)
    while some := list(islice(rest, AT_ONCE)):
        yield listed(some)
