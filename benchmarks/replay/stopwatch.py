"""Runs the window's event loop, and times it. What the clerk works out in her head is not on the clock."""

import gc
import time
from collections.abc import Callable

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from fieldmark.app.window.workbench import Workbench

PATIENCE = 300


class Stopwatch:
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self.stalls: list[float] = []
        """Seconds for each turn of the loop, with the key or click that began it."""
        self.longest_work = 0.0
        """The most CPU time that the window's thread took for one turn, which other programs do not inflate."""
        self.next_documents: list[float] = []
        self.waited = 0.0
        """Seconds in which she had nothing to work on."""
        self._painted: int | None = None
        self._collecting = 0.0
        bench.pages.painted.listen(lambda _painter: self._note_page())
        gc.callbacks.append(self._note_collection)

    def _note_page(self) -> None:
        self._painted = self._bench.desk.shown if self._bench.pictures.has("pages") else None

    def _note_collection(self, phase: str, _details: dict[str, int]) -> None:
        """One that falls into her thinking would, without her, have fallen into a turn."""
        if phase == "start":
            self._collecting = time.perf_counter()
        else:
            self.stalls.append(time.perf_counter() - self._collecting)

    def turn(self, event: Callable[[], object] = lambda: None) -> None:
        began, worked = time.perf_counter(), time.thread_time()
        event()
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        self.stalls.append(time.perf_counter() - began)
        self.longest_work = max(self.longest_work, time.thread_time() - worked)

    def act(self, event: Callable[[], object]) -> None:
        """If it brings another document, the time until that is painted sharp is taken."""
        desk = self._bench.desk
        before, began = desk.shown, time.perf_counter()
        self.turn(event)
        if desk.sheet and desk.shown != before:
            self.until(lambda: self._painted == desk.shown or desk.shown in self._bench.pictures.problems)
            self.next_documents.append(time.perf_counter() - began)

    def until(self, condition: Callable[[], object]) -> None:
        limit = time.monotonic() + PATIENCE
        while not condition():
            if time.monotonic() > limit:
                raise TimeoutError(f"The window kept her waiting for {PATIENCE} seconds.")
            time.sleep(0.002)
            self.turn()

    def wait_for(self, condition: Callable[[], object]) -> None:
        began = time.monotonic()
        self.until(condition)
        self.waited += time.monotonic() - began

    def pause(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        self.until(lambda: time.monotonic() >= end)
