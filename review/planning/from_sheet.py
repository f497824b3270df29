"""Fields from the headings of the spreadsheet that she fills today."""

from dataclasses import replace
from itertools import chain
from typing import get_args

from fieldmark.extraction.fields import FIGURES
from fieldmark.extraction.values import conventions
from fieldmark.extraction.values.characters import bare
from fieldmark.review.planning.guessing import guess_field, only_keyed
from fieldmark.review.planning.plan import Plan
from fieldmark.review.spreadsheets.arrangement import Arrangement
from fieldmark.review.spreadsheets.headed import SAMPLE, Headed
from fieldmark.review.spreadsheets.notation import FILE, Marks, restored
from fieldmark.review.spreadsheets.sheets import FILE_HEADINGS

MOST_FIELDS = 200

_STATES = {"confirmed", "accepted", "to review"}


def plan_from_sheet(sheet: Headed, name: str, locale: str, separator: str = "") -> Plan:
    """The columns that an export adds by itself become no fields."""
    plan, habits = Plan(name, locale), conventions(locale)
    columns = {
        heading: [restored(row[index]) for row in sheet.rows[:SAMPLE] if row[index]]
        for index, heading in enumerate(sheet.headings[:MOST_FIELDS])
    }
    for heading, texts in columns.items():
        owner, _, ending = heading.rpartition("_")
        added = owner in columns and ending in ("unit", "confidence")
        if added or bare(heading) in (FILE, *FILE_HEADINGS) or (heading == "status" and set(texts) <= _STATES):
            continue
        label = heading.replace("_", " ").rstrip(":* ") or heading
        field = guess_field(label[:1].upper() + label[1:], texts, habits)
        if (units := columns.get(f"{heading}_unit")) is not None:
            field = replace(
                field, type="measure", units=tuple(sorted({u for text in units for u in text.split(" | ")} - {"?"}))
            )
        plan.add(replace(field, keyed=only_keyed(label))).heading = heading
    figures = (columns[slot.heading] for slot in plan.slots if slot.field.type in FIGURES)
    decimal = conventions(locale, "\n".join(chain.from_iterable(figures))).decimal
    plan.like_hers = _arrangement(separator, decimal)
    return plan


def _arrangement(separator: str, decimal: str) -> Arrangement:
    """Only a workbook has no separator."""
    for known in get_args(Marks.__annotations__["separator"]):
        if known == separator:
            return Arrangement(marks=Marks(known, "," if decimal == "," else "."))
    return Arrangement(suffix=".xlsx")
