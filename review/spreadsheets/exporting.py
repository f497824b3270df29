"""Exports: which documents go out, in which columns, and what she is told about them."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from fieldmark.extraction.errors import WrongCallError
from fieldmark.review.batches import FINISHED, Kind, Outgoing, Sent, values_of
from fieldmark.review.documents.queue import Selection
from fieldmark.review.project import Project
from fieldmark.review.records import REVIEWED, Progress
from fieldmark.review.spreadsheets.arrangement import DOCUMENTS, Arrangement, has_status, standard_sheets
from fieldmark.review.spreadsheets.document_rows import Rows, packed, rows_of, unpacked
from fieldmark.review.spreadsheets.formats import Format, format_of
from fieldmark.review.spreadsheets.notation import Column, Marks, Sheets
from fieldmark.review.spreadsheets.sending import Sending
from fieldmark.review.storage.packing import pack, unpack
from fieldmark.review.translation import counted

MOST_NAMED = 5


@dataclass(frozen=True)
class Outlook:
    """What there is to export."""

    new: list[int]
    flagged: dict[int, Sent]
    twins: dict[int, int]
    """The new documents that are likely duplicates, each with the other one."""
    finished: int
    left: int
    """Documents that are not confirmed or not read."""

    @property
    def changed(self) -> list[int]:
        """The flagged documents that can go out as corrections."""
        return [id for id, sent in self.flagged.items() if sent.finished]


@dataclass(frozen=True)
class ExportReport:
    paths: tuple[Path, ...]
    documents: int
    left: int = 0
    """Documents that are not in the files, because they are not confirmed or not read."""
    batch: int | None = None
    warnings: Sequence[str] = ()
    """About what could be posted twice, or not at all."""
    notes: Sequence[str] = ()
    """About the files."""

    @property
    def message(self) -> str:
        batch = f", as batch {self.batch}" if self.batch else ""
        done = f"Exported {counted(self.documents, 'document')} to {', '.join(map(str, self.paths))}{batch}."
        left = [f"Left out {counted(self.left, 'unconfirmed document')}."] if self.left else []
        return " ".join([done, *left, *self.notes, *self.warnings])


@dataclass(frozen=True)
class _Shape:
    """All that a batch's files hold besides their rows."""

    sheets: tuple[tuple[str | None, tuple[Column, ...]], ...]
    marks: Marks = field(default_factory=Marks)


def outlook(project: Project) -> Outlook:
    counts, new = project.queue.counts(), project.batches.new()
    finished = sum(counts[state] for state in FINISHED)
    return Outlook(new, project.batches.flagged(), project.batches.twins(new), finished, counts.total() - finished)


def export_values(
    project: Project,
    path: Path,
    *,
    kind: Kind = "all",
    everything: bool = False,
    confidence: bool = False,
    arrangement: Arrangement | None = None,
    held_back: Collection[int] = (),
    progress: Progress | None = None,
) -> ExportReport:
    """With `everything`, the predictions for all other documents are added. That is a look, and never a batch."""
    format = format_of(path)
    sending = Sending(project, kind)
    ahead = outlook(project)
    states = REVIEWED if everything else FINISHED if project.queue.counts()["accepted"] else ("confirmed",)
    chosen = {"new": ahead.new, "changed": ahead.changed, "all": project.queue.ids(Selection(states))}[kind]
    ids = [id for id in chosen if id not in held_back]
    status = len(states) > 1 or bool(arrangement and has_status(project))
    sheets, shape = _arranged(standard_sheets(project.schema, confidence=confidence, status=status), arrangement)
    sending.shape, posted, written = pack(shape), _posted(ahead, kind), []

    def documents() -> Iterable[Rows]:
        for done, record in enumerate(project.records(ids, predicted=everything or confidence), 1):
            # Someone may have reopened it since the list was made.
            if record.entry.state in states:
                id, rows = record.entry.id, list(rows_of(record, sheets, shape.marks))
                written.append(id)
                if not everything:
                    sending.documents.add(Outgoing(id, packed(rows), values_of(record) if id in posted else None))
                yield rows
            if progress:
                progress(done, len(ids))

    paths = _write(format, path, shape, documents(), sending)
    left = max(0, project.queue.counts().total() - len(written)) if everything else ahead.left + len(ids) - len(written)
    warnings = [] if everything else _warnings(project, ahead, kind, set(written))
    return ExportReport(paths, len(written), left, sending.batch, warnings, sending.notes)


