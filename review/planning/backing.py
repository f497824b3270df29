"""Matches a list's columns with fields."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from rapidfuzz import fuzz

from fieldmark.extraction.engines.ranker import vocabulary
from fieldmark.extraction.values import conventions
from fieldmark.review.lists.listing import Listing, key_of
from fieldmark.review.planning.guessing import guess_field, only_keyed
from fieldmark.review.planning.plan import LISTABLE, Backing, Plan, Slot
from fieldmark.review.spreadsheets.headed import SAMPLE, Headed

LIKE = 85


def listable(plan: Plan) -> list[Slot]:
    """Likeliest first."""
    slots = [slot for slot in plan.fields() if slot.field.type in LISTABLE and not slot.field.many]
    return sorted(slots, key=lambda slot: (not _words(slot.field.label) & vocabulary.SELLER, slot.field.type != "text"))


def fillable(plan: Plan, slot: Slot) -> list[Slot]:
    return [other for other in plan.fields() if other is not slot]


def _words(text: str) -> set[str]:
    return set(key_of(text).split())


def _likeness(slot: Slot, heading: str) -> float:
    """All words for a number count as one, so that "VAT no." is "VAT number"."""

    def spelled(text: str) -> str:
        return " ".join("no" if word in vocabulary.NUMBER else word for word in key_of(text).split())

    return max(fuzz.token_sort_ratio(spelled(own), spelled(heading)) for own in (slot.field.label, slot.field.name))


def own_heading(slot: Slot, headed: Headed) -> str:
    """The column that it had before, or that is called like it and holds its kind of value."""
    if slot.backing and slot.backing.listing.heading in headed.headings:
        return slot.backing.listing.heading

    def fitness(index: int) -> tuple[bool, bool, bool, int]:
        heading, texts = headed.headings[index], [row[index] for row in headed.rows[:SAMPLE] if row[index]]
        kind = guess_field(heading, texts, conventions("en")).type
        named = bool(_words(heading) & (vocabulary.NAME | vocabulary.SELLER | _words(slot.field.label)))
        return bool(texts) and kind == slot.field.type, _likeness(slot, heading) >= LIKE, named, -index

    return headed.headings[max(range(len(headed.headings)), key=fitness)] if headed.headings else ""


def likely_fills(plan: Plan, slot: Slot, headings: Sequence[str]) -> dict[str, Slot]:
    """As they were, and else by name. A field that she left unfilled stays so."""
    before = slot.backing.fills if slot.backing else {}
    known = slot.backing.listing.columns if slot.backing else {}
    fills = {heading: other for other, heading in before.items() if heading in headings and not other.removed}
    for other in fillable(plan, slot):
        free = [heading for heading in headings if heading not in fills and heading not in known]
        best = max(free, key=lambda heading: _likeness(other, heading), default=None)
        if best and other not in fills.values() and _likeness(other, best) >= LIKE:
            fills[best] = other
    return fills


def lost_fills(slot: Slot, fills: Mapping[str, Slot]) -> str:
    before = slot.backing.fills if slot.backing else {}
    return ", ".join(other.field.label for other in before if not other.removed and other not in fills.values())


def back(plan: Plan, slot: Slot, listing: Listing, fills: Mapping[str, Slot | None]) -> None:
    """A column that fills None gets a new field. That is only keyed, unless it is a number that documents print."""
    slot.backing, last = Backing(listing, {}), slot
    for heading, other in fills.items():
        if not other:
            texts = [text for text in listing.columns[heading][:SAMPLE] if text]
            field = guess_field(heading, texts, conventions(plan.locale))
            printed = _words(heading) & (vocabulary.TAX | {"iban", "bic", "cnpj", "siret", "abn", "gstin"})
            kind = "code" if field.type == "number" and all(map(str.isdigit, texts)) else field.type
            keyed = only_keyed(heading) or not (printed and kind == "code")
            other = last = plan.add(replace(field, type=kind, keyed=keyed, many=False), after=last)
        slot.backing.fills[other] = heading
