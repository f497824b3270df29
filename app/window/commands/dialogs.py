"""The frame of every dialog, and the file choosers."""

from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths
from PySide6.QtWidgets import QDialog, QFileDialog, QLayout, QWidget

from fieldmark.app.window import parts
from fieldmark.review.translation import _

INCOMING, HER_OWN = "folders/incoming", "folders/own"
"""Remembered apart, so that a project or an export is not offered a place in the scanner's shared folder."""


def ask(parent: QWidget, title: str, *body: QWidget | QLayout, agree: str = "", width: int = 460) -> bool:
    """Without words for `agree`, it only shows something. The body's widgets can still be read when it returns."""
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    main = parts.button(agree or _("Close"), dialog.accept, "main")
    main.setDefault(True)
    buttons = (parts.button(_("Cancel"), dialog.reject), main) if agree else (main,)
    heading = parts.label(title, scale=1.25, bold=True)
    layout = parts.column(heading, *body, parts.row(parts.STRETCH, *buttons), margins=(20, 16), gap=12)
    layout.addStrut(width)
    dialog.setLayout(layout)
    agreed = dialog.exec() == QDialog.DialogCode.Accepted
    dialog.deleteLater()
    return agreed


def choose_files(
    parent: QWidget, title: str, kinds: str, mode: QFileDialog.FileMode, folder: str = INCOMING
) -> list[Path]:
    chooser = QFileDialog(parent, title, _folder(folder), kinds)
    chooser.setFileMode(mode)
    return _chosen(chooser, folder)


def choose_new_file(parent: QWidget, title: str, name: str, kinds: dict[str, str], *, replaces: bool) -> Path | None:
    """`kinds` gives the words for each suffix. A name that is typed without one gets that of the kind chosen."""
    suffixes = {f"{words} (*.{suffix})": suffix for suffix, words in kinds.items()}
    chooser = QFileDialog(parent, title, _folder(HER_OWN), ";;".join(suffixes))
    chooser.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    chooser.setOption(QFileDialog.Option.DontConfirmOverwrite, not replaces)
    chooser.setDefaultSuffix(next(iter(kinds)))
    chooser.filterSelected.connect(lambda words: chooser.setDefaultSuffix(suffixes[words]))
    chooser.selectFile(name)
    path = next(iter(_chosen(chooser, HER_OWN)), None)
    # Qt takes the end of "Invoices 1.2027" for a suffix.
    if path and path.suffix.lower()[1:] not in kinds:
        path = path.with_name(f"{path.name}.{chooser.defaultSuffix()}")
        if (
            replaces
            and path.exists()
            and not parts.tell(parent, path.name, _("It exists already."), go_on=_("Replace it"))
        ):
            return None
    return path


def _folder(which: str) -> str:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    return str(QSettings().value(which, documents))


def _chosen(chooser: QFileDialog, folder: str) -> list[Path]:
    paths = [Path(name) for name in chooser.selectedFiles()] if chooser.exec() else []
    chooser.deleteLater()
    if paths:
        QSettings().setValue(folder, str(paths[0].parent))
    return paths
