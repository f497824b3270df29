"""The main window. It holds the welcome screen or one open project, and does nothing else itself."""

from pathlib import Path

from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QApplication, QMainWindow

from fieldmark.app.window import parts, remembered
from fieldmark.app.window.actions import MENUS
from fieldmark.app.window.commands import watching
from fieldmark.app.window.commands.projects import follow_fields
from fieldmark.app.window.menus import Menus
from fieldmark.app.window.welcome import Welcome
from fieldmark.app.window.workbench import Workbench
from fieldmark.extraction.errors import FieldmarkError
from fieldmark.resources import ICON
from fieldmark.review.desk.desk import Desk
from fieldmark.review.project import Project
from fieldmark.review.translation import _


class MainWindow(QMainWindow):
    def __init__(self, project: Path | None = None) -> None:
        super().__init__()
        self.opened: Workbench | None = None
        self.menus = Menus(self, MENUS)
        self.setWindowIcon(QIcon(str(ICON)))
        self.setAcceptDrops(True)
        self.resize(1440, 900)
        remembered.restore_shape(self)
        if project:
            self.open_project(project)
        if not self.opened:
            self.close_project()

    @property
    def bench(self) -> Workbench:
        """For actions, which run only when what they need is there."""
        assert self.opened
        return self.opened

    @property
    def desk(self) -> Desk:
        return self.bench.desk

    def open_project(self, path: Path) -> None:
        try:
            project = Project.open(path)
        except FieldmarkError as error:
            parts.tell(self, _("The project cannot be opened."), str(error))
            return
        self.put_away()
        self.opened = bench = Workbench(project, self.menus.link)
        self.setCentralWidget(bench)
        self.setWindowTitle(f"{path.stem} – Fieldmark")
        self.menus.serve(bench)
        follow_fields(self, bench)
        with bench.desk.attempt():
            watching.resume(self)
            remembered.restore_work(bench)

    def open_from_outside(self, path: Path) -> None:
        """Not from under a dialog, which may be at work on the project that is open."""
        is_open = self.opened and self.desk.project.path.resolve() == path.resolve()
        if _is_project(path) and not is_open and not QApplication.activeModalWidget():
            self.open_project(path)

    def close_project(self) -> None:
        self.put_away()
        self.setCentralWidget(Welcome(self.menus.link, self.open_project))
        self.setWindowTitle("Fieldmark")
        self.menus.refresh()

    def put_away(self, *, quitting: bool = False) -> None:
        if bench := self.opened:
            remembered.keep_work(bench, quitting=quitting)
            bench.hide()
            bench.shut()
            self.opened = None

    def closeEvent(self, event: QCloseEvent) -> None:
        remembered.keep_shape(self)
        self.put_away(quitting=True)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        paths = _dropped(event)
        event.setAccepted(bool(paths) and bool(self.opened or _is_project(paths[0])))

    def dropEvent(self, event: QDropEvent) -> None:
        paths = _dropped(event)
        if _is_project(paths[0]):
            self.open_project(paths[0])
        else:
            self.desk.background.add(paths)


def _dropped(event: QDropEvent) -> list[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]


def _is_project(path: Path) -> bool:
    return path.suffix.lower() == ".fieldmark"
