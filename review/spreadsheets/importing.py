"""Takes values that were keyed earlier as settled, and finds each on its page."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from fieldmark.review.project import Project
from fieldmark.review.records import Imported, Progress
from fieldmark.review.spreadsheets.keyed import Gathering, Keyed
from fieldmark.review.translation import counted

BATCH = 25
"""Documents in one transaction: few enough that the window's own decisions never wait."""
EXAMPLES = 3


@dataclass(frozen=True)
class ImportReport:
    documents: int
    messages: list[str]
    refusals: list[str]
    """One for each row that was refused, with its place and the remedy."""


def import_values(project: Project, path: Path, progress: Progress | None = None) -> ImportReport:
    """Raises `SpreadsheetError`, and changes nothing, when a whole file cannot be used."""
    gathered = Gathering(project, path)
    documents = list(gathered.documents.values())
    values, lost, disputed = 0, [], []
    for start in range(0, len(documents), BATCH):
        batch = []
        for done, keyed in enumerate(documents[start : start + BATCH], start + 1):
            batch.append(_located(project, keyed))
            for name, placed in _placements(project, batch[-1]):
                values += 1
                if not placed:
                    lost.append(f"{name} of {keyed.entry.name}")
            if progress:
                progress(done, len(documents))
        for id, name in project.decisions.import_values(batch):
            disputed.append(f"{name} of {gathered.documents[id].entry.name}")
    confirmed = sum(entry.state == "confirmed" for entry in project.queue.entries(list(gathered.documents)))
    summary = f"Imported {counted(values, 'value')} for {counted(len(documents), 'document')}"
    waiting = len(documents) - confirmed
    messages = [f"{summary}: {confirmed} confirmed, {waiting} still to review." if waiting else f"{summary}."]
    if lost:
        messages.append(f"Kept {counted(len(lost), 'value')} not found on the page: {_examples(lost)}.")
    if disputed:
        messages.append(
            f"Did not replace {counted(len(disputed), 'value')} that a person settled otherwise in the window: "
            f"{_examples(disputed)}. Make such changes there."
        )
    return ImportReport(len(documents), messages + gathered.notes, gathered.refusals)


def _located(project: Project, keyed: Keyed) -> Imported:
    # These bring the engines' numerical libraries, which an export and the window's start do without.
    from fieldmark.extraction.locating import locate

    document, tables = project.documents.words(keyed.entry.id), {}
    for name, rows in keyed.tables.items():
        from fieldmark.extraction.engines.tables.locating import locate_rows

        tables[name] = locate_rows(document, project.schema, name, rows)
    return Imported(keyed.entry.id, locate(document, project.schema, keyed.fields), tables)


def _placements(project: Project, imported: Imported) -> Iterator[tuple[str, bool]]:
    """For each value, its name and whether it has the place that it should have."""
    groups = [(project.schema.fields, imported.fields)]
    groups += ((project.schema.tables[table], row) for table, rows in imported.tables.items() for row in rows)
    for fields, answers in groups:
        for name, answer in answers.items():
            yield from ((name, bool(value.places) or fields[name].keyed) for value in answer)


def _examples(things: list[str]) -> str:
    distinct = list(dict.fromkeys(things))
    return ", ".join(distinct[:EXAMPLES]) + (" and others" if len(distinct) > EXAMPLES else "")
