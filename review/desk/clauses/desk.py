"""Where she is in the Clauses view: on which contract and which point, or on a visit to another contract."""

from collections.abc import Iterator
from itertools import islice

from fieldmark.extraction.clauses.findings import Checked, Finding, Kind, Sentence, Source
from fieldmark.extraction.geometry import Place
from fieldmark.review.clauses import telling
from fieldmark.review.clauses.points import Point, as_ruled, lies_on, likeness, points_of, same_spot
from fieldmark.review.desk import reasons
from fieldmark.review.desk.clauses.results import Results
from fieldmark.review.desk.desk import AHEAD, Desk
from fieldmark.review.desk.notice import Notice
from fieldmark.review.events import ClausesChecked, Comparing
from fieldmark.review.records import CLAUSE, REVIEWED, Entry, Ruling
from fieldmark.review.translation import _


class ClauseDesk:
    """New findings may arrive at any time. They never move her off the sentence that she is on."""

    def __init__(self, desk: Desk) -> None:
        self.desk, self.results = desk, Results(desk.project, desk.background)
        self.entry: Entry | None = None
        """The contract that is being checked. It stays during a visit."""
        self.checked: Checked | None = None
        self.failed = False
        self.comparing: Comparing | None = None
        self.rulings: dict[str, Ruling] = {}
        self.points: list[Point] = []
        self.point: Point | None = None
        """One of the points, or any other sentence that she has clicked."""
        self.visit: Source | None = None
        """The pages are those of another contract, which has the point's usual wording there."""
        self.weaker = False
        """Findings that are not shown by default are listed too."""
        self._edition = -1
        self._at: Finding | None = None
        self._placed = False

        self.changed: Notice[[]] = Notice()
        self.moved: Notice[[]] = Notice()
        """The pages are to show `places`."""
        self.listed: Notice[[]] = Notice()
        """Some contract's line in the list has changed."""
        desk.opened.listen(self._opened)
        desk.queue_changed.listen(self._want)

    @property
    def places(self) -> tuple[Place, ...]:
        return self.visit.places if self.visit else self.point.finding.places if self.point else ()

    @property
    def open_points(self) -> list[Point]:
        return [point for point in self.points if not point.ruling]

    @property
    def unchecked(self) -> bool:
        """The comparing is over, and could say nothing about it."""
        return self.failed or bool(self.checked and self.checked.too_few)

    def hear(self, event: ClausesChecked | Comparing) -> None:
        if isinstance(event, Comparing):
            self.comparing = event
            self.changed.send()
            return
        self.results.take(event)
        self.listed.send()
        if self.entry and self.entry.id == event.document:
            self._list()

    def reload(self) -> None:
        """Takes up the rulings as they are in the project now."""
        self.results.forget_rulings()
        self.rulings = self.desk.project.rulings.of(self.entry.id) if self.entry else {}
        self._list()
        self.listed.send()

    def go_to(self, finding: Finding | None) -> None:
        self._at, self._placed = finding, True
        self.point = self._point_at(finding)
        if self.visit and self.entry:
            self.visit = None
            self.desk.open(self.entry.id)
        self.changed.send()
        self.moved.send()

    def finding_at(self, place: Place) -> Finding | None:
        """Of the sentence there, be it ever so usual."""
        sentences = self.checked.sentences if self.checked else ()
        return next((self._finding_of(one) for one in sentences if lies_on(place, one.places)), None)

    def standing(self, entry: Entry) -> str:
        """A document's line in the list. Asking has the contract checked."""
        if not (self.desk.checking and entry.state in ("to review", "accepted", "confirmed")):
            return reasons.standing(entry)
        self.results.see(entry.id)
        checked, points = self.results.checked(entry.id), self.results.points(entry.id)
        if not checked or points is None:
            return _("Cannot be checked") if self.results.latest(entry.id) else _("Comparing…")
        return telling.tally(checked, points)

    def following(self) -> Iterator[int]:
        """Where fields are reviewed too, a document's state is about those, so its open findings have to tell."""
        desk, here = self.desk, self.entry.id if self.entry else None
        if not desk.project.has_fields:
            yield from desk.lineup.following(here, AHEAD)
            return
        ids, row = desk.lineup.ids, desk.lineup.row_of(here)
        for id in ids if row is None else ids[row + 1 :] + ids[:row]:
            points = self.results.points(id)
            waits = not self.results.latest(id) or not all(point.ruling for point in points or ())
            if waits and any(entry.state in REVIEWED for entry in desk.project.queue.entries([id])):
                yield id

    def _opened(self) -> None:
        desk = self.desk
        if self.visit and self.entry and desk.on_clauses and desk.shown == self.visit.contract and not desk.opened_at:
            desk.came_from = (self.entry.id, None)
        else:
            entry = desk.entry if desk.on_clauses and desk.sheet else None
            edition = desk.project.predictions.editions([entry.id])[entry.id] if entry else -1
            if not (entry and self.entry and (entry.id, edition) == (self.entry.id, self._edition)):
                self._at, self._placed = None, False
            self.entry, self.visit, self._edition = entry, None, edition
            if entry and (ruled := self._ruled_as(entry.id, desk.opened_at)):
                self._at, self._placed = ruled, True
            self.reload()
            self._want()
        self.changed.send()
        self.moved.send()

    def _ruled_as(self, document: int, name: str | None) -> Finding | None:
        """The log still knows a ruling that has just been undone."""
        changes = self.desk.project.history.of(document) if name and name.startswith(CLAUSE) else []
        rulings = (change.after for change in changes if change.name == name)
        return next((as_ruled(one) for one in rulings if isinstance(one, Ruling) and one.places), None)

    def _want(self) -> None:
        if not self.desk.checking or self.desk.away:
            self.results.rest()
        else:
            here = [self.entry.id] if self.entry and self.entry.state != "reference" else []
            self.results.want([*here, *islice(self.following(), AHEAD)])

    def _list(self) -> None:
        entry = self.entry if self.entry and self.entry.state != "reference" else None
        latest = self.results.latest(entry.id) if entry else None
        latest = latest if latest and latest.edition == self._edition else None
        self.checked, self.failed = latest.checked if latest else None, bool(latest and not latest.checked)
        findings = self.checked.findings if self.checked else ()
        self.points = points_of(findings, self.rulings, self.results.accepted, weaker=self.weaker) if latest else []
        if not self._placed and self.open_points and not self.desk.lineup.selection.search:
            self.go_to(self.open_points[0].finding)
        else:
            self.point = self._point_at(self._at) if latest else None
            self.changed.send()

    def _point_at(self, finding: Finding | None) -> Point | None:
        if not finding:
            return None
        if listed := [point for point in self.points if same_spot(finding, point.finding)]:
            return max(listed, key=lambda point: likeness(finding, point.finding))
        found = None if finding.kind == Kind.MISSING else self.finding_at(finding.places[0])
        return Point(found) if found else None

    def _finding_of(self, sentence: Sentence) -> Finding:
        findings = self.checked.findings if self.checked else ()
        reason = "" if self.checked and self.checked.too_few else telling.worded_by(sentence.count)
        plain = Finding(Kind.UNUSUAL, sentence.score, sentence.key, sentence.text, sentence.places, reason)
        return next((finding for finding in findings if same_spot(plain, finding)), plain)
