"""`add`, `import_values` and `extract`: the work that leads to values, and what is said about it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from fieldmark.app.api.job import Job, named
from fieldmark.review.adding.adding import add_files
from fieldmark.review.decisions.predictions import ACCEPT
from fieldmark.review.events import Added, Event, Learning, Predicted, Read, Refused, Warned
from fieldmark.review.learning.extracting import extract
from fieldmark.review.spreadsheets.importing import import_values
from fieldmark.review.translation import counted


@dataclass
class _Tally:
    """Follows the events of adding or extracting."""

    job: Job
    stored: int = 0
    read: int = 0
    predicted: int = 0
    refused: int = 0
    already: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    approved: list[str] = field(default_factory=list)

    def __call__(self, event: Event) -> None:
        job = self.job
        match event:
            case Added():
                self.stored += len(event.documents)
                self.already += event.already
                self.skipped += event.skipped
                self.approved += event.approved
                for name, given in event.renamed:
                    job.say(f"The project has another {name}, so this one is called {given}.")
                job.show("Reading", 0, self.stored or None)
            case Read():
                self.read += len(event.documents)
                job.show("Reading", event.done, event.total)
            case Refused():
                self.refused += 1
                job.refuse(event.message, event.needs_password)
            case Warned():
                job.say(event.message)
            case Learning():
                job.show("Learning", 0, None)
            case Predicted():
                self.predicted += len(event.documents)
                job.show("Predicting", self.predicted, self.predicted + event.waiting)


def add_to(job: Job, paths: Sequence[Path], password: str | None, cluster: str | None, reference: bool) -> int:
    """Gives how many documents were read."""
    tally = _Tally(job)
    add_files(job.project, paths, tally, password, cluster=cluster, reference=reference)
    if tally.already:
        job.say(f"Already in the project, and left unchanged: {named(tally.already)}.")
    if tally.approved:
        job.say(f"Already in the project, and now out of the queue as reference: {named(tally.approved)}.")
    if tally.skipped:
        job.say(f"Skipped, as not a PDF, a picture or a Word file: {named(tally.skipped)}.")
    if paths and not (tally.stored or tally.refused or tally.already or tally.approved):
        job.say(f"There is no PDF, picture or Word file in {named([str(path) for path in paths])}.")
    refused = f" {counted(tally.refused, 'file')} could not be read." if tally.refused else ""
    job.say(f"Added {counted(tally.read, 'document')}{' as reference' * reference}.{refused}")
    return tally.read


def finish_reading(job: Job, cluster: str | None = None) -> None:
    """Takes up an `add` that was interrupted."""
    if job.project.files.count_unread():
        add_to(job, [], None, cluster, reference=False)


def import_into(job: Job, values: Path) -> int:
    finish_reading(job)
    report = import_values(job.project, values, partial(job.show, "Importing"))
    for refusal in report.refusals:
        job.refuse(refusal)
    for message in report.messages:
        job.say(message)
    return report.documents


def extract_in(job: Job, accept: bool | None, cluster: str | None) -> int:
    project, tally = job.project, _Tally(job)
    if accept is not None:
        project.settings.set(ACCEPT, bool(accept))
    finish_reading(job, cluster)
    accepted = project.queue.count("accepted")
    extract(project, tally, cluster)
    predicted, teachers = counted(tally.predicted, "document"), project.lessons.count_teachers()
    if not tally.predicted:
        job.say("No document is waiting for review, so there is nothing to predict.")
    elif teachers:
        job.say(f"Learned from {counted(teachers, 'document')}, and predicted {predicted}.")
    else:
        job.say(f"Nothing is confirmed yet, so the fields' labels and types alone were used to predict {predicted}.")
    if project.settings.get(ACCEPT):
        job.say(f"Accepted by the machine: {counted(project.queue.count('accepted') - accepted, 'document')}.")
        figures = project.history.figures()
        if figures.sample_values:
            sample = f"{counted(figures.sample_values, 'value')} on {counted(figures.sample_documents, 'document')}"
            job.say(f"In the sample checked by a person, {figures.sample_wrong:,} of {sample} had to be fixed.")
    return tally.predicted
