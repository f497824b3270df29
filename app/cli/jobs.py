"""The commands that work on a project, and what they say about it. Each gives its exit code."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from fieldmark.app.cli.terminal import counted, progress_bar, say
from fieldmark.extraction.errors import WrongCallError
from fieldmark.extraction.fields import Schema, load_schema
from fieldmark.resources.presets import PRESETS, load_preset, user_locale
from fieldmark.review.adding.adding import add_files
from fieldmark.review.decisions.predictions import ACCEPT
from fieldmark.review.events import Added, Event, Learning, Predicted, Read, Refused, Warned
from fieldmark.review.learning.extracting import extract
from fieldmark.review.project import Project

MOST_NAMED = 5


@dataclass
class _Tally:
    """Follows the events of one command."""

    show: Callable[[str, int, int | None], None]
    stored: int = 0
    read: int = 0
    predicted: int = 0
    refused: int = 0
    already: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    approved: list[str] = field(default_factory=list)

    def __call__(self, event: Event) -> None:
        match event:
            case Added():
                self.stored += len(event.documents)
                self.already += event.already
                self.skipped += event.skipped
                self.approved += event.approved
                for name, given in event.renamed:
                    say(f"The project has another {name}, so this one is called {given}.")
                self.show("Reading", 0, self.stored or None)
            case Read():
                self.read += len(event.documents)
                self.show("Reading", event.done, event.total)
            case Refused():
                self.refused += 1
                say(event.message + (" The option for that is --password." if event.needs_password else ""))
            case Warned():
                say(event.message)
            case Learning():
                self.show("Learning", 0, None)
            case Predicted():
                self.predicted += len(event.documents)
                self.show("Predicting", self.predicted, self.predicted + event.waiting)


@contextmanager
def _followed() -> Iterator[_Tally]:
    with progress_bar() as show:
        yield _Tally(show)


def named(names: Sequence[str]) -> str:
    more = len(names) - MOST_NAMED
    return ", ".join(names[:MOST_NAMED]) + (f" and {more:,} more" if more > 0 else "")


def make_project(path: Path, fields: Path | None, preset: str | None, no_fields: bool) -> None:
    presets = ", ".join(PRESETS)
    if bool(fields) + (preset is not None) + no_fields != 1:
        raise WrongCallError(
            f"Give either --fields FILE or --preset NAME, or --no-fields for clauses only. The presets are {presets}."
        )
    if preset is None:
        schema = load_schema(fields) if fields else Schema(path.stem, user_locale())
    elif (name := "-".join(preset.lower().replace("_", " ").split())) in PRESETS:
        schema = load_preset(name)
    else:
        raise WrongCallError(f"There is no preset {preset}. The presets are {presets}.")
    Project.create(path, schema).close()
    if no_fields:
        say(f"Made {path}, for checking the clauses of contracts.")
        return
    tables = f" and {counted(len(schema.tables), 'table')}" if schema.tables else ""
    say(f"Made {path}, with {counted(len(schema.fields), 'field')}{tables}. Dates and numbers follow {schema.locale}.")


def add_to(
    project: Project,
    paths: Iterable[Path],
    password: str | None,
    cluster: str | None = None,
    *,
    reference: bool = False,
) -> int:
    with _followed() as tally:
        add_files(project, paths, tally, password, cluster=cluster, reference=reference)
    if tally.already:
        say(f"Already in the project, and left unchanged: {named(tally.already)}.")
    if tally.approved:
        say(f"Already in the project, and now out of the queue as reference: {named(tally.approved)}.")
    if tally.skipped:
        say(f"Skipped, as not a PDF, a picture or a Word file: {named(tally.skipped)}.")
    refused = f" {counted(tally.refused, 'file')} could not be read." if tally.refused else ""
    say(f"Added {counted(tally.read, 'document')}{' as reference' * reference}.{refused}")
    return int(tally.refused > 0)


def finish_reading(project: Project, cluster: str | None = None) -> int:
    """Takes up an `add` that was interrupted."""
    return add_to(project, [], None, cluster) if project.files.count_unread() else 0


def extract_in(project: Project, accept: bool | None = None, cluster: str | None = None) -> int:
    if accept is not None:
        project.settings.set(ACCEPT, accept)
    code = finish_reading(project, cluster)
    accepted = project.queue.counts()["accepted"]
    with _followed() as tally:
        extract(project, tally, cluster)
    predicted, teachers = counted(tally.predicted, "document"), project.lessons.count_teachers()
    if not tally.predicted:
        say("No document is waiting for review, so there is nothing to predict.")
    elif teachers:
        say(f"Learned from {counted(teachers, 'document')}, and predicted {predicted}.")
    else:
        say(f"Nothing is confirmed yet, so the fields' labels and types alone were used to predict {predicted}.")
    if project.settings.get(ACCEPT):
        say(f"Accepted by the machine: {counted(project.queue.counts()['accepted'] - accepted, 'document')}.")
        figures = project.history.figures()
        if figures.sample_values:
            sample = f"{counted(figures.sample_values, 'value')} on {counted(figures.sample_documents, 'document')}"
            say(f"In the sample checked by a person, {figures.sample_wrong:,} of {sample} had to be fixed.")
    return max(code, int(tally.refused > 0))


def import_into(project: Project, values: Path) -> int:
    from fieldmark.review.spreadsheets.importing import import_values

    code = finish_reading(project)
    with progress_bar() as show:
        report = import_values(project, values, partial(show, "Importing"))
    for message in (*report.refusals, *report.messages):
        say(message)
    return max(code, int(bool(report.refusals)))