def export_again(project: Project, number: int, path: Path) -> ExportReport:
    """A batch as it went out, whatever has become of its documents, the fields and her columns since."""
    format = format_of(path)
    sending = Sending(project, again=number)
    batch = project.batches.get(number)
    try:
        shape = unpack(_Shape, project.batches.shape(number))
        paths = _write(format, path, shape, map(unpacked, project.batches.rows(number)), sending)
    except (ValueError, KeyError, ArithmeticError) as error:
        raise project.store.damaged() from error
    removed = [f"It lacks {counted(batch.removed, 'document')} that left the project since."] if batch.removed else []
    return ExportReport(paths, batch.documents - batch.removed, 0, number, removed, sending.notes)


def _posted(ahead: Outlook, kind: Kind) -> set[int]:
    """A change to a document of a daily batch stays flagged until it goes out as a correction."""
    corrected = (id for id in ahead.changed if kind == "changed" or ahead.flagged[id].kind == "all")
    return {*ahead.new, *corrected}


def _arranged(standard: Sheets, arrangement: Arrangement | None) -> tuple[Sheets, _Shape]:
    """The columns to fill, and the same under her headings. A table without columns gets no file."""
    hers = arrangement or Arrangement()
    sheets, headed = {}, []
    for table, columns in standard.items():
        named = {column.heading: column for column in columns}
        choices = [choice for choice in hers.choices(table or DOCUMENTS, columns) if choice.included]
        if choices:
            sheets[table] = [named[choice.name] for choice in choices]
            headed.append((table, tuple(named[choice.name]._replace(heading=choice.heading) for choice in choices)))
        elif table is None:
            raise WrongCallError("Every column is left out of the export. Choose some in the window's export dialog.")
    return sheets, _Shape(tuple(headed), hers.marks)


def _write(format: Format, path: Path, shape: _Shape, documents: Iterable[Rows], sending: Sending) -> tuple[Path, ...]:
    sheets = dict(shape.sheets)
    with format.writing(path, sheets, shape.marks, sending.placing) as write:
        for rows in documents:
            for table, row in rows:
                write(table, row)
    return tuple(format.paths(path, sheets))


def _warnings(project: Project, ahead: Outlook, kind: Kind, written: set[int]) -> list[str]:
    def names(ids: Sequence[int]) -> str:
        more = f" and {len(ids) - MOST_NAMED} more" if len(ids) > MOST_NAMED else ""
        return ", ".join(entry.name for entry in project.queue.entries(ids[:MOST_NAMED])) + more

    warnings = []
    if kind == "all" and (repeated := len(written.difference(ahead.new))):
        warnings.append(f"{counted(repeated, 'document')} in it went out before: --new leaves those out.")
    if twins := [id for id in ahead.twins if id in written]:
        warnings.append(f"Likely duplicates, to check before you post: {names(twins)}.")
    if ahead.changed and kind != "changed":
        remedy = "" if kind == "all" else " They are not in this file: --changed writes them as corrections."
        warnings.append(f"Changed after going out: {names(ahead.changed)}.{remedy}")
    if withdrawn := [id for id, sent in ahead.flagged.items() if not sent.finished]:
        warnings.append(f"Reopened or set aside after going out: {names(withdrawn)}.")
    warnings += (
        f"Batch {batch.id} was interrupted, and {batch.path} is not there. Unless it was posted, write it again with "
        f"--again {batch.id}."
        for batch in project.batches.all()
        if batch.interrupted
    )
    return warnings
