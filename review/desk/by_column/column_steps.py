"""What her keys do in a review by column. A fix is stored at once, and the rest of a screenful as one step."""

from collections.abc import Callable, Mapping

from fieldmark.extraction.answers import Answer
from fieldmark.review import columns
from fieldmark.review.columns import Verdict
from fieldmark.review.desk import from_lists, steps
from fieldmark.review.desk.by_column.screenful import Screenful, number_of
from fieldmark.review.desk.reasons import expected, reversed_steps
from fieldmark.review.desk.sheet import Sheet
from fieldmark.review.records import Settled
from fieldmark.review.translation import _, ngettext


def to_confirm(screen: Screenful) -> list[Sheet]:
    """Those that Enter would settle. A field that is only keyed has no value to agree with until she types one."""
    return [
        sheet
        for sheet in screen.sheets
        if number_of(sheet) not in screen.skipped
        and (cell := sheet.cell(screen.column))
        and (screen.column in sheet.owed or not (isinstance(cell, Settled) or sheet.field(screen.column).keyed))
    ]


def enter(screen: Screenful, drawn: Callable[[Sheet], bool]) -> None:
    """Takes what she typed or chose. With nothing typed, it confirms the screenful."""
    if screen.typing and screen.typing.touched:
        if take_typed(screen) and not screen.typing.field.many:
            _on_to_next(screen)
    else:
        _confirm(screen, drawn)


def _confirm(screen: Screenful, drawn: Callable[[Sheet], bool]) -> None:
    sheets = to_confirm(screen)
    if typed := [sheet for sheet in sheets if screen.name in sheet.drafts]:
        screen.stand_at(screen.sheets.index(typed[0]))
        screen.say(_("You typed something here. Enter takes it, and Esc drops it."))
    elif not all(map(drawn, sheets)):
        screen.say(_("Not every crop is there yet. Look at them, and press Enter again."))
    else:
        stored = _store(
            screen, {sheet: Verdict(sheet.record, {screen.name: sheet.answer(screen.column)}) for sheet in sheets}
        )
        finished = sum(sheet.record.entry.state == "confirmed" for sheet in screen.sheets)
        screen.skipped.update(number_of(one) for one in screen.sheets if screen.name not in one.record.fields)
        overtaken = {number_of(sheet) for sheet in sheets} - {number_of(sheet) for sheet in stored}
        screen.skipped -= overtaken
        screen.come_again(overtaken)
        screen.turn()
        said = [ngettext("Confirmed {n} value.", "Confirmed {n} values.", len(stored))] if stored else []
        if finished:
            said.append(ngettext("{n} document is finished.", "{n} documents are finished.", finished))
        screen.say(" ".join(said))


def _store(screen: Screenful, verdicts: Mapping[Sheet, Verdict]) -> list[Sheet]:
    records = columns.settle(screen.project, list(verdicts.values()))
    stored = [sheet for sheet in verdicts if number_of(sheet) in records]
    screen.typing = None
    for sheet in stored:
        sheet.update(records[number_of(sheet)])
        sheet.drafts.pop(screen.name, None)
        sheet.owed.discard(screen.column)
        screen.skipped.discard(number_of(sheet))
    if names := ", ".join(sheet.record.entry.name for sheet in verdicts if sheet not in stored):
        text = _("Changed meanwhile in another window or by an import, so your value was not stored: {names}")
        screen.say(text.format(names=names), trouble=True)
    screen.queue_changed.send()
    screen.relearn()
    return stored


def fix(screen: Screenful, answer: Answer) -> bool:
    """A name from her list brings the fields that go with it, as it does on the document."""
    if not (sheet := screen.sheet):
        return False
    fields, owed, news = from_lists.filled(screen.project.lists, sheet, {screen.name: answer})
    if stored := _store(screen, {sheet: Verdict(sheet.record, fields, may_finish=not owed)}):
        screen.stand_at(screen.at)
        look = _("Open {name} to check that.").format(name=sheet.record.entry.name) if owed else ""
        screen.say(f"{news} {look}".strip(), trouble=bool(owed))
    else:
        screen.reload()
    return bool(stored)


def take_typed(screen: Screenful) -> bool:
    """Says whether she may leave: what she typed is stored, or she typed nothing."""
    typing = screen.typing
    if not (typing and typing.touched):
        return True
    if typing.answer is None:
        screen.say(expected(typing))
        return False
    return fix(screen, typing.answer)


def _on_to_next(screen: Screenful) -> None:
    """A value that fails a rule keeps her there, so that she sees why."""
    if screen.sheet and screen.column not in screen.sheet.failures:
        screen.stand_at(screen.at + 1)


def take_offer(screen: Screenful, index: int) -> None:
    if screen.typing and index < len(screen.typing.offers):
        screen.typing.index = index
        enter(screen, lambda sheet: False)


def mark_absent(screen: Screenful) -> None:
    if fix(screen, ()):
        _on_to_next(screen)


def go_to(screen: Screenful, index: int) -> None:
    if 0 <= index < len(screen.sheets) and index != screen.at and take_typed(screen):
        screen.stand_at(index)


def tab(screen: Screenful, step: int) -> None:
    if screen.sheets:
        go_to(screen, (screen.at + step) % len(screen.sheets))


def arrow(screen: Screenful, step: int, across: int) -> None:
    """Up and down lead through the offers while she types, and otherwise through the rows of crops."""
    if screen.typing and screen.typing.touched:
        screen.typing.move(step)
        screen.typed.send()
    else:
        go_to(screen, screen.at + step * across)


def skip(screen: Screenful) -> None:
    """Leaves this one out of the screenful, or takes it in again."""
    if screen.sheet and screen.name not in screen.sheet.record.fields:
        steps.revert(screen)
        screen.skipped ^= {number_of(screen.sheet)}
        screen.stand_at(screen.at + (number_of(screen.sheet) in screen.skipped))


def skip_all(screen: Screenful) -> None:
    if screen.sheets:
        screen.skipped.update(number_of(one) for one in screen.sheets if screen.name not in one.record.fields)
        screen.turn()


def following_field(screen: Screenful, step: int, *, open_only: bool) -> str:
    """Round to this one again, if no other is open."""
    counts = columns.count_open(screen.project)
    names = list(counts)[::step]
    here = names.index(screen.name) + 1
    return next((name for name in (*names[here:], *names[:here]) if counts[name] or not open_only), "")


def reverse(screen: Screenful, redo: bool) -> bool:
    """Undoes or redoes, and shows the screenful again. Says False of a step that was about no field."""
    history = screen.project.history
    if not redo and screen.typing and screen.typing.touched:
        steps.revert(screen)
        return True
    places = list(history.next_steps(undone=redo).values())
    name = places[0].name if places else None
    news = reversed_steps(screen.project, redo=redo)
    if not places:
        screen.say(news)
        return True
    if name is None or name not in screen.project.schema.fields:
        return False
    try:
        (history.redo if redo else history.undo)()
    finally:
        if name != screen.name:
            screen.begin(name)
        screen.reload([place.document for place in places])
        screen.queue_changed.send()
        screen.relearn()
    screen.say(news)
    return True
