"""Narrowing the list, and stepping through what a search hits, from one document into the next."""

from dataclasses import replace

from fieldmark.extraction.geometry import Place
from fieldmark.review.desk.desk import Desk
from fieldmark.review.desk.notice import Notice
from fieldmark.review.documents import search
from fieldmark.review.documents.queue import Order, Selection
from fieldmark.review.translation import _

FILTERS = {
    _("All documents"): Selection(),
    _("To review"): Selection(states=("to review",)),
    _("With doubts"): Selection(states=("to review",), doubtful=True),
    _("A rule fails"): Selection(failing=True),
    _("Likely duplicates"): Selection(duplicate=True),
    _("Set aside"): Selection(states=("set aside",)),
    _("Confirmed"): Selection(states=("confirmed",)),
    _("Accepted by the machine"): Selection(states=("accepted",)),
    _("Not read"): Selection(states=("unread", "locked", "unreadable")),
    _("Reference contracts"): Selection(states=("reference",)),
}
ORDERS: dict[Order, str] = {"teaching": _("New layouts first"), "added": _("As added"), "name": _("By name")}


class Searching:
    def __init__(self, desk: Desk) -> None:
        self._desk, self._lineup = desk, desk.lineup
        self._found: tuple[tuple[str, str], list[tuple[Place, ...]]] = (("", ""), [])
        self.at: int | None = None
        """The hit that she has stepped to."""
        self.moved: Notice[[]] = Notice()
        desk.opened.listen(lambda: self._go(None))

    @property
    def filter(self) -> str:
        plain = replace(self._lineup.selection, search="", order="added")
        return next(title for title, selection in FILTERS.items() if selection == plain)

    @property
    def hits(self) -> list[tuple[Place, ...]]:
        """On the document before her."""
        sheet, typed = self._desk.sheet, self._lineup.selection.search
        if not (sheet and typed):
            return []
        document = sheet.document
        if self._found[0] != (document.key, typed):
            self._found = (document.key, typed), [document.places([span]) for span in search.hits(document.text, typed)]
        return self._found[1]

    def look_for(self, typed: str) -> None:
        """The document before her stays, so that she keeps her place if nothing is found."""
        if typed.strip() != self._lineup.selection.search:
            self._lineup.choose(replace(self._lineup.selection, search=typed.strip()))
            self._go(None)

    def narrow(self, title: str) -> None:
        now = self._lineup.selection
        self._choose(replace(FILTERS[title], search=now.search, order=now.order))

    def sort(self, order: Order) -> None:
        self._choose(replace(self._lineup.selection, order=order))

    def show_all(self) -> None:
        self._choose(Selection(order=self._lineup.selection.order))
        self._go(None)

    def _choose(self, selection: Selection) -> None:
        self._lineup.choose(selection)
        self._lineup.when_ready(self._enter_list)

    def _enter_list(self) -> None:
        if self._lineup.row_of(self._desk.shown) is None:
            self._desk.open(next(iter(self._lineup.following(None, 1)), self._lineup.beside(None, 1)))

    def open(self, document: int) -> None:
        """At its first hit."""
        self._desk.open(document)
        self._go(0 if self.hits else None)

    def step(self, step: int) -> None:
        self._lineup.when_ready(lambda: self._step(step))

    def _step(self, step: int) -> None:
        desk, lineup = self._desk, self._lineup
        if not lineup.selection.search:
            desk.say(_("Search for something first, with Ctrl+F."))
            return
        listed = lineup.row_of(desk.shown) is not None
        at = self.at + step if self.at is not None else 0 if step > 0 else len(self.hits) - 1
        if not (listed and 0 <= at < len(self.hits)):
            if (other := lineup.beside(desk.shown, step, round=True)) is not None:
                desk.open(other)
            elif not listed:
                desk.say(_("No document in the list has that."))
                return
            at = 0 if step > 0 else len(self.hits) - 1
        self._go(at if self.hits else None)
        found = _("Hit {number} of {count} on this document").format(number=at + 1, count=len(self.hits))
        desk.say(found if self.hits else _("Found in this document’s name"))

    def _go(self, at: int | None) -> None:
        self.at = at
        self.moved.send()
