"""Beside the pages in the Clauses view: what the contract was compared with, its findings, and the one she is on."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from fieldmark.app.window import parts
from fieldmark.app.window.clauses.card import Card
from fieldmark.app.window.clauses.ranking import Ranking
from fieldmark.app.window.parts import Links
from fieldmark.extraction.clauses.findings import Kind
from fieldmark.review.clauses import telling
from fieldmark.review.desk.clauses.desk import ClauseDesk
from fieldmark.review.translation import _, ngettext


class ClausePanel(QWidget):
    def __init__(self, clauses: ClauseDesk, link: Links) -> None:
        super().__init__()
        self._clauses = clauses
        self.headline, self.advice = parts.label(scale=1.1, bold=True, wrap=True), parts.label(wrap=True)
        self.keywords, self.hint = (parts.label(scale=0.88, tone="faint", wrap=True) for _label in range(2))
        self.ranking, self.card = Ranking(clauses), Card(clauses)
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setFrameShape(QFrame.Shape.NoFrame)
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        names = ("accept_finding", "flag", "note", "marked_copy", "add_reference", "confirm_document", "clauses")
        self._buttons = {name: link(name) for name in (*names, "open_usual", "copy_usual")}
        accept, flag, note, copy, add, finish, back, *usual = self._buttons.values()
        for button in (accept, flag, note, finish):
            button.setProperty("kind", "")
        back.setText(_("Fields"))
        body = parts.column(self.card, parts.row(add, parts.STRETCH), parts.STRETCH, gap=6)
        self._scroll.setWidget(parts.styled(QWidget(), "panel", body))
        head = parts.column(self.headline, self.advice, self.keywords, margins=(6, 2), gap=3)
        buttons = parts.row(accept, flag, note, finish, parts.STRETCH, gap=6)
        foot = parts.column(
            parts.row(*usual, parts.STRETCH, gap=0),
            buttons,
            self.hint,
            parts.row(copy, parts.STRETCH, back),
            margins=(4, 0),
            gap=6,
        )
        parts.styled(self, "panel", parts.column(head, self.ranking, self._scroll, foot, margins=(8, 8), gap=6))
        self.setAccessibleName(_("Clauses"))
        self.setMinimumWidth(340)
        clauses.changed.listen(self._refresh)
        clauses.moved.listen(self._announce)

    def _announce(self) -> None:
        self._scroll.verticalScrollBar().setValue(0)
        if point := self._clauses.point:
            text = f"{telling.note_for_a_lawyer(point)}\n\n{point.finding.text}"
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, text))

    def _refresh(self) -> None:
        clauses, checked = self._clauses, self._clauses.checked
        if not clauses.entry:
            return
        headline, advice = self._standing()
        keywords = _("Kind: {words}").format(words=", ".join(checked.keywords)) if checked and checked.keywords else ""
        for label, text in ((self.headline, headline), (self.advice, advice), (self.keywords, keywords)):
            label.setText(text)
            label.setVisible(bool(text))
        self.hint.setText(self._hint())
        self.setAccessibleDescription(f"{headline}. {advice} {self.hint.text()}")
        finding = clauses.point.finding if clauses.point else None
        self._buttons["open_usual"].setText(
            _("See it in the next (O)") if clauses.visit else _("See it in another contract (O)")
        )
        self._buttons["confirm_document"].setText(_("Mark as done") if self._waits() else _("Next contract"))
        shown = {
            "open_usual": finding and finding.usual and any(one != clauses.visit for one in finding.usual.sources),
            "copy_usual": finding and finding.suggestion,
            "accept_finding": clauses.point in clauses.points,
            "flag": clauses.point,
            "note": clauses.point,
            "marked_copy": clauses.points,
            "add_reference": checked and checked.too_few and not telling.is_no_contract(checked),
            "confirm_document": (checked or clauses.failed) and not clauses.point and not clauses.open_points,
            "clauses": clauses.desk.project.has_fields and clauses.entry.state != "reference",
        }
        for name, button in self._buttons.items():
            button.setVisible(bool(shown[name]))

    def _waits(self) -> bool:
        clauses = self._clauses
        to_review = clauses.entry is not None and clauses.entry.state == "to review"
        return clauses.unchecked and to_review and not clauses.desk.project.has_fields

    def _standing(self) -> tuple[str, str]:
        clauses, checked, comparing = self._clauses, self._clauses.checked, self._clauses.comparing
        if clauses.entry and clauses.entry.state == "reference":
            return _("Reference contract"), _(
                "Its wording counts as approved, and weighs more than any other contract’s. It is not checked itself, "
                "and is left out of the list, the counts and the exports."
            )
        if clauses.failed:
            return _("Cannot be checked"), _("Fieldmark failed on this contract’s clauses. Please read it yourself.")
        if not checked:
            if clauses.desk.project.queue.counts()["unread"]:
                return _("Comparing…"), _("The findings come when most of your contracts have been read.")
            going = comparing and comparing.done < comparing.total and comparing
            words = _("Going through your contracts: {done} of {total}.")
            return _("Comparing…"), words.format(done=going.done, total=going.total) if going else ""
        headline = telling.tally(checked, clauses.points)
        if clauses.visit and clauses.entry:
            headline = _("{findings} in {name}").format(findings=headline, name=clauses.entry.name)
        return headline, checked.summary

    def _hint(self) -> str:
        clauses, point = self._clauses, self._clauses.point
        if clauses.visit:
            return _("The pages are those of another contract. Esc goes back.")
        if point and point.ruling:
            return _("Delete takes the decision back. Enter goes on.")
        if point in clauses.points and point.finding.kind == Kind.MISSING:
            return _("Press A if this contract can do without it, or Shift+A if all can.")
        if point in clauses.points:
            return _("An accepted wording is not raised again, on any contract.")
        if left := len(clauses.open_points):
            return ngettext("Enter goes to the open finding.", "Enter goes to the {n} open findings.", left)
        if self._waits():
            return _("Enter goes on, and leaves this one to review. Ctrl+Enter marks it as done.")
        return _("Enter goes to the next contract.") if clauses.checked else ""
