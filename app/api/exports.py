"""What goes out: spreadsheets, their batches, and training labels."""

from datetime import datetime
from functools import partial
from pathlib import Path

from fieldmark.app.api.job import Job
from fieldmark.app.api.reports import Batch
from fieldmark.extraction.errors import WrongCallError
from fieldmark.review.project import Project
from fieldmark.review.spreadsheets.arrangement import remembered
from fieldmark.review.spreadsheets.exporting import export_again, export_values
from fieldmark.review.translation import counted


def export_from(
    job: Job,
    out: Path,
    everything: bool,
    confidence: bool,
    new: bool,
    changed: bool,
    again: int | None,
    my_columns: bool,
) -> int:
    if everything + new + changed + (again is not None) > 1:
        raise WrongCallError("Give only one of --all, --new, --changed and --again.")
    if again is None:
        report = export_values(
            job.project,
            out,
            kind="new" if new else "changed" if changed else "all",
            everything=everything,
            confidence=confidence,
            arrangement=remembered(job.project) if my_columns else None,
            progress=partial(job.show, "Exporting"),
        )
    elif confidence or my_columns:
        raise WrongCallError("A batch is written again in the columns that it had. Give --again by itself.")
    else:
        report = export_again(job.project, again, out)
    job.files += report.paths
    job.say(report.message)
    if report.left and not (report.documents or everything or new or changed):
        job.say("No document is confirmed yet. --all writes the predictions.")
    return report.documents


def batches_of(project: Project) -> list[Batch]:
    project.batches.settle()
    return [
        Batch(one.id, datetime.fromisoformat(one.at), one.who, one.kind, one.documents, one.path, one.interrupted)
        for one in reversed(project.batches.all())
    ]


def take_batch_back(job: Job, number: int) -> int:
    batches = job.project.batches
    batch = batches.get(number)
    batches.take_back(number)
    job.say(f"Took batch {number} back. Not yet exported: {counted(len(batches.new()), 'document')}.")
    return batch.documents


def labels_from(job: Job, folder: Path, password: str | None) -> int:
    from fieldmark.review.documents.passwords import Passwords
    from fieldmark.review.labels.writing import write_labels

    report = write_labels(job.project, folder, Passwords(password), partial(job.show, "Drawing pages"))
    for refusal in report.refused:
        job.refuse(refusal.message, refusal.needs_password)
    if report.documents:
        job.files.append(folder)
        written = f"{counted(report.pages, 'page')} and {counted(report.questions, 'question')}"
        job.say(f"Wrote the labels of {counted(report.documents, 'document')} to {folder}: {written}.")
    elif not report.refused:
        job.say("There are no labels to write, since no person has settled a value yet. Confirm or import some first.")
    return report.documents
