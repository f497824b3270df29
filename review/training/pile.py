"""Which kinds of model suit a project's documents."""

from collections.abc import Sequence
from contextlib import suppress

from fieldmark.extraction.neural.kinds import FEWEST, KINDS
from fieldmark.review.documents.queue import Selection
from fieldmark.review.project import Project
from fieldmark.review.records import REVIEWED
from fieldmark.review.storage.store import ConflictError

SAMPLE = 40
LEAST_SHARE = 0.2
"""A few letters among the invoices are not worth a download."""


class Pile:
    """Goes by a sample, and remembers what it has looked at."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._suits: dict[str, list[str] | None] = {}
        self.closed = False
        """Once another thread sets it, nothing more is looked at."""

    def shares(self, ids: Sequence[int]) -> dict[str, float]:
        """The share of these documents that each kind suits. Empty if none has words."""
        sample = []
        # Multiplying by a large odd number shuffles the ids, in a way that more documents change little.
        for id in sorted(ids, key=lambda id: id * 2654435761 % 2**32)[:SAMPLE]:
            with suppress(ConflictError):
                if not self.closed and (kinds := self._kinds_of(id)) is not None:
                    sample.append(kinds)
        return {kind: sum(kind in kinds for kinds in sample) / len(sample) for kind in KINDS} if sample else {}

    def kinds(self) -> list[str] | None:
        """Those worth having. None while there is nothing to go by."""
        ids = self._project.queue.ids(Selection(REVIEWED))
        shares = self.shares(ids)
        return [kind for kind, share in shares.items() if share >= LEAST_SHARE or share * len(ids) >= FEWEST] or None

    def _kinds_of(self, id: int) -> list[str] | None:
        key = self._project.documents.key(id)
        if key not in self._suits:
            document = self._project.documents.words(id)
            self._suits[key] = [name for name in KINDS if KINDS[name].suits(document)] if document.words else None
        return self._suits[key]
