"""The latest findings that the background has reported, for the contract before her and for those in the list."""

from collections.abc import Sequence
from dataclasses import replace

from fieldmark.extraction.clauses.findings import Checked
from fieldmark.review.background.background import Background
from fieldmark.review.clauses.points import Point, points_of
from fieldmark.review.events import ClausesChecked
from fieldmark.review.project import Project

MOST_IN_SIGHT = 80
"""Rows of the list that are kept up to date. Any other contract keeps only the findings that it last showed."""


class Results:
    def __init__(self, project: Project, background: Background) -> None:
        self._rulings, self._background = project.rulings, background
        self._latest: dict[int, ClausesChecked] = {}
        self._first: Sequence[int] = ()
        self._in_sight: list[int] = []
        self._wanted: list[int] = []
        self._points: dict[int, list[Point]] = {}
        self._accepted: frozenset[str] | None = None

    def want(self, first: Sequence[int]) -> None:
        """The contract before her and the next ones. They come ahead of the rows in sight."""
        self._first = first
        self._ask()

    def see(self, document: int) -> None:
        if document not in self._in_sight:
            self._in_sight = [document, *self._in_sight[: MOST_IN_SIGHT - 1]]
            self._ask()

    def rest(self) -> None:
        self._first, self._in_sight = (), []
        self._ask()

    def _ask(self) -> None:
        before, self._wanted = self._wanted, list(dict.fromkeys([*self._first, *self._in_sight]))
        for id in set(before).difference(self._wanted):
            if (event := self._latest.get(id)) and event.checked:
                shown = tuple(finding for finding in event.checked.findings if finding.shown)
                self._latest[id] = replace(event, checked=replace(event.checked, sentences=(), findings=shown))
        self._background.check_clauses(self._wanted)

    def take(self, event: ClausesChecked) -> None:
        self._latest[event.document] = event
        self._points.pop(event.document, None)

    def latest(self, document: int) -> ClausesChecked | None:
        return self._latest.get(document)

    def checked(self, document: int) -> Checked | None:
        return event.checked if (event := self.latest(document)) else None

    def forget_rulings(self) -> None:
        self._points, self._accepted = {}, None

    @property
    def accepted(self) -> frozenset[str]:
        if self._accepted is None:
            self._accepted = self._rulings.accepted()
        return self._accepted

    def points(self, document: int) -> list[Point] | None:
        """Those that are shown by default, or None if the contract has not been checked."""
        if document not in self._points and (checked := self.checked(document)):
            self._points[document] = points_of(checked.findings, self._rulings.of(document), self.accepted)
        return self._points.get(document)
