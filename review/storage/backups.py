"""Backups of the decisions: projects of their own that lack the originals and what was read from them."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import date
from pathlib import Path

from fieldmark.extraction.errors import WrongCallError
from fieldmark.review.storage.store import APPLICATION_ID, BUSY_SECONDS, StorageError, Store

DAYS_KEPT = 7
_LEFT_EMPTY = {"originals", "conversions", "pages", "predictions", "search", "contracts"}


def folder(project: Path) -> Path:
    return project.with_name(f"{project.name}-backups")


def refuse_in_place(path: Path) -> None:
    if path.parent.name.endswith("-backups") and re.fullmatch(r"(decisions|before-format)-[-0-9a-f]+", path.stem):
        raise WrongCallError(
            f"{path.name} is a backup, which a later one may replace. Copy it out of its folder, open the copy, and "
            "add the documents to it again."
        )


def back_up_today(project: Path, project_id: str) -> None:
    """Keeps the last backup of each of the latest days of work, and those of an earlier project of the same name."""
    back_up(project, f"decisions-{date.today()}-{project_id}")
    for old in sorted(folder(project).glob(f"decisions-*-{project_id}.fieldmark"))[:-DAYS_KEPT]:
        with suppress(OSError):
            old.unlink()


def back_up(project: Path, name: str) -> None:
    target = folder(project) / f"{name}.fieldmark"
    partial = folder(project) / "unfinished"
    try:
        target.parent.mkdir(exist_ok=True)
        partial.unlink(missing_ok=True)
        with closing(sqlite3.connect(partial, timeout=BUSY_SECONDS, isolation_level=None)) as copy:
            _copy(project, copy)
        partial.replace(target)
    except (OSError, sqlite3.Error) as error:
        with suppress(OSError):
            partial.unlink()
        raise StorageError(
            f"No backup could be written in {target.parent} ({error}). Check that the disk has room and that you may "
            "write there. The project itself is saved."
        ) from error


def _copy(project: Path, copy: sqlite3.Connection) -> None:
    """Goes by the file's own list of tables, so that it also serves a format that is about to be migrated."""
    copy.execute("PRAGMA trusted_schema = OFF")
    copy.execute("PRAGMA main.journal_mode = MEMORY")
    copy.execute("ATTACH ? AS project", [str(project)])
    copy.execute("BEGIN")
    parts = copy.execute("SELECT type, name, sql FROM project.sqlite_master WHERE sql NOT NULL ORDER BY rowid")
    for kind, name, sql in parts.fetchall():
        if not name.startswith(("sqlite_", "search_")):
            copy.execute(sql)
            if kind == "table" and name not in _LEFT_EMPTY:
                quoted = '"{}"'.format(name.replace('"', '""'))
                copy.execute(f"INSERT INTO main.{quoted} SELECT * FROM project.{quoted}")
    copy.execute(f"PRAGMA main.application_id = {APPLICATION_ID}")
    copy.execute(f"PRAGMA main.user_version = {copy.execute('PRAGMA project.user_version').fetchone()[0]}")
    copy.execute("COMMIT")


def opened(project: Path) -> Iterator[Store]:
    """Each backup that can be opened. One that a kill left unfinished is deleted."""
    with suppress(OSError):
        (folder(project) / "unfinished").unlink()
    for path in sorted(folder(project).glob("*.fieldmark")):
        with suppress(StorageError), closing(Store(path)) as store:
            yield store
