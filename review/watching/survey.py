"""Finds the files that are new or changed in a folder. It looks for itself, since a network share sends no events."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from fieldmark.extraction.reading.refusals import SUFFIXES
from fieldmark.review.labels.card import IMAGES
from fieldmark.review.labels.folder import MARK

_ENDINGS = tuple(SUFFIXES)
_TEMPORARY = re.compile(r"^[.~]|\.(tmp|temp|part|partial)\.\w+$", re.IGNORECASE)
_NO_DOCUMENTS = re.compile(
    r"[.~].*|.*\.fieldmark-\w+|__macosx|lost\+found|system volume information|[$#@]recycle(\.bin)?|#snapshot|@eadir",
    re.IGNORECASE,
)
"""Folders that a project, a system or a network disk keeps for itself."""


class Stamp(NamedTuple):
    size: int
    changed: int

    @classmethod
    def of(cls, file: Path | os.DirEntry[str]) -> "Stamp":
        status = file.stat()
        return cls(status.st_size, status.st_mtime_ns)


Found = dict[str, Stamp]
"""By the path within the watched folder."""


@dataclass
class _Listing:
    changed: int | None = None
    files: Found = field(default_factory=dict)
    folders: dict[str, "_Listing"] = field(default_factory=dict)


class Survey:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._top = _Listing()
        self.closed: set[str] = set()
        """Subfolders that she may not open."""

    def changes(self, *, thorough: bool) -> Found:
        """Since the last call. Unless `thorough`, it trusts a folder's own time of change, and sees only new names."""
        return dict(self._changes("", self._top, thorough))

    def _changes(self, prefix: str, known: _Listing, thorough: bool) -> Iterator[tuple[str, Stamp]]:
        folder = self._folder / prefix
        changed = folder.stat().st_mtime_ns
        if thorough or changed != known.changed:
            files, folders = _listed(folder, {} if thorough else known.files)
            yield from ((prefix + name, stamp) for name, stamp in files.items() if known.files.get(name) != stamp)
            known.changed, known.files = changed, files
            known.folders = {name: known.folders.get(name, _Listing()) for name in folders}
        for name, listing in known.folders.items():
            try:
                yield from self._changes(f"{prefix}{name}/", listing, thorough)
            except OSError as error:
                known.folders[name] = _Listing()
                if isinstance(error, PermissionError):
                    self.closed.add(prefix + name)

    def forget(self, path: str) -> None:
        """The file counts as new if it is met again."""
        *folders, name = path.split("/")
        listing = self._top
        for folder in folders:
            listing = listing.folders.get(folder, _Listing())
        listing.files.pop(name, None)


def _listed(folder: Path, trusted: Found) -> tuple[Found, list[str]]:
    files, folders = {}, []
    with os.scandir(folder) as entries:
        for entry in entries:
            name = entry.name
            if name in trusted:
                files[name] = trusted[name]
                continue
            with suppress(OSError):  # It has just been renamed.
                if entry.is_dir(follow_symlinks=False):
                    if not _NO_DOCUMENTS.fullmatch(name) and not (name == IMAGES and (folder / MARK).exists()):
                        folders.append(name)
                elif name.lower().endswith(_ENDINGS) and not _TEMPORARY.search(name) and entry.is_file():
                    files[name] = Stamp.of(entry)
    return files, folders
