"""Messages and progress bars. They go to standard error, which leaves standard output to the results."""

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def plain(text: str) -> str:
    """Keeps a file's name or a document's text from giving the terminal orders."""
    return _CONTROLS.sub("\ufffd", text)


def say(message: str) -> None:
    print(plain(message), file=sys.stderr)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def has_display(seen: bool = False) -> bool:
    """With `seen`, Qt's platforms that draw for nobody do not count."""
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    if platform.startswith(("offscreen", "minimal")):
        return not seen
    if sys.platform in ("win32", "darwin") or platform.startswith(("vnc", "eglfs", "linuxfb")):
        return True
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int | None], None]]:
    """Gives a function to tell what is going on, how much is done and how much there is. Only a terminal shows it."""
    if not sys.stderr.isatty():
        yield lambda doing, done, total: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    count = TaskProgressColumn("{task.completed:,} of {task.total:,}")
    columns = TextColumn("{task.description}"), BarColumn(), count, TimeRemainingColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bars:

        def show(doing: str, done: int, total: int | None) -> None:
            for task in bars.tasks:
                if task.description != doing:
                    bars.remove_task(task.id)
            task_id = bars.task_ids[0] if bars.task_ids else bars.add_task(doing, total=total)
            bars.update(task_id, completed=done, total=total)

        yield show


@contextmanager
def share_bar() -> Iterator[Callable[[str, float | None], None]]:
    """For work that takes many minutes. A log gets a line for each tenth of it."""
    if not sys.stderr.isatty():
        tenths = 0

        def note(doing: str, share: float | None) -> None:
            nonlocal tenths
            before, tenths = tenths, int(10 * (share or 0))
            if share and before < tenths < 10:
                say(f"  {share:.0%}: {doing}")

        yield note
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    columns = BarColumn(), TaskProgressColumn(), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bars:

        def show(doing: str, share: float | None) -> None:
            for task in bars.tasks:
                if (task.total is None) != (share is None):
                    bars.remove_task(task.id)
            task_id = bars.task_ids[0] if bars.task_ids else bars.add_task(doing, total=None if share is None else 1)
            bars.update(task_id, description=doing, completed=share)

        yield show
