"""Review by column: a desk with many documents on it, all open at the same field."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from fieldmark.extraction.errors import FieldmarkError
from fieldmark.review import columns
from fieldmark.review.desk.desk import Desk
from fieldmark.review.desk.notice import Notice
from fieldmark.review.desk.sheet import Sheet, Spot
from fieldmark.review.storage.store import ConflictError

KEPT_WORDS = 120
"""Documents whose words stay at hand: a few screenfuls."""

ROUND = 2000
"""The least sure values are picked among so many of the open documents, since each has to be looked into."""

InBackground = Callable[[Callable[[], Any], Callable[[Any], object]], None]


@dataclass
class Ahead:
    """What follows the screenful."""

    sheets: list[Sheet] = field(default_factory=list)
    confidences: dict[int, float] = field(default_factory=dict)
    whole: bool = True


def number_of(sheet: Sheet) -> int:
    return sheet.record.entry.id


class Screenful(Desk):
    """The desk's own `sheet` and `typing` are those of the document that she is on, so its editor serves here too."""

    def __init__(self, desk: Desk, in_background: InBackground) -> None:
        super().__init__(desk.project, desk.background)
        self.said, self.queue_changed = desk.said, desk.queue_changed
        self.printed = lru_cache(KEPT_WORDS)(self._printed)
        self._desk, self._in_background = desk, in_background
        self.name = ""
        self.room = 1
        self.sheets: list[Sheet] = []
        self.skipped: set[int] = set()
        self.ahead: Ahead | None = None
        """None until it has been looked for."""
        self._screens: dict[int, tuple[int, ...]] = {}
        """For each document that was shown since the column was begun, those that were shown with it."""
        self._looking = self._outdated = self._resized = False
        self.looked_ahead: Notice[[]] = Notice()

    @property
    def column(self) -> Spot:
        return Spot(self.name)

    @property
    def at(self) -> int:
        return self.sheets.index(self.sheet) if self.sheet in self.sheets else 0

    def begin(self, name: str) -> None:
        """From the top, so that what she skipped comes round again."""
        self.name, self.skipped, self._screens, self.ahead = name, set(), {}, None
        self.show([])

    def show(self, sheets: Sequence[Sheet], at: int = 0) -> None:
        self.keep_draft()
        self.sheets = list(sheets[: self.room])
        ids = tuple(map(number_of, self.sheets))
        self._screens.update(dict.fromkeys(ids, ids))
        self.typing = None
        self.stand_at(at)
        self.opened.send()

    def stand_at(self, index: int) -> None:
        self.keep_draft()
        self.sheet = self.sheets[max(0, min(index, len(self.sheets) - 1))] if self.sheets else None
        self.entry = self.sheet.record.entry if self.sheet else None
        self._stand_on(self.column)
        self.changed.send()

    def turn(self) -> None:
        """On to the next screenful. One that is not ready yet is shown when it is."""
        self.show(self.following())

    def following(self) -> list[Sheet]:
        sheets = [sheet for sheet in (self.ahead.sheets if self.ahead else ()) if number_of(sheet) not in self._screens]
        return sorted(sheets[: self.room], key=lambda sheet: self.column not in sheet.failures)

    def to_come(self) -> list[float]:
        """The confidences on the documents that she has not been shown."""
        confidences = self.ahead.confidences if self.ahead else {}
        return [confidence for id, confidence in confidences.items() if id not in self._screens]

    def come_again(self, documents: Iterable[int]) -> None:
        for id in documents:
            self._screens.pop(id, None)

    def make_room(self, room: int) -> None:
        """Only what fits is on the screenful, since one key confirms it all."""
        if room != self.room:
            self.room, self._resized = room, True
            if self.name:
                self.come_again(map(number_of, self.sheets[room:]))
                self.ahead = None  # Those that no longer fit are to come first.
                self.show(self.sheets, self.at)

    def reload(self, documents: Sequence[int] = ()) -> None:
        """Shows the documents as they stand now, among those that they were first shown with."""
        shown, at = tuple(map(number_of, self.sheets)), self.at
        ids = self._screens.get(documents[0], ()) if documents else shown
        ids = ids if set(documents) <= set(ids[: self.room]) else tuple(documents)
        self.come_again({*shown, *ids} - set(ids[: self.room]))
        self.ahead = None
        sheets = [
            sheet
            for sheet in self._sheets(ids)
            if sheet.record.entry.state == "to review" or self.name in sheet.record.fields
        ]
        ids = tuple(map(number_of, sheets))
        self.show(sheets, next((ids.index(id) for id in documents if id in ids), at))

    def _sheets(self, documents: Iterable[int]) -> Iterator[Sheet]:
        for id in documents:
            with suppress(ConflictError):
                yield self._sheet(id)

    def look_ahead(self) -> None:
        """Gets the next screenful from the newest predictions. Call it once a screenful is opened and painted."""
        self._outdated = self._looking
        if self._looking or not self.name:
            return
        self._looking = True
        name, screens, room = self.name, self._screens, self.room
        shown, most = set(screens), ROUND + len(self.skipped) + room

        def look() -> Ahead | FieldmarkError:
            try:
                confidences = columns.least_sure_first(self.project, name, most)
                sheets = list(self._sheets([id for id in confidences if id not in shown][:room]))
                return Ahead(sheets, confidences, whole=len(confidences) < most)
            except FieldmarkError as error:
                return error

        def take(ahead: Ahead | FieldmarkError) -> None:
            self._looking = False
            if isinstance(ahead, FieldmarkError):
                raise ahead
            # A list made for a smaller screen, or before the last turn, would show as a half-empty screenful.
            fits = screens is self._screens and room == self.room and shown == screens.keys()
            if fits and self._desk.away:
                self._take(ahead)
            if self._outdated:
                self.look_ahead()

        self._in_background(look, take)

    def _take(self, ahead: Ahead) -> None:
        self.ahead = ahead
        to_fill, self._resized = not self.sheets or (self._resized and len(self.sheets) < self.room), False
        if to_fill and ahead.sheets:
            self.show([*self.sheets, *self.following()], self.at)
        else:
            self.background.show(None, [number_of(sheet) for sheet in ahead.sheets])
        self.looked_ahead.send()

    @contextmanager
    def attempt(self) -> Iterator[None]:
        try:
            yield
        except FieldmarkError as error:
            if isinstance(error, ConflictError):
                self.printed.cache_clear()
                self.reload()
            self.say(str(error), trouble=True)
