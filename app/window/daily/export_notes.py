"""What she should know before an export. A note of several lines is a warning with its list."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from fieldmark.review.batches import Batch, Kind
from fieldmark.review.desk import exported
from fieldmark.review.project import Project
from fieldmark.review.spreadsheets.exporting import Outlook
from fieldmark.review.translation import _, ngettext

MOST_NAMED = 30


def about_batch(batch: Batch | None) -> Iterator[str]:
    if not batch:
        yield _("Nothing has been exported yet.")
        return
    yield _("It is written exactly as it went out, with the values and columns that it had then.")
    yield _("{who} exported it to {path}").format(who=batch.who, path=batch.path)
    if batch.removed:
        yield ngettext(
            "{n} of its documents was removed from the project, and is left out.",
            "{n} of its documents were removed from the project, and are left out.",
            batch.removed,
        )


def about_export(
    project: Project, ahead: Outlook, kind: Kind, batches: Sequence[Batch], twins: Mapping[int, int]
) -> Iterator[str]:
    yield from _what_goes_out(ahead, kind)
    if ahead.left:
        yield exported.left_out(ahead.left)
    interrupted = _("Batch {number} was interrupted, and its file is not there. Unless it was posted, write it again.")
    yield from (interrupted.format(number=batch.id) for batch in batches if batch.interrupted)
    if twins:
        yield _duplicates(project, twins)
    if ahead.flagged:
        yield _changed(project, ahead, kind)


def _what_goes_out(ahead: Outlook, kind: Kind) -> Iterator[str]:
    if not ahead.finished:
        yield _("There is nothing to export yet. Confirm a document first.")
    elif kind == "new":
        yield _("None of these has gone out before.") if ahead.new else _("Every confirmed document has gone out.")
    elif kind == "changed":
        corrections = _("These are in your books already. Use the file to correct them, and do not post it as new.")
        yield corrections if ahead.changed else _("No confirmed document has changed since it went out.")
    elif repeated := ahead.finished - len(ahead.new):
        yield ngettext(
            "{n} of these went out before. Do not post it again.",
            "{n} of these went out before. Do not post them again.",
            repeated,
        )
    if kind == "all" and (new := len(ahead.new)):
        yield ngettext("{n} new document then counts as exported.", "{n} new documents then count as exported.", new)


def _duplicates(project: Project, twins: Mapping[int, int]) -> str:
    pairs = list(twins.items())[:MOST_NAMED]
    names = _names(project, [id for pair in pairs for id in pair])
    lines = (_("{name} looks like {other}.").format(name=names.get(id), other=names.get(twin)) for id, twin in pairs)
    return _listed(_("Likely duplicates:"), lines, len(twins))


def _changed(project: Project, ahead: Outlook, kind: Kind) -> str:
    lines = []
    for id, name in _names(project, list(ahead.flagged)[:MOST_NAMED]).items():
        which = _("{name}, batch {number}.").format(name=name, number=ahead.flagged[id].batch)
        lines.append(" ".join([which, *exported.differences(project.schema, ahead.flagged[id])]))
    apart = _("Changed after they went out, and not in this file:")
    return _listed(apart if kind == "new" else _("Changed after they went out:"), lines, len(ahead.flagged))


def _names(project: Project, ids: list[int]) -> dict[int, str]:
    return {entry.id: entry.name for entry in project.queue.entries(ids)}


def _listed(title: str, lines: Iterable[str], count: int) -> str:
    more = [ngettext("{n} more…", "{n} more…", count - MOST_NAMED)] if count > MOST_NAMED else []
    return "\n".join([title, *(f"• {line}" for line in (*lines, *more))])
