"""Projects of made-up documents, to try Fieldmark on."""

from itertools import count
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_data_path

from fieldmark.extraction.errors import FieldmarkError, WrongCallError
from fieldmark.extraction.fields import Schema, nearest
from fieldmark.extraction.fields_file import read_fields_file
from fieldmark.resources import SAMPLES
from fieldmark.review.adding.adding import store_files
from fieldmark.review.documents.queue import Selection
from fieldmark.review.events import Refused
from fieldmark.review.project import Project
from fieldmark.review.translation import _

_OWN_FILES = "demo files"


class Demo(NamedTuple):
    title: str
    """In the menu and on the first screen."""
    note: str


DEMOS = {
    "invoices": Demo(_("Try the demo"), _("Twenty made-up invoices. It takes two minutes.")),
    "property": Demo(_("Try it on property records"), _("Ten made-up ones, in Portuguese and English prose.")),
    "contracts": Demo(_("Try it on contracts"), _("Find the clauses that were changed, added or left out.")),
}
"""By the name of their folder in `resources/samples`."""


def make_demo(name: str = "invoices") -> Path:
    """The documents are stored but not read, so that the window can open at once and read them in the background.

    The latest demo of that name serves again unless someone has worked in it.
    """
    if name not in DEMOS:
        raise WrongCallError(f'There is no demo "{name}". {nearest(name, DEMOS)}')
    parent, schema = user_data_path("Fieldmark", appauthor=False), read_fields_file(SAMPLES / name / "fields.toml")
    free = next(number for number in count(1) if not (parent / f"Demo {number}").exists())
    path, *earlier = (parent / f"Demo {number}" / f"Demo {name}.fieldmark" for number in range(free, 0, -1))
    latest, documents = next(filter(Path.exists, earlier), None), SAMPLES / name / "documents"
    if latest and _is_untouched(latest, schema, documents):
        return latest
    try:
        path.parent.mkdir(parents=True)
    except OSError as error:
        raise FieldmarkError(
            f"{path.parent} cannot be made: {error.strerror}. Check that you may write there."
        ) from None
    with Project.create(path, schema) as project:
        approved = sorted(documents.parent.glob("reference/*"))
        for event in (*store_files(project, approved, reference=True), *store_files(project, [documents])):
            if isinstance(event, Refused):
                raise FieldmarkError(event.message)
    return path


def note_own_files(project: Project) -> None:
    """What lies beside the project now is the demo's own, and may be written again as long as nobody changes it."""
    project.settings.set(_OWN_FILES, _files_beside(project.path))


def _files_beside(path: Path) -> dict[str, int]:
    return {file.name: file.stat().st_mtime_ns for file in path.parent.iterdir() if file.is_file() and file != path}


def _is_untouched(path: Path, schema: Schema, documents: Path) -> bool:
    try:
        with Project.open(path) as project:
            ids = [*project.queue.ids(), *project.queue.ids(Selection(("reference",)))]
            records = list(project.records(ids, predicted=False))
            return (
                project.schema.described() == schema.described()
                and {record.entry.name for record in records} == {file.name for file in documents.parent.glob("*/*")}
                and project.history.latest_step() is None
                and not any(record.drafts for record in records)
                and _files_beside(path).items() <= project.settings.get(_OWN_FILES, {}).items()
            )
    except (FieldmarkError, OSError):
        return False
