"""Turning a page, and splitting a document that holds several."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QWidget

from fieldmark.app.window import parts
from fieldmark.app.window.spread import CELL, Closeup, Pages, Spread, Starts
from fieldmark.review.desk import recutting
from fieldmark.review.desk.sheet import Sheet
from fieldmark.review.desk.wording import _, ngettext

if TYPE_CHECKING:
    from fieldmark.app.window.bench import Bench
    from fieldmark.app.window.main import MainWindow

CLOSEUP = 390
SECOND_TURN = 700
"""Milliseconds. A page that is upside down takes two turns, and need not be read after the first."""


def turn(window: "MainWindow", clockwise: int) -> None:
    desk, bench, page = window.desk, window.bench, window.bench.pages.page
    if not (desk.sheet and desk.sheet.document.pages):
        return
    id = desk.sheet.record.entry.id
    recutting.turn(desk, page, clockwise)
    bench.pages.show_turned(page)
    desk.say(_("Turned page {number}.").format(number=page + 1))

    def read_again() -> None:
        bench.in_background(lambda: desk.background.read_again(id, page), lambda ids: recutting.read_anew(desk, ids))

    if desk.sheet.document.pages[page].scanned:
        parts.soon(bench, read_again, SECOND_TURN)()


def split_here(window: "MainWindow") -> None:
    """No document can begin on the first page, so there she is shown all pages to choose from."""
    if page := window.bench.pages.page:
        recutting.split(window.desk, [page])
    else:
        spread_out(window)


def spread_out(window: "MainWindow") -> None:
    desk, sheet = window.desk, window.desk.sheet
    if not sheet or len(sheet.document.pages) < 2:
        desk.say(_("This document has only one page, so it cannot be split."))
        return
    dialog = SplitDialog(window.bench, sheet)
    agreed = dialog.exec() == QDialog.DialogCode.Accepted
    dialog.deleteLater()
    if agreed and desk.sheet and desk.sheet.document.key == sheet.document.key:
        recutting.split(desk, dialog.starts.pages[1:])
    elif agreed:
        desk.say(_("The document was changed meanwhile, and has not been split. Try again."), trouble=True)


class SplitDialog(QDialog):
    def __init__(self, bench: "Bench", sheet: Sheet) -> None:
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
        why = [line for proposal in proposals or () if proposal.page == page for line in recutting.why(proposal)]
        self.reasons.setText("\n".join(why[:3]))
        self.agree.setText(
            ngettext("Split into {n} document", "Split into {n} documents", count) if count > 1 else _("Split")
        )
        self.agree.setEnabled(count > 1)
        self._repaint()
