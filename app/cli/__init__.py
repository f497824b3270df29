"""The command line: each command is one call of the API, which is imported late so that `--help` starts at once."""

import io
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from fieldmark.app.cli.terminal import has_display, opened, plain, say
from fieldmark.extraction.errors import FieldmarkError, WrongCallError
from fieldmark.extraction.neural.kinds import DEVICES, KINDS, ROLES

INTERRUPTED = 130

_PATH = click.Path(readable=False)
_KIND = click.Choice(KINDS, case_sensitive=False)
_DEVICE = click.Choice(DEVICES, case_sensitive=False)
_project = click.argument("project", type=_PATH)
_password = click.option("--password", metavar="P", help="Opens PDFs that ask for one. It is never stored.")
_cluster = click.option(
    "--cluster", metavar="ADDRESS", help="A Dask scheduler whose workers do the work. The documents travel to them."
)


def _roles(command: Callable[..., None]) -> Callable[..., None]:
    for name, role in reversed(ROLES.items()):
        command = click.option(f"--{name}", metavar="MODEL", help=f"{role.help}.")(command)
    return command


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
            return super().invoke(ctx)
        except FieldmarkError as error:
            say(str(error))
            ctx.exit(error.exit_code)
        except BrokenPipeError:
            raise  # Click ends quietly, as `| head` expects.
        except OSError as error:
            from fieldmark.app.api.job import unusable

            say(str(unusable(error)))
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
def commands(ctx: click.Context) -> None:
    """Reads fields from a pile of documents, lets you confirm them, and learns from each one.

    Without a command, it opens the window, on PROJECT if you name one.
    """
    if ctx.invoked_subcommand is None:
        _open_window(None)


@click.command
@_project
def window(project: str) -> None:
    """Open the window on a project."""
    _open_window(Path(project))


def _open_window(project: Path | None) -> None:
    if project and not project.is_file():
        raise WrongCallError(f"There is no project {project}. Check the name, or make one with `fieldmark new`.")
    if not has_display():
        raise WrongCallError("The window needs a display, and there is none. `fieldmark --help` lists what needs none.")
    from fieldmark.app.window.start import run

    sys.exit(run(project))


@commands.command
@click.argument("name", default="invoices")
def demo(name: str) -> None:
    """Try Fieldmark on sample documents.

    Opens the window on a sample project: invoices, unless you NAME another, such as property. With no display, it
    prints the predicted values and writes a CSV.
    """
    from fieldmark.review.demo import make_demo

    if has_display(seen=True):
        _open_window(make_demo(name))
    else:
        from fieldmark.app.cli.demo import show_values

        show_values(make_demo(name))


@commands.command
@_project
@click.option("--fields", type=_PATH, metavar="FILE", help="A fields file, in TOML.")
@click.option("--preset", metavar="NAME", help="Ready-made fields, such as invoice, receipt or contract.")
@click.option("--no-fields", is_flag=True, help="A project that only checks the clauses of contracts.")
def new(project: str, **options: Any) -> None:
    """Make a project. It never overwrites a file."""
    from fieldmark.app import api

    api.new(project, on_message=say, **options).close()


@commands.command
@_project
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=_PATH)
@_password
@_cluster
@click.option("--reference", is_flag=True, help="They are approved contracts, only to compare the others with.")
def add(project: str, paths: tuple[str, ...], **options: Any) -> None:
    """Store and read files and folders."""
    with opened(project) as open_project:
        open_project.add(paths, **options)


@commands.command("import")
@_project
@click.argument("values", metavar="VALUES.csv", type=_PATH)
def import_(project: str, values: str) -> None:
    """Take values keyed earlier as confirmed.

    Each value is found on its page, so that Fieldmark can learn from it.
    """
    with opened(project) as open_project:
        open_project.import_values(values)


@commands.command
@_project
@click.option(
    "--accept/--no-accept",
    default=None,
    help="Let the machine accept documents whose every field is sure, or stop it. The project remembers the choice.",
)
@_cluster
def extract(project: str, **options: Any) -> None:
    """Learn from what is confirmed, and predict the rest."""
    with opened(project) as open_project:
        open_project.extract(**options)


@commands.command
@_project
@_roles
@click.option("--back", type=_KIND, help="Go back to the model of this kind that was in use before, or to none.")
@click.option("--forward", type=_KIND, help="Undo --back.")
def models(project: str, **options: Any) -> None:
    """Download the pretrained models that a project can use.

    MODEL is a name on the Hugging Face hub, a folder, or `default`. The project remembers it.
    """
    with opened(project, slow=True) as open_project:
        open_project.models(**options)


@commands.command
@_project
@click.option("--device", type=_DEVICE, help="Where models are trained and run. The project remembers the choice.")
def train(project: str, **options: Any) -> None:
    """Train a model on the confirmed documents.

    It is used only if it improves the result. If training is stopped, it goes on from there the next time.
    """
    with opened(project, slow=True) as open_project:
        open_project.train(**options)


@commands.command
@_project
@click.argument("out", metavar="OUT.csv", type=_PATH)
@click.option("--all", is_flag=True, help="Also write the predictions for documents still to review.")
@click.option("--confidence", is_flag=True, help="Add a column with each value's confidence.")
@click.option("--new", is_flag=True, help="Only the documents that have not been exported before.")
@click.option("--changed", is_flag=True, help="Only the documents that changed after they were exported.")
@click.option("--again", type=int, metavar="BATCH", help="An earlier batch, exactly as it went out.")
@click.option("--my-columns", is_flag=True, help="Use the columns, headings and marks chosen in the window.")
def export(project: str, out: str, **options: Any) -> None:
    """Write the confirmed documents' values.

    Each table goes into a file of its own, OUT.TABLE.csv. A name that ends in .xlsx gives an Excel workbook.
    """
    with opened(project) as open_project:
        open_project.export(out, **options)


@commands.command
@_project
@click.option("--take-back", type=int, metavar="BATCH", help="Forget a batch that was never posted.")
def batches(project: str, take_back: int | None) -> None:
    """List the earlier exports."""
    with opened(project) as open_project:
        if take_back is not None:
            open_project.take_back(take_back)
            return
        earlier = open_project.batches()
    if not earlier:
        say("Nothing has been exported yet.")
    for batch in earlier:
        at, kind = f"{batch.at.astimezone():%Y-%m-%d %H:%M}", batch.kind + ", interrupted" * batch.interrupted
        print(*(plain(str(one)) for one in (batch.number, at, batch.who, kind, batch.documents, batch.path)), sep="\t")


@commands.command
@_project
@click.argument("folder", type=_PATH)
@_password
def labels(project: str, folder: str, **options: Any) -> None:
    """Write training labels for other models.

    Page images with words, boxes and tags, and questions with their answers, as JSON Lines. Only what people settled.
    """
    with opened(project) as open_project:
        open_project.labels(folder, **options)


@commands.command
@_project
@click.argument("out", metavar="OUT.csv", type=_PATH)
@click.option(
    "--marked", type=_PATH, metavar="FOLDER", help="Also save PDFs with the findings as highlights and notes."
)
@_password
def clauses(project: str, out: str, **options: Any) -> None:
    """Check each contract's clauses against the others'.

    Writes one row for each unusual, reworded or missing clause.
    """
    with opened(project) as open_project:
        open_project.clauses(out, **options)


@commands.command
@click.argument("file", type=_PATH)
@click.option("--json", "as_json", is_flag=True, help="Print each word with its box.")
@_password
def text(file: str, as_json: bool, password: str | None) -> None:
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
