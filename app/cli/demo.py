"""The demo where there is no display."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from rich.console import Console
from rich.table import Table
from rich.text import Text

from fieldmark.app import api
from fieldmark.app.cli.terminal import opened, plain, say
from fieldmark.review.demo import note_own_files
from fieldmark.review.project import Project


def show_values(path: Path) -> None:
    with Project.open(path) as demo:
        with opened(path) as project:
            table = _findings(project) if demo.only_clauses else _values(project, demo)
        note_own_files(demo)
        what = "findings" if demo.only_clauses else "predictions"
    # Wider than any terminal, since a value that is cut short would look like a wrong one.
    Console(width=1000).print(table)
    say(f'These are {what} on made-up documents. Where there is a display, review them with: fieldmark "{path}"')


def _values(project: api.Project, demo: Project) -> Table:
    project.extract()
    project.export(demo.path.with_suffix(".csv"), all=True)
    rows = ([one.name, *(value.text for value in one.values.values())] for one in project.documents())
    return _table(["File", *(field.label for field in demo.schema.fields.values())], rows)


def _findings(project: api.Project) -> Table:
    findings = project.clauses(project.path.with_suffix(".csv")).findings
    rows = ([one.file, one.page, one.kind, f"{one.score:.3f}", one.text] for one in findings)
    return _table(["File", "Page", "Kind", "Score", "Text"], rows)


def _table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> Table:
    table = Table(*headings, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(Text(plain(str(cell))) for cell in row))
    return table
