"""The steps from nothing to an open project."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QLocale, QSettings
from PySide6.QtWidgets import QFileDialog, QWidget

from fieldmark.app.window import parts
from fieldmark.app.window.commands import dialogs
from fieldmark.app.window.planning import beginning
from fieldmark.app.window.planning.editor import FieldEditor
from fieldmark.app.window.planning.frame import wait_for
from fieldmark.app.window.planning.sheets import HeadingsScreen, choose_sheets
from fieldmark.extraction.errors import FieldmarkError
from fieldmark.extraction.fields_file import read_fields_file
from fieldmark.resources.presets import load_preset
from fieldmark.review.planning import changing, languages
from fieldmark.review.planning.from_project import plan_from_schema
from fieldmark.review.planning.from_sheet import plan_from_sheet
from fieldmark.review.planning.plan import Plan
from fieldmark.review.project import FIELDS_TO_MARK, Project
from fieldmark.review.spreadsheets.headed import SAMPLE
from fieldmark.review.translation import _

if TYPE_CHECKING:
    from fieldmark.app.window.main import MainWindow

_LOCALE = "documents' locale"


def begin(window: "MainWindow") -> None:
    """Cancelling a later step leads back to the first."""
    locale = languages.known_locale(str(QSettings().value(_LOCALE, QLocale.system().name())))
    first, path = beginning.Beginning(window, locale), None
    while not path and first.asked():
        try:
            plan = _plan(window, first.source, first.language.locale)
            path = plan and _made(window, plan, first.source)
        except FieldmarkError as error:
            parts.tell(window, _("That could not be done."), str(error))
    first.deleteLater()
    if path:
        QSettings().setValue(_LOCALE, first.language.locale)
        window.open_project(path)


def _plan(parent: QWidget, source: str, locale: str) -> Plan | None:
    if source in (beginning.MARKING, beginning.BY_HAND, beginning.CLAUSES):
        return Plan("", locale)
    if source == beginning.SPREADSHEET:
        return _from_spreadsheet(parent, locale)
    if source != beginning.FIELDS_FILE:
        return plan_from_schema(load_preset(source, locale))
    kinds = _("Fields files") + " (*.toml)"
    paths = dialogs.choose_files(parent, _("Choose a fields file"), kinds, QFileDialog.FileMode.ExistingFile)
    return plan_from_schema(read_fields_file(paths[0])) if paths else None


def _from_spreadsheet(parent: QWidget, locale: str) -> Plan | None:
    if not (sheets := choose_sheets(parent, _("Choose your spreadsheet"), locale, 2 * SAMPLE)):
        return None
    screen = HeadingsScreen(parent, sheets)
    headed = screen.preview.headed if screen.asked() else None
    screen.deleteLater()
    return plan_from_sheet(headed, Path(sheets[0].file).stem, locale, sheets[0].separator) if headed else None


def _made(parent: QWidget, plan: Plan, source: str) -> Path | None:
    path = _kept(parent, plan) if source in (beginning.MARKING, beginning.CLAUSES) else _checked(parent, plan)
    if path and source == beginning.MARKING:
        with Project.open(path) as project:
            project.settings.set(FIELDS_TO_MARK, True)
    return path


def _checked(parent: QWidget, plan: Plan) -> Path | None:
    made: list[Path] = []

    def finish(editor: QWidget) -> bool:
        made.extend(filter(None, [_kept(editor, plan)]))
        return bool(made)

    advice = _("Remove what you do not need, and add what is missing. You can change all of this later.")
    editor = FieldEditor(
        parent, plan, finish, title=_("Check the fields"), advice=advice, agree=_("Create the project…")
    )
    if not plan.slots:
        editor.outline.add_field()
    editor.asked()
    editor.deleteLater()
    return made[0] if made else None


def _kept(parent: QWidget, plan: Plan) -> Path | None:
    title, kinds = _("Where shall the project be kept?"), {"fieldmark": _("Projects")}
    if path := dialogs.choose_new_file(parent, title, plan.name or _("My documents"), kinds, replaces=False):
        plan.name = plan.name or path.stem
        wait_for(parent, _("Creating the project…"), lambda progress: changing.create(path, plan))
    return path
