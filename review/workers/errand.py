"""A thread that sleeps until there is something to do."""

import logging
import threading
from collections.abc import Callable

from fieldmark.extraction.errors import FieldmarkError
from fieldmark.review.events import Failed, Report
from fieldmark.review.workers.processes import trace

logger = logging.getLogger(__name__)


class Errand:
    """Repeats a step for as long as it says that it did something. A step that fails is reported, and ends a run."""

    def __init__(self, name: str, step: Callable[[], bool], report: Report) -> None:
        self._step = step
        self._report = report
        self._woken = threading.Event()
        self.stopped = False
        self._thread = threading.Thread(target=self._run, name=name, daemon=True)
        self._thread.start()

    def wake(self) -> None:
        self._woken.set()

    def _run(self) -> None:
        while self._woken.wait() and not self.stopped:
            self._woken.clear()
            try:
                while not self.stopped and self._step():
                    pass
            except Exception as error:
                if not self.stopped:
                    self._report(failure(error))
            if self.stopped:
                return

    def stop(self, interrupt: Callable[[], None]) -> None:
        """`interrupt` ends whatever the step may be waiting for."""
        self.stopped = True
        self._woken.set()
        interrupt()
        self._thread.join()


def failure(error: Exception) -> Failed:
    if isinstance(error, FieldmarkError):
        return Failed(str(error))
    logger.error("%s", trace(error))
    return Failed("Work in the background stopped on a fault in Fieldmark. Your decisions are saved.")
