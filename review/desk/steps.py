"""What her keys do to the spot that she is on. Each step is stored before the screen moves."""

from fieldmark.extraction.answers import Answer
from fieldmark.review.desk import tables
from fieldmark.review.desk.desk import Desk
from fieldmark.review.desk.reasons import expected, still_looking
from fieldmark.review.desk.sheet import Sheet, Spot
from fieldmark.review.desk.storing import store
from fieldmark.review.translation import _


def enter(desk: Desk) -> None:
    """Confirms what the editor shows and goes to the next stop. After the last, it confirms the document."""
    sheet, typing = desk.sheet, desk.typing
    if not sheet:
        desk.open_next()
    elif not typing:
        if stops := sheet.stops():
            desk.go_to(stops[0])
        else:
            confirm_document(desk)
    elif typing.answer is None:
        desk.say(expected(typing))
    elif typing.touched:
        (amend if typing.field.many and typing.answer else settle)(desk, typing.answer)
    elif sheet.awaits_values(typing.spot):
        desk.say(still_looking())
    elif typing.spot.in_table:
        tables.confirm_row(desk)
    else:
        settle(desk, typing.answer)


def settle(desk: Desk, answer: Answer, *, stay: bool = False) -> None:
    """Stores an answer for the spot that she is on."""
    if not (desk.sheet and desk.spot):
        return
    if desk.spot.in_table:
        tables.set_cell(desk, answer, stay=stay)
    else:
        store(desk, [desk.spot], fields={desk.spot.name: answer}, stay=stay)


def amend(desk: Desk, answer: Answer) -> None:
    """Stores an answer that she may go on changing. A stop remains one until she confirms it."""
    sheet, spot = desk.sheet, desk.spot
    if sheet and spot:
        stop = spot in sheet.stops()
        settle(desk, answer, stay=True)
        if stop:
            sheet.owed.add(spot)
            desk.changed.send()


def take_offer(desk: Desk, index: int) -> None:
    if desk.typing and index < len(desk.typing.offers):
        desk.typing.index = index
        enter(desk)


def arrow(desk: Desk, step: int) -> None:
    """Up and down lead through the other readings, or through the rows while nothing is typed in a table."""
    if not desk.typing:
        visit(desk, step)
    elif desk.typing.spot.in_table and desk.typing.text is None:
        tables.move(desk, rows=step)
    else:
        desk.typing.move(step)
        desk.typed.send()


def mark_absent(desk: Desk) -> None:
    settle(desk, ())


def remove_value(desk: Desk, index: int) -> None:
    """Takes one value out of a field that has several."""
    if desk.sheet and desk.spot and (values := list(desk.sheet.answer(desk.spot))):
        del values[index]
        amend(desk, tuple(values))


def revert(desk: Desk) -> None:
    """Forgets what she has typed."""
    if desk.typing:
        desk.type(None)
        desk.go_to(desk.spot)


def visit(desk: Desk, step: int) -> None:
    """Tab: on to the next spot whatever its state, taking a typed value along as any form does."""
    if not desk.sheet:
        return
    spot = desk.spot
    if desk.typing and desk.typing.touched and desk.typing.answer is not None:
        settle(desk, desk.typing.answer, stay=True)
    spots: list[Spot | None] = [None, *desk.sheet.spots]
    if spot and desk.sheet.is_end(spot):
        spot = desk.sheet.end_of(spot.name)
    desk.go_to(spots[(spots.index(spot) + step) % len(spots)])


def confirm_document(desk: Desk) -> None:
    """Confirms all as it is shown, unless that would lose typed text or pass a failed rule unseen."""
    sheet, typing = desk.sheet, desk.typing
    if not sheet:
        return
    if typing and typing.answer is None:
        desk.say(expected(typing))
        return
    if typing and typing.touched and typing.answer is not None:
        settle(desk, typing.answer, stay=True)
    if hindrance := _hindrance(sheet):
        desk.go_to(hindrance[0])
        desk.say(hindrance[1])
    elif sheet.record.entry.state == "confirmed":
        desk.open_next()
    else:
        store(desk, [], confirm=True)


def _hindrance(sheet: Sheet) -> tuple[Spot, str] | None:
    for spot in sheet.stops():
        if spot.key in sheet.drafts:
            return spot, _("You typed something here. Enter takes it, and Esc drops it.")
        if sheet.unheeded(spot):
            sheet.override(list(sheet.failures))
            return spot, _("A rule fails. Fix it, or confirm the document again to let it stand.")
        if sheet.awaits_values(spot):
            return spot, still_looking()
    return None
