"""Lists at the desk: type-ahead, the list's spelling for a name on the page, and the fields that come with it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from fieldmark.extraction.answers import Answer, Prediction, Value
from fieldmark.review.desk.completion import MOST_OFFERS, WHOLE_WORD, Offer, distinct
from fieldmark.review.desk.printed import fold
from fieldmark.review.desk.sheet import Sheet, Spot
from fieldmark.review.lists.catalogue import Lists
from fieldmark.review.lists.listing import key_of
from fieldmark.review.lists.predicting import disputes
from fieldmark.review.records import Settled
from fieldmark.review.translation import _

LOOKED_FOR = 60
"""So many of the entries that start as she has typed are looked for on the page."""


def completed(lists: Lists, sheet: Sheet, spot: Spot, typed: str, offers: Sequence[Offer]) -> list[Offer]:
    """What she typed stays on offer, since a new supplier is in no list. Entries that are only like it follow."""
    if spot.in_table or spot.name not in lists.fills:
        return list(offers)
    listing, start = lists.listing(spot.name), key_of(typed)
    exact = listing.exactly(typed)
    names = [*filter(None, [exact]), *listing.starting(typed, LOOKED_FOR)]
    on_page = [value for value in _on_page(lists, sheet, spot, names, offers) if value.places]
    placed = [value for value in on_page if value.canonical == exact or start in key_of(value.canonical)]
    unplaced = [Value(name, source="list") for name in names]
    sure = [*placed, *unplaced[: bool(exact)]]
    if len(start) >= WHOLE_WORD:
        sure.sort(key=lambda value: value.canonical != exact)
    near = listing.near(typed, 3) if not names and len(start) >= WHOLE_WORD else {}
    own = [offer for offer in offers if offer.value and not listing.exactly(offer.value.canonical)]
    # A name that is printed here is likelier than an entry that is not.
    printed = [offer for offer in own if offer.value and offer.value.places and offer.origin == "page"][:1]
    likely = distinct([*_offers(sure), *_offers(on_page), *printed, *_offers(unplaced)])[: MOST_OFFERS - 1]
    as_typed = [offer for offer in own if offer.origin == "typed"]
    return distinct([*likely, *as_typed, *_offers(Value(name, source="list") for name in near), *own])[:MOST_OFFERS]


def _on_page(lists: Lists, sheet: Sheet, spot: Spot, names: Sequence[str], offers: Sequence[Offer]) -> Iterator[Value]:
    """The entries that the page's own completions stand for, and those of the names that are printed."""
    listing, printed = lists.listing(spot.name), sheet.printed
    for offer in offers:
        if offer.value and offer.value.places and offer.origin == "page":
            yield from matches(lists, spot, offer.value)
    for at, name in enumerate(names):
        if (at < MOST_OFFERS or fold(name) in printed.folded) and (span := printed.like(name)):
            value = replace(printed.value(name, [span]), source="list")
            if listing.exactly(value.printed) in (None, name):
                yield value


def _offers(values: Iterable[Value]) -> list[Offer]:
    return [Offer(value, "list") for value in values]


def matches(lists: Lists, spot: Spot, value: Value) -> list[Value]:
    """The entry that a value from the page stands for, in the value's place, if there is one."""
    match = lists.match(spot.name, value.canonical) if not spot.in_table and spot.name in lists.fills else None
    return [replace(value, canonical=match.name, source="list")] if match else []


def to_choose_from(lists: Lists, spot: Spot, value: Value) -> list[Offer]:
    """When picked words are only like an entry, they may be a new name as well as a slip, and she has to say which."""
    if spot.in_table or spot.name not in lists.fills or lists.listing(spot.name).exactly(value.canonical):
        return []
    best = [Offer(entry, "list") for entry in matches(lists, spot, value)]
    near = (replace(value, canonical=name, source="list") for name in lists.listing(spot.name).near(value.canonical, 3))
    offers = distinct([*best, Offer(value), *(Offer(entry, "list") for entry in near)])
    return offers if len(offers) > 1 else []


def for_the_name(lists: Lists, sheet: Sheet, spot: Spot) -> list[Value]:
    """What the lists have for a field, given the name that stands in another."""
    return [
        value
        for name, fills in lists.fills.items()
        if spot.name in fills and not spot.in_table
        for value in lists.going_with(name, sheet.answer(Spot(name)), sheet.document)[spot.name]
    ]


class Filled(NamedTuple):
    fields: dict[str, Answer]
    """Her own decisions, and those that follow from them."""
    owed: list[Spot]
    news: str


def filled(lists: Lists, sheet: Sheet, decided: Mapping[str, Answer]) -> Filled:
    fields, owed, news = dict(decided), [], []
    for name in lists.fills.keys() & decided.keys():
        if decided[name] and (entry := lists.listing(name).exactly(decided[name][0].canonical)):
            fields[name] = (replace(decided[name][0], canonical=entry, source="list"),)
        for other, values in lists.going_with(name, fields[name], sheet.document).items():
            cell, field = sheet.cell(Spot(other)), sheet.schema.fields[other]
            listed = bool(cell) and any(value.source == "list" for value in sheet.answer(Spot(other)))
            hers = isinstance(cell, Settled) and cell.how != "accepted" and bool(cell.answer) and not listed
            standing = sheet.answer(Spot(other))
            if other in decided or other in sheet.drafts or hers:
                continue
            if len(values) > 1 and isinstance(cell, Settled) and standing and standing[0] in values:
                continue
            if values and disputes(field, cell if isinstance(cell, Prediction) else None, values[0]):
                owed.append(Spot(other))
                text = _("{label}: your list has {listed}, but the page has {printed}.")
                news.append(text.format(label=field.label, listed=values[0].canonical, printed=standing[0].canonical))
            elif values:
                # What is printed here, and was taken for the name that stood before, may not go unseen either.
                displaced = any(one.places and one.canonical != values[0].canonical for one in standing if listed)
                fields[other] = (values[0],)
                owed += [Spot(other)] * (len(values) > 1 or displaced)
                news.append(_("{label} {value} from your list.").format(label=field.label, value=values[0].canonical))
            elif listed and not standing[0].places:
                fields[other] = ()
                owed.append(Spot(other))
                news.append(_("{label} was emptied, as your list has none for that.").format(label=field.label))
            elif listed:
                owed.append(Spot(other))
    return Filled(fields, owed, " ".join(news))
