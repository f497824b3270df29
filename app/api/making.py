"""Making a project's file."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from fieldmark.app.api.arguments import PathLike, as_path, one_of
from fieldmark.extraction.errors import WrongCallError
from fieldmark.extraction.fields import Schema
from fieldmark.extraction.fields_file import check_schema, read_fields_file
from fieldmark.resources.presets import PRESETS, load_preset, user_locale
from fieldmark.review.project import Project
from fieldmark.review.spreadsheets.notation import counted


def make_project(path: Path, fields: PathLike | Mapping[str, Any] | None, preset: str | None, no_fields: bool) -> str:
    """Gives what there is to say about it."""
    if (fields is not None) + (preset is not None) + no_fields != 1:
        raise WrongCallError(
            "Give either --fields FILE or --preset NAME, or --no-fields for clauses only. "
            f"The presets are {', '.join(PRESETS)}."
        )
    if preset is not None:
        schema = load_preset(one_of(PRESETS, preset, "preset"))
    elif isinstance(fields, Mapping):
        schema = check_schema(dict(fields), "fields")
    else:
        schema = Schema(path.stem, user_locale()) if fields is None else read_fields_file(as_path(fields))
    Project.create(path, schema).close()
    if no_fields:
        return f"Made {path}, for checking the clauses of contracts."
    tables = f" and {counted(len(schema.tables), 'table')}" if schema.tables else ""
    return (
        f"Made {path}, with {counted(len(schema.fields), 'field')}{tables}. Dates and numbers follow {schema.locale}."
    )
