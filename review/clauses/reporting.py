"""Checks every contract, on as many cores as pay, and writes the findings as a spreadsheet."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import partial
from pathlib import Path

from fieldmark.review.clauses import comparing, telling
from fieldmark.review.clauses.contracts import Contracts
from fieldmark.review.clauses.points import Point, points_of, standing
from fieldmark.review.project import Project
from fieldmark.review.records import REVIEWED, Entry
from fieldmark.review.spreadsheets.formats import format_of
from fieldmark.review.spreadsheets.notation import Column, Content, Marks, Sheets, guarded
from fieldmark.review.spreadsheets.replacing import replacing
from fieldmark.review.workers.processes import Pool, cores

CONTRACTS_A_WORKER = 25
"""Each worker has to build the reference for itself, which pays only with enough to check."""
BATCH = 8
HEADINGS = ("file", "page", "kind", "score", "text", "suggestion")

Show = Callable[[str, int, int], None]
"""Is told what is going on, how many contracts are done, and how many there are."""


@dataclass
class Findings:
    points: dict[Entry, list[Point]] = field(default_factory=dict)
    """Of each contract that was checked, in the order in which they were added."""
    too_few: list[str] = field(default_factory=list)
    """The names of those that too few others are like."""
    no_contracts: list[str] = field(default_factory=list)
    failed: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)

    @property
    def unchecked(self) -> int:
        return len(self.too_few + self.no_contracts + self.failed + self.unread)

    def rows(self) -> Iterator[list[Content]]:
        for entry, points in self.points.items():
            for one in (point.finding for point in points):
                page, score = Decimal(one.page + 1), Decimal(f"{one.score:.3f}")
                yield [guarded(entry.name), page, one.kind.value, score, guarded(one.text), guarded(one.suggestion)]


def _batches(ids: Sequence[int]) -> list[Sequence[int]]:
    return [ids[start : start + BATCH] for start in range(0, len(ids), BATCH)]


def check_all(project: Project, show: Show = lambda doing, done, total: None) -> Findings:
    entries, contracts = project.queue.entries(project.queue.ids()), Contracts(project.store)
    wanted = {entry.id: entry for entry in entries if entry.state in REVIEWED}
    findings = Findings(unread=[entry.name for entry in entries if entry.id not in wanted])
    new, accepted = contracts.not_kept(), project.rulings.accepted()
    with Pool(max(1, min(cores(), max(len(wanted), len(new)) // CONTRACTS_A_WORKER))) as pool:
        for number, read in enumerate(pool.map(partial(comparing.read, project.path), _batches(new))):
            contracts.keep(read)
            show("Finding clauses", number * BATCH + len(read), len(new))
        for results in pool.map(partial(comparing.check, project.path, sentences=False), _batches(list(wanted))):
            for id, checked in results.items():
                points = points_of(checked.findings if checked else (), project.rulings.of(id), accepted)
                findings.points[wanted[id]] = standing(points)
                if not checked:
                    findings.failed.append(wanted[id].name)
                elif telling.is_no_contract(checked):
                    findings.no_contracts.append(wanted[id].name)
                elif checked.too_few:
                    findings.too_few.append(wanted[id].name)
            show("Comparing", len(findings.points), len(wanted))
    return findings


def write_findings(project: Project, path: Path, show: Show = lambda doing, done, total: None) -> Findings:
    """A path that cannot be written is refused before the work begins."""
    sheets: Sheets = {None: [Column(heading) for heading in HEADINGS]}
    with format_of(path).writing(path, sheets, Marks(), partial(replacing, project=project.path)) as write:
        findings = check_all(project, show)
        for row in findings.rows():
            write(None, row)
    return findings
