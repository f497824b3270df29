"""Writes a fields file, for another project or the command line."""

from pathlib import Path

import tomli_w

from fieldmark.extraction.fields import FieldsError, Schema
from fieldmark.review.translation import _


def save_fields_file(schema: Schema, path: Path) -> None:
    keys = {key: value for key, value in schema.described().items() if value != {}}
    try:
        path.write_text(tomli_w.dumps(keys), encoding="utf-8")
    except OSError as error:
        text = _("{path} cannot be written: {cause}. Choose another folder.")
        raise FieldsError(text.format(path=path, cause=error.strerror)) from error
