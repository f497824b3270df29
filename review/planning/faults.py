"""What keeps a plan from being saved, in a clerk's words and at the place where she can mend it."""

from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from fieldmark.extraction.fields import FieldsError
from fieldmark.extraction.fields_file import ONLY_FOR, check_schema
from fieldmark.extraction.rules.demands import compiled
from fieldmark.extraction.rules.rule import RuleError
from fieldmark.extraction.values import conventions, expected
from fieldmark.extraction.values.characters import bare
from fieldmark.review.planning import rule_wording
from fieldmark.review.planning.keys import limit_field
from fieldmark.review.planning.plan import LISTABLE, Plan, Slot, kept
from fieldmark.review.translation import _


class Fault(NamedTuple):
    place: Slot | int | None
    """A slot, or the index of a rule."""
    text: str


def faults(plan: Plan) -> list[Fault]:
    found = [Fault(slot, text) for slot in plan.everything() if not slot.gone for text in slot_faults(plan, slot)]
    live = plan.live_rules()
    for index, rule in enumerate(plan.rules):
        if rule in live and (text := rule_wording.fault(plan, rule)):
            found.append(Fault(index, text))
    if not found:
        try:
            check_schema(plan.schema().described(), plan.name or _("Fields"))
        except FieldsError as error:
            found.append(Fault(None, str(error)))
    return found


def slot_faults(plan: Plan, slot: Slot) -> Iterator[str]:
    field, others = slot.final, [other.field for other in plan.beside(slot)]
    renamed = not slot.origin or slot.origin.field.label != field.label
    if "label" in slot.unread:
        yield _("Give it a name.")
    elif renamed and field.label.casefold() in (other.label.casefold() for other in others):
        yield _("Another is called {label} already. Choose another name.").format(label=field.label)
    elif bare(field.name) in (bare(other.name) for other in others):
        yield _("Another has the standard heading {name}. Choose another heading.").format(name=field.name)
    elif not _fit_for_a_heading(slot):
        yield _("That cannot be a standard heading. Use letters, digits and _, and not file, row or status.")
    if slot.is_table and not kept(slot.columns):
        yield _("A table needs a column. Add one, or remove the table.")
    if field.type == "choice" and not field.choices:
        yield _("Write the choices, one on each line.")
    if slot.backing and (field.type not in LISTABLE or field.many):
        yield _("A list can stand only behind one text or one code. Change the field back, or stop using the list.")
    if slot.unread.keys() & {"min", "max"} and field.type in ONLY_FOR["min"]:
        yield _("A limit has to be {wanted}.").format(wanted=expected(limit_field(field), conventions(plan.locale)))
    elif field.min and field.max and _position(field.min) > _position(field.max):
        yield _("The lower limit is above the upper one. Swap them.")
    try:
        compiled(field.pattern)
    except RuleError:
        yield _("What stands between the slashes is no regular expression. Write it like INV-#### instead.")


def _position(limit: str) -> Decimal:
    return Decimal(limit[0] + limit[1:].replace("-", ""))


def _fit_for_a_heading(slot: Slot) -> bool:
    keys = {slot.field.name: {"type": "text"}}
    try:
        check_schema({"tables": {"t": keys}} if slot.table else {"fields": keys}, "")
    except FieldsError:
        return False
    return True
