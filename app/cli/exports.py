"""Exporting, and the batches that went out before."""

from datetime import datetime
from functools import partial
from pathlib import Path

import click

from fieldmark.app.cli.terminal import counted, plain, progress_bar, say
from fieldmark.extraction.errors import WrongCallError
from fieldmark.review.project import Project
from fieldmark.review.spreadsheets.arrangement import remembered
from fieldmark.review.spreadsheets.exporting import export_again, export_values


def export_from(
    project: Project,
    out: Path,
    *,
    everything: bool = False,
    confidence: bool = False,
    new: bool = False,
    changed: bool = False,
    again: int | None = None,
    my_columns: bool = False,
) -> None:
    if everything + new + changed + (again is not None) > 1:
        raise WrongCallError("Give only one of --all, --new, --changed and --again.")
    if again is not None:
        if confidence or my_columns:
            raise WrongCallError("A batch is written again in the columns that it had. Give --again by itself.")
        say(export_again(project, again, out).message)
        return
    with progress_bar() as show:
        report = export_values(
            project,
            out,
            kind="new" if new else "changed" if changed else "all",
            everything=everything,
            confidence=confidence,
            arrangement=remembered(project) if my_columns else None,
            progress=partial(show, "Exporting"),
        )
    say(report.message)


def list_batches(project: Project) -> None:
    project.batches.settle()
    batches = project.batches.all()
    if not batches:
        say("Nothing has been exported yet.")
    for batch in reversed(batches):
        at = f"{datetime.fromisoformat(batch.at).astimezone():%Y-%m-%d %H:%M}"
        kind = f"{batch.kind}, interrupted" if batch.interrupted else batch.kind
        click.echo("\t".join(plain(str(one)) for one in (batch.id, at, batch.who, kind, batch.documents, batch.path)))


def take_batch_back(project: Project, number: int) -> None:
    project.batches.get(number)
    project.batches.take_back(number)
    say(f"Took batch {number} back. Not yet exported: {counted(len(project.batches.new()), 'document')}.")
