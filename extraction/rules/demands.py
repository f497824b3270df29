"""What one field asks of its own value: `required`, `pattern`, `min`, `max` and `checksum`."""

import importlib
import pkgutil
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cache

from fieldmark.extraction.answers import Answer, Row
from fieldmark.extraction.fields import Field, nearest
from fieldmark.extraction.rules.rule import Fields, Rule, RuleError, Tables
from fieldmark.extraction.values import split_measure

CHECKSUMS = {"vat": "vatin", "cpf": "br.cpf", "cnpj": "br.cnpj", "gstin": "in_.gstin", "abn": "au.abn"}
"""Short names for modules of python-stdnum."""


@dataclass(frozen=True)
class Demand(Rule):
    field: Field
    met: Callable[[str], bool] | None
    """Judges each canonical value. None asks only that there is one."""
    fault: str

    def _answer(self, fields: Fields, row: Row) -> Answer | None:
        return (row if self.each_row_of else fields).get(self.field.name)

    def verdict(self, fields: Fields, tables: Tables, row: Row) -> bool | None:
        answer = self._answer(fields, row)
        if self.met is None:
            return None if answer is None else bool(answer)
        return all(self.met(value.canonical) for value in answer) if answer else None

    def complaint(self, fields: Fields, tables: Tables, row: Row) -> str:
        return f"{self.field.label} {self.fault}"


def demands(field: Field, table: str | None) -> Iterator[Demand]:
    def demand(key: str, met: Callable[[str], bool] | None, fault: str) -> Demand:
        names, columns = ((), ((table, field.name),)) if table else ((field.name,), ())
        return Demand(f"{table + '.' if table else ''}{field.name}: {key}", names, columns, table, field, met, fault)

    def position(canonical: str) -> Decimal:
        return Decimal(canonical.replace("-", "") if field.type == "date" else split_measure(canonical)[0])

    early, late = ("before", "after") if field.type == "date" else ("less than", "more than")
    if field.required:
        yield demand("required", None, "is required")
    if field.pattern:
        pattern = compiled(field.pattern)
        yield demand("pattern", lambda value: bool(pattern.fullmatch(value)), f"does not have the form {field.pattern}")
    if field.min:
        yield demand("min", lambda value: position(value) >= position(field.min), f"is {early} {field.min}")
    if field.max:
        yield demand("max", lambda value: position(value) <= position(field.max), f"is {late} {field.max}")
    if field.checksum:
        kind = field.checksum.rpartition(".")[2].upper()
        yield demand("checksum", checker(field.checksum), f"is not a valid {kind} number: a character may be wrong")


def compiled(pattern: str) -> re.Pattern[str]:
    try:
        return re.compile(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        raise RuleError(f"it is not a regular expression: {error}. Write it like 'INV-[0-9]{{4}}'") from None


@cache
def checker(checksum: str) -> Callable[[str], bool]:
    """Only a module of python-stdnum is ever imported, whatever a project file says."""
    # The library names the packages of India and Iceland in_ and is_, since both words are Python's own.
    name = re.sub(r"^(i[ns])\.", r"\1_.", CHECKSUMS.get(checksum.lower(), checksum.lower()))
    if re.fullmatch(r"[a-z][a-z0-9_]*(\.[a-z][a-z0-9_]*)?", name):
        package, _, last = f"stdnum.{name}".rpartition(".")
        try:
            # A country's package also has aliases, such as "vat", for its modules.
            module = getattr(importlib.import_module(package), last, None) or importlib.import_module(f"stdnum.{name}")
            is_valid: Callable[[str], bool] = module.is_valid
        except (ImportError, AttributeError):
            pass
        else:
            return is_valid
    modules = pkgutil.walk_packages(importlib.import_module("stdnum").__path__, "stdnum.")
    known = [module.name.removeprefix("stdnum.") for module in modules if not module.ispkg]
    raise RuleError(f'there is no checksum "{checksum}". {nearest(checksum, ["iban", *CHECKSUMS, *known])}')
