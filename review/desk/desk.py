"""Where the clerk is: which document, which spot, and what she has typed there."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from fieldmark.extraction import values
from fieldmark.extraction.errors import FieldmarkError
from fieldmark.review.background.background import Background
from fieldmark.review.desk.lineup import Lineup
from fieldmark.review.desk.notice import Notice
from fieldmark.review.desk.printed import Print
from fieldmark.review.desk.sheet import Sheet, Spot
from fieldmark.review.desk.typing import Typing
from fieldmark.review.documents.long_documents import to_look_at
from fieldmark.review.project import Project
from fieldmark.review.records import CLAUSE, READ, Entry, Record
from fieldmark.review.storage.store import ConflictError

if TYPE_CHECKING:
    from fieldmark.review.desk.marking import Marking

AHEAD = 2
"""How many of the next documents are made ready."""


@dataclass(frozen=True)
class Message:
    text: str
    trouble: bool = False
    """It stays until she has seen it."""
    held_up: int | None = None
    """A document that is locked or cannot be read. The message goes once that is put right."""


class Desk:
    def __init__(self, project: Project, background: Background) -> None:
        self.project, self.background = project, background
        self.lineup = Lineup(project, background)
        self.entry: Entry | None = None
        """The document before her, which may be one that is not read."""
        self.sheet: Sheet | None = None
        self.typing: Typing | None = None
        """None when she is on no spot, and Enter confirms the document."""
        self.came_from: tuple[int, str | None] | None = None
        """The document and field that she left to look at this one."""
        self.away = False
        """She is in a view of the whole pile, so no document opens unless she asks for it."""
        self.checking = project.only_clauses
        """She has chosen the Clauses view, and not that of the fields."""
        self.opened_at: str | None = None
        """The field, table or ruling at which the document was asked for."""
        self.marker: Marking | None = None
        """Takes what she points at, on a desk where she is marking new fields."""
        self.printed = lru_cache(2 * AHEAD + 1)(self._printed)
        self.earlier = lru_cache(None)(project.history.earlier_values)
        self._unsaved: dict[tuple[int, str], str] = {}

        self.opened: Notice[[]] = Notice()
        """Another document, or none, is before her. `changed` follows."""
        self.changed: Notice[[]] = Notice()
        """Values or the spot have changed."""
        self.typed: Notice[[]] = Notice()
        """The typed text or the chosen offer has changed."""
        self.queue_changed: Notice[[]] = Notice()
        self.said: Notice[[Message]] = Notice()

    @property
    def shown(self) -> int | None:
        return self.entry.id if self.entry else None

    @property
    def on_clauses(self) -> bool:
        """A reference contract has no values to review, and is shown in the Clauses view even so."""
        return self.checking or bool(self.entry and self.entry.state == "reference")

    @property
    def spot(self) -> Spot | None:
        return self.typing.spot if self.typing else None

    @property
    def spot_name(self) -> str | None:
        """The name of the field or table that she is on."""
        return self.spot.name if self.spot else None

    def warm_up(self) -> None:
        """Loads the locale's ways of writing dates and figures in the background, ahead of the first document."""
        self.background.run(values.conventions, self.project.schema.locale, "1/2/2003")

    def _printed(self, document: int) -> Print:
        printed = Print(to_look_at(self.project.documents.packed(document)), self.project.schema.locale)
        printed.turn(self.project.turning.of(document))
        return printed

    def _sheet(self, document: int) -> Sheet:
        sheet = Sheet(self.project.schema, self.project.record(document), self.printed(document))
        sheet.drafts.update({key: text for (owner, key), text in self._unsaved.items() if owner == document})
        return sheet

    def open(self, document: int | None, name: str | None = None) -> None:
        """Shows a document, at the named field, table or ruling or else at its first stop."""
        self.keep_draft()
        self.background.show(document, self.lineup.following(document, AHEAD + 1))
        entry = self.project.queue.entry(document) if document is not None else None
        self.sheet = self._sheet(entry.id) if entry and entry.state in READ else None
        self.entry, self.away = entry, self.away and entry is None
        self.typing = self.came_from = None
        self.opened_at = name
        if name:
            self.checking = name.startswith(CLAUSE) or self.project.only_clauses
        if self.sheet and not self.on_clauses:
            stops = self.sheet.stops()
            named = [spot for spot in (*stops, *self.sheet.spots) if spot.name == name]
            self._stand_on(next(iter(named or stops), None))
        self.opened.send()
        self.changed.send()

    def open_next(self) -> None:
        """The next document to review in the list, or none when the list is done."""
        self.lineup.refresh()
        following = next(iter(self.lineup.following(self.shown, 1)), None)
        if following is not None:
            self.lineup.sort_below(following)
        self.open(following)

    def open_afresh(self, document: int, name: str | None = None) -> None:
        """Shows a document whose pages, words or decisions may all have changed."""
        self.printed.cache_clear()
        self.open(document, name)
        self.queue_changed.send()
        self.relearn()

    def upcoming(self) -> list[Sheet]:
        """The next documents as they stand now. Their words are then at hand when their turn comes."""
        return [self._sheet(document) for document in self.lineup.following(self.shown, AHEAD)]

    def go_to(self, spot: Spot | None) -> None:
        self.keep_draft()
        self._stand_on(spot)
        self.changed.send()

    def _stand_on(self, spot: Spot | None) -> None:
        if not (self.sheet and spot):
            self.typing = None
            return
        if self.sheet.is_end(spot):
            spot = spot._replace(row=self.sheet.end_of(spot.name).row)
        self.typing = Typing(self.sheet, spot, () if spot.in_table else self.earlier(spot.name), self.project.lists)

    def type(self, text: str | None) -> None:
        if self.typing:
            self.typing.type(text)
            self.typed.send()

    def keep_draft(self) -> None:
        """Stores what is typed but not confirmed."""
        if self.typing:
            self.set_draft(self.typing.spot, self.typing.text or "")

    def set_draft(self, spot: Spot, text: str) -> None:
        if not self.sheet or text == self.sheet.drafts.get(spot.key, ""):
            return
        where = (self.sheet.record.entry.id, spot.key)
        self.sheet.drafts.pop(spot.key, None)
        self._unsaved.pop(where, None)
        if text:
            self.sheet.drafts[spot.key] = self._unsaved[where] = text
        with self.attempt():
            self.project.decisions.save_draft(*where, text)
            self._unsaved.pop(where, None)

    def stored(self, record: Record) -> None:
        """Takes up the record that a step has left."""
        if self.sheet:
            self.sheet.update(record)
        self.entry = record.entry
        self.earlier.cache_clear()
        self.queue_changed.send()

    def relearn(self) -> None:
        self.earlier.cache_clear()
        self.background.relearn()

    def say(self, text: str, trouble: bool = False) -> None:
        self.said.send(Message(text, trouble))

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """A step that cannot be stored leaves her where she was, with the reason."""
        try:
            yield
        except FieldmarkError as error:
            if isinstance(error, ConflictError) and self.entry:
                self.printed.cache_clear()
                present = self.project.queue.entries([self.entry.id])
                self.open(self.entry.id if present else None, self.spot_name)
            self.say(str(error), trouble=True)
