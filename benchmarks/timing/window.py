"""How long the window takes to answer, and for how long it does not respond meanwhile."""

import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from PySide6.QtCore import QEvent, QEventLoop, QSettings, Qt, QTimer
from PySide6.QtWidgets import QApplication, QDialog, QWidget

from fieldmark.app.window.main import MainWindow
from fieldmark.app.window.menus import Action
from fieldmark.app.window.start import prepare, settle_in
from fieldmark.app.window.workbench import Workbench
from fieldmark.review.desk.searching import FILTERS, ORDERS

PATIENCE = 60
AFTERWARDS = 0.15
"""Seconds. What an action puts off, such as counting, may stall the window too."""
SEARCHES = {
    "one file's name": "scan 000078",
    "an invoice number": "INV-700078",
    "a word on every document": "invoice",
    "two digits": "20",
}


class Trial:
    def __init__(self, project: Path) -> None:
        self._project, self._chores = project, 0
        self._figures: dict[str, list[tuple[float, float]]] = defaultdict(list)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(project.parent))
        prepare(QApplication([]))
        self._count_chores()
        self.window = MainWindow()
        self.window.show()
        settle_in()

    def end(self) -> dict[str, tuple[float, float]]:
        """By name, the median seconds to the answer, and the longest stall."""
        self.window.close()
        return {
            name: (median(answer for answer, _ in times), max(stall for _, stall in times))
            for name, times in self._figures.items()
        }

    def _count_chores(self) -> None:
        when_done = Workbench.when_done

        def counted(bench: Workbench, work: Future[Any], then: Callable[[Any], object]) -> None:
            def finished(_work: Future[Any]) -> None:
                self._chores -= 1

            self._chores += 1
            when_done(bench, work, then)
            work.add_done_callback(finished)

        Workbench.when_done = counted

    def _is_sharp(self) -> bool:
        bench = self.window.opened
        return not bench or bench.pictures.has("pages", "crop", "screenful", "spread")

    def _is_done(self) -> bool:
        return not self._chores and self._is_sharp() and (not self.window.opened or self.window.desk.lineup.ready)

    def _shows_a_page(self) -> bool:
        return bool(self.window.desk.sheet) and self._is_sharp()

    def _asking(self) -> list[QWidget]:
        return [one for one in QApplication.topLevelWidgets() if one.isVisible() and one is not self.window]

    def _time(self, act: Callable[[], object], ends: dict[str, Callable[[], object]]) -> None:
        """Notes when each of the ends is first reached, with all painted. A dialog is then cancelled."""
        loop, timer = QEventLoop(), QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        reached: dict[str, float] = {}
        began = last = time.perf_counter()
        stalls = [0.0]

        def look() -> None:
            nonlocal last
            QApplication.sendPostedEvents()
            now = time.perf_counter()
            stalls.append(now - last)
            for name, end in ends.items():
                if name not in reached and (end() or now > began + PATIENCE):
                    reached[name] = now
            if len(reached) == len(ends) and now > max(reached.values()) + AFTERWARDS:
                for one in self._asking():
                    one.reject() if isinstance(one, QDialog) else one.close()
                timer.stop()
                loop.quit()
            last = time.perf_counter()

        timer.timeout.connect(look)
        timer.start()
        act()
        if timer.isActive():
            loop.exec()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        for name, at in reached.items():
            if name:
                self._figures[name].append((at - began, max(stalls)))

    def _do(self, act: Callable[[], object]) -> None:
        self._time(act, {"": self._is_done})

    def _open(self, name: str = "") -> None:
        self._do(self.window.close_project)
        QSettings().clear()
        self.window.show()
        self._time(partial(self.window.open_project, self._project), {name: self._shows_a_page, "": self._is_done})

    def opening(self) -> None:
        for _ in range(3):
            self._open("open the project")

    def from_the_list(self) -> None:
        desk = self.window.desk
        document = desk.shown
        for _ in range(3):
            self._do(partial(desk.open, None))
            desk.printed.cache_clear()
            self.window.bench.pictures.forget(document)
            self._time(partial(desk.open, document), {"open it from the list": self._shows_a_page})

    def daily_work(self) -> None:
        actions, searching, lineup = (
            self.window.menus.actions,
            self.window.bench.queue.searching,
            self.window.desk.lineup,
        )
        for _ in range(5):
            for name, typed in SEARCHES.items():
                first, whole = f"search for {name}: first hits", f"search for {name}: all hits"
                ends = {first: lambda: lineup.ids, whole: lambda: lineup.ready}
                self._time(partial(searching.look_for, typed), ends)
        self._do(searching.show_all)
        for _ in range(15):
            self._time(actions["next_to_review"].trigger, {"next document": self._shows_a_page})
        for _ in range(10):
            self._time(actions["confirm_document"].trigger, {"confirm, and next document": self._shows_a_page})

    def every_action(self) -> None:
        searching = self.window.bench.queue.searching
        for title in reversed(FILTERS):
            self._time(partial(searching.narrow, title), {f"Filter: {title}": self._is_done})
        for order, title in reversed(ORDERS.items()):
            self._time(partial(searching.sort, order), {f"Order: {title}": self._is_done})
        menus = self.window.menus.menus
        listed = [(menu, name, action) for menu, actions in menus.items() for name, action in actions.items()]
        # These set work going that would slow down the others, or end the project's.
        late = {"&Clauses": 1, "&File": 2}
        for menu, name, action in sorted(listed, key=lambda one: late.get(one[0], 0)):
            if action.listed:
                self._get_ready(name, action)
                title = f"{menu.replace('&', '')}: {action.title}"
                self._time(self.window.menus.actions[name].trigger, {title: self._is_done})

    def _get_ready(self, name: str, action: Action) -> None:
        """Goes to where the action can be taken. One with a need that is not known here is an error."""
        if not self.window.opened or self.window.desk.project.path != self._project:
            self._open()
        desk = self.window.desk

        def go() -> None:
            desk.away, desk.checking = False, False
            state = "confirmed" if action.needs == "finished document" else "to review"
            desk.open(desk.project.store.value("SELECT min(id) FROM documents WHERE state = ?", [state]))
            assert desk.sheet
            desk.go_to(next(spot for spot in desk.sheet.spots if spot.in_table == (action.needs in ("table", "row"))))
            if action.needs == "clauses":
                self.window.menus.actions["clauses"].trigger()
            if action.needs == "watch":
                (folder := self._project.parent / "watched").mkdir(exist_ok=True)
                desk.background.watch(folder)
            self.window.menus.refresh()

        self._do(go)
        if not self.window.menus.actions[name].isEnabled():
            raise RuntimeError(f"The trial does not know how to get ready for {name}, which needs {action.needs}.")
