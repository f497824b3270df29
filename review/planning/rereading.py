"""Gives a settled value the form of a field's new type."""

import re
from collections.abc import Callable
from dataclasses import replace

from fieldmark.extraction.answers import Value
from fieldmark.extraction.fields import FIGURES, Field
from fieldmark.extraction.values import Conventions, parse, parse_typed, same
from fieldmark.review.records import Settled


def reads_alike(old: Field, new: Field) -> bool:
    """Every value of the old field is one of the new, in the same form."""
    keys = ("type", "choices", "units", "credits_positive")
    return all(getattr(old, key) == getattr(new, key) for key in keys) and new.many >= old.many


def reread(settled: Settled, old: Field, new: Field, habits: Callable[[], Conventions]) -> Settled | None:
    """None when it does not fit. `habits` gives the document's conventions, which cost a reading of its words."""
    if reads_alike(old, new) or not settled.answer:
        return settled
    values: dict[str, Value] = {}
    for value in settled.answer:
        canonical = _canonical(value, old, new, habits())
        if canonical is None:
            return None
        values.setdefault(canonical, replace(value, canonical=canonical))
    return replace(settled, answer=tuple(values.values())) if new.many or len(values) == 1 else None


def _canonical(value: Value, old: Field, new: Field, habits: Conventions) -> str | None:
    # Print that she has corrected, or replaced from a list, is not what she decided.
    as_printed = parse(old, value.printed, habits) if value.source == "page" else None
    printed = value.printed if as_printed and same(old, as_printed, value.canonical) else ""
    if old.type == new.type == "amount" and printed:
        return parse(new, printed, habits)
    if old.type in FIGURES and new.type in FIGURES:
        # A number would lose the sign of "(12.50)", and the size of "$1.5 million".
        return parse_typed(new, value.canonical, replace(habits, decimal="."))
    if old.type == "text" and printed and new.type != "text":
        # Words may stand beside a date or a sum of money, but the 12 of "Harbour Road 12" is no value by itself.
        telling = new.type == "date" or (new.type == "amount" and re.search(r"\d[.,]\d\d\b", printed))
        whole = parse_typed(new, value.canonical.rpartition(": ")[2], habits)
        return whole or (parse(new, value.canonical, habits) if telling else None)
    if old.type in ("text", "code", "checkbox") or old.type == new.type:
        return parse_typed(new, value.canonical, habits) or (parse_typed(new, printed, habits) if printed else None)
    # Spelled as the document would, so that it is read as the same figure if the type is changed back.
    spelled = value.canonical.replace(".", habits.decimal or ".", 1) if old.type in FIGURES else value.canonical
    return parse_typed(new, printed, habits) or parse_typed(new, spelled, habits)
