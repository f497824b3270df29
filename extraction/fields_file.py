"""Reads and checks a fields file."""

import tomllib
from pathlib import Path

from fieldmark.extraction.fields import Schema


def read_fields_file(path: Path) -> Schema:
    return Schema.from_described(Schema().described() | tomllib.loads(path.read_text("utf-8-sig")))
