"""Making and opening projects."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QFileDialog, QListWidget

from fieldmark.app.window import parts, theme
from fieldmark.app.window.commands import dialogs
from fieldmark.extraction.fields import Schema, load_schema
from fieldmark.resources.presets import PRESETS, load_preset, preset_title
from fieldmark.review.demo import make_demo
from fieldmark.review.desk import reasons
from fieldmark.review.desk.wording import _
from fieldmark.review.project import Project

if TYPE_CHECKING:
    from fieldmark.app.window.main import MainWindow

ONE_FILE = QFileDialog.FileMode.ExistingFile


def choose(window: "MainWindow") -> None:
    for path in dialogs.choose_files(window, _("Open a project"), _("Projects") + " (*.fieldmark)", ONE_FILE):
        window.open_project(path)


def demo(window: "MainWindow") -> None:
    window.open_project(make_demo())


def new(window: "MainWindow") -> None:
    if not (schema := _choose_fields(window)):
        return
    kinds = {"fieldmark": _("Projects")}
    if path := dialogs.choose_new_file(
        window, _("Where shall the project be kept?"), schema.name, kinds, replaces=False
    ):
        Project.create(path, schema).close()
        window.open_project(path)


def _choose_fields(window: "MainWindow") -> Schema | None:
    locale = QLocale.system().name()
    presets = [load_preset(name, None if locale == "C" else locale) for name in PRESETS]
    notes = [*map(_contents, presets), _("A .toml file that names the fields, their types and their rules.")]
    choices, note = QListWidget(), parts.label(tone="faint", wrap=True)
    choices.setSpacing(2)
    choices.setFont(theme.font(1.05))
    choices.setAccessibleName(_("Kind of documents"))
    choices.addItems([*map(preset_title, PRESETS), _("From a fields file…")])
    choices.setFixedHeight((choices.sizeHintForRow(0) + 4) * choices.count() + 8)
    choices.currentRowChanged.connect(lambda row: note.setText(notes[row]))
    choices.setCurrentRow(list(PRESETS).index("invoice"))
    note.setMinimumHeight(4 * note.fontMetrics().lineSpacing())
    if not dialogs.ask(
        window, _("New project"), parts.label(_("What kind of documents?")), choices, note, agree=_("Next")
    ):
        return None
    if choices.currentRow() < len(presets):
        return presets[choices.currentRow()]
    paths = dialogs.choose_files(window, _("Choose a fields file"), _("Fields files") + " (*.toml)", ONE_FILE)
    return load_schema(paths[0]) if paths else None


def _contents(schema: Schema) -> str:
    tables = (
        f"{reasons.table_label(name)}: {', '.join(column.label for column in columns.values())}"
        for name, columns in schema.tables.items()
    )
    return "\n".join([", ".join(field.label for field in schema.fields.values()), *tables])
