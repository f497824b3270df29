"""Adding files: they are stored first and read afterwards, so that work which is interrupted can go on."""

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from contextlib import ExitStack
from pathlib import Path

from fieldmark.extraction.document import Page
from fieldmark.extraction.reading.refusals import SUFFIXES, UnreadableError, check_size
from fieldmark.review.adding.portions import Portion, broke_the_reader, read_portion, split
from fieldmark.review.adding.reader import Reader
from fieldmark.review.documents.files import PIECE, Incoming
from fieldmark.review.documents.passwords import Passwords
from fieldmark.review.events import Added, Event, Refused, Report
from fieldmark.review.project import Project
from fieldmark.review.records import REVIEWED
from fieldmark.review.storage.packing import unpack_page
from fieldmark.review.workers.cluster.connecting import connect
from fieldmark.review.workers.processes import BYTES_A_READER, Pool, WorkerError, readers

BATCH_FILES = 100
"""One transaction stores at most so many files, or about a piece's worth of bytes, so that no decision waits long."""

_LITTER = re.compile(r"\.|~\$|thumbs\.db$|desktop\.ini$|__macosx$", re.IGNORECASE)
"""The starts of names that systems and Word leave in folders."""


def add_files(
    project: Project,
    paths: Iterable[Path],
    report: Report = lambda event: None,
    password: str | None = None,
    *,
    reference: bool = False,
    cluster: str | None = None,
) -> None:
    """Stores files and folders, and reads them and whatever else is still unread. Those that it refuses stay out."""
    added: list[int] = []
    with Pool(readers(), most_bytes=BYTES_A_READER) as pool, ExitStack() as stack:
        # First of all, so that a cluster which is not there leaves the project as it was.
        others = None if cluster is None else stack.enter_context(connect(cluster, BYTES_A_READER, BYTES_A_READER))
        for event in store_files(project, paths, reference=reference):
            added += event.documents if isinstance(event, Added) else ()
            report(event)
        if others:
            _read_on(others, others.size, project, report, leave_locked=bool(password))
        Reader(project, pool, pool.size, Passwords(password), report).run()
    if added:
        project.files.drop_refused(added)


def _read_on(cluster: Executor, size: int, project: Project, report: Report, *, leave_locked: bool) -> None:
    """A password never leaves this computer, so the files that ask for it are left to be read here."""
    locked: list[int] = []

    def hear(event: Event) -> None:
        if leave_locked and isinstance(event, Refused) and event.needs_password and event.document:
            locked.append(project.files.of(event.document)[0])
        else:
            report(event)

    try:
        Reader(project, cluster, size, Passwords(), hear).run()
    finally:
        for file in locked:
            project.files.retry(file)


def store_files(project: Project, paths: Iterable[Path], *, reference: bool = False) -> Iterator[Added | Refused]:
    """With `reference` they are approved contracts, and so become those of them that the project holds already."""
    batch: list[Incoming] = []
    skipped: list[str] = []
    for found in _files(paths, skipped):
        try:
            if isinstance(found, OSError):
                raise _cannot_open(Path(found.filename), found)
            batch.append(Incoming(document_name(found), load(found)))
        except UnreadableError as error:
            yield Refused(str(error))
        if len(batch) >= BATCH_FILES or sum(len(one.data) for one in batch) >= PIECE:
            yield keep_batch(project, batch, reference)
            batch = []
    yield keep_batch(project, batch, reference, skipped)
    project.files.drop_unfinished()


def keep_batch(project: Project, batch: list[Incoming], reference: bool = False, skipped: Iterable[str] = ()) -> Added:
    stored, approved = [], []
    for one in batch:
        if len(one.data) > PIECE:
            project.files.keep_bytes(one)
    if batch:
        with project.store.writing():
            stored = [(one.name, project.files.keep(one)) for one in batch]
            approved = [name for name, one in stored if reference and _approve(project, one.document)]
    return Added(
        documents=tuple(one.document for _, one in stored if one.new),
        already=tuple(name for name, one in stored if not one.new and name not in approved),
        approved=tuple(approved),
        renamed=tuple((name, one.name) for name, one in stored if one.new and one.name != name),
        skipped=tuple(skipped),
    )


def _approve(project: Project, document: int) -> bool:
    """Says whether that took a document out of the queue."""
    project.files.await_as_reference(document)
    parts = project.records(project.splitting.parts(document), predicted=False)
    return bool([project.decisions.make_reference(part) for part in parts if part.entry.state in REVIEWED])


def _files(paths: Iterable[Path], skipped: list[str]) -> Iterator[Path | OSError]:
    for path in paths:
        if not path.is_dir():
            yield path
            continue
        errors: list[OSError] = []
        seen: set[str] = set()
        for folder, folders, names in os.walk(path, onerror=errors.append, followlinks=True):
            if os.path.realpath(folder) in seen:
                folders.clear()
                continue
            seen.add(os.path.realpath(folder))
            folders[:] = _in_order(folders)
            for name in _in_order(names):
                file = Path(folder, name)
                if file.suffix.lower() in SUFFIXES:
                    yield file
                elif file.suffix.lower() != ".fieldmark":
                    skipped.append(document_name(file))
        yield from errors


def _in_order(names: list[str]) -> list[str]:
    """As a file manager lists them, with scan9 before scan10."""
    wanted = sorted(name for name in names if not _LITTER.match(name))
    return sorted(wanted, key=lambda name: re.sub(r"\d+", lambda digits: digits[0].zfill(20), name.casefold()))


def document_name(path: Path) -> str:
    """macOS spells accents with two characters, and Linux allows names that are not text at all."""
    return unicodedata.normalize("NFC", os.fsencode(path.name).decode(errors="replace"))


def load(path: Path) -> bytes:
    name = document_name(path)
    # Closing any handle on the open project would drop this process's locks on it.
    if path.suffix.lower() == ".fieldmark":
        raise UnreadableError(f"{name} is a project, not a document. Open it instead.")
    try:
        check_size(path.stat().st_size, name)
        return path.read_bytes()
    except OSError as error:
        raise _cannot_open(path, error) from None


def _cannot_open(path: Path, error: OSError) -> UnreadableError:
    return UnreadableError(f"{path} cannot be opened: {error.strerror}. Check its name, and that you may read it.")


def read_alone(path: Path, password: str | None, locale: str) -> list[Page]:
    """The pages that adding a file would keep, without a project."""
    portion = Portion(load(path), document_name(path), locale, password)
    try:
        with Pool(readers(), most_bytes=BYTES_A_READER) as pool:
            start = pool.submit(read_portion, portion).result()
            whole = Portion(start.pdf or portion.data, portion.name, locale, password)
            rest = pool.map(read_portion, split(whole, range(len(start.pages), start.total), readers()))
            return [unpack_page(page) for read in (start, *rest) for page in read.pages.values()]
    except WorkerError:
        raise broke_the_reader(portion.name) from None
