"""What she is typing or choosing for the spot that she is on, before Enter takes it."""

from collections.abc import Sequence
from dataclasses import replace

from fieldmark.extraction.answers import Answer, Value
from fieldmark.extraction.geometry import Place
from fieldmark.review.desk import from_lists
from fieldmark.review.desk.completion import Offer, choice_offer, complete, distinct, options
from fieldmark.review.desk.nearby import Nearby
from fieldmark.review.desk.sheet import Sheet, Spot
from fieldmark.review.lists.catalogue import Lists

MOST_CHOICES = 8
MOST_READINGS = 4


class Typing:
    def __init__(self, sheet: Sheet, spot: Spot, earlier: Sequence[str], lists: Lists) -> None:
        self._lists, self._listed = lists, from_lists.for_the_name(lists, sheet, spot)
        self.sheet, self.spot, self.field, self.earlier = sheet, spot, sheet.field(spot), earlier
        self._level, self.nearby = sheet.level(spot), Nearby(sheet, spot) if spot.in_table else None
        self.box: tuple[Place, ...] = ()
        """Where she pointed at something that could not be read. What she types is given this place."""
        self.type(sheet.drafts.get(spot.key))

    def type(self, text: str | None) -> None:
        """None is an editor that she has not touched."""
        self.text = None if self.field.many and not text else text
        readings = self.sheet.readings(self.spot)
        known = {value.canonical for value in readings}
        readings += (value for value in self._listed if value.canonical not in known)
        if self.text is None:
            self.offers, self.index = self._other_readings([*readings, *self._in_the_row(known)]), -1
            return
        if self.text.strip():
            offers = complete(self.sheet.printed, self.field, self.text, readings, self.earlier, self._level)
            if self.nearby and offers and (first := offers[0].value):
                offers = distinct([offers[0], *map(Offer, self.nearby.continued(first)), *offers[1:]])
            self.offers = from_lists.completed(self._lists, self.sheet, self.spot, self.text, offers)
        else:
            self.offers = [Offer(None, "absent")]
        if self.box and (canonical := self.sheet.printed.parse_typed(self.field, self.text)):
            self.offers = [Offer(Value(canonical, source="typed"), "typed")]
        self.index = 0 if self.offers else -1

    def _in_the_row(self, known: set[str]) -> list[Value]:
        firsts: dict[str, Value] = {}
        for value in self.nearby.readings() if self.nearby else ():
            firsts.setdefault(value.canonical, value)
        return [value for value in firsts.values() if value.canonical not in known]

    def _other_readings(self, readings: Sequence[Value]) -> list[Offer]:
        standing = {value.canonical for value in self.sheet.answer(self.spot)}
        if names := options(self.field):
            likely = dict.fromkeys([*(value.canonical for value in readings), *names])
            names = tuple(name for name in likely if name not in standing)[:MOST_CHOICES]
            offers = [choice_offer(self.sheet.printed, self.field, name, readings) for name in names]
        else:
            offers = [Offer(value) for value in readings if value.canonical not in standing][:MOST_READINGS]
        return [*offers, Offer(None, "absent")] if standing else offers

    def move(self, step: int) -> None:
        """Through the offers and round again, by way of the standing value when nothing is typed."""
        first = -1 if self.text is None else 0
        if self.offers:
            self.index = (self.index - first + step) % (len(self.offers) - first) + first

    @property
    def offer(self) -> Offer | None:
        return self.offers[self.index] if self.index >= 0 else None

    @property
    def touched(self) -> bool:
        return self.text is not None or self.index >= 0

    @property
    def answer(self) -> Answer | None:
        """What Enter would store, or None while the typed text is no value."""
        if not self.touched:
            return self.sheet.answer(self.spot)
        return self.answer_with(self.offer.value) if self.offer else None

    @property
    def absent(self) -> bool:
        """Enter would say "not on this document". An editor that is empty for want of a prediction does not."""
        return self.answer == () and bool(self.touched or self.sheet.cell(self.spot))

    @property
    def places(self) -> tuple[Place, ...]:
        """Where on the page that is."""
        return self.box or (self.answer[-1].places if self.answer else ())

    def answer_with(self, value: Value | None) -> Answer:
        if value is None:
            return ()
        if self.box and (value.source == "typed" or options(self.field)):
            document = self.sheet.document
            text = document.printed(document.spans(document.words_at(self.box)))
            value = replace(value, printed=text, places=self.box, source="typed")
        kept = self.sheet.answer(self.spot) if self.field.many else ()
        return (*(other for other in kept if other.canonical != value.canonical), value)
