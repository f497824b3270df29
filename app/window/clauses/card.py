"""The point that she is on: why it is raised, the words that differ, and the usual wording."""

import html
from collections.abc import Sequence

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QWidget

from fieldmark.app.window import parts, theme
from fieldmark.extraction.clauses.findings import Change, Kind
from fieldmark.review.clauses import telling
from fieldmark.review.clauses.points import Point
from fieldmark.review.desk import reasons
from fieldmark.review.desk.clauses.desk import ClauseDesk
from fieldmark.review.translation import _


def redline(diff: Sequence[Change]) -> str:
    """As lawyers compare drafts: what this contract leaves out is struck through, and what it adds is underlined."""
    colours, pieces = theme.colours(), []
    for change in diff:
        here, usual = html.escape(change.here), html.escape(change.usual)
        if change.differs and usual:
            pieces.append(f'<s style="color: {colours.failing}; font-weight: 600">{usual}</s>')
        if here:
            added = f'<u style="color: {colours.accent}; font-weight: 600">{here}</u>'
            pieces.append(added if change.differs else here)
    return " ".join(pieces)


def _mostly_alike(diff: Sequence[Change]) -> bool:
    """Otherwise the two sentences are easier to read one below the other."""
    same, other = (
        sum(max(len(one.here), len(one.usual)) for one in diff if one.differs == differs) for differs in (False, True)
    )
    return same >= other


class _Section(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.heading, self.text = parts.label(scale=0.85, tone="faint", wrap=True), parts.label(wrap=True)
        self.setLayout(parts.column(4, self.heading, self.text, gap=2))

    def fill(self, heading: str, text: str) -> None:
        self.heading.setText(heading)
        self.text.setText(text)
        self.setVisible(bool(text))


class Card(QWidget):
    def __init__(self, clauses: ClauseDesk) -> None:
        super().__init__()
        self._clauses = clauses
        self.title, self.reason = parts.label(scale=1.05, bold=True, wrap=True), parts.label(wrap=True)
        self.verdict = parts.label(scale=0.92, bold=True, wrap=True)
        self.diff, self.usual = _Section(), _Section()
        self.diff.text.setTextFormat(Qt.TextFormat.RichText)
        body = (self.title, self.reason, self.verdict, self.diff, self.usual)
        parts.styled(self, "card", parts.column(*body, margins=(12, 10), gap=5))
        clauses.changed.listen(self._refresh)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and (point := self._clauses.point):
            self._fill_diff(point)

    def _refresh(self) -> None:
        point = self._clauses.point
        self.setVisible(point is not None)
        if not point:
            return
        finding, usual = point.finding, point.finding.usual
        raised = point in self._clauses.points
        self.title.setText(telling.title(finding) if raised else _("Not a finding"))
        self.reason.setText(finding.reason)
        self.verdict.setText(self._verdict(point))
        self._fill_diff(point)
        nearest = usual.text if usual and finding.kind == Kind.UNUSUAL else ""
        self.usual.fill(telling.about_the_usual(finding), finding.suggestion or nearest)
        for label in (self.reason, self.verdict):
            label.setVisible(bool(label.text()))

    def _fill_diff(self, point: Point) -> None:
        finding = point.finding
        if finding.diff and (finding.kind == Kind.REWORDED or _mostly_alike(finding.diff)):
            self.diff.fill(_("This contract: struck is left out, underlined is added"), redline(finding.diff))
        else:
            self.diff.fill(_("In this contract"), "" if finding.kind == Kind.MISSING else html.escape(finding.text))

    def _verdict(self, point: Point) -> str:
        clauses, key = self._clauses, point.finding.key
        if point.ruling:
            return reasons.verdict_name(point.ruling)
        if key in clauses.results.accepted:
            return _("This wording has been accepted.")
        other = clauses.desk.project.rulings.flagged_elsewhere(key, clauses.entry.id) if clauses.entry else None
        return _("The same wording is flagged on {name}.").format(name=other) if other else ""
