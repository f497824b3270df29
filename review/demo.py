"""A project of made-up invoices, to try Fieldmark on."""

from itertools import count
from pathlib import Path

from platformdirs import user_data_path

from fieldmark.extraction.errors import FieldmarkError
from fieldmark.extraction.fields import load_schema
from fieldmark.resources import SAMPLES
from fieldmark.review.adding import store_files
from fieldmark.review.events import Refused
from fieldmark.review.project import Project


def make_demo() -> Path:
    """The documents are stored but not read, so that the window can open at once and read them in the background."""
    path = _new_folder(user_data_path("Fieldmark", appauthor=False)) / "Demo invoices.fieldmark"
    with Project.create(path, load_schema(SAMPLES / "fields.toml")) as project:
        for event in store_files(project, [SAMPLES / "documents"]):
            if isinstance(event, Refused):
                raise FieldmarkError(event.message)
    return path


def _new_folder(parent: Path) -> Path:
    """Each demo has its own, since an earlier one may hold work and exports."""
    folders = (parent / f"Demo {number}" for number in count(1))
    folder = next(folder for folder in folders if not folder.exists())
    try:
        folder.mkdir(parents=True)
    except OSError as error:
        raise FieldmarkError(f"{folder} cannot be made: {error.strerror}. Check that you may write there.") from None
    return folder
