"""Taking values from the page, with the mouse or the word cursor: captured, confirmed and on, in one action."""

from collections.abc import Sequence
from dataclasses import dataclass

from fieldmark.extraction.answers import Value
from fieldmark.extraction.geometry import Place
from fieldmark.review.desk import from_lists, steps, tables
from fieldmark.review.desk.completion import options
from fieldmark.review.desk.desk import Desk
from fieldmark.review.desk.dividing import divide
from fieldmark.review.desk.picking import whole_value
from fieldmark.review.translation import _


@dataclass(frozen=True)
class Pick:
    """What lies under the pointer, for the spot that she is on."""

    places: tuple[Place, ...]
    words: tuple[int, ...] = ()
    value: Value | None = None
    """None when the words do not read as the field's type."""


def pick_word(desk: Desk, word: int) -> Pick | None:
    """The whole value that a word belongs to."""
    if desk.marker:
        return desk.marker.pick_word(word)
    if not (typing := desk.typing):
        return None
    sheet = typing.sheet
    if typing.nearby and typing.field.type == "text" and sheet.printed.prose.sentence(word):
        # A long description passes for prose, of which a click would take only a name.
        value = typing.nearby.line_at(word)
    else:
        value = whole_value(sheet.printed, typing.field, word, sheet.readings(typing.spot), typing.earlier)
    return Pick(value.places, (word,), value) if value else pick_words(desk, [word])


def pick_words(desk: Desk, words: Sequence[int], region: Place | None = None) -> Pick | None:
    """Exactly these words, or else the region in which none was read."""
    if desk.marker:
        return desk.marker.pick_words(words)
    if not (typing := desk.typing):
        return None
    if not words:
        return Pick((region,)) if region else None
    spans = typing.sheet.document.spans(words)
    return Pick(typing.sheet.document.places(spans), tuple(words), typing.sheet.printed.read(typing.field, spans))


def take(desk: Desk, pick: Pick | None) -> None:
    if desk.marker:
        desk.marker.take(pick)
        return
    if not (typing := desk.typing):
        desk.say(_("Choose a field first, with Tab or a click on it."))
        return
    if not pick:
        return
    sheet, spot = typing.sheet, typing.spot
    standing = [value.canonical for value in sheet.answer(spot)]
    if sheet.is_end(spot) and len(row := divide(sheet.printed, sheet.schema.tables[spot.name], pick.words)) > 1:
        tables.add_row(desk, row)
    elif not pick.value:
        typing.box = pick.places
        text = sheet.document.printed(sheet.document.spans(pick.words))
        desk.type(None if options(typing.field) else text or None)
        desk.changed.send()
        desk.say(_("That could not be read as a value. Type the value, and it will keep this box."))
    elif typing.field.many and pick.value.canonical in standing:
        steps.remove_value(desk, standing.index(pick.value.canonical))
    elif offers := from_lists.to_choose_from(desk.project.lists, spot, pick.value):
        typing.box = ()
        typing.type(pick.value.canonical)
        typing.offers, typing.index = offers, 0
        desk.changed.send()
        desk.say(_("That is like an entry in your list, but not the same. Enter takes the marked one."))
    else:
        typing.box = ()
        (steps.amend if typing.field.many else steps.settle)(desk, typing.answer_with(pick.value))


def extend(desk: Desk, words: Sequence[int]) -> None:
    """Adds words to the value that stands, or takes them out of it, and stays there for more."""
    if desk.marker:
        desk.marker.extend(words)
        return
    if not (typing := desk.typing):
        return
    *kept, last = typing.sheet.answer(typing.spot) or (Value(""),)
    chosen = sorted(set(typing.sheet.document.words_at(last.places)) ^ set(words))
    pick = pick_words(desk, chosen)
    if pick and not pick.value:
        take(desk, pick)
    else:
        steps.amend(desk, (*kept, pick.value) if pick and pick.value else tuple(kept))
