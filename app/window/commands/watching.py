"""Choosing a folder to watch, and stopping. Her own settings hold the choice, so no project file can make it."""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QCheckBox, QFileDialog

from fieldmark.app.window import parts
from fieldmark.app.window.bars.status import WATCHED
from fieldmark.app.window.commands import dialogs
from fieldmark.extraction.errors import FieldmarkError
from fieldmark.review.adding.adding import document_name
from fieldmark.review.project import Project
from fieldmark.review.storage.store import StorageError
from fieldmark.review.translation import _, ngettext
from fieldmark.review.watching.seen import Seen

if TYPE_CHECKING:
    from fieldmark.app.window.main import MainWindow
    from fieldmark.review.watching.survey import Found

MOST_WANTED = 100
"""More files than that are likelier an archive than today's scans."""


def _key(project: Project) -> str:
    """Neither a copy of the project, nor another one in its place, has the same."""
    which = str(project.path.resolve()), project.settings.get("id")
    return f"watched/{hashlib.sha256(ascii(which).encode()).hexdigest()}"


def resume(window: "MainWindow") -> None:
    folder = QSettings().value(_key(window.desk.project))
    _watch(window, Path(str(folder)) if folder else None)


def start(window: "MainWindow") -> None:
    bench, project = window.bench, window.desk.project
    chosen = dialogs.choose_files(window, _("Watch a folder"), "", QFileDialog.FileMode.Directory)
    if not chosen:
        return
    [folder], seen = chosen, Seen(project.store)

    def look() -> "Found":
        from fieldmark.review.watching.survey import Survey

        try:
            return seen.unseen(Survey(folder).changes(thorough=True))
        except OSError as error:
            raise FieldmarkError(
                _("{folder} cannot be opened: {cause}. Choose another folder.").format(
                    folder=folder, cause=error.strerror
                )
            ) from None

    def ask(old: "Found") -> None:
        advice = _(
            "While this project is open, each new file in the folder and its subfolders is added once it is fully "
            "written. Files that arrive while it is closed are added when you open it. Your files are never moved or "
            "deleted."
        )
        words = ngettext("Also add the file that is there now", "Also add the {n} files that are there now", len(old))
        wanted = QCheckBox(words)
        wanted.setChecked(len(old) <= MOST_WANTED)
        body = parts.label(str(folder), bold=True, wrap=True), parts.label(advice, wrap=True), *[wanted] * bool(old)
        if dialogs.ask(window, _("Watch this folder?"), *body, agree=_("Watch it")):
            left = {} if wanted.isChecked() else old
            bench.in_background(lambda: seen.leave(left), begin)

    def begin(_nothing: None) -> None:
        project.settings.set(WATCHED, document_name(folder) or str(folder))
        QSettings().setValue(_key(project), str(folder))
        _watch(window, folder)

    window.desk.say(_("Looking through {name}…").format(name=folder.name))
    bench.in_background(look, ask)


def stop(window: "MainWindow") -> None:
    project = window.desk.project
    QSettings().remove(_key(project))
    with suppress(StorageError):  # A project that cannot be written is a good reason to stop.
        project.settings.set(WATCHED, None)
    _watch(window, None)
    window.desk.say(_("No folder is watched now."))


def _watch(window: "MainWindow", folder: Path | None) -> None:
    window.desk.background.watch(folder)
    window.bench.watch_note.reset()
    window.bench.status.message.clear()
    window.desk.queue_changed.send()
    window.menus.refresh()
