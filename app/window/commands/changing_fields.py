"""Changing the fields of the open project. It is closed meanwhile, so that nothing goes on with the old ones."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QCheckBox, QWidget

from fieldmark.app.window import parts
from fieldmark.app.window.commands import dialogs
from fieldmark.app.window.planning.editor import FieldEditor
from fieldmark.app.window.planning.frame import wait_for
from fieldmark.app.window.planning.lists import choose_list
from fieldmark.app.window.planning.marking import MarkingScreen
from fieldmark.extraction.errors import FieldmarkError
from fieldmark.review.desk.marking import Marking
from fieldmark.review.planning import backing, changing
from fieldmark.review.planning.carrying import has_arrivals
from fieldmark.review.planning.consequences import consequences, news
from fieldmark.review.planning.from_project import plan_of
from fieldmark.review.planning.plan import Plan
from fieldmark.review.translation import _

if TYPE_CHECKING:
    from fieldmark.app.window.main import MainWindow


def edit(window: "MainWindow", plan: Plan | None = None, trouble: str = "") -> None:
    plan = plan or _plan(window)
    begun = None if trouble else plan.state()
    editor = FieldEditor(
        window,
        plan,
        lambda editor: plan.state() == begun or _agreed(window, editor, plan),
        title=_("Fields and rules"),
        advice=_("Nothing that you have confirmed is lost, whatever you change."),
        agree=_("Save"),
    )
    editor.problem.setText(trouble)
    saved = editor.asked()
    editor.deleteLater()
    if saved and plan.state() != begun:
        _save(window, plan)


def use_list(window: "MainWindow") -> None:
    plan = _plan(window)
    if not backing.listable(plan):
        window.desk.say(_("A list stands behind a field of text or a code. Add one to the fields first."), trouble=True)
    elif choose_list(window, plan, None) and _agreed(window, window, plan):
        _save(window, plan)


def mark(window: "MainWindow") -> None:
    plan, sheet = _plan(window), window.desk.sheet
    if not sheet:
        return
    marking, document = Marking(window.desk, sheet, plan), sheet.record.entry.id
    screen = MarkingScreen(window.bench, marking)
    while screen.asked():
        if _agreed(window, window, plan):
            if _save(window, plan):
                project = window.desk.project
                project.decisions.decide(project.record(document), fields=marking.answers())
                window.desk.open(document)
                window.desk.queue_changed.send()
                window.desk.say(_("The fields are made. Confirm this document, and the others are read like it."))
            return


def _plan(window: "MainWindow") -> Plan:
    project = window.desk.project
    window.desk.keep_draft()
    return wait_for(window, _("Loading the fields…"), lambda progress: plan_of(project))


def _agreed(window: "MainWindow", parent: QWidget, plan: Plan) -> bool:
    """She is asked only when the change reaches work that she has done."""
    project = window.desk.project
    outcome = wait_for(
        parent, _("Looking at your documents…"), lambda progress: changing.foresee(project, plan, progress)
    )
    lines: list[QWidget] = [parts.label(line, wrap=True) for line in consequences(plan, outcome)]
    spare = QCheckBox(_("Leave finished documents without the new fields"))
    if outcome.to_review and has_arrivals(plan):
        note = _("They then stay finished, and an export shows ? in those fields.")
        lines += spare, parts.label(note, scale=0.9, tone="faint")
    agreed = not lines or dialogs.ask(parent, _("Change the fields?"), *lines, agree=_("Change them"))
    plan.from_now_on = agreed and spare.isChecked()
    return agreed


def _save(window: "MainWindow", plan: Plan) -> bool:
    path, entry = window.desk.project.path, window.desk.entry
    window.put_away()
    try:
        outcome = wait_for(
            window, _("Changing the fields…"), lambda progress: changing.change_fields(path, plan, progress)
        )
    except FieldmarkError as error:
        window.open_project(path)
        if window.opened:
            edit(window, plan if plan.edition == window.desk.project.edition else None, str(error))
        return False
    window.open_project(path)
    if window.opened:
        if entry and window.desk.project.queue.entries([entry.id]):
            window.desk.open(entry.id)
        window.desk.say(news(outcome))
    return bool(window.opened)
