"""The dialog in which she marks the pages that begin a new document."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QWidget

from fieldmark.app.window import parts
from fieldmark.app.window.splitting.thumbnails import CELL, Closeup, Pages, Spread, Starts
from fieldmark.review.desk import page_steps
from fieldmark.review.desk.sheet import Sheet
from fieldmark.review.translation import _, ngettext

if TYPE_CHECKING:
    from fieldmark.app.window.workbench import Workbench

CLOSEUP = 390


class SplitDialog(QDialog):
    def __init__(self, bench: "Workbench", sheet: Sheet) -> None:
        super().__init__(bench)
        self._bench, self._cuts = bench, bench.cuts
        self.starts = Starts(len(sheet.document.pages))
        pages = Pages(sheet.record.entry.id, sheet.printed.shown.pages, bench.pictures)
        self.spread = Spread(self.starts, pages)
        self._closeup = Closeup(self.spread, pages)
        self.summary, self.about = parts.label(tone="faint", wrap=True), parts.label(bold=True)
        self.reasons = parts.label(scale=0.9, tone="faint", wrap=True)
        self.reasons.setFixedHeight(3 * self.reasons.fontMetrics().lineSpacing() + 2)
        self.reasons.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.agree = parts.button("", self.accept, "main")
        self.agree.setDefault(True)
        every = parts.button(_("Every page"), lambda: self.starts.choose(range(self.starts.rowCount())))
        none = parts.button(_("No page"), lambda: self.starts.choose([]))
        side = QWidget()
        side.setFixedWidth(CLOSEUP)
        layout = parts.column(self.about, self.reasons, self._closeup, gap=3)
        layout.setStretchFactor(self._closeup, 1)
        side.setLayout(layout)
        title = _("Split {name}").format(name=sheet.record.entry.name)
        foot = (parts.label(_("Begin a document on:"), tone="faint"), every, none, parts.STRETCH)
        buttons = parts.row(*foot, parts.button(_("Cancel"), self.reject), self.agree)
        middle = parts.row(self.spread, side, gap=14)
        layout = parts.column(
            parts.label(title, scale=1.25, bold=True), self.summary, middle, buttons, margins=(20, 14), gap=8
        )
        layout.setStretchFactor(middle, 1)
        self.setLayout(layout)
        self.setWindowTitle(_("Split into several documents"))
        self.resize(QSize(6 * CELL.width() + CLOSEUP + 72, 860).boundedTo(bench.window().size() - QSize(30, 50)))
        self.spread.setFocus()
        self.starts.dataChanged.connect(self._refresh)
        self.spread.selectionModel().currentChanged.connect(self._refresh)
        self._cuts.changed.listen(self._propose)
        bench.pictures.arrived.listen(self._repaint)
        self._cuts.look()
        self._propose()

    def done(self, result: int) -> None:
        self._cuts.changed.leave(self._propose)
        self._bench.pictures.arrived.leave(self._repaint)
        self._bench.pictures.want("spread", ())
        super().done(result)

    def _propose(self) -> None:
        self.starts.choose([*self.starts.pages, *(proposal.page for proposal in self._cuts.proposals or ())])

    def _repaint(self, _document: int = 0) -> None:
        self.spread.viewport().update()
        self._closeup.update()

    def _refresh(self) -> None:
        proposals, page, count = self._cuts.proposals, self.spread.currentIndex().row(), len(self.starts.pages)
        if proposals is None:
            found = _("Looking for first pages…")
        elif proposals:
            found = ngettext("It seems to hold {n} document.", "It seems to hold {n} documents.", len(proposals) + 1)
        else:
            found = _("It seems to be one document.")
        self.summary.setText(f"{found} {_('The arrows move, Space marks or unmarks a first page, and Enter splits.')}")
        self.about.setText(self.starts.told(page))
        why = [line for proposal in proposals or () if proposal.page == page for line in page_steps.why(proposal)]
        self.reasons.setText("\n".join(why[:3]))
        self.agree.setText(
            ngettext("Split into {n} document", "Split into {n} documents", count) if count > 1 else _("Split")
        )
        self.agree.setEnabled(count > 1)
        self._repaint()
