"""One field across all documents: where it is still open, and how a screenful of it is stored."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from fieldmark.extraction.answers import Answer
from fieldmark.extraction.fields import Schema
from fieldmark.review.decisions.doubts import count_failures
from fieldmark.review.decisions.settling import complete
from fieldmark.review.project import Project
from fieldmark.review.records import Record, Settled
from fieldmark.review.storage.store import ConflictError, listed

DOCUMENTS_A_QUERY = 200
"""The window shares the connection, and must not wait behind a query of every prediction."""


class Verdict(NamedTuple):
    record: Record
    """As it was shown."""
    fields: Mapping[str, Answer]
    may_finish: bool = True


def count_open(project: Project) -> dict[str, int]:
    """For each field, the documents to review on which it is not settled."""
    waiting = project.queue.counts()["to review"]
    sql = """SELECT answers.name, count(*) FROM documents JOIN answers ON document_id = id
             WHERE state = 'to review' GROUP BY answers.name"""
    settled = dict(project.store.rows(sql))
    return {name: waiting - settled.get(name, 0) for name in project.schema.fields}


def predicted(project: Project, name: str, part: str, documents: Sequence[int]) -> Iterator[tuple[int, Any]]:
    """A part of a field's prediction, by its JSON path, on each of the documents that has one."""
    for first in range(0, len(documents), DOCUMENTS_A_QUERY):
        yield from project.store.rows(
            """SELECT document_id, json_extract(field.value, ?) FROM predictions, json_each(extraction, '$.fields')
               AS field WHERE field.key = ? AND document_id IN (SELECT value FROM json_each(?))""",
            [part, name, listed(documents[first : first + DOCUMENTS_A_QUERY])],
        )


def least_sure_first(project: Project, name: str, most: int) -> dict[int, float]:
    """The first documents to review on which the field is predicted and not settled, with its confidence."""
    unsettled = project.store.column(
        """SELECT id FROM documents WHERE state = 'to review'
           AND NOT EXISTS (SELECT 1 FROM answers WHERE document_id = id AND answers.name = ?) ORDER BY id LIMIT ?""",
        [name, most],
    )
    if project.schema.fields[name].keyed:
        return dict.fromkeys(unsettled, 0.0)
    return dict(sorted(predicted(project, name, "$.confidence", unsettled), key=lambda pair: pair[::-1]))


def settle(project: Project, verdicts: Sequence[Verdict]) -> dict[int, Record]:
    """One step to undo. Gives the new records, less any that someone else has changed since they were shown."""
    stored = {}
    with project.decisions.together():
        for record, fields, may_finish in verdicts:
            confirm = may_finish and _finishes(project.schema, record, fields)
            try:
                after = project.decisions.decide(record, fields, confirm=confirm, by_column=True)
            except ConflictError:
                continue
            stored[record.entry.id] = after
    return stored


def _finishes(schema: Schema, record: Record, fields: Mapping[str, Answer]) -> bool:
    """People have then settled every value, no typed text is waiting, and the rules hold."""
    after = replace(record, fields={**record.fields, **{name: Settled(one, "checked") for name, one in fields.items()}})
    settled = complete(schema, after.fields, after.tables) and record.drafts.keys() <= fields.keys()
    return settled and record.entry.state == "to review" and not count_failures(schema, after)
