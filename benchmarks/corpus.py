"""Reads a corpus with its true values, and scores predictions against them.

A corpus is a folder with fields.toml, documents/ and the true values in truth.csv, like the demos. Text counts as right
whatever its case, spaces and punctuation.
"""

import tempfile
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from pathlib import Path

from fieldmark.extraction.answers import SURE, Example, Extraction, Row
from fieldmark.extraction.fields import Field, Schema
from fieldmark.extraction.fields_file import read_fields_file
from fieldmark.extraction.study.candidates import key_of
from fieldmark.review.adding.adding import add_files
from fieldmark.review.documents.lessons import example
from fieldmark.review.documents.queue import Selection
from fieldmark.review.project import Project
from fieldmark.review.spreadsheets.importing import import_values


def load(corpus: Path) -> tuple[Schema, list[Example]]:
    """In the order of the documents' names."""
    schema = read_fields_file(corpus / "fields.toml")
    with tempfile.TemporaryDirectory() as folder, Project.create(Path(folder) / "p.fieldmark", schema) as project:
        add_files(project, [corpus / "documents"])
        return schema, list(truths(project, corpus).values())


def truths(project: Project, corpus: Path) -> dict[int, Example]:
    """Imports all the true values into the project, and gives them by document."""
    import_values(project, corpus / "truth.csv")
    ids = project.queue.ids(Selection(order="name"))
    return {id: example(project.record(id), project.documents.words(id)) for id in ids}


def _keys(fields: Mapping[str, Field], rows: Sequence[Row]) -> Counter[Hashable]:
    return Counter((name, key_of(fields[name], one.canonical)) for row in rows for name in row for one in row[name])


def score(schema: Schema, pairs: Iterable[tuple[Extraction, Example]]) -> Counter[str]:
    """Counts, which can be added up before `figures` makes shares of them."""
    tally: Counter[str] = Counter()

    def count(kind: str, found: Counter[Hashable], wanted: Counter[Hashable]) -> None:
        tally[f"{kind} shared"] += 2 * (found & wanted).total()
        tally[kind] += found.total() + wanted.total()

    for predicted, truth in pairs:
        for name, answer in truth.fields.items():
            prediction = predicted.fields[name]
            found, wanted = (_keys(schema.fields, [{name: one}]) for one in (prediction.answer, answer))
            right, sure = found == wanted, prediction.confidence >= SURE
            tally.update({"fields": 1, "right": right, "sure": sure, "sure right": sure and right})
            count("values", found, wanted)
        for name, rows in truth.tables.items():
            columns = schema.tables[name]
            if all(len(row) == len(columns) for row in rows):
                ours = [{column: cell.answer for column, cell in row.items()} for row in predicted.tables[name].rows]
                count("cells", _keys(columns, ours), _keys(columns, rows))
    return tally


def figures(tally: Counter[str]) -> dict[str, float]:
    shares = {
        "right": ("right", "fields"),
        "f1": ("values shared", "values"),
        "cells_f1": ("cells shared", "cells"),
        "sure": ("sure", "fields"),
        "sure_right": ("sure right", "sure"),
    }
    found = {name: round(tally[part] / tally[whole], 3) for name, (part, whole) in shares.items() if tally[whole]}
    return found | {"sure_count": tally["sure"]}
