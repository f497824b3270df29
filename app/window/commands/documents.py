"""Adding, setting aside and removing documents, and leaving sure ones to the machine."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFileDialog, QLineEdit

from fieldmark.app.window import parts
from fieldmark.app.window.commands import dialogs
from fieldmark.extraction.reading.refusals import SUFFIXES
from fieldmark.review.desk import document_steps
from fieldmark.review.translation import _

if TYPE_CHECKING:
    from fieldmark.app.window.main import MainWindow


def choose_documents(window: "MainWindow", title: str) -> list[Path]:
    patterns = " ".join(f"*{suffix}" for suffix in sorted(SUFFIXES))
    kinds = f"{_('Documents')} ({patterns});;{_('All files')} (*)"
    return dialogs.choose_files(window, title, kinds, QFileDialog.FileMode.ExistingFiles)


def add_files(window: "MainWindow") -> None:
    window.desk.background.add(choose_documents(window, _("Add files")))


def add_folder(window: "MainWindow") -> None:
    window.desk.background.add(dialogs.choose_files(window, _("Add a folder"), "", QFileDialog.FileMode.Directory))


def set_aside(window: "MainWindow") -> None:
    desk, entry = window.desk, window.desk.entry
    note = QLineEdit(entry.note if entry else "", placeholderText=_("Why? A note is optional"))
    note.setObjectName("editor")
    note.setAccessibleName(_("Note"))
    advice = parts.label(_("It stays in the list, and is left out of the export until you confirm it."), wrap=True)
    agreed = dialogs.ask(window, _("Set this document aside"), advice, note, agree=_("Set aside"))
    if agreed and entry and desk.entry and desk.entry.id == entry.id:
        document_steps.set_aside(desk, note.text().strip())


def remove(window: "MainWindow") -> None:
    desk, bench, entry = window.desk, window.bench, window.desk.entry
    if not entry:
        return
    detail = _("Its pages, its words and all that was decided on it leave the project. This cannot be undone.")
    if len(desk.project.splitting.parts(entry.id)) > 1:
        detail = _(
            "It leaves the project with its words and values. This cannot be undone. "
            "The file that it was split from stays as long as any of its parts does."
        )
    if sent := desk.project.batches.sent(entry.id):
        warning = _("It went out in batch {number}, and leaves that too. If you add it again, it is exported as new.")
        detail = f"{detail}\n\n{warning.format(number=sent.batch)}"
    if bench.training.trainer.folder.taught_by(entry.id):
        warning = _("A trained model has learned from it, and is deleted too. You can then train a new one.")
        detail = f"{detail}\n\n{warning}"
    if not parts.tell(window, _("Remove {name}?").format(name=entry.name), detail, go_on=_("Remove it")):
        return

    def removed(_nothing: object) -> None:
        bench.pictures.forget(entry.id)
        document_steps.removed(desk, entry)

    desk.open_next()
    bench.in_background(lambda: desk.project.remove(entry.id), removed)


def accepting(window: "MainWindow") -> bool:
    return bool(window.desk.project.settings.get("accept"))


def switch_accepting(window: "MainWindow") -> None:
    explanation = _(
        "A document is then accepted without a look when every field is sure and every rule holds. "
        "It is marked as accepted, here and in the export, and nothing is learned from it.\n\n"
        "Some of these documents still come to you, chosen at random. "
        "The status line shows how many of their values you found wrong."
    )
    title, wanted = _("Let the machine accept sure documents?"), not accepting(window)
    if not wanted or dialogs.ask(window, title, parts.label(explanation, wrap=True), agree=_("Let it accept them")):
        document_steps.accept_by_machine(window.desk, wanted)
