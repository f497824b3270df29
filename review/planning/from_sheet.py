"""Fields from the headings of the spreadsheet that she fills today."""

from dataclasses import replace

from fieldmark.extraction.values import conventions
from fieldmark.extraction.values.characters import bare
from fieldmark.review.planning.guessing import guess_field, only_keyed
from fieldmark.review.planning.plan import Plan
from fieldmark.review.spreadsheets.headed import Headed
from fieldmark.review.spreadsheets.notation import FILE, restored
from fieldmark.review.spreadsheets.sheets import FILE_HEADINGS

SAMPLE = 200
"""Rows that types are guessed from."""
MOST_FIELDS = 200

_STATES = {"confirmed", "accepted", "to review"}


def plan_from_sheet(sheet: Headed, name: str, locale: str) -> Plan:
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
        plan.add(replace(field, keyed=only_keyed(label)))
    return plan
