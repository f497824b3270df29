"""What her keys do to whole documents, and to her own last steps."""

from fieldmark.review.desk import reasons, steps
from fieldmark.review.desk.desk import Desk
from fieldmark.review.records import Entry
from fieldmark.review.translation import _

MOST_TWINS = 100


def resume(desk: Desk, document: str, name: str) -> None:
    """Goes back to where she left off, unless that document has been finished or removed since."""
    entry = desk.project.queue.named(document)
    desk.lineup.refresh()
    if entry and entry.state == "to review":
        desk.open(entry.id, name)
    else:
        desk.open_next()


def leaf(desk: Desk, step: int) -> None:
    """To the next or the previous document in the queue, whatever its state."""
    desk.lineup.refresh()
    if (other := desk.lineup.beside(desk.shown, step)) is not None:
        desk.open(other)


def set_aside(desk: Desk, note: str) -> None:
    if desk.sheet:
        desk.stored(desk.project.decisions.set_aside(desk.sheet.record, note))
        name = desk.sheet.record.entry.name
        desk.open_next()
        desk.relearn()
        desk.say(_("Set {name} aside.").format(name=name))


def reopen(desk: Desk) -> None:
    if desk.sheet:
        desk.stored(desk.project.decisions.reopen(desk.sheet.record))
        desk.open(desk.sheet.record.entry.id)
        desk.relearn()


def removed(desk: Desk, entry: Entry) -> None:
    desk.printed.cache_clear()
    if desk.entry and desk.entry.id == entry.id:
        desk.open_next()
    desk.lineup.drop({entry.id})
    desk.queue_changed.send()
    desk.relearn()
    desk.say(_("Removed {name}.").format(name=entry.name))


def open_guide(desk: Desk) -> None:
    """Shows the same field on the confirmed document that showed where to look."""
    guess = desk.sheet.prediction(desk.spot) if desk.sheet and desk.spot else None
    guide = desk.project.queue.keyed(guess.guide) if guess and guess.guide else None
    if guide and desk.spot:
        _look_at(desk, guide.id, desk.spot.name)
    else:
        desk.say(_("No earlier document guided this value."))


def open_duplicate(desk: Desk) -> None:
    """From there, the same key leads back."""
    twins = [twin.entry.id for twin in desk.project.queue.twins(desk.entry.id, MOST_TWINS)] if desk.entry else []
    if desk.came_from and desk.came_from[0] in twins:
        go_back(desk)
    elif twins:
        _look_at(desk, twins[0], desk.spot_name)
    else:
        desk.say(_("No other document has the same file or the same key fields."))


def _look_at(desk: Desk, document: int, name: str | None) -> None:
    here = (desk.entry.id, desk.spot_name) if desk.entry else None
    desk.open(document, name)
    desk.came_from = here
    desk.changed.send()


def go_back(desk: Desk) -> None:
    if desk.came_from:
        desk.open(*desk.came_from)


def undo(desk: Desk) -> None:
    if desk.typing and desk.typing.touched:
        steps.revert(desk)
    else:
        _reverse(desk, redo=False)


def redo(desk: Desk) -> None:
    _reverse(desk, redo=True)


def _reverse(desk: Desk, *, redo: bool) -> None:
    last, history = desk.project.queue.last_id(), desk.project.history
    news = reasons.reversed_steps(desk.project, redo=redo)
    if reversal := (history.redo if redo else history.undo)():
        parts = desk.project.splitting.parts(reversal.document)
        desk.lineup.put_under(reversal.document, [part for part in parts if part > last])
        desk.open_afresh(reversal.document, reversal.name)
    desk.say(news)


def accept_by_machine(desk: Desk, wanted: bool) -> None:
    desk.project.settings.set("accept", wanted)
    desk.queue_changed.send()
    desk.relearn()
