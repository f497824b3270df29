"""What the window remembers from one day to the next. It is hers, not the project's, which others may share."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings, Qt
from PySide6.QtWidgets import QSplitter, QWidget

from fieldmark.app.window.workbench import Workbench
from fieldmark.review.desk.document_steps import resume
from fieldmark.review.records import CLAUSE

MOST_RECENT = 6


def _projects() -> list[dict[str, str]]:
    """Latest first."""
    settings, keys = QSettings(), ("path", "document", "field")
    projects = []
    for index in range(settings.beginReadArray("recent")):
        settings.setArrayIndex(index)
        projects.append({key: str(settings.value(key, "")) for key in keys})
    return projects


def _note(path: Path, document: str, field: str) -> None:
    latest = {"path": str(path.resolve()), "document": document, "field": field}
    projects = [latest, *(project for project in _projects() if project["path"] != latest["path"])]
    settings = QSettings()
    settings.beginWriteArray("recent")
    for index, project in enumerate(projects[:MOST_RECENT]):
        settings.setArrayIndex(index)
        for key, value in project.items():
            settings.setValue(key, value)
    settings.endArray()


def recent_projects() -> list[Path]:
    return [path for project in _projects() if (path := Path(project["path"])).is_file()]


def left_open() -> Path | None:
    """The project that was open when she last quit."""
    return next(iter(recent_projects()), None) if QSettings().value("left open", False, bool) else None


def restore_work(bench: Workbench) -> None:
    """The sizes of the panes, and the document and field at which she left off."""
    path = bench.desk.project.path
    last = next((project for project in _projects() if project["path"] == str(path.resolve())), {})
    for splitter in bench.findChildren(QSplitter):
        if splitter.count() > 1:
            splitter.restoreState(_bytes(f"splitters/{splitter.objectName()}"))
    document, field = last.get("document", ""), last.get("field", "")
    resume(bench.desk, document, field)
    _note(path, document, field)


def keep_work(bench: Workbench, *, quitting: bool) -> None:
    desk, settings = bench.desk, QSettings()
    _note(desk.project.path, desk.entry.name if desk.entry else "", CLAUSE if desk.checking else desk.spot_name or "")
    settings.setValue("left open", quitting)
    for splitter in bench.findChildren(QSplitter):
        if splitter.count() > 1 and splitter.isVisible():
            settings.setValue(f"splitters/{splitter.objectName()}", splitter.saveState())


def restore_shape(window: QWidget) -> None:
    if not window.restoreGeometry(_bytes("shape")):
        room = window.screen().availableSize()
        if (room * 0.95).boundedTo(window.size()) != window.size():  # The title bar needs room too.
            window.resize(room * 0.9)
            window.setWindowState(Qt.WindowState.WindowMaximized)


def keep_shape(window: QWidget) -> None:
    QSettings().setValue("shape", window.saveGeometry())


def _bytes(key: str) -> QByteArray:
    value = QSettings().value(key)
    return value if isinstance(value, QByteArray) else QByteArray()
