"""Pictures of pages, from a process that does nothing else."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from fieldmark.extraction.errors import FieldmarkError
from fieldmark.extraction.reading.picture import Picture
from fieldmark.extraction.reading.refusals import PasswordError
from fieldmark.review.documents.passwords import Passwords
from fieldmark.review.documents.rendering import SECONDS_A_PICTURE, renderer_of
from fieldmark.review.events import NotRendered, Rendered, Report, View
from fieldmark.review.workers.errand import Errand
from fieldmark.review.workers.processes import Worker, WorkerDiedError, WorkerError, time_limit

if TYPE_CHECKING:  # `start_ahead` must not wait for all that a project loads.
    from fieldmark.review.project import Project

_ahead: list[tuple[Worker, threading.Thread]] = []


def start_ahead() -> None:
    """Has a process load its libraries while the window loads its own. The next project to open takes it."""
    _ahead.append(_started())


def _started() -> tuple[Worker, threading.Thread]:
    worker = Worker()

    def warm_up() -> None:
        with suppress(WorkerError, FieldmarkError):  # The first picture tries again, and tells of it.
            worker.call(_warm_up)

    thread = threading.Thread(target=warm_up, name="warming", daemon=True)
    thread.start()
    return worker, thread


class Pictures:
    def __init__(self, project: "Project", passwords: Passwords, report: Report) -> None:
        self._project = project
        self._passwords = passwords
        self._report = report
        self._worker, self._warming = _ahead.pop() if _ahead else _started()
        self._lock = threading.Lock()
        self._wanted: list[View] = []
        self._errand = Errand("pictures", self._step, report)

    def close(self) -> None:
        self._errand.stop(self._worker.close)
        self._warming.join()

    def want(self, views: Sequence[View]) -> None:
        """Replaces all that was asked for before. A picture that is under way still arrives, and only once."""
        with self._lock:
            self._wanted = list(views)
        self._errand.wake()

    def _step(self) -> bool:
        self._warming.join()
        with self._lock:
            if not self._wanted:
                return False
            view = self._wanted[0]
        passwords = dict(self._passwords.by_file)
        event = self._draw(view)
        if passwords != self._passwords.by_file:
            return True  # A refusal of the earlier password would be taken for one of the new.
        with self._lock:
            self._wanted = [other for other in self._wanted if other != view]
        if not self._errand.stopped:
            self._report(event)
        return True

    def _draw(self, view: View) -> Rendered | NotRendered:
        try:
            file, first_page = self._project.files.of(view.document)
            job = self._project.path, file, self._passwords.of(file), view._replace(page=first_page + view.page)
            try:
                return Rendered(view, self._worker.call(_render, *job))
            except WorkerDiedError:
                return Rendered(view, self._worker.call(_render, *job))
        except FieldmarkError as error:
            return NotRendered(view, str(error), needs_password=isinstance(error, PasswordError))
        except WorkerError:
            return NotRendered(view, "This page cannot be drawn. Open the original in another viewer to see it.")


def _warm_up() -> None:
    import fieldmark.extraction.reading.rendering  # noqa: F401


def _render(project: Path, file: int, password: str | None, view: View) -> Picture:
    with time_limit(SECONDS_A_PICTURE):
        return renderer_of(project, file, password).render(view.page, view.width, view.clip)
