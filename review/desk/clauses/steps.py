"""What her keys do in the Clauses view."""

from dataclasses import replace

from fieldmark.review.clauses.points import Point
from fieldmark.review.desk.clauses.desk import ClauseDesk
from fieldmark.review.desk.desk import Desk
from fieldmark.review.records import Ruling
from fieldmark.review.translation import _, ngettext


def switch(clauses: ClauseDesk) -> None:
    """Between the fields and the clauses of the same document."""
    desk = clauses.desk
    desk.checking = desk.away or not (desk.checking and desk.project.has_fields)
    desk.away = False
    if shown := clauses.entry or desk.entry:
        desk.open(shown.id)
    elif desk.checking:
        desk.lineup.refresh()
        desk.open(next(clauses.following(), desk.lineup.beside(None, 1)))
    else:
        desk.open_next()
    if not desk.project.has_fields:
        desk.say(_("This project has no fields, so its clauses are all there is to review."))


def move(clauses: ClauseDesk, step: int) -> None:
    """Through the list, whatever has been decided."""
    if points := clauses.points:
        row = points.index(clauses.point) + step if clauses.point in points else min(step, 0)
        clauses.go_to(points[row % len(points)].finding)


def go_on(clauses: ClauseDesk) -> None:
    """Enter decides nothing: an accepted wording is passed on every contract, so accepting has a key of its own."""
    if clauses.visit:
        clauses.go_to(clauses.point.finding if clauses.point else None)
    elif clauses.open_points == [clauses.point]:
        clauses.desk.say(_("This is the last open finding. A accepts it, and F flags it."))
    elif clauses.open_points:
        _to_the_next_open(clauses)
    elif clauses.unchecked and not clauses.desk.project.has_fields:
        _pass_over(clauses)
    elif clauses.checked or clauses.failed or (clauses.entry and clauses.entry.state == "reference"):
        finish(clauses)


def _pass_over(clauses: ClauseDesk) -> None:
    """It may have findings once more contracts are in, and a contract that is done would not come up again."""
    if entry := clauses.entry:
        clauses.desk.open_next()
        if entry.state == "to review":
            clauses.desk.say(_("{name} has not been checked, and stays to review.").format(name=entry.name))


def _to_the_next_open(clauses: ClauseDesk) -> None:
    points = clauses.points
    below = points.index(clauses.point) + 1 if clauses.point in points else 0
    clauses.go_to(next((point.finding for point in points[below:] + points[:below] if not point.ruling), None))


def finish(clauses: ClauseDesk) -> None:
    """Findings that are still open stay open. Where there are fields, only their review confirms a document."""
    desk, entry = clauses.desk, clauses.entry
    if clauses.visit:
        clauses.go_to(None)
    if not (entry and desk.sheet):
        return
    if entry.state == "reference":
        desk.open_next()
    elif not desk.project.has_fields:
        if not (clauses.checked or clauses.failed):
            _pass_over(clauses)
            return
        done = _done(clauses).format(name=entry.name)
        desk.stored(desk.project.decisions.decide(desk.sheet.record, confirm=True))
        desk.open_next()
        desk.say(done)
    elif (following := next(clauses.following(), None)) is not None:
        desk.open(following)
    else:
        desk.say(_("No other contract in the list has an open finding."))


def _done(clauses: ClauseDesk) -> str:
    if clauses.unchecked:
        return _("{name} is marked as done, though Fieldmark has not checked it.")
    if left := len(clauses.open_points):
        return ngettext("{name} is done, with {n} open finding.", "{name} is done, with {n} open findings.", left)
    return _("Checked {name}.")


def accept(clauses: ClauseDesk, *, everywhere: bool = False) -> None:
    if (point := clauses.point) and point in clauses.points:
        _rule(clauses, point, replace(point.ruled("accepted", ""), everywhere=everywhere))
        _to_the_next_open(clauses)
    else:
        clauses.desk.say(_("This sentence is no finding, so there is nothing to accept."))


def accept_everywhere(clauses: ClauseDesk) -> None:
    """A missing clause is then asked of no contract."""
    accept(clauses, everywhere=True)


def flag(clauses: ClauseDesk, point: Point | None = None, note: str | None = None) -> None:
    """A note takes a while to write, so it comes with the point that it was begun on."""
    if point := point or clauses.point:
        _rule(clauses, point, point.ruled("flagged", point.note if note is None else note))
        _to_the_next_open(clauses)


def withdraw(clauses: ClauseDesk) -> None:
    if (point := clauses.point) and point.ruling:
        _rule(clauses, point, None)


def _rule(clauses: ClauseDesk, point: Point, ruling: Ruling | None) -> None:
    if clauses.entry:
        clauses.desk.project.rulings.give(clauses.entry.id, ruling, clauses.rulings, point.name)
        clauses.reload()
        clauses.go_to(point.finding)


def open_usual(clauses: ClauseDesk) -> None:
    """Shows a contract that has the usual wording, at that sentence. The same key then leads on to the next such."""
    desk, usual = clauses.desk, clauses.point.finding.usual if clauses.point else None
    present = {
        entry.id for entry in desk.project.queue.entries([one.contract for one in usual.sources] if usual else [])
    }
    sources = [one for one in usual.sources if one.contract in present] if usual else []
    if not sources:
        desk.say(_("No other contract has a wording like this one."))
        return
    clauses.visit = sources[(sources.index(clauses.visit) + 1) % len(sources) if clauses.visit in sources else 0]
    desk.open(clauses.visit.contract)


def show_weaker(clauses: ClauseDesk) -> None:
    clauses.weaker = not clauses.weaker
    clauses.reload()


def switch_reference(desk: Desk) -> None:
    if not desk.sheet:
        return
    record, decisions = desk.sheet.record, desk.project.decisions
    if record.entry.state == "reference":
        desk.stored(decisions.reopen(record))
        desk.open_afresh(record.entry.id, None)
        desk.say(_("{name} is back in the list, to be reviewed.").format(name=record.entry.name))
    else:
        desk.stored(decisions.make_reference(record))
        desk.open_next()
        desk.lineup.drop({record.entry.id})
        desk.relearn()
        desk.say(_("{name} is now a reference contract. The filter lists those.").format(name=record.entry.name))
