"""Amounts that need no look of their own, because a rule works them out from others that she does look at."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from decimal import Decimal

from fieldmark.extraction.answers import SURE, Answer
from fieldmark.extraction.fields import Schema
from fieldmark.extraction.rules import parse_rules
from fieldmark.extraction.rules.formula import Formula


def implied(
    schema: Schema, answers: Mapping[str, Answer], doubtful: Collection[str], seen: Collection[str]
) -> Iterator[tuple[str, list[str]]]:
    """Doubtful fields, each with those that it follows from. It is always the first, so none follows from itself."""
    for rule in parse_rules(schema):
        if not isinstance(rule, Formula) or rule.columns or len(rule.ways) > 1 or not rule.holds(answers, {}):
            continue
        operands = [name for name in schema.fields if name in rule.fields]
        first = next((name for name in operands if name in doubtful), None)
        others = [name for name in operands if name != first]
        vouched = others and all(name in doubtful or name in seen for name in others)
        if first and vouched and _pinned(rule, schema, answers, first):
            yield first, others


def _pinned(rule: Formula, schema: Schema, answers: Mapping[str, Answer], name: str) -> bool:
    """The rule allows no other value. A field for which she asked for more care is looked at all the same."""
    field = schema.fields[name]
    if field.type not in ("amount", "number") or field.threshold > SURE or len(answers[name]) != 1:
        return False
    [value] = answers[name]
    figure = Decimal(value.canonical)
    others = (replace(value, canonical=str(other)) for other in {figure + 1, figure - 1, -figure} - {figure})
    return all(rule.holds({**answers, name: (other,)}, {}) is False for other in others)
