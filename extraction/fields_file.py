"""Reads a fields file, and says where it is wrong and how to put it right."""

import datetime
import re
import tomllib
from collections.abc import Iterator
from dataclasses import fields as keys_of
from decimal import Decimal
from pathlib import Path
from typing import Any

from babel import Locale, UnknownLocaleError
from babel.localedata import locale_identifiers

from fieldmark.extraction.decoding import decoded
from fieldmark.extraction.fields import FIGURES, Field, FieldsError, Schema, nearest
from fieldmark.extraction.rules.demands import checker, compiled
from fieldmark.extraction.rules.parser import parse_formula
from fieldmark.extraction.rules.rule import RuleError
from fieldmark.extraction.values import TYPES
from fieldmark.extraction.values.characters import bare

LARGEST = 1_000_000
"""Bytes in a fields file."""
LONGEST_NAME = 64
ONLY_FOR = {
    "choices": ("choice",),
    "units": ("measure",),
    "credits_positive": ("amount",),
    "min": (*FIGURES, "date"),
    "max": (*FIGURES, "date"),
    "checksum": ("code", "text"),
}
OTHER_WORDS = {
    **dict.fromkeys(("string", "str", "name", "address"), "text"),
    **dict.fromkeys(("money", "currency", "price", "decimal"), "amount"),
    **dict.fromkeys(("int", "integer", "float", "percent"), "number"),
    **dict.fromkeys(("bool", "boolean"), "checkbox"),
    **dict.fromkeys(("enum", "select", "list"), "choice"),
    **dict.fromkeys(("id", "identifier"), "code"),
}
"""What other programs call the types."""

_FIELD_KEYS = {key.name: key.default for key in keys_of(Field) if key.name != "name"} | {"type": ""}
_TOP_KEYS = {"name": "", "locale": "", "rules": (), "fields": {}, "tables": {}}

Fault = tuple[str, str]
"""A place, as a dotted path of keys, and what is wrong there with its remedy."""


def read_fields_file(path: Path) -> Schema:
    """Raises `FieldsError` with the place of each fault and its remedy."""
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST + 1)
    except OSError as error:
        raise FieldsError(f"{path} cannot be opened: {error.strerror}. Check the name of the fields file.") from error
    if len(data) > LARGEST:
        raise FieldsError(f"{path.name} is not a fields file. Give a TOML text file of at most 1 MB.")
    try:
        top = tomllib.loads(re.sub(r"\r\n?", "\n", decoded(data)))
    except UnicodeError as error:
        raise FieldsError(
            f"{path.name} is not a fields file, or is saved in an encoding that leaves its letters in doubt. "
            "Give a TOML text file, saved as UTF-8."
        ) from error
    except (ValueError, RecursionError) as error:
        raise FieldsError(
            f"{path.name} is not valid TOML: {error}. Use straight double quotes and plain spaces, "
            'and give each key only once: [fields.total] on one line, and type = "amount" on the next.'
        ) from error
    return check_schema(top, path.name)


def check_schema(top: dict[str, Any], source: str) -> Schema:
    """From the shape of a fields file. Raises `FieldsError` with a line for each fault, which starts with `source`."""
    faults = list(_shape_faults("", top, _TOP_KEYS))
    if not faults:
        top = Schema().described() | top
        faults += _locale_faults(top)
        faults += _group_faults("fields", top["fields"], ("file", "status"))
        faults += _name_faults("tables", top["tables"], top["fields"])
        for table, columns in top["tables"].items():
            faults += _group_faults(f"tables.{table}", columns, ("file", "row"))
            if not columns:
                faults.append((f"tables.{table}", f"it has no columns. Add one as [tables.{table}.NAME]"))
    if not faults:
        schema = Schema.from_described(top)
        for number, rule in enumerate(schema.rules, 1):
            try:
                parse_formula(rule, schema)
            except RuleError as error:
                faults.append((f'rule {number} ("{rule}")', str(error)))
        if not faults:
            return schema
    lines = (f"{source}, {place}: {fault}{'' if fault.endswith('?') else '.'}" for place, fault in faults)
    raise FieldsError("\n".join(lines))


def _shape_faults(place: str, given: dict[str, Any], defaults: dict[str, Any]) -> Iterator[Fault]:
    for key, value in given.items():
        where, default = f"{place}.{key}".lstrip("."), defaults.get(key)
        if key not in defaults:
            late = key in ("rules", "locale", "name") and "Move it to the top of the file, above the first [heading]"
            yield where, f"there is no such key here. {late or nearest(key, defaults)}"
        elif key in ("min", "max"):
            continue
        elif isinstance(default, tuple):
            if not isinstance(value, list) or not all(isinstance(item, str) and item.strip() for item in value):
                yield where, f'it must be a list of texts. Write {key} = ["...", "..."]'
        elif isinstance(default, float):
            if isinstance(value, bool) or not isinstance(value, int | float) or not 0 < value <= 1:
                yield where, f"it must be a number above 0 and at most 1. Write {key} = {default}"
        elif type(value) is not type(default):
            example = {str: f'{key} = "..."', bool: f"{key} = true, without quotes", dict: f"[{key}.NAME]"}
            yield where, f"it has the wrong kind of value. Write {example[type(default)]}"


