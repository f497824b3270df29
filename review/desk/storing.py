"""The one way in which a decision is stored, and what the desk does next."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import replace

from fieldmark.extraction.answers import Answer
from fieldmark.review.desk import from_lists, reasons
from fieldmark.review.desk.desk import Desk
from fieldmark.review.desk.sheet import Sheet, Spot
from fieldmark.review.documents.lessons import teaches
from fieldmark.review.records import Settled, SettledTable
from fieldmark.review.translation import _


def store(
    desk: Desk,
    seen: Sequence[Spot],
    *,
    fields: Mapping[str, Answer] = {},
    tables: Mapping[str, SettledTable] = {},
    owed: Sequence[Spot] = (),
    stay: bool = False,
    confirm: bool = False,
) -> None:
    """`seen` are the spots that she has now dealt with, and `owed` those that she must still look at."""
    sheet, spot = desk.sheet, desk.spot
    if not sheet:
        return
    fields, unsure, news = from_lists.filled(desk.project.lists, sheet, fields)
    after = _foreseen(sheet, seen, fields, tables, [*owed, *unsure])
    # Text typed in another cell of the row or table is still hers to take or drop.
    after.drafts = {key: text for key, text in sheet.drafts.items() if not (spot and spot in seen and key == spot.key)}
    # A fix on a spot that she chose herself may be the first of several, so it does not end the document.
    last = not stay and not after.stops() and any(stop in seen for stop in sheet.stops())
    last = last and sheet.record.entry.state in ("to review", "set aside")
    pointed = spot if last and spot and _unseen(desk, after, spot) else None
    if pointed and after.printed.hard_to_read(after.places(pointed)):
        after.owed.add(pointed)
        last, news = False, f"{_('This print is hard to read. Check the value, then press Enter.')} {news}".strip()
    confirm = confirm or last
    record = desk.project.decisions.decide(sheet.record, fields=fields, tables=tables, confirm=confirm)

    desk.typing = None
    if spot and spot in seen:
        desk.set_draft(spot, "")
    sheet.overridden, sheet.owed = after.overridden, after.owed
    desk.stored(record)
    if confirm:
        desk.open_next()
        taken = f"{reasons.spot_label(after, pointed)}: {reasons.shown(after.answer(pointed))}" if pointed else ""
        done = _("Confirmed {name}, with {taken}.") if taken else _("Confirmed {name}.")
        news = f"{done.format(name=record.entry.name, taken=taken)} {news}".strip()
    else:
        desk.go_to(spot if stay else next_stop(sheet, spot))
    if news:
        desk.say(news)
    if teaches(record):
        desk.relearn()


def next_stop(sheet: Sheet, spot: Spot | None) -> Spot | None:
    """The first stop from a spot onwards, and round to the top."""
    stops = sheet.stops()
    order = {other: index for index, other in enumerate(sheet.spots)}
    here = order.get(spot, -1) if spot else -1
    return next((stop for stop in stops if order[stop] >= here), stops[0] if stops else None)


def _unseen(desk: Desk, after: Sheet, spot: Spot) -> bool:
    """The value comes straight from the page: no editor has shown her how it was read."""
    answer = after.answer(spot)
    return bool(answer and desk.typing and reasons.shown(answer) != reasons.shown(desk.typing.answer or ()))


def _foreseen(
    sheet: Sheet,
    seen: Sequence[Spot],
    fields: Mapping[str, Answer],
    tables: Mapping[str, SettledTable],
    owed: Sequence[Spot],
) -> Sheet:
    """The sheet as it will be, so that the last decision and the confirmation can be one step, with one undo."""
    after, record = copy(sheet), sheet.record
    decided = {name: Settled(answer, "checked") for name, answer in fields.items()}
    after.update(replace(record, fields={**record.fields, **decided}, tables={**record.tables, **tables}))
    after.owed = (sheet.owed - set(seen)) | set(owed)
    after.override(seen)
    return after
