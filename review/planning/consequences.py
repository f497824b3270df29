"""What a change of fields means for her work, told before and after."""

from fieldmark.review.planning import rule_wording
from fieldmark.review.planning.changing import Outcome
from fieldmark.review.planning.plan import Plan
from fieldmark.review.translation import _, ngettext


def consequences(plan: Plan, outcome: Outcome) -> list[str]:
    """Empty when there is nothing that she would want to be asked about."""
    lines = []
    if outcome.unfit:
        lines.append(
            ngettext(
                "{n} value of yours no longer fits its field. It is kept, and returns if you change the field back.",
                "{n} values of yours no longer fit their field. They are kept, and return if you change it back.",
                outcome.unfit,
            )
        )
    if outcome.to_review:
        lines.append(
            ngettext(
                "{n} finished document goes back to review, only for what it lacks. Until then it is not exported.",
                "{n} finished documents go back to review, only for what they lack. Until then they are not exported.",
                outcome.to_review,
            )
        )
    if removed := [
        rule_wording.title(slot)
        for slot in plan.everything()
        if slot.removed and slot.origin and not slot.origin.removed
    ]:
        text = _("No longer shown or exported: {fields}. The values are kept, and you can bring them back.")
        lines.append(text.format(fields=", ".join(removed)))
    live = plan.live_rules()
    lines += [
        _("This rule is dropped: {rule}").format(rule=rule_wording.spoken(rule))
        for rule in plan.rules
        if rule and rule not in live
    ]
    return lines


def news(outcome: Outcome) -> str:
    parts = [_("The fields are saved.")]
    if outcome.to_review:
        parts.append(
            ngettext("{n} document is back to review.", "{n} documents are back to review.", outcome.to_review)
        )
    if count := outcome.finished_again:
        parts.append(ngettext("{n} document is confirmed again.", "{n} documents are confirmed again.", count))
    return " ".join(parts)
