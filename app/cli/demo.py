"""The demo where there is no display."""

from pathlib import Path

from rich.console import Console
from rich.table import Table
from rich.text import Text

from fieldmark.app.cli.exports import export_from
from fieldmark.app.cli.jobs import extract_in
from fieldmark.app.cli.terminal import plain, say
from fieldmark.review.demo import note_own_files
from fieldmark.review.project import Project


def show_values(path: Path) -> int:
    with Project.open(path) as project:
        code = extract_in(project)
        table = Table("File", *(field.label for field in project.schema.fields.values()), box=None, pad_edge=False)
        for record in project.records(project.queue.ids()):
            answers = record.answers()
            values = (" | ".join(value.canonical for value in answers.get(name, ())) for name in project.schema.fields)
            table.add_row(*(Text(plain(text)) for text in (record.entry.name, *values)))
        # Wider than any terminal, since a value that is cut short would look like a wrong one.
        Console(width=1000).print(table)
        export_from(project, path.with_suffix(".csv"), everything=True)
        note_own_files(project)
    say(f'These are predictions on made-up documents. Where there is a display, review them with: fieldmark "{path}"')
    return code
