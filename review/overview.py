"""The whole project at a glance: its documents in the order of a field, and how the fixes have fallen."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise

from fieldmark.extraction.fields import FIGURES
from fieldmark.extraction.values import split_measure
from fieldmark.review.columns import DOCUMENTS_A_QUERY, predicted
from fieldmark.review.project import Project
from fieldmark.review.storage.store import listed

MOST_BARS = 24
MOST_COMPARED = 20
_AMONG = "document_id IN (SELECT value FROM json_each(?))"


@dataclass(frozen=True)
class Stretch:
    """Documents that were confirmed one after another."""

    first: int
    """Counts from 1."""
    documents: int
    at: str
    """When the last of them was confirmed."""
    fixes: Counter[str]

    def rate(self, name: str | None) -> float:
        """Fixes per document, in one field or in all."""
        return (self.fixes.total() if name is None else self.fixes[name]) / self.documents


@dataclass(frozen=True)
class Curve:
    bars: Sequence[Stretch] = ()
    ends: tuple[Stretch, Stretch] | None = None
    """The first and the latest documents, once there are two."""


def learnable(project: Project) -> list[str]:
    """The fields and tables that are predicted. What is only keyed is no fix."""
    return [*(name for name, field in project.schema.fields.items() if not field.keyed), *project.schema.tables]


def learning_curve(project: Project) -> Curve:
    """Over the documents that a person confirmed, in the order in which that first happened. A table counts once."""
    confirmed = project.store.column("SELECT id FROM documents WHERE state = 'confirmed'")
    names, steps, fixed = set(learnable(project)), {}, defaultdict(list)
    for first in range(0, len(confirmed), DOCUMENTS_A_QUERY):
        some = [listed(confirmed[first : first + DOCUMENTS_A_QUERY])]
        for id, step, at in project.store.rows(
            f"""SELECT document_id, min(steps.id), at FROM steps JOIN decisions ON step_id = steps.id
                WHERE {_AMONG} AND kind = 'state' AND action IN ('confirm', 'by column') GROUP BY document_id""",
            some,
        ):
            steps[step] = id, at
        for id, name in project.store.rows(
            f"SELECT document_id, name FROM answers WHERE {_AMONG} AND how = 'fixed'", some
        ):
            if name in names:
                fixed[id].append(name)
    order = [steps[step] for step in sorted(steps)]

    def stretch(start: int, end: int) -> Stretch:
        fixes = Counter(name for id, _ in order[start:end] for name in fixed[id])
        return Stretch(start + 1, end - start, order[end - 1][1], fixes)

    total = len(order)
    if not total:
        return Curve()
    compared = min(MOST_COMPARED, max(1, total // 4))
    ends = (stretch(0, compared), stretch(total - compared, total)) if total > 1 else None
    # The last bar takes the remainder, since a bar of one document would jump with a single fix.
    size = math.ceil(total / MOST_BARS)
    return Curve([stretch(*edges) for edges in pairwise([*range(0, total - size + 1, size), total])], ends)


def by_value(project: Project, documents: Sequence[int], name: str, *, falling: bool) -> list[int]:
    """Amounts by their size, and documents without a value last."""
    values = dict(predicted(project, name, "$.answer[0].canonical", documents))
    values.update(project.store.rows("SELECT document_id, canonical FROM answers WHERE name = ?", [name]))
    kind = project.schema.fields[name].type

    def key(id: int) -> tuple[Decimal, str]:
        text = values[id].split("\n")[0]
        if kind in FIGURES:
            return Decimal(split_measure(text)[0] if kind == "measure" else text), ""
        return Decimal(0), text.casefold()

    filled = sorted((id for id in documents if values.get(id)), key=key, reverse=falling)
    return [*filled, *(id for id in documents if not values.get(id))]
