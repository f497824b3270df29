"""The thread that watches a folder."""

import threading
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from pathlib import Path

from fieldmark.review.events import Report
from fieldmark.review.project import Project
from fieldmark.review.watching.intake import Intake
from fieldmark.review.workers.errand import failure

SECONDS_A_STEP = 1.0
SECONDS_AFTER_A_FAILURE = 60.0


class Watcher:
    """Unlike an `Errand` it is not waited for, since a call to a share that has gone away can hang for minutes."""

    def __init__(self, project: Project, folder: Path, report: Report) -> None:
        self.folder = folder
        self._project, self._report = project, report
        self._stopped, self._lock = threading.Event(), threading.Lock()
        threading.Thread(target=self._run, name="folder watcher", daemon=True).start()

    def stop(self) -> None:
        """Once it returns, the project is left alone and nothing more is reported."""
        self._stopped.set()
        with self._lock:
            pass

    @contextmanager
    def _turn(self) -> Iterator[None]:
        with self._lock:
            if self._stopped.is_set():
                raise CancelledError
            yield

    def _run(self) -> None:
        """After a failure, as on a full disk, it begins afresh. Whatever was not stored is then found again."""
        while not self._stopped.is_set():
            try:
                intake = Intake(self._project, self.folder, self._report, self._turn)
                intake.step()
                while not self._stopped.wait(SECONDS_A_STEP):
                    intake.step()
            except Exception as error:
                with suppress(CancelledError), self._turn():
                    self._report(failure(error))
                self._stopped.wait(SECONDS_AFTER_A_FAILURE)
