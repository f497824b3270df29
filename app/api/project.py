"""A project as a program sees it. Each call imports its own work, so that a command loads no more than it needs."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Self, TypeVarTuple, get_args

from fieldmark.app.api.arguments import OnMessage, OnProgress, PathLike, as_path, as_paths, one_of
from fieldmark.app.api.documents import Document, document_of, plain_rows
from fieldmark.app.api.job import Job, explained
from fieldmark.app.api.pages import Page, pages_of
from fieldmark.app.api.project_file import make_project, open_project
from fieldmark.app.api.reports import Batch, Report
from fieldmark.extraction.errors import WrongCallError
from fieldmark.review.decisions.log import FieldsChangedError
from fieldmark.review.documents.queue import Selection
from fieldmark.review.project import Project as ProjectFile
from fieldmark.review.records import Entry, Record, State
from fieldmark.review.spreadsheets.arrangement import standard_sheets

Arguments = TypeVarTuple("Arguments")


def open(path: PathLike, *, on_message: OnMessage | None = None, on_progress: OnProgress | None = None) -> "Project":
    """Opens a project, which the window may have open too.

    Its calls give `on_message` each line that the command would print, and `on_progress` what is going on, how much
    of it is done, and how much there is, or None.
    """
    return Project(path, on_message=on_message, on_progress=on_progress)


def new(
    path: PathLike,
    *,
    fields: PathLike | Mapping[str, Any] | None = None,
    preset: str | None = None,
    no_fields: bool = False,
    on_message: OnMessage | None = None,
    on_progress: OnProgress | None = None,
) -> "Project":
    """Makes a project and opens it. It never overwrites a file.

    Give one of `fields` (a fields file, or a dict of the same shape), `preset`, and `no_fields` for clauses only.
    """
    message = make_project(as_path(path), fields, preset, no_fields)
    if on_message:
        on_message(message)
    return open(path, on_message=on_message, on_progress=on_progress)


class Project:
    """An open project. Close it, or use it in a `with` block.

    A call that has a command of the same name does what that does, and its keywords are the command's options. It
    returns a `Report` where the command exits with 0, and otherwise raises a `FieldmarkError`.
    """

    def __init__(
        self, path: PathLike, *, on_message: OnMessage | None = None, on_progress: OnProgress | None = None
    ) -> None:
        self._listeners = on_message, on_progress
        with explained():
            self._file = open_project(as_path(path))
        self._closed = False

    @property
    def path(self) -> Path:
        """The project's file."""
        return self._file.path

    @property
    def fields(self) -> dict[str, str]:
        """The type of each field, by its name."""
        return {name: field.type for name, field in self._current().schema.fields.items()}

    @property
    def tables(self) -> dict[str, dict[str, str]]:
        """The type of each column of each table."""
        tables = self._current().schema.tables.items()
        return {table: {name: column.type for name, column in columns.items()} for table, columns in tables}

    def add(
        self,
        *paths: PathLike | Iterable[PathLike],
        password: str | None = None,
        reference: bool = False,
        cluster: str | None = None,
    ) -> Report:
        """Stores and reads files and folders, given one by one or as lists. It does not predict."""
        from fieldmark.app.api.extracting import add_to

        return self._run(add_to, as_paths(paths), password, cluster, reference)

    def import_values(self, file: PathLike) -> Report:
        """Takes the values in a CSV or XLSX file as confirmed, and finds each on its page."""
        from fieldmark.app.api.extracting import import_into

        return self._run(import_into, as_path(file))

    def extract(self, *, accept: bool | None = None, cluster: str | None = None) -> Report:
        """Learns from all that is confirmed, and predicts the documents to review.

        `accept` lets the machine accept documents whose every field is sure, or stops it. The project remembers it.
        """
        from fieldmark.app.api.extracting import extract_in

        return self._run(extract_in, accept, cluster)

    def models(self, *, back: str | None = None, forward: str | None = None, **chosen: PathLike | None) -> Report:
        """Downloads the pretrained models that the project can use, or goes `back` from a trained one.

        A keyword such as `layout` chooses another model: a name on the Hugging Face hub, a folder, or "default".
        """
        from fieldmark.app.api.training import models_for

        return self._run(models_for, back, forward, chosen)

    def train(self, *, device: str | None = None) -> Report:
        """Trains a model on the confirmed documents, and uses it if it helps. It downloads the one to start from."""
        from fieldmark.app.api.training import train_in

        return self._run(train_in, device)

    def export(
        self,
        out: PathLike,
        *,
        all: bool = False,
        confidence: bool = False,
        new: bool = False,
        changed: bool = False,
        again: int | None = None,
        my_columns: bool = False,
    ) -> Report:
        """Writes the confirmed and accepted documents to a CSV or XLSX file, and with `all` the predictions too."""
        from fieldmark.app.api.exports import export_from

        return self._run(export_from, as_path(out), all, confidence, new, changed, again, my_columns)

    def batches(self) -> list[Batch]:
        """The earlier exports, oldest first."""
        from fieldmark.app.api.exports import batches_of

        return batches_of(self._current())

    def take_back(self, batch: int) -> Report:
        """Forgets a batch that was never posted, so that its documents count as new again."""
        from fieldmark.app.api.exports import take_batch_back

        return self._run(take_batch_back, batch)

    def labels(self, folder: PathLike, *, password: str | None = None) -> Report:
        """Writes what people have settled as training labels for other models."""
        from fieldmark.app.api.exports import labels_from

        return self._run(labels_from, as_path(folder), password)

    def clauses(
        self, out: PathLike | None = None, *, marked: PathLike | None = None, password: str | None = None
    ) -> Report:
        """Checks each contract's clauses against the others'. The report has the findings, and so has the file `out`.

        `marked` is a folder for PDFs with the findings as highlights and notes.
        """
        from fieldmark.app.api.clauses import check_clauses

        file, folder = (None if path is None else as_path(path) for path in (out, marked))
        return self._run(check_clauses, file, folder, password)

    def documents(self, *, status: str | Iterable[str] = ()) -> Iterator[Document]:
        """Each document in turn, in the order in which they were added. Without `status`, all but the references."""
        file = self._current()
        return (self._document(file, record) for record in self._records(file, status))

    def document(self, name: str) -> Document:
        """The document of that name, which is its file's base name."""
        file = self._current()
        return self._document(file, file.record(self._entry(file, name).id))

    def pages(self, name: str) -> list[Page]:
        """What was read from the document of that name."""
        file = self._current()
        return pages_of(file.documents.words(self._entry(file, name).id).pages)

    def rows(
        self, table: str | None = None, *, status: str | Iterable[str] = (), confidence: bool = False
    ) -> Iterator[dict[str, Any]]:
        """A dict for each document, or for each row of `table`, with an export's columns. `pandas.DataFrame` takes it.

        Predictions are included, unless `status` leaves them out. A value that is absent or not known is None.
        """
        file = self._current()
        table = None if table is None else one_of(file.schema.tables, table, "table")
        columns = standard_sheets(file.schema, confidence=confidence, status=True)[table]
        return (row for record in self._records(file, status) for row in plain_rows(record, table, columns))

    def close(self) -> None:
        """All is saved as it happens. Closing writes the day's backup, and lets go of the file."""
        self._closed = True
        self._file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        if self._closed:
            return f"<Project {self.path.name!r}, closed>"
        counts = ", ".join(f"{count:,} {status}" for status, count in self._file.queue.counts().items())
        return f"<Project {self.path.name!r}, {counts or 'empty'}>"

    def _current(self) -> ProjectFile:
        """A notebook keeps its project open for hours, in which the fields may be changed in the window."""
        if self._closed:
            raise WrongCallError(
                f"{self.path.name} is closed. Use it inside its `with` block, and put rows or documents that are "
                "needed afterwards into a list."
            )
        if self._file.outdated():
            outdated, self._file = self._file, ProjectFile.open(self.path)
            outdated.close()
        return self._file

    def _run(self, work: Callable[[Job, *Arguments], int], *arguments: *Arguments) -> Report:
        """`work` gives the number of documents for the report."""
        job = Job(self._current(), *self._listeners)
        with explained():
            return job.finish(work(job, *arguments))

    def _records(self, file: ProjectFile, status: str | Iterable[str]) -> Iterator[Record]:
        """A wrong status is refused at once. Each record is loaded in its turn, so the file is never held for long."""
        asked = {one_of(get_args(State), one, "status") for one in ([status] if isinstance(status, str) else status)}
        states = tuple(state for state in get_args(State) if state in asked)
        ids = file.queue.ids(Selection(states))

        def while_open() -> Iterator[int]:
            for id in ids:
                if self._current() is not file:
                    raise FieldsChangedError(self.path)
                yield id

        # Someone may have reopened a document since the list was made.
        return (record for record in file.records(while_open()) if not states or record.entry.state in states)

    @staticmethod
    def _entry(file: ProjectFile, name: str) -> Entry:
        if entry := file.queue.named(unicodedata.normalize("NFC", str(name))):
            return entry
        raise WrongCallError(f"{file.path.name} has no document {name}. Give a file's name without its folder.")

    @staticmethod
    def _document(file: ProjectFile, record: Record) -> Document:
        twins = file.queue.entries([record.entry.duplicate_of]) if record.entry.duplicate_of else []
        return document_of(record, file.schema, twins[0].name if twins else None)
