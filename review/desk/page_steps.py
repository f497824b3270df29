"""What her keys do to a document's pages: splitting, joining and turning."""

from collections.abc import Sequence

from fieldmark.extraction.splitting.proposals import Proposal, Sign
from fieldmark.review.desk import reasons
from fieldmark.review.desk.desk import Desk
from fieldmark.review.desk.document_steps import reopen
from fieldmark.review.records import Settled
from fieldmark.review.translation import _, ngettext

SIGNS: dict[Sign, str] = {
    "numbered first": _("It is numbered as page 1."),
    "after the last": _("The page before is numbered as the last."),
    "before a second": _("The next page is numbered as page 2."),
    "after a blank": _("A blank page stands before it."),
    "like a first page": _("It looks like the first page of another document."),
    "another reference": _("It has another number in its head than the page before."),
    "another date": _("It has another date than the page before."),
    "another letterhead": _("It has another letterhead than the page before."),
    "another paper": _("It is on paper of another size."),
    "title": _("It has a title, such as “Invoice”."),
    "greeting": _("It opens a letter."),
    "after a total": _("The page before ends with a total."),
    "after a signature": _("The page before is signed."),
    "whole in itself": _("It has a title, a date and a total of its own."),
}


def why(proposal: Proposal) -> list[str]:
    return [SIGNS[sign] for sign in proposal.signs]


def split(desk: Desk, starts: Sequence[int]) -> None:
    """She stays with the first part, and the others follow it in the list."""
    if not (entry := desk.entry):
        return
    desk.keep_draft()
    parts = desk.project.splitting.split(entry.id, starts)
    desk.lineup.put_under(entry.id, parts[1:])
    desk.open_afresh(entry.id)
    done = ngettext("Split {name} into {n} document.", "Split {name} into {n} documents.", len(parts))
    desk.say(f"{done.format(name=entry.name)} {_('Ctrl+Z takes it back.')}")
    if desk.project.batches.sent(entry.id):
        warning = _("{name} has gone out in an export. Its later parts will go out as new, so check your books.")
        desk.say(warning.format(name=entry.name), trouble=True)


def join(desk: Desk) -> None:
    """With the part before it, or the first part with the one after it."""
    if not (entry := desk.entry):
        return
    splitting = desk.project.splitting
    pairs = [(splitting.before(entry.id), entry.id)]
    pairs += [(entry.id, part) for part in splitting.parts(entry.id) if splitting.before(part) == entry.id]
    for first, second in pairs:
        if first is not None:
            _join(desk, [first, second])
            return
    desk.say(_("Only the parts of a document that was split can be joined, and none stands next to this one."))


def join_all(desk: Desk) -> None:
    if desk.entry and len(parts := desk.project.splitting.parts(desk.entry.id)) > 1:
        _join(desk, parts)
    else:
        desk.say(_("This document has not been split."))


def _join(desk: Desk, parts: Sequence[int]) -> None:
    desk.keep_draft()
    displaced = desk.project.splitting.join(parts)
    desk.lineup.drop(set(parts[1:]))
    desk.open_afresh(parts[0])
    desk.say(f"{ngettext('Joined {n} part.', 'Joined {n} parts.', len(parts))} {_('Ctrl+Z takes it back.')}")
    fields = desk.project.schema.fields
    values = [
        f"{fields[one.name].label} {reasons.shown(one.decision.answer)}"
        for one in displaced
        if one.name in fields and isinstance(one.decision, Settled)
    ]
    if values:
        text = _("The parts had different values. These gave way, and come back if you split it again: {values}")
        desk.say(text.format(values="; ".join(values[:5]) + "; …" * (len(values) > 5)), trouble=True)


def turn(desk: Desk, page: int, clockwise: int) -> None:
    if desk.sheet and desk.entry:
        desk.project.turning.turn(desk.entry.id, page, clockwise)
        desk.sheet.printed.turn(desk.project.turning.of(desk.entry.id))
        desk.printed.cache_clear()


def read_anew(desk: Desk, documents: Sequence[int]) -> None:
    if not documents:
        return
    desk.printed.cache_clear()
    if desk.shown is not None and desk.shown in documents:
        desk.open_afresh(desk.shown, desk.spot_name)
        if desk.entry and desk.entry.state == "set aside":
            reopen(desk)  # Values are predicted only for what is to review.
    desk.relearn()
    desk.say(_("Read the page again, the way you turned it. What you decided stays."))
