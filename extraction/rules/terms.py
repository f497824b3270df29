"""The parts of a formula, each of which works out its value and how much rounding may have moved it."""

import datetime
import operator
from collections.abc import Callable, Sized
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from typing import Any, Literal

from fieldmark.extraction.answers import Row
from fieldmark.extraction.fields import FIGURES, Field
from fieldmark.extraction.rules.rule import Fields, RuleError, Tables
from fieldmark.extraction.values import split_measure
from fieldmark.extraction.values.characters import bare

Kind = Literal["number", "date", "text"]
Worked = tuple[Any, Decimal]
"""A Decimal (for a date, its day number) or a text, and the most by which rounding may have moved it."""
Work = Callable[[Fields, Tables, Row], Worked | None]

EXACT = Decimal(0)
HALF_CENT = Decimal("0.005")
KINDS: dict[str, Kind] = {"date": "date", **dict.fromkeys(FIGURES, "number")}
"""By field type. The values of other types are compared as texts."""
OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


@dataclass(frozen=True)
class Term:
    kind: Kind
    words: str
    """With labels for names."""
    work: Work
    table: str | None = None
    """The table of whose single row it speaks."""
    calculated: bool = False
    constant: bool = False


def constant(kind: Kind, words: str, value: Decimal | str) -> Term:
    return Term(kind, words, lambda fields, tables, row: (value, EXACT), constant=True)


def day_number(iso: str) -> Decimal:
    return Decimal(datetime.date.fromisoformat(iso).toordinal())


def _worked(field: Field, canonical: str, coin: Decimal) -> Worked:
    if field.type == "date":
        return day_number(canonical), EXACT
    if field.type not in KINDS:
        return bare(canonical), EXACT
    number = split_measure(canonical)[0]
    value, decimals = Decimal(number), len(number.partition(".")[2])
    if field.type == "amount" and decimals <= 2:
        return value, coin / 2 if value == value.to_integral_value() and coin > HALF_CENT else HALF_CENT
    return value, min(HALF_CENT, Decimal(5).scaleb(-decimals - 1)) if decimals else EXACT


def operand(field: Field, table: str | None, coin: Decimal) -> Term:
    def work(fields: Fields, tables: Tables, row: Row) -> Worked | None:
        answer = (row if table else fields).get(field.name)
        return _worked(field, answer[0].canonical, coin) if answer else None

    return Term(KINDS.get(field.type, "text"), field.label, work, table)


def table_of(*terms: Term) -> str | None:
    tables = sorted({term.table for term in terms if term.table})
    if len(tables) > 1:
        raise RuleError(f"it mixes rows of {' and '.join(tables)}. Put sum(...) around the columns of one of them")
    return tables[0] if tables else None


def arithmetic(left: Term, sign: str, right: Term) -> Term:
    kinds = (left.kind, sign, right.kind)
    days: dict[tuple[str, str, str], Kind] = {
        ("date", "+", "number"): "date",
        ("date", "-", "number"): "date",
        ("date", "-", "date"): "number",
    }
    if kinds not in days and not left.kind == right.kind == "number":
        odd = left if left.kind != "number" else right
        raise RuleError(f"{odd.words} is a {odd.kind}, which cannot stand there with {sign}. Use an amount or a number")
    operation = OPERATIONS[sign]

    def work(fields: Fields, tables: Tables, row: Row) -> Worked | None:
        first, second = left.work(fields, tables, row), right.work(fields, tables, row)
        if not first or not second or (sign == "/" and not second[0]):
            return None
        if sign in "+-":
            return operation(first[0], second[0]), first[1] + second[1]
        slack = abs(first[0]) * second[1] + abs(second[0]) * first[1]
        return operation(first[0], second[0]), slack if sign == "*" else slack / second[0] ** 2

    words = f"{left.words} {sign.replace('*', '×')} {right.words}"
    return Term(days.get(kinds, "number"), words, work, table_of(left, right), True, left.constant and right.constant)


def changed(term: Term, words: str, change: Callable[[Decimal], Decimal]) -> Term:
    if term.kind != "number":
        raise RuleError(f"{term.words} is a {term.kind}, but {words} needs an amount or a number")

    def work(fields: Fields, tables: Tables, row: Row) -> Worked | None:
        worked = term.work(fields, tables, row)
        return worked and (change(worked[0]), worked[1])

    return Term("number", words, work, term.table, term.calculated, term.constant)


def rounded(term: Term, step: Decimal) -> Term:
    """To the nearest multiple of a step, such as 0.05 where there is no smaller coin."""
    words = f"{term.words} rounded to {step}"
    return changed(term, words, lambda value: (value / step).to_integral_value(ROUND_HALF_UP) * step)


def total(term: Term, rows_of: Callable[[Fields, Tables], list[tuple[Fields, Row]] | None]) -> Term:
    """Adds a term up over rows, and passes over those where it is empty."""
    term = changed(term, f"the sum of {term.words}", operator.pos)

    def work(fields: Fields, tables: Tables, row: Row) -> Worked | None:
        rows = rows_of(fields, tables)
        if not rows:
            return None
        parts = [worked for values, cells in rows if (worked := term.work(values, tables, cells))]
        return sum((part[0] for part in parts), EXACT), sum((part[1] for part in parts), EXACT)

    return Term("number", term.words, work, calculated=True)


def count(words: str, counted: Callable[[Fields, Tables], Sized | None]) -> Term:
    def work(fields: Fields, tables: Tables, row: Row) -> Worked | None:
        things = counted(fields, tables)
        return (Decimal(len(things)), EXACT) if things else None

    return Term("number", words, work)
