"""One call's work on a project: what it says on the way, and the report that it ends in."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from fieldmark.app.api.arguments import OnMessage, OnProgress
from fieldmark.app.api.reports import Finding, RefusedError, Report
from fieldmark.extraction.errors import FieldmarkError
from fieldmark.review.project import Project
from fieldmark.review.workers.processes import WorkerError

MOST_NAMED = 5


@dataclass
class Job:
    project: Project
    on_message: OnMessage | None
    on_progress: OnProgress | None
    messages: list[str] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)

    def say(self, message: str) -> None:
        self.messages.append(message)
        if self.on_message:
            self.on_message(message)

    def refuse(self, message: str, needs_password: bool = False) -> None:
        """The work goes on without it."""
        self.refused.append(message + " The option for that is --password." * needs_password)
        self.say(self.refused[-1])

    def show(self, doing: str, done: int, total: int | None) -> None:
        if self.on_progress:
            self.on_progress(doing, done, total)

    def finish(self, documents: int) -> Report:
        report = Report(documents, tuple(self.messages), tuple(self.refused), tuple(self.files), tuple(self.findings))
        if report.refused:
            raise RefusedError(report)
        return report


@contextmanager
def explained() -> Iterator[None]:
    """Turns the failures that can come from anywhere into errors of Fieldmark's own."""
    try:
        yield
    except OSError as error:
        if not error.errno or isinstance(error, ConnectionError):  # A callback's, or `| head` has had enough.
            raise
        raise unusable(error) from error
    except WorkerError as error:
        raise FieldmarkError("The work stopped, perhaps for lack of memory. Close other programs.") from error


def unusable(error: OSError) -> FieldmarkError:
    what = error.filename or "The output"
    return FieldmarkError(f"{what} cannot be used: {error.strerror}. Check the disk, and try again.")


def named(names: Sequence[str]) -> str:
    more = len(names) - MOST_NAMED
    return ", ".join(names[:MOST_NAMED]) + (f" and {more:,} more" if more > 0 else "")
