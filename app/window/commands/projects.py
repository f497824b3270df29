"""Making and opening projects, and changing their fields. Those screens are loaded only when they are asked for."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QApplication, QFileDialog

from fieldmark.app.window import parts
from fieldmark.app.window.commands import dialogs
from fieldmark.app.window.workbench import Workbench
from fieldmark.review.translation import _

if TYPE_CHECKING:
    from fieldmark.app.window.main import MainWindow

ONE_FILE = QFileDialog.FileMode.ExistingFile


def choose(window: "MainWindow") -> None:
    kinds = _("Projects") + " (*.fieldmark)"
    for path in dialogs.choose_files(window, _("Open a project"), kinds, ONE_FILE, dialogs.HER_OWN):
        window.open_project(path)


def new(window: "MainWindow") -> None:
    from fieldmark.app.window.commands import new_project

    new_project.begin(window)


def edit_fields(window: "MainWindow") -> None:
    from fieldmark.app.window.commands import changing_fields

    changing_fields.edit(window)


def use_list(window: "MainWindow") -> None:
    from fieldmark.app.window.commands import changing_fields

    changing_fields.use_list(window)


def mark(window: "MainWindow") -> None:
    from fieldmark.app.window.commands import changing_fields

    changing_fields.mark(window)


def follow_fields(window: "MainWindow", bench: Workbench) -> None:
    """Fields that are to be marked are asked for on the first document. Once they have changed, it is opened again."""
    desk, wanted = bench.desk, not (bench.desk.project.has_fields or bench.desk.project.only_clauses)

    def look() -> None:
        nonlocal wanted
        if QApplication.activeModalWidget():
            again()
        elif desk.project.outdated():
            window.open_project(desk.project.path)
            if window.opened:
                window.desk.say(_("The fields were changed in another window, and are shown as they are now."))
        elif wanted and desk.sheet:
            wanted = False
            window.menus.actions["mark"].trigger()

    again = parts.soon(bench, look, 100)
    bench.changed_elsewhere.connect(again)
    if wanted:
        desk.opened.listen(again)
    desk.background.run(desk.project.lists.load)
