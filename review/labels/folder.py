"""The folder that labels go into. It gets a whole new set or keeps the old one, and other files are never touched."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from fieldmark.extraction.errors import FieldmarkError, WrongCallError
from fieldmark.review.labels.card import CARD, IMAGES, PAGES, QUESTIONS, card, is_unchanged, renewed

MARK = ".fieldmark-labels"
"""Holds the id of the project whose labels these are."""
_DRAFT = ".fieldmark-draft-"
_OWN_IMAGE = re.compile(r"document-\d+-page-\d+\.jpg")


def image_name(document: int, page: int) -> str:
    """By number, so that no document's name has to be fit for a file system."""
    return f"{IMAGES}/document-{document}-page-{page + 1}.jpg"


def place_in(chosen: Path, project: Path) -> Path:
    """A folder that is picked in a dialog, such as Documents, often holds other things. Labels then get their own."""
    with suppress(OSError):
        if (chosen / MARK).exists() or not any(chosen.iterdir()):
            return chosen
    return chosen / f"{project.stem} labels"


@contextmanager
def refilling(folder: Path, project_id: str) -> Iterator[Path]:
    """Gives a draft folder to fill, whose files then take the place of the earlier labels."""
    made = False
    try:
        _refuse_if_taken(folder, project_id)
        made = not folder.exists()
        folder.mkdir(parents=True, exist_ok=True)
        for left in folder.glob(f"{_DRAFT}*"):
            shutil.rmtree(left)
        with tempfile.TemporaryDirectory(prefix=_DRAFT, dir=folder, ignore_cleanup_errors=True) as name:
            draft = Path(name)
            (draft / IMAGES).mkdir()
            yield draft
            (draft / MARK).write_text(project_id, encoding="utf-8")
            (draft / CARD).write_bytes(card(draft))
            _put_in_place(draft, folder)
    except OSError as error:
        raise FieldmarkError(
            f"The labels cannot be written to {folder}: {error.strerror}. Choose a folder that has room, and that you "
            "may write to."
        ) from error
    finally:
        if made:
            with suppress(OSError):  # It is empty only if nothing came of it.
                folder.rmdir()


def _refuse_if_taken(folder: Path, project_id: str) -> None:
    if any(os.path.lexists(path) and not path.is_dir() for path in (folder, *folder.parents)):
        raise WrongCallError(f"{folder} is not a folder. Give the name of a new or an empty one.")
    if (folder / MARK).exists():
        if (folder / MARK).read_bytes() != project_id.encode():
            raise WrongCallError(
                f"{folder} holds another project's labels, and was left as it is. Choose a new folder."
            )
    elif taken := [name for name in (PAGES, QUESTIONS, CARD, IMAGES) if os.path.lexists(folder / name)]:
        raise WrongCallError(
            f"{folder} holds {taken[0]}, which Fieldmark did not write, and was left as it is. Choose a new folder."
        )


def _put_in_place(draft: Path, folder: Path) -> None:
    """The pages' file goes first and comes last, so that whenever it is there, all else belongs to it."""
    for name in PAGES, QUESTIONS:
        (folder / name).unlink(missing_ok=True)
    for image in (folder / IMAGES).glob("*"):
        if _OWN_IMAGE.fullmatch(image.name):
            image.unlink()
    with suppress(FileNotFoundError):
        if is_unchanged(earlier := (folder / CARD).read_bytes()):
            (folder / CARD).unlink()
        elif (hers := renewed(earlier, (draft / CARD).read_bytes())) != earlier:
            (draft / CARD).write_bytes(hers)
            (draft / CARD).replace(folder / CARD)
    if not (draft / PAGES).exists():
        return
    (draft / MARK).replace(folder / MARK)
    (folder / IMAGES).mkdir(exist_ok=True)
    for image in (draft / IMAGES).iterdir():
        image.replace(folder / IMAGES / image.name)
    for name in CARD, QUESTIONS, PAGES:
        if (draft / name).exists() and not (folder / name).exists():
            (draft / name).replace(folder / name)
