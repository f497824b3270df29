"""Writes a fields file, for another project or the command line."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from fieldmark.extraction.fields import Field, FieldsError, Schema
from fieldmark.review.translation import _


def save_fields_file(schema: Schema, path: Path) -> None:
    top = {key: value for key, value in schema.described().items() if key not in ("fields", "tables")}
    parts = [_pairs(top), *_sections("fields", schema.fields)]
    for table, columns in schema.tables.items():
        parts += _sections(f"tables.{_key(table)}", columns)
    try:
        path.write_text("\n".join(parts), encoding="utf-8")
    except OSError as error:
        text = _("{path} cannot be written: {cause}. Choose another folder.")
        raise FieldsError(text.format(path=path, cause=error.strerror)) from error


def _sections(place: str, fields: Mapping[str, Field]) -> Iterator[str]:
    return (f"[{place}.{_key(name)}]\n{_pairs(field.described())}" for name, field in fields.items())


def _pairs(keys: Mapping[str, object]) -> str:
    return "".join(f"{key} = {_value(value)}\n" for key, value in keys.items())


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else _value(name)


def _value(value: object) -> str:
    """TOML spells texts, numbers, truth values and lists as JSON does, but for one control character."""
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
