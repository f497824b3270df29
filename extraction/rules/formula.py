"""A rule that compares: `net_total + tax_total == gross_total`, `invoice_date <= due_date`."""

import datetime
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from fieldmark.extraction.answers import Row
from fieldmark.extraction.rules.rule import Fields, Rule, RuleError, Tables
from fieldmark.extraction.rules.terms import EXACT, Term
from fieldmark.extraction.values import split_measure

MOST_COINS = 5
"""Rounding is never taken to explain a larger difference, however many rows are added up."""

SIGNS: dict[str, Callable[[Any, Decimal], bool]] = {
    "==": lambda gap, slack: abs(gap) <= slack,
    "!=": lambda gap, slack: abs(gap) > slack,
    "<=": lambda gap, slack: gap <= slack,
    ">=": lambda gap, slack: gap >= -slack,
    "<": lambda gap, slack: gap < 0,
    ">": lambda gap, slack: gap > 0,
}
DEMANDS = {
    "==": ("be", "be"),
    "!=": ("differ from", "differ from"),
    "<=": ("be at most", "not be after"),
    ">=": ("be at least", "not be before"),
    "<": ("be less than", "be before"),
    ">": ("be more than", "be after"),
}
"""Of a number, and of a date."""


@dataclass(frozen=True)
class Comparison:
    left: Term
    sign: str
    right: Term
    coin: Decimal

    def __post_init__(self) -> None:
        left, right = self.left, self.right
        if left.kind != right.kind:
            raise RuleError(
                f"{left.words} is a {left.kind} and {right.words} is a {right.kind}. Compare like with like"
            )
        if left.kind == "text" and self.sign not in ("==", "!="):
            raise RuleError(f"{left.words} is a text, which has no order. Use == or !=")

    def verdict(self, fields: Fields, tables: Tables, row: Row) -> bool | None:
        left, right = self.left.work(fields, tables, row), self.right.work(fields, tables, row)
        if not left or not right:
            return None
        if self.left.kind == "text":
            return bool(left[0] == right[0]) == (self.sign == "==")
        calculated = self.left.calculated or self.right.calculated
        slack = min(left[1] + right[1], MOST_COINS * self.coin) if calculated else EXACT
        return SIGNS[self.sign](left[0] - right[0], slack)

    def complaint(self, fields: Fields, tables: Tables, row: Row) -> str:
        left, right = (_shown(term, fields, tables, row) for term in (self.left, self.right))
        demand = DEMANDS[self.sign][self.left.kind == "date"]
        if self.left.kind == "text":
            return f"{self.left.words} should {demand} {self.right.words}"
        if self.right.constant:
            return f"{self.left.words} is {left}, but should {demand} {self.right.words}"
        if self.left.constant:
            opposite = self.sign.translate(str.maketrans("<>", "><"))
            return Comparison(self.right, opposite, self.left, self.coin).complaint(fields, tables, row)
        if self.sign == "==":
            return f"{self.left.words} is {left}, but {self.right.words} is {right}"
        return f"{self.left.words} is {left}, but should {demand} {self.right.words}, which is {right}"


def _shown(term: Term, fields: Fields, tables: Tables, row: Row) -> str:
    worked = term.work(fields, tables, row)
    assert worked
    if term.kind == "date":
        return datetime.date.fromordinal(max(1, min(int(worked[0]), datetime.date.max.toordinal()))).isoformat()
    if term.kind == "text":
        return str(worked[0])
    whole, _, fraction = f"{worked[0]:f}".partition(".")
    return f"{whole}.{fraction[:2]}{fraction[2:4].rstrip('0')}" if fraction else whole


@dataclass(frozen=True)
class Formula(Rule):
    ways: tuple[tuple[Comparison, ...], ...]
    """The rule holds when all the comparisons of any one way do."""
    measures: tuple[tuple[str | None, str], ...]
    """The table and name of each operand that has a unit."""

    def verdict(self, fields: Fields, tables: Tables, row: Row) -> bool | None:
        if self.measures and len(self._units(fields, tables, row)) > 1:
            return None
        if self.columns and not self.each_row_of and not self._any_cell(tables):
            return None
        unchecked = False
        for way in self.ways:
            verdicts = [comparison.verdict(fields, tables, row) for comparison in way]
            if all(verdicts):
                return True
            unchecked |= False not in verdicts
        return None if unchecked else False

    def _any_cell(self, tables: Tables) -> bool:
        """An empty column adds up to nought beside a filled one, but by itself it is an absent operand."""
        return any(row.get(name) for table, name in self.columns for row in tables.get(table, ()))

    def _units(self, fields: Fields, tables: Tables, row: Row) -> set[str]:
        """Two years and six months cannot be compared by their numbers."""
        places = (
            (values, name)
            for table, name in self.measures
            for values in ([fields] if table is None else [row] if table == self.each_row_of else tables.get(table, ()))
        )
        return {split_measure(value.canonical)[1] for values, name in places for value in values.get(name, ())}

    def complaint(self, fields: Fields, tables: Tables, row: Row) -> str:
        failed = next(comparison for comparison in self.ways[0] if comparison.verdict(fields, tables, row) is False)
        message = failed.complaint(fields, tables, row)
        return message[:1].upper() + message[1:]
