"""A project of made-up invoices, to try Fieldmark on."""

from itertools import count
from pathlib import Path

from platformdirs import user_data_path

from fieldmark.extraction.errors import FieldmarkError
from fieldmark.extraction.fields import Schema, load_schema
from fieldmark.resources import SAMPLES
from fieldmark.review.adding import store_files
from fieldmark.review.events import Refused
from fieldmark.review.project import Project

_OWN_FILES = "demo files"


def make_demo() -> Path:
    """The documents are stored but not read, so that the window can open at once and read them in the background.

    The latest demo serves again unless someone has worked in it.
    """
    parent, schema = user_data_path("Fieldmark", appauthor=False), load_schema(SAMPLES / "fields.toml")
    free = next(number for number in count(1) if not (parent / f"Demo {number}").exists())
    latest, path = (parent / f"Demo {number}" / "Demo invoices.fieldmark" for number in (free - 1, free))
    if _is_untouched(latest, schema):
        return latest
    try:
        path.parent.mkdir(parents=True)
    except OSError as error:
        raise FieldmarkError(
            f"{path.parent} cannot be made: {error.strerror}. Check that you may write there."
        ) from None
    with Project.create(path, schema) as project:
        for event in store_files(project, [SAMPLES / "documents"]):
            if isinstance(event, Refused):
                raise FieldmarkError(event.message)
    return path


def note_own_files(project: Project) -> None:
    """What lies beside the project now is the demo's own, and may be written again as long as nobody changes it."""
    project.settings.set(_OWN_FILES, _files_beside(project.path))


def _files_beside(path: Path) -> dict[str, int]:
    return {file.name: file.stat().st_mtime_ns for file in path.parent.iterdir() if file.is_file() and file != path}


def _is_untouched(path: Path, schema: Schema) -> bool:
    try:
        with Project.open(path) as project:
            records = list(project.records(project.queue.ids(), predicted=False))
            return (
                project.schema.described() == schema.described()
                and {record.entry.name for record in records}
                == {file.name for file in (SAMPLES / "documents").iterdir()}
                and project.history.latest_step() is None
                and not any(record.drafts for record in records)
                and _files_beside(path).items() <= project.settings.get(_OWN_FILES, {}).items()
            )
    except (FieldmarkError, OSError):
        return False
