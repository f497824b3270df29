"""The field editor. It works on a plan, so nothing changes until she saves."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QTabWidget, QWidget

from fieldmark.app.window import parts
from fieldmark.app.window.commands import dialogs
from fieldmark.app.window.planning.details import Details
from fieldmark.app.window.planning.frame import Form, Screen, line, scrolling
from fieldmark.app.window.planning.language import LanguageRows
from fieldmark.app.window.planning.outline import Outline
from fieldmark.app.window.planning.rules import Rules
from fieldmark.extraction.errors import FieldmarkError
from fieldmark.review.planning.faults import faults
from fieldmark.review.planning.fields_writer import save_fields_file
from fieldmark.review.planning.plan import Plan, Slot
from fieldmark.review.translation import _


class FieldEditor(Screen):
    def __init__(
        self, parent: QWidget, plan: Plan, finish: Callable[[QWidget], bool], *, title: str, advice: str, agree: str
    ) -> None:
        """It stays open unless `finish` goes through."""
        super().__init__(parent, title, agree)
        self.plan, self._finish, self._begun = plan, finish, plan.state()
        self.tabs, fields = QTabWidget(), QWidget()
        self.tabs.setAccessibleName(title)
        self.outline = Outline(plan, fields, lambda slot, new: self.details.show_slot(slot, new))
        self.outline.setFixedWidth(420)
        self.details: Details = Details(plan, self._edited)
        self.rules = Rules(plan)
        parts.styled(fields, "panel", parts.row(self.outline, scrolling(parts.column(self.details)), margins=(12, 12)))
        self.tabs.addTab(fields, _("&Fields"))
        self.tabs.addTab(self.rules, _("&Rules"))
        self.tabs.addTab(self._about(), _("&Language"))
        self.tabs.currentChanged.connect(self._turned)
        self.lay_out(advice, self.tabs, parts.button(_("Save as a fields file…"), self._write), size=(1040, 740))
        self.outline.rebuild(None)
        self.outline.tree.setFocus()

    def _about(self) -> QWidget:
        form, name = Form(), line(lambda text: setattr(self.plan, "name", text.strip()))
        name.setText(self.plan.name)
        form.add(_("What the documents are"), name)
        self.language = LanguageRows(form, self.plan.locale, lambda locale: setattr(self.plan, "locale", locale))
        form.addRow(parts.label(_("Values that you have confirmed stay as they are."), scale=0.9, tone="faint"))
        return parts.styled(QWidget(), "panel", parts.column(parts.row(form, 260), parts.STRETCH, margins=(16, 16)))

    def _edited(self) -> None:
        self.problem.clear()
        slot = self.outline.current
        if self.outline.lacks_one():
            self.outline.rebuild(slot)
        self.outline.refresh()

    def _turned(self) -> None:
        self.problem.clear()
        self.rules.rebuild()
        if self.tabs.currentWidget() is self.rules and not self.plan.rules and not self.tabs.tabBar().hasFocus():
            self.rules.text.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter ends a name, not the whole editor."""
        focused = self.focusWidget()
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif focused is self.outline.tree or focused is self.rules.list:
            line = self.details.name if focused is self.outline.tree else self.rules.text
            line.setFocus(Qt.FocusReason.TabFocusReason)
        elif isinstance(focused, QLineEdit) and self.tabs.currentIndex() < 2:
            (self.rules.list if self.tabs.currentIndex() else self.outline.tree).setFocus()

    def _sound(self) -> bool:
        """Leads her to the first fault."""
        for place, text in faults(self.plan)[:1]:
            if isinstance(place, Slot):
                self.tabs.setCurrentIndex(0)
                self.outline.rebuild(place)
                text = f"{place.field.label}: {text}"
            elif place is not None:
                self.tabs.setCurrentIndex(1)
                self.rules.rebuild(place)
                self.rules.text.setFocus()
            self.complain(text)
            return False
        return True

    def accept(self) -> None:
        try:
            if self._sound() and self._finish(self):
                super().accept()
        except FieldmarkError as error:
            self.complain(str(error))
        self.outline.rebuild(self.outline.current)

    def reject(self) -> None:
        question, detail = _("Drop your changes?"), _("What you changed here has not been saved.")
        if self.plan.state() == self._begun or parts.tell(self, question, detail, go_on=_("Drop them")):
            super().reject()

    def _write(self) -> None:
        kinds, name = {"toml": _("Fields files")}, self.plan.name or _("Fields")
        if self._sound() and (
            path := dialogs.choose_new_file(self, _("Save as a fields file"), name, kinds, replaces=True)
        ):
            try:
                save_fields_file(self.plan.schema(), path)
            except FieldmarkError as error:
                self.complain(str(error))