def _locale_faults(top: dict[str, Any]) -> Iterator[Fault]:
    try:
        locale = Locale.parse(top["locale"].strip().replace("-", "_"))
        top["locale"] = str(locale)
    except (ValueError, TypeError, UnknownLocaleError):
        usual = ["en_US", "en_GB", "de_DE", "fr_FR", "pt_BR", "ja_JP"]
        yield "locale", f'there is no locale "{top["locale"]}". {nearest(top["locale"], usual + locale_identifiers())}'


def _name_faults(place: str, names: dict[str, Any], taken: dict[str, Any]) -> Iterator[Fault]:
    """Names become headings and parts of file names, which `import` reads whatever their case and punctuation."""
    seen = {bare(name): name for name in taken}
    for name in names:
        fit = name == name.strip() and name.isprintable() and not re.search(r'[./\\\[\]|:*?"<>]', name)
        if not (fit and bare(name) and len(name) <= LONGEST_NAME):
            yield f"{place}.{name}", f"a name is up to {LONGEST_NAME} letters, digits and _. Put the rest in a label"
        elif bare(name) in seen:
            yield f"{place}.{name}", f'an export could not tell it from "{seen[bare(name)]}". Give it another name'
        seen[bare(name)] = name


def _group_faults(place: str, group: Any, reserved: tuple[str, ...]) -> Iterator[Fault]:
    if not isinstance(group, dict):
        yield place, f"it must hold columns. Write [{place}.NAME] above each column's keys"
        return
    measures = [name for name, keys in group.items() if isinstance(keys, dict) and keys.get("type") == "measure"]
    added = [*reserved, *(f"{name}_confidence" for name in group), *(f"{name}_unit" for name in measures)]
    yield from _name_faults(place, group, dict.fromkeys(added))
    for name, keys in group.items():
        where = f"{place}.{name}"
        if not isinstance(keys, dict):
            yield where, f'it must be a field. Write [{place}.NAME] on one line, and type = "text" on the next'
        elif shape := list(_shape_faults(where, keys, _FIELD_KEYS)):
            yield from shape
        else:
            yield from _field_faults(where, keys)


def _field_faults(place: str, keys: dict[str, Any]) -> Iterator[Fault]:
    kind = keys["type"] = keys.get("type", "").strip().lower()
    if kind not in TYPES:
        cause = f'there is no type "{kind}"' if kind else "it is missing"
        yield f"{place}.type", f"{cause}. {nearest(OTHER_WORDS.get(kind, kind), TYPES)}"
        return
    for key, kinds in ONLY_FOR.items():
        if key in keys and kind not in kinds:
            yield f"{place}.{key}", f"it is only for the type {' or '.join(kinds)}. Remove it, or change the type"
    if kind == "choice" and not keys.get("choices"):
        yield f"{place}.choices", 'it is missing. Write choices = ["EUR", "USD"]'
    for key in keys.keys() & {"choices", "units"}:
        keys[key] = [" ".join(item.split()) for item in keys[key]]
        if len({item.casefold() for item in keys[key]}) < len(keys[key]):
            yield f"{place}.{key}", "one of them is listed twice. Remove the second"
    for key, judge in (("pattern", compiled), ("checksum", checker)):
        try:
            if keys.get(key):
                judge(keys[key])
        except RuleError as error:
            yield f"{place}.{key}", str(error)
    yield from _range_faults(place, keys)


def _range_faults(place: str, keys: dict[str, Any]) -> Iterator[Fault]:
    limits = []
    for key in (key for key in ("min", "max") if key in keys):
        try:
            if keys["type"] == "date":
                keys[key] = datetime.date.fromisoformat(str(keys[key])).isoformat()
                limits.append(Decimal(keys[key].replace("-", "")))
            else:
                limits.append(Decimal(repr(float(str(keys[key])))).normalize())
                keys[key] = f"{limits[-1]:f}"
                int(limits[-1])  # Refuses inf and nan.
        except (ValueError, ArithmeticError):
            example = "2027-01-31" if keys["type"] == "date" else "12.5"
            yield f"{place}.{key}", f"it has the wrong kind of value. Write {key} = {example}"
            return
    if limits != sorted(limits):
        yield f"{place}.min", "it is above max. Swap the two"
