"""Marked copies of contracts, to send to a lawyer: where they go, and that no original is ever written over."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor, Future
from contextlib import closing, suppress
from pathlib import Path

from fieldmark.extraction.errors import FieldmarkError, WrongCallError
from fieldmark.review.adding.portions import SECONDS_A_PORTION
from fieldmark.review.clauses.points import Point
from fieldmark.review.documents.documents import Documents
from fieldmark.review.documents.files import Files
from fieldmark.review.documents.turning import Turning
from fieldmark.review.project import Project
from fieldmark.review.spreadsheets.replacing import replacing
from fieldmark.review.storage.store import StorageError, Store
from fieldmark.review.watching.seen import Seen
from fieldmark.review.workers.processes import WorkerError, time_limit

LONGEST_STEM = 200
"""In bytes, which leaves room for the ending on any file system."""
_NOT_IN_NAMES = re.compile(r'[\x00-\x1f<>:"/\\|?*]|^\.')


def copy_names(names: Iterable[str]) -> list[str]:
    """They differ even where capitals do not count."""
    taken: dict[str, str] = {}
    for name in names:
        stem = _NOT_IN_NAMES.sub("_", re.sub(r"(?i)\.pdf$", "", name))
        stem = stem.encode()[:LONGEST_STEM].decode(errors="ignore")
        copy, number = f"{stem} (marked).pdf", 1
        while copy.casefold() in taken:
            number += 1
            copy = f"{stem} (marked {number}).pdf"
        taken[copy.casefold()] = copy
    return list(taken.values())


def begin_copy(
    project: Project, pool: Executor, document: int, points: Sequence[Point], password: str | None
) -> Future[bytes]:
    return pool.submit(_marked, project.path, document, points, password)


def save_copy(project: Project, copy: Future[bytes], path: Path) -> None:
    if _is_an_original(project, path):
        raise WrongCallError(f"{path} is one of the project's originals, and was left as it is. Choose another name.")
    try:
        data = copy.result()
    except WorkerError:
        raise FieldmarkError(
            f"{path.name} cannot be made from its original. Print that to a PDF, and add it."
        ) from None
    with suppress(StorageError):  # So that it does not come back as a document, if it is saved in a watched folder.
        Seen(project.store).note_bytes([hashlib.sha256(data).hexdigest()])
    with replacing([path], project.path) as [draft]:
        draft.write_bytes(data)


def _is_an_original(project: Project, path: Path) -> bool:
    try:
        if not path.is_file() or path.samefile(project.path):
            return False
        with path.open("rb") as file:
            sha256 = hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return False  # Writing there fails too, and says why.
    return bool(project.store.rows("SELECT 1 FROM files WHERE sha256 = ?", [sha256]))


def _marked(path: Path, document: int, points: Sequence[Point], password: str | None) -> bytes:
    from fieldmark.review.clauses.highlights import highlighted

    with closing(Store(path)) as store:
        file, first = Files(store).of(document)
        source, pages = Files(store).source(file), Documents(store).words(document).pages
        chosen = Turning(store).of(document)
    turns = {first + number: chosen.get(number, page.quarter_turns) for number, page in enumerate(pages)}
    with time_limit(SECONDS_A_PORTION + len(pages)):
        return highlighted(source, password, turns, points)
