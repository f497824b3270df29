"""A document's history in a clerk's words: what each step changed, and from what to what."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import NamedTuple

from fieldmark.extraction.fields import Schema
from fieldmark.review.desk.reasons import how_name, name_label, shown, state_name, verdict_name
from fieldmark.review.records import Change, Decided, Ruling, Settled, SettledTable
from fieldmark.review.translation import _, ngettext


class Line(NamedTuple):
    what: str
    how: str
    before: str
    after: str


def lines(schema: Schema, change: Change) -> list[Line]:
    """One, or for a table one for each cell or row that differs."""
    reversal = {"undo": _("Undone"), "redo": _("Redone"), "split": _("Split"), "join": _("Joined")}.get(change.action)
    what = name_label(schema, change.name) if change.name else _("Document")
    how = how_name(change.after.how) if isinstance(change.after, Settled | SettledTable) else ""
    if change.name and change.name in schema.tables and change.action in ("decide", "confirm", "undo", "redo"):
        if edits := list(_edits(schema, change.name, change)):
            return [edit._replace(how=reversal or edit.how) for edit in edits]
        if how == how_name("fixed"):
            how = _("Confirmed")  # The table was fixed, but by an earlier step.
    if isinstance(change.after, Ruling):
        how = verdict_name(change.after)
    before = _described(change.before)
    if change.before is None and change.predicted is not None and not reversal:
        before = shown(change.predicted) or _("Not on this document")
    return [Line(what, reversal or how, before, _described(change.after))]


def _edits(schema: Schema, table: str, change: Change) -> Iterator[Line]:
    columns = schema.tables[table]

    def texts(decided: Decided | Ruling | None) -> list[tuple[str, ...]]:
        grid = (decided if isinstance(decided, SettledTable) else SettledTable(())).grid(change.predicted_table)
        return [tuple(shown(row[name].answer) if name in row else "" for name in columns) for row in grid]

    before, after = texts(change.before), texts(change.after)
    matcher = SequenceMatcher(None, before, after, autojunk=False)
    for tag, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if tag == "equal":
            continue
        for old, new in zip_longest(range(old_start, old_end), range(new_start, new_end)):
            if new is None:
                yield Line(_("Row {row}").format(row=old + 1), _("Deleted"), _row(before[old]), "")
            elif old is None:
                yield Line(_("Row {row}").format(row=new + 1), _("Added"), "", _row(after[new]))
            else:
                for column, was, now in zip(columns.values(), before[old], after[new], strict=True):
                    if was != now:
                        what = _("{column}, row {row}").format(column=column.label, row=new + 1)
                        yield Line(what, how_name("fixed"), was or _("Empty"), now or _("Empty"))


def _row(cells: tuple[str, ...]) -> str:
    return " · ".join(filter(None, cells)) or _("Empty")


def _described(decided: Decided | Ruling | None) -> str:
    if isinstance(decided, Ruling):
        return f"{verdict_name(decided)} – {decided.text}"
    if isinstance(decided, Settled):
        return shown(decided.answer) or _("Not on this document")
    if isinstance(decided, SettledTable):
        count = len(decided.rows)
        return ngettext("{n} row", "{n} rows", count) if decided.whole else _("Down to row {n}").format(n=count)
    return ": ".join(filter(None, (state_name(decided.state), decided.note))) if decided else ""
