"""What a project wants from each document: its fields, its tables and the rules between them."""

import difflib
import json
from collections.abc import Iterable
from dataclasses import MISSING, dataclass, field
from dataclasses import fields as keys_of
from typing import Any

from fieldmark.extraction.answers import SURE
from fieldmark.extraction.errors import FieldmarkError

WORDED = ("text", "code")
"""The types whose values are spelled, rather than parsed, and so can be nearly the same."""
FIGURES = ("amount", "number", "measure")
"""The types whose values have a size, and a decimal mark."""


class FieldsError(FieldmarkError):
    """The fields cannot be used as they are described."""


@dataclass(frozen=True)
class Field:
    """A field, or a table's column."""

    name: str
    type: str
    label: str = ""
    """What the clerk sees. Left empty, it is made from the name."""
    question: str = ""
    required: bool = False
    many: bool = False
    choices: tuple[str, ...] = ()
    units: tuple[str, ...] = ()
    threshold: float = SURE
    """The confidence from which a value needs no look."""
    credits_positive: bool = False
    """`12.50 CR` is positive and `12.50 DR` negative, as on a bank statement."""
    keyed: bool = False
    """Only ever typed, never predicted, like a ledger code."""
    key: bool = False
    """Two documents that agree in all their key fields are likely duplicates."""
    pattern: str = ""
    """A regular expression that the whole canonical value must match."""
    min: str = ""
    max: str = ""
    checksum: str = ""
    """The name of a kind of number that python-stdnum can check, such as `iban`."""
    group: str = ""
    """In prose, fields of one group are asked for together, such as the parts of an address."""

    def __post_init__(self) -> None:
        if not self.label:
            words = self.name.replace("_", " ").strip()
            object.__setattr__(self, "label", words[:1].upper() + words[1:])

    def described(self) -> dict[str, Any]:
        """The keys that a fields file would give."""
        values = ((key, getattr(self, key.name)) for key in keys_of(self) if key.name != "name")
        return {
            key.name: list(value) if isinstance(value, tuple) else value
            for key, value in values
            if key.default is MISSING or value != key.default
        }


@dataclass(frozen=True)
class Schema:
    name: str = ""
    locale: str = "en_US"
    rules: tuple[str, ...] = ()
    fields: dict[str, Field] = field(default_factory=dict)
    tables: dict[str, dict[str, Field]] = field(default_factory=dict)

    def described(self) -> dict[str, Any]:
        """In the shape of a fields file."""
        return {
            "name": self.name,
            "locale": self.locale,
            "rules": list(self.rules),
            "fields": _described(self.fields),
            "tables": {name: _described(columns) for name, columns in self.tables.items()},
        }

    def to_json(self) -> str:
        return json.dumps(self.described(), ensure_ascii=False)

    @classmethod
    def from_described(cls, top: dict[str, Any]) -> "Schema":
        """The way back from `described`. What a person wrote goes through `fields_file.check_schema` instead."""
        tables = {name: _fields(columns) for name, columns in top["tables"].items()}
        return cls(top["name"], top["locale"], tuple(top["rules"]), _fields(top["fields"]), tables)


def nearest(wrong: str, known: Iterable[str]) -> str:
    """The remedy for a name that is not among the known ones."""
    names = {name.casefold(): name for name in known}
    if close := difflib.get_close_matches(wrong.casefold(), names, n=1):
        return f'Did you mean "{names[close[0]]}"?'
    return f"Use one of {', '.join(list(names.values())[:20])}" if names else "Add it to the fields first"


def _described(fields: dict[str, Field]) -> dict[str, Any]:
    return {name: field.described() for name, field in fields.items()}


def _fields(described: dict[str, dict[str, Any]]) -> dict[str, Field]:
    return {
        name: Field(name, **{key: _frozen(value) for key, value in keys.items()}) for name, keys in described.items()
    }


def _frozen(value: Any) -> Any:
    return tuple(value) if isinstance(value, list) else value
