"""In a clerk's words: what went out, and what has changed since."""

from typing import Any

from fieldmark.extraction.fields import Schema
from fieldmark.review.batches import Sent
from fieldmark.review.desk.reasons import table_label
from fieldmark.review.translation import _, ngettext

MOST_DIFFERENCES = 3


def in_short(sent: Sent) -> str:
    if sent.flagged:
        return (_("Batch {number}, changed") if sent.differences else _("Batch {number}, reopened")).format(
            number=sent.batch
        )
    return _("Batch {number}").format(number=sent.batch)


def in_full(schema: Schema, sent: Sent) -> str:
    if not sent.flagged:
        return _("Exported in batch {number}. If you change it, correct your books too.").format(number=sent.batch)
    changed = _("Changed after it went out in batch {number}.").format(number=sent.batch)
    return " ".join([changed, *differences(schema, sent)[:MOST_DIFFERENCES]])


def differences(schema: Schema, sent: Sent) -> list[str]:
    lines = []
    for name, before, after in sent.differences:
        if name in schema.fields:
            text = _("{label} went out as {before}, and is now {after}.")
            lines.append(text.format(label=schema.fields[name].label, before=_shown(before), after=_shown(after)))
        else:
            lines.append(_("{label}: the rows are no longer those that went out.").format(label=table_label(name)))
    return lines + [_("It is no longer confirmed.")] * sent.withdrawn


def _shown(values: Any) -> str:
    return " | ".join(map(str, values)) or _("empty")


def left_out(count: int) -> str:
    return ngettext("{n} unconfirmed document is left out.", "{n} unconfirmed documents are left out.", count)
