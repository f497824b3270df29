"""Making and opening a project's file."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from fieldmark.app.api.arguments import PathLike, as_path, one_of
from fieldmark.extraction.errors import WrongCallError
from fieldmark.extraction.fields import Schema
from fieldmark.extraction.fields_file import check_schema, read_fields_file
from fieldmark.extraction.reading.refusals import SUFFIXES
from fieldmark.resources.presets import PRESETS, load_preset, user_locale
from fieldmark.review.project import Project
from fieldmark.review.storage.store import StorageError
from fieldmark.review.translation import counted

SUFFIX = ".fieldmark"


def open_project(path: Path) -> Project:
    """A path that is no project is most often an argument in the wrong place, or a name without its ending."""
    if not path.is_file() and Path(f"{path}{SUFFIX}").is_file():
        raise WrongCallError(f"There is no project {path}. Did you mean {path}{SUFFIX}?")
    if path.is_dir():
        raise WrongCallError(f"{path} is a folder, not a project. Name the project's {SUFFIX} file first.")
    try:
        return Project.open(path)
    except StorageError:
        if path.suffix.lower() in (*SUFFIXES, ".csv", ".xlsx"):
            raise WrongCallError(f"{path} is not a project. Name the project's {SUFFIX} file first.") from None
        raise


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
