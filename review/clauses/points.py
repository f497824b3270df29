"""The points to raise on a contract: what was found, together with what people have decided about it."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz

from fieldmark.extraction.clauses.findings import Finding, Kind
from fieldmark.extraction.geometry import Place
from fieldmark.review.records import Ruling, Verdict

SAME_CLAUSE = 80
"""How alike, of 100, two missing clauses must be to be one. New contracts may change its usual wording a little."""


@dataclass(frozen=True)
class Point:
    finding: Finding
    ruling: Ruling | None = None
    name: str | None = None
    """The ruling's."""

    @property
    def verdict(self) -> Verdict | None:
        return self.ruling.verdict if self.ruling else None

    @property
    def note(self) -> str:
        return self.ruling.note if self.ruling else ""

    def ruled(self, verdict: Verdict, note: str) -> Ruling:
        one = self.finding
        return Ruling(verdict, one.kind, one.score, one.key, one.text, one.places, one.reason, one.suggestion, note)


def as_ruled(ruling: Ruling) -> Finding:
    """The finding as it was when she decided."""
    return Finding(
        ruling.kind, ruling.score, ruling.key, ruling.text, ruling.places, ruling.reason, suggestion=ruling.suggestion
    )


def lies_on(place: Place, places: Iterable[Place]) -> bool:
    return any(page == place.page and box.holds(*place.box.centre) for page, box in places)


def same_spot(one: Finding, other: Finding) -> bool:
    """A sentence is known by its boxes, however it is read. A missing clause has none, and is known by its words."""
    if one.kind == other.kind == Kind.MISSING:
        return one.key == other.key or fuzz.ratio(one.text, other.text) >= SAME_CLAUSE
    return Kind.MISSING not in (one.kind, other.kind) and lies_on(one.places[0], other.places)


def likeness(one: Finding, other: Finding) -> tuple[bool, bool, float]:
    """Tells apart those on the same spot: the two halves of a mutual clause may both be missing."""
    return one.key == other.key, one.places == other.places, fuzz.ratio(one.text, other.text)


def points_of(
    findings: Sequence[Finding], rulings: Mapping[str, Ruling], accepted: Collection[str], *, weaker: bool = False
) -> list[Point]:
    """The most suspect first. What was decided on this contract stays, even when it would no longer be found."""
    left = {name: as_ruled(ruling) for name, ruling in rulings.items()}
    pairs = [(name, at) for name in left for at, finding in enumerate(findings) if same_spot(left[name], finding)]
    names: dict[int, str] = {}
    for name, at in sorted(pairs, key=lambda pair: likeness(left[pair[0]], findings[pair[1]]), reverse=True):
        if name in left and at not in names:
            names[at] = name
            del left[name]
    points = []
    for at, finding in enumerate(findings):
        if at in names:
            points.append(Point(finding, rulings[names[at]], names[at]))
        elif (finding.shown or weaker) and finding.key not in accepted:
            points.append(Point(finding))
    points += (Point(finding, rulings[name], name) for name, finding in left.items())
    return sorted(points, key=lambda point: -point.finding.score)


def standing(points: Iterable[Point]) -> list[Point]:
    """Those that go into the spreadsheet and the marked copy."""
    return [point for point in points if point.verdict != "accepted"]
