"""What `fieldmark labels` says."""

from functools import partial
from pathlib import Path

from fieldmark.app.cli.terminal import counted, progress_bar, say
from fieldmark.review.documents.passwords import Passwords
from fieldmark.review.labels.writing import write_labels
from fieldmark.review.project import Project


def labels_from(project: Project, folder: Path, password: str | None) -> int:
    with progress_bar() as show:
        report = write_labels(project, folder, Passwords(password), partial(show, "Drawing pages"))
    for refusal in report.refused:
        say(refusal.message + (" The option for that is --password." if refusal.needs_password else ""))
    if report.documents:
        written = f"{counted(report.pages, 'page')} and {counted(report.questions, 'question')}"
        say(f"Wrote the labels of {counted(report.documents, 'document')} to {folder}: {written}.")
    elif not report.refused:
        say("There are no labels to write, since no person has settled a value yet. Confirm or import some first.")
    return 1 if report.refused else 0
