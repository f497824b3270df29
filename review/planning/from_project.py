"""A plan of the fields that a project, a preset or a fields file already has."""

from copy import copy

from fieldmark.extraction.fields import Schema
from fieldmark.review.planning.plan import Backing, Plan, slots_of
from fieldmark.review.planning.rule_wording import heard
from fieldmark.review.project import Project

REMOVED_FIELDS = "removed fields"
"""The setting that holds them, so that they can be brought back."""


def plan_from_schema(schema: Schema) -> Plan:
    plan = Plan(schema.name, schema.locale, slots_of(schema))
    plan.rules = [heard(plan, rule, by_label=False) for rule in schema.rules]
    return plan


def plan_of(project: Project) -> Plan:
    """The project's fields with their lists, and those that were removed. It loads the lists' rows."""
    plan = plan_from_schema(project.schema)
    plan.edition = project.edition
    named = {slot.field.name: slot for slot in plan.slots}
    for slot in slots_of(Schema.from_described(project.settings.get(REMOVED_FIELDS, Schema().described()))):
        if slot.field.name not in named:
            plan.slots.append(named.setdefault(slot.field.name, slot))
            slot.removed, columns, slot.columns = True, slot.columns, []
        else:
            columns = slot.columns
        for column in columns:
            column.table, column.removed = named[slot.field.name], column.field.name.endswith("]")
            named[slot.field.name].columns.append(column)
    plan.slots.sort(key=lambda slot: slot.is_table)
    for slot in plan.everything():
        slot.origin = copy(slot)
    for name, links in project.lists.fills.items():
        fills = {named[other]: heading for other, heading in links.items()}
        named[name].backing = Backing(project.lists.listing(name), fills)
    return plan
