"""The command line. Each command imports what it needs when it runs, so that `--help` starts at once."""

import io
import sys
from pathlib import Path
from typing import Any

import click

from fieldmark.app.cli.terminal import has_display, say
from fieldmark.extraction.errors import FieldmarkError, WrongCallError

INTERRUPTED = 130

_PATH = click.Path(path_type=Path, readable=False)
_KIND = click.Choice(["layout", "seq2seq", "question"], case_sensitive=False)
_DEVICE = click.Choice(["auto", "cuda", "mps", "cpu"], case_sensitive=False)
_project = click.argument("project", type=_PATH)
_password = click.option("--password", metavar="P", help="Opens PDFs that ask for one. It is never stored.")
_cluster = click.option(
    "--cluster", metavar="ADDRESS", help="A Dask scheduler whose workers do the work. The documents travel to them."
)


class _Commands(click.Group):
    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in self.commands and (args[0].lower().endswith(".fieldmark") or Path(args[0]).is_file()):
            return "", window, args
        return super().resolve_command(ctx, args)

    def list_commands(self, ctx: click.Context) -> list[str]:
        """In the order of the work."""
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        """The one place where errors become messages and exit codes."""
        try:
            ctx.exit(super().invoke(ctx) or 0)
        except FieldmarkError as error:
            say(str(error))
            ctx.exit(error.exit_code)
        except BrokenPipeError:
            raise  # Click ends quietly, as `| head` expects.
        except OSError as error:
            say(f"{error.filename or 'The output'} cannot be used: {error.strerror}. Check the disk, and try again.")
            ctx.exit(1)
        except KeyboardInterrupt:
            say("Stopped. What was finished is kept; run the command again to go on.")
            ctx.exit(INTERRUPTED)


@click.group(
    "fieldmark",
    cls=_Commands,
    invoke_without_command=True,
    subcommand_metavar="[PROJECT | COMMAND [ARGS]...]",
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="fieldmark")
@click.pass_context
def commands(ctx: click.Context) -> int:
    """Reads fields from a pile of documents, lets you confirm them, and learns from each one.

    Without a command, it opens the window, on PROJECT if you name one.
    """
    return 0 if ctx.invoked_subcommand is not None else _open_window(None)


@click.command
@_project
def window(project: Path) -> int:
    """Open the window on a project."""
    return _open_window(project)


def _open_window(project: Path | None) -> int:
    if project and not project.is_file():
        raise WrongCallError(f"There is no project {project}. Check the name, or make one with `fieldmark new`.")
    if not has_display():
        raise WrongCallError("The window needs a display, and there is none. `fieldmark --help` lists what needs none.")
    from fieldmark.app.window.start import run

    return run(project)


@commands.command
@click.argument("name", default="invoices")
def demo(name: str) -> int:
    """Try Fieldmark on sample documents.

    Opens the window on a sample project: invoices, unless you NAME another, such as property. With no display, it
    prints the predicted values and writes a CSV.
    """
    from fieldmark.review.demo import make_demo

    if has_display(seen=True):
        return _open_window(make_demo(name))
    from fieldmark.app.cli.demo import show_values

    return show_values(make_demo(name))


@commands.command
@_project
@click.option("--fields", type=_PATH, metavar="FILE", help="A fields file, in TOML.")
@click.option("--preset", metavar="NAME", help="Ready-made fields, such as invoice, receipt or contract.")
@click.option("--no-fields", is_flag=True, help="A project that only checks the clauses of contracts.")
def new(project: Path, fields: Path | None, preset: str | None, no_fields: bool) -> None:
    """Make a project. It never overwrites a file."""
    from fieldmark.app.cli.jobs import make_project

    make_project(project, fields, preset, no_fields)


@commands.command
@_project
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=_PATH)
@_password
@_cluster
@click.option("--reference", is_flag=True, help="They are approved contracts, only to compare the others with.")
def add(project: Path, paths: tuple[Path, ...], password: str | None, cluster: str | None, reference: bool) -> int:
    """Store and read files and folders."""
    from fieldmark.app.cli.jobs import add_to
    from fieldmark.review.project import Project

    with Project.open(project) as open_project:
        return add_to(open_project, paths, password, cluster, reference=reference)


@commands.command("import")
@_project
@click.argument("values", metavar="VALUES.csv", type=_PATH)
def import_(project: Path, values: Path) -> int:
    """Take values keyed earlier as confirmed.

    Each value is found on its page, so that Fieldmark can learn from it.
    """
    from fieldmark.app.cli.jobs import import_into
    from fieldmark.review.project import Project

    with Project.open(project) as open_project:
        return import_into(open_project, values)


@commands.command
@_project
@click.option(
    "--accept/--no-accept",
    default=None,
    help="Let the machine accept documents whose every field is sure, or stop it. The project remembers the choice.",
)
@_cluster
def extract(project: Path, accept: bool | None, cluster: str | None) -> int:
    """Learn from what is confirmed, and predict the rest."""
    from fieldmark.app.cli.jobs import extract_in
    from fieldmark.review.project import Project

    with Project.open(project) as open_project:
        return extract_in(open_project, accept, cluster)


