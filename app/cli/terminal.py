"""Messages and progress bars. They go to standard error, which leaves standard output to the results."""

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fieldmark.app.api import Project

Show = Callable[[str, int, int | None], None]
"""Is told what is going on, how much of it is done, and how much there is."""

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def plain(text: str) -> str:
    """Keeps a file's name or a document's text from giving the terminal orders."""
    return _CONTROLS.sub("\ufffd", text)


def say(message: str) -> None:
    print(plain(message), file=sys.stderr)


def has_display(seen: bool = False) -> bool:
    """With `seen`, Qt's platforms that draw for nobody do not count."""
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    if platform.startswith(("offscreen", "minimal")):
        return not seen
    if sys.platform in ("win32", "darwin") or platform.startswith(("vnc", "eglfs", "linuxfb")):
        return True
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


@contextmanager
def opened(project: Path | str, slow: bool = False) -> Iterator["Project"]:
    """A project whose calls tell the terminal what they are doing."""
    from fieldmark.app import api

    with progress_bar(slow) as show, api.open(project, on_message=say, on_progress=show) as open_project:
        try:
            yield open_project
        except api.RefusedError as error:
            sys.exit(error.exit_code)  # Each refusal was told as it came.


@contextmanager
def progress_bar(slow: bool = False) -> Iterator[Show | None]:
    """Only a terminal shows it. `slow` work tells its own time left, and gives a log a line for each tenth."""
    if not sys.stderr.isatty():
        yield _tenths() if slow else None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    words, count = (
        TextColumn("{task.description}", markup=False),
        TaskProgressColumn("{task.completed:,} of {task.total:,}"),
    )
    columns = (BarColumn(), TaskProgressColumn(), words) if slow else (words, BarColumn(), count, TimeRemainingColumn())
    console = Console(stderr=True, soft_wrap=True)  # Messages pass through it, and a path in one must stay whole.
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bars:

        def show(doing: str, done: int, total: int | None) -> None:
            for task in bars.tasks:
                if task.description != doing:
                    bars.remove_task(task.id)
            task_id = bars.task_ids[0] if bars.task_ids else bars.add_task(doing, total=total)
            bars.update(task_id, completed=done, total=total)

        yield show


def _tenths() -> Show:
    tenths = 0

    def note(doing: str, done: int, total: int | None) -> None:
        nonlocal tenths
        before, tenths = tenths, 10 * done // total if total else 0
        if total and before < tenths < 10:
            say(f"  {done / total:.0%}: {doing}")

    return note
