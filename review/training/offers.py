"""When the window suggests a model by itself."""

from typing import NamedTuple

from fieldmark.extraction.neural.kinds import ENOUGH, KINDS
from fieldmark.review.documents.models_folder import ModelsFolder, Shelf
from fieldmark.review.project import Project
from fieldmark.review.records import READ
from fieldmark.review.training.coach import fields_of
from fieldmark.review.training.pile import Pile

MUCH_MORE = 2
"""Training is offered again when this many times as much is confirmed."""
_DECLINED = "offers declined"


class Offer(NamedTuple):
    kind: str
    confirmed: int


class Offers:
    def __init__(self, project: Project, pile: Pile) -> None:
        self._project, self._pile, self._folder = project, pile, ModelsFolder(project.store)
        self._read = 0
        self._suiting: list[str] = []
        self._made: dict[str, int] = {}

    def take(self) -> Offer | None:
        """An offer that came to nothing, as with no network, is not repeated until the project is opened again."""
        if offer := self.due():
            self._made[offer.kind] = offer.confirmed
        return offer

    def due(self) -> Offer | None:
        project, shelves = self._project, self._folder.shelves()
        declined, confirmed = project.settings.get(_DECLINED, {}) | self._made, project.lessons.count_teachers()
        for name, kind in KINDS.items():
            shelf = shelves.get(name, Shelf())
            if not kind.trained:
                if project.schema.fields and not (shelf.versions or name in declined) and self._suits(name):
                    return Offer(name, confirmed)
            elif not shelf.unfinished or shelf.unfinished.paused:
                wanted = max(ENOUGH, MUCH_MORE * max(declined.get(name, 0), self._tried_with(shelf)))
                if confirmed >= wanted and (suited := self.confirmed(name)) >= wanted:
                    return Offer(name, suited)
        return None

    def confirmed(self, kind: str) -> int:
        """About how many confirmed documents suit the kind."""
        ids = list(self._project.lessons.teachers(-1))
        return round(len(ids) * self._pile.shares(ids).get(kind, 0))

    def decline(self, kind: str) -> None:
        settings, confirmed = self._project.settings, self.confirmed(kind)
        settings.set(_DECLINED, settings.get(_DECLINED, {}) | {kind: confirmed})

    def _tried_with(self, shelf: Shelf) -> int:
        """A training for other fields does not count, nor does one whose model left with a removed document."""
        latest = shelf.latest
        if not latest or latest.fields != fields_of(self._project):
            return 0
        return 0 if latest.better and latest not in (one.verdict for one in shelf.versions) else latest.learned_from

    def _suits(self, kind: str) -> bool:
        """Looks again each time that the pile has doubled."""
        counts = self._project.queue.counts()
        if (read := sum(counts[state] for state in READ)) > 2 * self._read:
            self._read, self._suiting = read, self._pile.kinds() or []
        return kind in self._suiting
