"""Among the ways to read a table, prefers one that keeps the project's rules and adds up to a printed amount."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from fieldmark.extraction.answers import Answer, Row
from fieldmark.extraction.engines.tables.clues import Clues
from fieldmark.extraction.engines.tables.marks import BEFORE
from fieldmark.extraction.engines.tables.model import Finding, Model
from fieldmark.extraction.engines.tables.tagger import Weights
from fieldmark.extraction.fields import Schema
from fieldmark.extraction.rules import Rule, parse_rules

EAGERNESS = (1.5, -1.5, 3.0, -3.0)
"""Shifts of every cell's log odds, the smallest first, that give the other ways to read a table."""


@dataclass(frozen=True)
class Reconciling:
    schema: Schema
    table: str
    fields: Mapping[str, Answer] = field(default_factory=dict)
    settled: Sequence[Row] = ()

    def best(self, model: Model, clues: Clues, scores: Weights, below: int = -1) -> Finding:
        first = self._checked(model.find(clues, scores, below))
        summable = model.adds_up and any(column.type == "amount" for column in clues.columns)
        if not first.failures and (first.adds_up or not summable):
            return first
        # The shifts can change something only if a token's odds for a column lie between about 2% and 95%.
        doubtful = np.abs(np.log(first.odds[:, :BEFORE].clip(1e-9)) + 2) < 1.95
        for eagerness in EAGERNESS if doubtful.any() else ():
            other = self._checked(model.find(clues, scores, below, eagerness))
            mended = len(other.failures) < len(first.failures) and self._kept(other) > self._kept(first)
            if mended or (other.adds_up and not first.adds_up and len(other.failures) <= len(first.failures)):
                return other
        return first

    @cached_property
    def _rules(self) -> list[Rule]:
        return [rule for rule in parse_rules(self.schema) if {table for table, _ in rule.columns} == {self.table}]

    def _rows(self, finding: Finding) -> dict[str, list[Row]]:
        return {self.table: [*self.settled, *finding.rows]}

    def _kept(self, finding: Finding) -> int:
        """How many rules hold. A rule that is left with nothing to check is not mended by that."""
        return sum(rule.holds(self.fields, self._rows(finding)) is True for rule in self._rules)

    def _checked(self, finding: Finding) -> Finding:
        tables = self._rows(finding)
        failures = [failure for rule in self._rules for failure in rule.failures(self.fields, tables)]
        tokens = [token for row in finding.cells for cell in row.values() for token in cell.tokens]
        amounts = [name for name, column in self.schema.tables[self.table].items() if column.type == "amount"]
        sums = bool(tokens) and finding.clues.arithmetic.prints_sum(tables[self.table], amounts, max(tokens))
        return replace(finding, failures=failures, adds_up=sums)
