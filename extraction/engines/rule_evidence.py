"""What the project's rules say for and against each option, given the likely values of the other fields."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from fieldmark.extraction.answers import Value
from fieldmark.extraction.fields import Schema
from fieldmark.extraction.layout import Floats
from fieldmark.extraction.rules import Rule, parse_rules
from fieldmark.extraction.rules.rule import Tables

TRUST = {"fits a rule": 4.0, "breaks a rule": -2.5, "fits the table": 4.0}

_COMBINATIONS = 200
"""How many combinations of the other fields' values are tried in a rule."""


@dataclass(frozen=True)
class Contender:
    """A value's chance before the fields have heard of each other."""

    key: str
    canonical: str
    chance: float
    start: int = -1
    end: int = -1
    """In the document's text."""

    def overlaps(self, other: "Contender") -> bool:
        return self.start < other.end and other.start < self.end


Contenders = Mapping[str, Sequence[Contender]]


class RuleEvidence:
    def __init__(self, schema: Schema) -> None:
        # That a required field has a value says nothing for any one value.
        nothing = dict.fromkeys(schema.fields, ())
        self._rules = [rule for rule in parse_rules(schema) if not rule.each_row_of and rule.holds(nothing, {}) is None]

    def evidence(
        self, name: str, options: Sequence[Contender], others: Contenders, tables: Tables
    ) -> dict[str, Floats]:
        found = {kind: np.zeros(len(options)) for kind in TRUST}
        for rule in self._rules:
            if name in rule.fields and options:
                holding, failing = _verdicts(rule, name, options, others, tables)
                # An order of dates that half the options keep says less for them than a sum that only one makes.
                telling = holding**0.25 / max(1.0, holding.sum() / max(holding.max(), 1e-9))
                kind = "fits the table" if rule.columns else "fits a rule"
                found[kind] = np.maximum(found[kind], telling)
                # A sum over a table that does not come out may well be the table's fault.
                if not rule.columns:
                    found["breaks a rule"] = np.maximum(found["breaks a rule"], failing)
        return found


def _verdicts(rule: Rule, name: str, options: Sequence[Contender], others: Contenders, tables: Tables) -> Floats:
    """Two rows: for each option, the chances that the rule holds and that it fails."""
    names = [other for other in rule.fields if other != name]
    most = max(1, min(5, int(_COMBINATIONS ** (1 / max(len(names), 1)))))
    choices = [sorted(others.get(other, ()), key=lambda one: -one.chance)[:most] for other in names]
    chances = np.zeros((2, len(options)))
    for combination in product(*choices):
        if (chance := math.prod(one.chance for one in combination)) > 1e-4:
            values = {other: (Value(one.canonical),) for other, one in zip(names, combination, strict=True)}
            for column, option in enumerate(options):
                if (holds := rule.holds(values | {name: (Value(option.canonical),)}, tables)) is not None:
                    chances[int(not holds), column] += chance
    return chances
