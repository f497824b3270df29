"""Reads the text of a rule. Nothing in it is ever run as code."""

import operator
import re
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise

from fieldmark.extraction.answers import Row
from fieldmark.extraction.fields import Field, Schema, nearest
from fieldmark.extraction.rules import terms
from fieldmark.extraction.rules.formula import SIGNS, Comparison, Formula
from fieldmark.extraction.rules.rule import Fields, RuleError, Tables
from fieldmark.extraction.rules.terms import Term
from fieldmark.extraction.values.characters import bare
from fieldmark.extraction.values.locales import money_decimals

MOST_TOKENS = 150
FUNCTIONS = ("sum", "count", "abs", "round")

_NAME = r"[^\W\d]\w*|\[[^\]]+\]"
_NUMBER = r"[0-9]{1,24}(?:\.[0-9]{1,24})?"
_DATE = r"[0-9]{4}-[0-9]{2}-[0-9]{2}"
_TEXT = "\"[^\"]*\"|'[^']*'"
_TOKEN = re.compile(rf"{_DATE}|{_NUMBER}|{_NAME}|{_TEXT}|[<>=!]=|\S")
_TYPESET = {"=": "==", "≤": "<=", "≥": ">=", "≠": "!=", "×": "*", "÷": "/", "−": "-", "–": "-"}


def parse_formula(text: str, schema: Schema) -> Formula:
    return _Parser(text, schema).formula()


