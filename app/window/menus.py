"""Turns the table of actions into menus, keys and buttons."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Literal

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QPushButton

from fieldmark.app.window import parts
from fieldmark.app.window.workbench import Workbench
from fieldmark.extraction.errors import FieldmarkError
from fieldmark.review.desk.desk import Desk
from fieldmark.review.translation import _

if TYPE_CHECKING:
    from fieldmark.app.window.main import MainWindow

Need = Literal[
    "nothing", "project", "document", "pages", "finished document", "field", "table", "row", "clauses", "watch"
]
_MET: dict[Need, Callable[[Desk], object]] = {
    "nothing": lambda desk: True,
    "project": lambda desk: True,
    "watch": lambda desk: desk.background.watched,
    "document": lambda desk: desk.entry,
    "pages": lambda desk: desk.sheet,
    "finished document": lambda desk: desk.sheet and desk.entry and desk.entry.state != "to review",
    "clauses": lambda desk: desk.sheet and desk.on_clauses,
    "field": lambda desk: desk.spot,
    "table": lambda desk: desk.spot and desk.spot.in_table,
    "row": lambda desk: desk.sheet and desk.spot and desk.spot.in_table and not desk.sheet.is_end(desk.spot),
}
_WITHOUT_PAGES: tuple[Need, ...] = ("nothing", "project", "watch", "document")
"""While a document waits for its password she cannot see it, and so cannot decide on it."""


@dataclass(frozen=True)
class Action:
    title: str
    keys: str
    """Separated by spaces. The first is the one that is shown."""
    needs: Need
    run: "Callable[[MainWindow], object]"
    short: str = ""
    """Its words on a button, if the title is too long."""
    local: bool = False
    """Its keys mean something else in other places, so they work only in the document and its fields."""
    listed: bool = True
    ticked: "Callable[[MainWindow], bool] | None" = None
    parted: bool = False
    """A line stands above it in the menu."""

    @property
    def repeats(self) -> bool:
        """Only keys that move about repeat. One that is held down must not decide what she has not seen."""
        return self.keys.endswith(("Up", "Down", "Tab"))

    @property
    def key(self) -> str:
        return parts.key_name(self.keys.split()[0]) if self.keys else ""


class Menus:
    def __init__(self, window: "MainWindow", menus: Mapping[str, Mapping[str, Action]]) -> None:
        self._window, self.menus = window, menus
        self.table = {name: action for actions in menus.values() for name, action in actions.items()}
        self.actions = {name: self._make(action) for name, action in self.table.items()}
        for title, actions in menus.items():
            menu = window.menuBar().addMenu(title)
            menu.aboutToShow.connect(self._tick)
            for name, action in actions.items():
                if action.parted:
                    menu.addSeparator()
                if action.listed:
                    menu.addAction(self.actions[name])

    def _make(self, action: Action) -> QAction:
        made = QAction(action.title, self._window, checkable=action.ticked is not None)
        keys = action.keys.split()
        # Enter on the number pad is a key of its own to Qt.
        keys += [key.replace("Return", "Enter") for key in keys if "Return" in key]
        made.setShortcuts([QKeySequence(key) for key in keys])
        made.setAutoRepeat(action.repeats)
        made.triggered.connect(partial(self._run, action))
        if action.local:
            made.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        else:
            self._window.addAction(made)
        return made

    def serve(self, bench: Workbench) -> None:
        bench.work.addActions([self.actions[name] for name, action in self.table.items() if action.local])
        bench.desk.changed.listen(self.refresh)
        bench.pictures.arrived.listen(lambda _document: self.refresh() if bench.blank.locked else None)

    def refresh(self) -> None:
        bench = self._window.opened
        in_sight = not (bench and bench.blank.locked)
        for name, action in self.table.items():
            possible = bool(_MET[action.needs](bench.desk)) if bench else action.needs == "nothing"
            self.actions[name].setEnabled(possible and (in_sight or action.needs in _WITHOUT_PAGES))

    def _tick(self) -> None:
        for name, action in self.table.items():
            if action.ticked:
                self.actions[name].setChecked(self.actions[name].isEnabled() and action.ticked(self._window))

    def link(self, name: str) -> QPushButton:
        """A button for an action, which leaves the keyboard where it is."""
        action, made = self.table[name], self.actions[name]
        button = parts.button(action.short or action.title, made.trigger, "quiet", focus=False)
        button.setToolTip(parts.tip(action.title, action.key))
        button.setAccessibleName(action.title)
        button.setEnabled(made.isEnabled())
        made.enabledChanged.connect(button.setEnabled)
        return button

    def _run(self, action: Action, checked: bool = False) -> None:
        window = self._window
        QGuiApplication.inputMethod().commit()
        if window.opened and action.needs != "nothing":
            with window.desk.attempt():
                action.run(window)
            return
        try:
            action.run(window)
        except FieldmarkError as error:
            parts.tell(window, _("That could not be done."), str(error))
