"""Puts new files in the place of old ones, whole or not at all."""

import os
import secrets
import shutil
import time
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from fieldmark.extraction.errors import WrongCallError
from fieldmark.review.spreadsheets.notation import SpreadsheetError

STALE_SECONDS = 24 * 3600
"""A draft that is so old belongs to no export that still runs."""


@contextmanager
def replacing(paths: Sequence[Path], project: Path) -> Iterator[list[Path]]:
    """Gives a draft to write for each path. The first path gets its draft last, once all the others have theirs."""
    drafts: list[Path] = []
    at_fault = paths[0]
    try:
        targets = [Path(os.path.realpath(path)) for path in paths]
        for at_fault in paths:
            _refuse_if_taken(at_fault, project)
        drafts += map(_hidden, targets)
        at_fault = paths[0]
        yield drafts
        for at_fault, draft in zip(paths, drafts, strict=True):
            _refuse_if_taken(at_fault, project)
            with draft.open("r+b") as file:
                os.fsync(file.fileno())
            # There may be no earlier file, and some network shares have no modes to copy.
            with suppress(OSError):
                shutil.copymode(at_fault, draft)
        at_fault = paths[0]
        _put_in_place(drafts, targets)
    except PermissionError as error:
        raise SpreadsheetError(
            f"{at_fault} cannot be written: it is open in another program, such as Excel, or it or its folder is "
            "read-only. Close it there, or export under another name."
        ) from error
    except OSError as error:
        raise SpreadsheetError(
            f"{at_fault} cannot be written: {error.strerror}. Export to a folder that exists and has room."
        ) from error
    finally:
        for draft in drafts:
            with suppress(OSError):
                draft.unlink()
    for target in targets:
        _sweep(target)


def _prefix(target: Path) -> str:
    return f".fieldmark-{zlib.crc32(os.fsencode(target.name)):08x}-"


def _hidden(target: Path) -> Path:
    return target.with_name(f"{_prefix(target)}{secrets.token_hex(6)}.part")


def _put_in_place(drafts: Sequence[Path], targets: Sequence[Path]) -> None:
    """No system renames several files in one step. So the first is absent while the others change, and whenever it is
    there, they belong to it."""
    moves = [(target, _hidden(target)) for target in targets if len(targets) > 1 and target.exists()]
    moves += reversed(list(zip(drafts, targets, strict=True)))
    done = []
    try:
        for source, goal in moves:
            source.replace(goal)
            done.append((source, goal))
    except BaseException:
        if drafts[0].exists():
            with suppress(OSError):
                for source, goal in reversed(done):
                    goal.replace(source)
        raise


def _sweep(target: Path) -> None:
    """Deletes the earlier file, and the drafts that killed exports left in its folder."""
    for left in target.parent.glob(".fieldmark-*.part"):
        with suppress(OSError):
            if left.name.startswith(_prefix(target)) or time.time() - left.stat().st_ctime > STALE_SECONDS:
                left.unlink()


def _refuse_if_taken(path: Path, project: Path) -> None:
    if not path.exists():
        return
    if path.samefile(project):
        raise WrongCallError(f"{path} is the project itself. Export under another name.")
    if not path.is_file():
        raise WrongCallError(f"{path} is a folder or a device. Give the name of a file, such as values.csv.")
    # Only Windows locks an open file. Elsewhere Excel and LibreOffice leave a mark, and would later save over ours.
    for mark in (f"~${path.name}", f".~lock.{path.name}#"):
        if path.with_name(mark).exists():
            raise SpreadsheetError(
                f"{path} is open in Excel or LibreOffice. Close it there, or export under another name. "
                f"If it is not open, delete the hidden file {mark} beside it."
            )
    path.open("r+b").close()