class _Parser:
    def __init__(self, text: str, schema: Schema) -> None:
        self.text, self.schema = text, schema
        self.tokens = [_TYPESET.get(token, token) for token in _TOKEN.findall(text)]
        self.at = 0
        self.coin = Decimal(1).scaleb(-money_decimals(schema.locale))
        self.used: list[tuple[str | None, Field]] = []
        self.summing = False

    def formula(self) -> Formula:
        if len(self.tokens) > MOST_TOKENS:
            raise RuleError("it is too long. Split it into several rules")
        ways = [self.comparisons()]
        while self.take("or"):
            ways.append(self.comparisons())
        if self.next:
            raise self.unexpected("a sign such as + or ==" if self.next != "and" else "the end; make it two rules")
        sides = [side for way in ways for comparison in way for side in (comparison.left, comparison.right)]
        if all(side.constant for side in sides):
            raise RuleError("it names no field. Write it like net_total + tax_total == gross_total")
        used = list(dict.fromkeys(self.used))
        return Formula(
            self.text,
            tuple(field.name for table, field in used if table is None),
            tuple((table, field.name) for table, field in used if table is not None),
            terms.table_of(*sides),
            tuple(ways),
            tuple((table, field.name) for table, field in used if field.type == "measure"),
        )

    def comparisons(self) -> tuple[Comparison, ...]:
        sides, signs = [self.sum()], []
        while sign := self.take(*SIGNS):
            signs.append(sign)
            sides.append(self.sum())
        if not signs:
            raise self.unexpected(f"a comparison, one of {' '.join(SIGNS)}")
        pairs = zip(pairwise(sides), signs, strict=True)
        return tuple(Comparison(left, sign, right, self.coin) for (left, right), sign in pairs)

    def sum(self) -> Term:
        term = self.product()
        while sign := self.take("+", "-"):
            term = terms.arithmetic(term, sign, self.product())
        return term

    def product(self) -> Term:
        term = self.factor()
        while sign := self.take("*", "/"):
            term = terms.arithmetic(term, sign, self.factor())
        return term

    def factor(self) -> Term:
        if self.take("-"):
            term = self.factor()
            return terms.changed(term, f"-{term.words}", operator.neg)
        if self.take("("):
            term = self.sum()
            self.expect(")")
            return replace(term, words=f"({term.words})")
        if iso := self.match(_DATE):
            try:
                return terms.constant("date", iso, terms.day_number(iso))
            except ValueError:
                raise RuleError(f"there is no day {iso}. Write year-month-day, such as 2027-01-31") from None
        if number := self.match(_NUMBER):
            percent = self.take("%")
            return terms.constant("number", number + percent, Decimal(number).scaleb(-2 if percent else 0))
        if quoted := self.match(_TEXT):
            return terms.constant("text", quoted[1:-1], bare(quoted))
        name = self.name()
        return self.call(name) if self.take("(") else self.operand(name)

    def call(self, function: str) -> Term:
        if function not in FUNCTIONS:
            raise RuleError(f'there is no function "{function}". {nearest(function, FUNCTIONS)}')
        term = {"sum": self.total, "count": self.count}.get(function, self.sum)()
        if function == "abs":
            term = terms.changed(term, f"{term.words} without its sign", operator.abs)
        elif function == "round":
            step = self.take(",") and self.match(_NUMBER)
            if not step or not Decimal(step):
                raise RuleError("round needs a step. Write it like round(total, 0.05)")
            if Decimal(step) in range(2, 5):
                raise RuleError(
                    f"round takes a step, not a count of decimals. Write {Decimal(1).scaleb(-int(Decimal(step)))}"
                )
            term = terms.rounded(term, Decimal(step))
        self.expect(")")
        return term

    def total(self) -> Term:
        if self.summing:
            raise RuleError("it has a sum inside a sum. Take one of them out")
        self.summing, first = True, len(self.used)
        term = self.sum()
        self.summing = False
        table, inside = term.table, self.used[first:]
        columns = {field.name for owner, field in inside if owner}
        lists = {field.name for _, field in inside if field.many}
        if (table and lists) or (not table and len(lists) != 1):
            raise RuleError("sum needs a table's column or one field with many values. Write it like sum(items.price)")

        def rows_of(fields: Fields, tables: Tables) -> list[tuple[Fields, Row]] | None:
            if not table:
                return [({**fields, name: (value,)}, {}) for name in lists for value in fields.get(name, ())]
            rows = tables.get(table, ())
            known = all(columns <= row.keys() for row in rows) and all(fields.get(f.name) for t, f in inside if not t)
            return [(fields, row) for row in rows] if known else None

        return terms.total(term, rows_of)

    def count(self) -> Term:
        name = self.name()
        if name in self.schema.tables:
            return terms.count(f"the number of rows in {name}", lambda fields, tables: tables.get(name))
        if name not in self.schema.fields:
            known = [*self.schema.tables, *self.schema.fields]
            raise RuleError(f'there is no table or field "{name}". {nearest(name, known)}')
        field = self.schema.fields[name]
        self.used.append((None, field))
        return terms.count(f"the number of values in {field.label}", lambda fields, tables: fields.get(name))

    def operand(self, name: str) -> Term:
        known: dict[str, tuple[str | None, Field]] = {name: (None, field) for name, field in self.schema.fields.items()}
        columns = [(table, field) for table, fields in self.schema.tables.items() for field in fields.values()]
        known |= {f"{table}.{field.name}": (table, field) for table, field in columns}
        if self.take("."):
            name = f"{name}.{self.name()}"
        meant = [known[name]] if name in known else [(table, field) for table, field in columns if field.name == name]
        if len(meant) != 1:
            raise RuleError(f'there is no field or column "{name}". {nearest(name, known)}')
        table, field = meant[0]
        if field.many and not self.summing:
            raise RuleError(f"{name} may hold many values. Write sum({name}) or count({name})")
        self.used.append((table, field))
        return terms.operand(field, table, self.coin)

    @property
    def next(self) -> str:
        return self.tokens[self.at] if self.at < len(self.tokens) else ""

    def take(self, *wanted: str) -> str:
        return self.match("|".join(map(re.escape, wanted)))

    def match(self, pattern: str) -> str:
        token = self.next if re.fullmatch(pattern, self.next) else ""
        self.at += bool(token)
        return token

    def name(self) -> str:
        if name := self.match(_NAME):
            return name.strip("[]")
        raise self.unexpected("a field's name or a number")

    def expect(self, token: str) -> None:
        if not self.take(token):
            raise self.unexpected(f'"{token}"')

    def unexpected(self, wanted: str) -> RuleError:
        place = f'after "{self.tokens[self.at - 1]}"' if self.at else "at its start"
        found = f', not "{self.next}"' if self.next else ""
        return RuleError(f"{place} it needs {wanted}{found}")
