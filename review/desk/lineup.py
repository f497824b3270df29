"""The list of documents as she sees it. "Next" follows it, and it holds still while she is on a document."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from itertools import chain, filterfalse, islice

from fieldmark.review.background.background import Background
from fieldmark.review.desk.notice import Notice
from fieldmark.review.documents.queue import Listing, Selection
from fieldmark.review.project import Project
from fieldmark.review.records import Entry

QUICK = 400
"""Up to so many documents are listed on the spot, in a few milliseconds. More are listed in the background."""
BATCH = 16


class Lineup:
    """New documents join its end. What no longer fits the selection stays until she has moved on."""

    def __init__(self, project: Project, background: Background) -> None:
        self._queue, self._background = project.queue, background
        self.selection = Selection(order="added" if project.only_clauses else "teaching")
        self.ids: list[int] = []
        self._latest: Listing | None = None
        self._sorted_by: Listing | None = None
        self._passed = 0
        """The rows down to the document that she last moved on to."""
        self._then: Callable[[], object] | None = None
        self.changed: Notice[[]] = Notice()

    @property
    def ready(self) -> bool:
        """The list is that of the selection, and neither only its beginning nor still that of the one before."""
        return self._latest is not None and self._latest.whole

    @property
    def narrowed(self) -> bool:
        return self.selection != Selection(order=self.selection.order)

    @property
    def browsing(self) -> bool:
        """She has asked for documents that are not to review."""
        return bool(self.selection.states) and "to review" not in self.selection.states

    def choose(self, selection: Selection) -> None:
        """The same selection again only drops what no longer fits, and need not wait for a new listing."""
        latest = self._latest if selection == self.selection else None
        self.selection, self._latest, self._then, self._passed = selection, latest, None, 0
        self.refresh()
        self._show(self._latest.ids if self._latest else self.ids, even_so=True)

    def when_ready(self, then: Callable[[], object]) -> None:
        if self.ready:
            then()
        else:
            self._then = then

    def refresh(self) -> None:
        if self._queue.last_id() <= QUICK:
            self.take(self._queue.listing(self.selection))
            return
        if self._latest is None and self.selection.order != "name":
            self._latest = self._queue.beginning(self.selection)
            self._show(self._latest.ids, even_so=True)
        self._background.make_list(self.selection)

    def take(self, listing: Listing) -> None:
        if listing.selection != self.selection:
            return
        was_ready, self._latest, passed = self.ready, listing, self._passed
        top = self.ids if was_ready else self.ids[:passed] if self.selection.order == "teaching" else []
        self._show(self._continued(top), even_so=not was_ready)
        then, self._then = self._then, None
        if then:
            then()

    def _continued(self, top: list[int]) -> list[int]:
        latest = self._latest.ids if self._latest else []
        if latest[: len(top)] == top:
            return latest
        return [*top, *filterfalse(set(top).__contains__, latest)]

    def _show(self, ids: list[int], even_so: bool = False) -> None:
        if even_so or ids != self.ids:
            self.ids = ids
            self.changed.send()

    def row_of(self, document: int | None) -> int | None:
        try:
            return None if document is None else self.ids.index(document)
        except ValueError:
            return None

    def sort_below(self, document: int) -> None:
        """She has moved on to this document, so the rows below it may take the order that holds by now."""
        if (row := self.row_of(document)) is None:
            return
        in_order = self._sorted_by is self._latest and row >= self._passed
        self._passed, self._sorted_by = row + 1 if self._latest else 0, self._latest
        if not in_order:
            self._show(self._continued(self.ids[: row + 1]))

    def drop(self, documents: Collection[int]) -> None:
        self._show([id for id in self.ids if id not in documents])

    def put_under(self, document: int, new: Sequence[int]) -> None:
        if new and (row := self.row_of(document)) is not None:
            self._show([*self.ids[: row + 1], *new, *self.ids[row + 1 :]])
            if self._latest:
                self._latest = replace(self._latest, waiting=self._latest.waiting.union(new))

    def beside(self, document: int | None, step: int, *, round: bool = False) -> int | None:
        """The next or the previous in the list, whatever its state."""
        return next((entry.id for entry in self._entries(self._from(document, step, round))), None)

    def following(self, document: int | None, count: int) -> list[int]:
        """The next to review: below the document, and then those from the top that she has passed over."""
        if self.browsing:
            entries = self._entries(self._from(document, 1, round=False))
        else:
            waiting = self._latest.waiting if self._latest else frozenset()
            ids = filter(waiting.__contains__, self._from(document, 1, round=True))
            entries = (entry for entry in self._entries(ids) if entry.state == "to review")
        return [entry.id for entry in islice(entries, count)]

    def _from(self, document: int | None, step: int, round: bool) -> Iterator[int]:
        row = self.row_of(document)
        if row is None:
            return iter(self.ids) if step > 0 else reversed(self.ids)
        above, below = range(row), range(row + 1, len(self.ids))
        ahead, behind = (below, above) if step > 0 else (above[::-1], below[::-1])
        return map(self.ids.__getitem__, chain(ahead, behind if round else ()))

    def _entries(self, ids: Iterator[int]) -> Iterator[Entry]:
        while batch := list(islice(ids, BATCH)):
            yield from self._queue.entries(batch)
