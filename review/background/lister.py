"""Lists a large queue on a thread of its own, so that filtering, searching and sorting never hold up the window."""

import sqlite3
import threading
import time
from contextlib import closing

from fieldmark.review.documents.queue import Queue, Selection
from fieldmark.review.events import Listed, Report
from fieldmark.review.project import Project
from fieldmark.review.storage.store import Store
from fieldmark.review.workers.errand import Errand

REST = 10
"""Listing the same selection again waits so many times as long as the last listing took."""


class Lister:
    def __init__(self, project: Project, report: Report) -> None:
        self._path, self._report = project.path, report
        self._wanted: Selection | None = None
        self._hurry = threading.Event()
        self._errand = Errand("lister", self._step, report)

    def close(self) -> None:
        self._errand.stop(self._hurry.set)

    def want(self, selection: Selection) -> None:
        if selection != self._wanted:
            self._wanted = selection
            self._hurry.set()
        self._errand.wake()

    def _step(self) -> bool:
        self._hurry.clear()
        selection, start = self._wanted, time.monotonic()
        if selection and not self._errand.stopped:
            # On the shared connection, a slow search would make the window wait even to read.
            with closing(Store(self._path)) as store:
                try:
                    listing = Queue(store).listing(selection, unwanted=self._hurry.is_set)
                except sqlite3.OperationalError:
                    if self._hurry.is_set():
                        return True
                    raise
            self._report(Listed(listing))
            self._hurry.wait(REST * (time.monotonic() - start))
        return False
