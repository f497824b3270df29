"""The demo where there is no display."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from rich.console import Console
from rich.table import Table
from rich.text import Text

from fieldmark.app.cli.clauses import write_and_tell
from fieldmark.app.cli.exports import export_from
from fieldmark.app.cli.jobs import extract_in, finish_reading
from fieldmark.app.cli.terminal import plain, say
from fieldmark.review.demo import note_own_files
from fieldmark.review.project import Project


def show_values(path: Path) -> int:
    with Project.open(path) as project:
        code = (_findings if project.only_clauses else _values)(project, path.with_suffix(".csv"))
        note_own_files(project)
        what = "findings" if project.only_clauses else "predictions"
    say(f'These are {what} on made-up documents. Where there is a display, review them with: fieldmark "{path}"')
    return code


def _values(project: Project, out: Path) -> int:
    code, fields, rows = extract_in(project), project.schema.fields, []
    for record in project.records(project.queue.ids()):
        answers = record.answers()
        rows.append(
            [record.entry.name, *(" | ".join(one.canonical for one in answers.get(name, ())) for name in fields)]
        )
    _print(["File", *(field.label for field in fields.values())], rows)
    export_from(project, out, everything=True)
    return code


def _findings(project: Project, out: Path) -> int:
    code = finish_reading(project)
    _print(["File", "Page", "Kind", "Score", "Text"], (row[:-1] for row in write_and_tell(project, out).rows()))
    return code


def _print(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(*headings, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(Text(plain(str(cell))) for cell in row))
    # Wider than any terminal, since a value that is cut short would look like a wrong one.
    Console(width=1000).print(table)
