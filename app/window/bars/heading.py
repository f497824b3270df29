"""The bar above the pages: the document's name and state, the page number and the zoom."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from fieldmark.app.window import parts
from fieldmark.app.window.marks import MarkIcon
from fieldmark.app.window.pages.view import PageView
from fieldmark.app.window.parts import Links
from fieldmark.app.window.splitting.cuts import Cuts
from fieldmark.review.desk import reasons
from fieldmark.review.desk.desk import Desk
from fieldmark.review.translation import _, ngettext


class Heading(QWidget):
    def __init__(self, desk: Desk, pages: PageView, cuts: Cuts, link: Links) -> None:
        super().__init__()
        self._desk, self._pages, self._cuts = desk, pages, cuts
        self._mark, self.name, self.state = MarkIcon(), parts.label(bold=True), parts.label(scale=0.9, tone="faint")
        self._page = parts.label(scale=0.9, tone="faint")
        self._page.setMinimumWidth(0)
        self._offered = [link(name) for name in ("go_back", "reopen")]
        self.split = link("split")
        self.split.setProperty("kind", "hint")
        self.split.hide()
        zoom = [link(name) for name in ("zoom_out", "fit_width", "zoom_in")]
        line = (
            self._mark,
            self.name,
            self.state,
            parts.STRETCH,
            *self._offered,
            self.split,
            self._page,
            parts.row(*zoom, gap=0),
        )
        parts.styled(self, "strip", parts.row(*line, margins=(12, 4)))
        self.setMinimumWidth(1)
        desk.changed.listen(self._refresh)
        pages.moved.listen(self._count_pages)
        cuts.changed.listen(self._offer_split)

    def _offer_split(self) -> None:
        count = len(self._cuts.offered) + 1
        self.split.setText(ngettext("{n} document? Split…", "{n} documents? Split…", count))
        self.split.setVisible(count > 1)

    def _refresh(self) -> None:
        if entry := self._desk.entry:
            self._mark.show_mark(entry.state)
            self.name.setText(self.name.fontMetrics().elidedText(entry.name, Qt.TextElideMode.ElideMiddle, 280))
            self.name.setToolTip(parts.tip(entry.name))
            plain = entry.state == "to review" and not entry.sampled
            self.state.setText("" if plain else reasons.standing(entry))
            self.state.setToolTip(parts.tip(self.state.text()))
            finished = entry.state != "to review" and not self._desk.came_from
            for link, shown in zip(self._offered, (self._desk.came_from, finished), strict=True):
                link.setVisible(bool(shown))

    def _count_pages(self) -> None:
        stack = self._pages.stack
        if stack and len(stack.frames) > 1:
            number = self._pages.page + 1
            self._page.setText(_("Page {number} of {count}").format(number=number, count=len(stack.frames)))
        else:
            self._page.clear()