@commands.command
@_project
@click.option("--layout", metavar="MODEL", help="The LayoutLM or LiLT model to train on forms and tables.")
@click.option("--text", metavar="MODEL", help="The text model of your language, to join LiLT to.")
@click.option("--seq2seq", metavar="MODEL", help="The T5 model to train on prose.")
@click.option("--question", metavar="MODEL", help="The model that gives first answers in prose.")
@click.option("--back", type=_KIND, help="Go back to the model of this kind that was in use before, or to none.")
@click.option("--forward", type=_KIND, help="Undo --back.")
def models(project: Path, back: str | None, forward: str | None, **typed: str | None) -> int:
    """Download the pretrained models that a project can use.

    MODEL is a name on the Hugging Face hub, a folder, or `default`. The project remembers it.
    """
    from fieldmark.app.cli.training import get_models, step
    from fieldmark.review.project import Project

    chosen = {role: name for role, name in typed.items() if name is not None}
    if bool(back) + bool(forward) + bool(chosen) > 1:
        raise WrongCallError("Give --back or --forward by itself.")
    with Project.open(project) as open_project:
        if kind := back or forward:
            step(open_project, kind, 1 if back else -1)
            return 0
        return get_models(open_project, chosen)


@commands.command
@_project
@click.option("--device", type=_DEVICE, help="Where models are trained and run. The project remembers the choice.")
def train(project: Path, device: str | None) -> int:
    """Train a model on the confirmed documents.

    It is used only if it improves the result. If training is stopped, it goes on from there the next time.
    """
    from fieldmark.app.cli.training import train_in
    from fieldmark.review.project import Project

    with Project.open(project) as open_project:
        return train_in(open_project, device)


@commands.command
@_project
@click.argument("out", metavar="OUT.csv", type=_PATH)
@click.option("--all", "everything", is_flag=True, help="Also write the predictions for documents still to review.")
@click.option("--confidence", is_flag=True, help="Add a column with each value's confidence.")
@click.option("--new", is_flag=True, help="Only the documents that have not been exported before.")
@click.option("--changed", is_flag=True, help="Only the documents that changed after they were exported.")
@click.option("--again", type=int, metavar="BATCH", help="An earlier batch, exactly as it went out.")
@click.option("--my-columns", is_flag=True, help="Use the columns, headings and marks chosen in the window.")
def export(project: Path, out: Path, **options: Any) -> None:
    """Write the confirmed documents' values.

    Each table goes into a file of its own, OUT.TABLE.csv. A name that ends in .xlsx gives an Excel workbook.
    """
    from fieldmark.app.cli.exports import export_from
    from fieldmark.review.project import Project

    with Project.open(project) as open_project:
        export_from(open_project, out, **options)


@commands.command
@_project
@click.option("--take-back", type=int, metavar="BATCH", help="Forget a batch that was never posted.")
def batches(project: Path, take_back: int | None) -> None:
    """List the earlier exports."""
    from fieldmark.app.cli.exports import list_batches, take_batch_back
    from fieldmark.review.project import Project

    with Project.open(project) as open_project:
        if take_back is None:
            list_batches(open_project)
        else:
            take_batch_back(open_project, take_back)


@commands.command
@_project
@click.argument("folder", type=_PATH)
@_password
def labels(project: Path, folder: Path, password: str | None) -> int:
    """Write training labels for other models.

    Page images with words, boxes and tags, and questions with their answers, as JSON Lines. Only what people settled.
    """
    from fieldmark.app.cli.labels import labels_from
    from fieldmark.review.project import Project

    with Project.open(project) as open_project:
        return labels_from(open_project, folder, password)


@commands.command
@_project
@click.argument("out", metavar="OUT.csv", type=_PATH)
@click.option(
    "--marked", type=_PATH, metavar="FOLDER", help="Also save PDFs with the findings as highlights and notes."
)
@_password
def clauses(project: Path, out: Path, marked: Path | None, password: str | None) -> int:
    """Check each contract's clauses against the others'.

    Writes one row for each unusual, reworded or missing clause.
    """
    from fieldmark.app.cli.clauses import check_clauses
    from fieldmark.review.project import Project

    with Project.open(project) as open_project:
        return check_clauses(open_project, out, marked, password)


@commands.command
@click.argument("file", type=_PATH)
@click.option("--json", "as_json", is_flag=True, help="Print each word with its box.")
@_password
def text(file: Path, as_json: bool, password: str | None) -> None:
    """Print what is read from a file, in reading order."""
    from fieldmark.app.cli.text import print_text

    print_text(file, as_json, password)


def main() -> None:
    if getattr(sys, "frozen", False) and sys.argv[1:2] == ["--worker"]:  # A frozen build has no Python to start.
        from fieldmark.review.workers.processes import serve

        serve(int(sys.argv[2]))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # Windows would give a pipe its code page.
    commands(prog_name="fieldmark")
