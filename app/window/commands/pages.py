"""Turning a page, and splitting a document that holds several."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QDialog

from fieldmark.app.window import parts
from fieldmark.review.desk import page_steps
from fieldmark.review.translation import _

if TYPE_CHECKING:
    from fieldmark.app.window.main import MainWindow

SECOND_TURN = 700
"""Milliseconds. A page that is upside down takes two turns, and need not be read after the first."""


def turn(window: "MainWindow", clockwise: int) -> None:
    desk, bench, page = window.desk, window.bench, window.bench.pages.page
    if not (desk.sheet and desk.sheet.document.pages):
        return
    id = desk.sheet.record.entry.id
    page_steps.turn(desk, page, clockwise)
    bench.pages.show_turned(page)
    desk.say(_("Turned page {number}.").format(number=page + 1))

    def read_again() -> None:
        bench.in_background(lambda: desk.background.read_again(id, page), lambda ids: page_steps.read_anew(desk, ids))

    if desk.sheet.document.pages[page].scanned:
        parts.soon(bench, read_again, SECOND_TURN)()


def split_here(window: "MainWindow") -> None:
    """No document can begin on the first page, so there she is shown all pages to choose from."""
    if page := window.bench.pages.page:
        page_steps.split(window.desk, [page])
    else:
        spread_out(window)


def spread_out(window: "MainWindow") -> None:
    desk, sheet = window.desk, window.desk.sheet
    if not sheet or len(sheet.document.pages) < 2:
        desk.say(_("This document has only one page, so it cannot be split."))
        return
    from fieldmark.app.window.splitting.dialog import SplitDialog

    dialog = SplitDialog(window.bench, sheet)
    agreed = dialog.exec() == QDialog.DialogCode.Accepted
    dialog.deleteLater()
    if agreed and desk.sheet and desk.sheet.document.key == sheet.document.key:
        page_steps.split(desk, dialog.starts.pages[1:])
    elif agreed:
        desk.say(_("The document was changed meanwhile, and has not been split. Try again."), trouble=True)
