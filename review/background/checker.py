"""Keeps the comparing process up with the window: it checks the contract before her first, and then those in sight."""

from collections.abc import Sequence

from fieldmark.review.clauses import comparing
from fieldmark.review.clauses.contracts import Contracts, Member
from fieldmark.review.events import ClausesChecked, Comparing, Report
from fieldmark.review.project import Project
from fieldmark.review.workers.errand import Errand
from fieldmark.review.workers.processes import Worker, WorkerDiedError

SECONDS_A_REPORT = 0.4
MOST_UNREAD = 0.25
"""As a share of the contracts that are read. Findings from a small part of the pile would have her decide on noise."""


class Checker:
    """Its process starts only when a contract is first asked for."""

    def __init__(self, project: Project, report: Report) -> None:
        self._path, self._report = project.path, report
        self._contracts, self._files = Contracts(project.store), project.files
        self._worker = Worker(low_priority=True)
        self._wanted: Sequence[int] = ()
        self._members: dict[int, Member] = {}
        self._fresh: set[int] = set()
        self._failed_on: object = None
        self._errand = Errand("checker", self._step, report)

    def close(self) -> None:
        self._errand.stop(self._worker.close)

    def want(self, documents: Sequence[int]) -> None:
        """Each is reported once while it stays wanted, and again whenever the project's contracts have changed."""
        self._wanted = documents
        self._fresh.intersection_update(documents)
        self._errand.wake()

    def _step(self) -> bool:
        if not (first := self._wanted[:1]):
            return False
        members = self._contracts.members()
        # Reporting a failure has the window ask again, so it is tried again only when something has changed.
        if (first, members) == self._failed_on or self._files.count_unread() > MOST_UNREAD * len(members):
            return False
        self._failed_on = first, members
        try:
            more = self._work(members)
        except WorkerDiedError:
            more = self._work(members)
        self._failed_on = None
        return more

    def _work(self, members: dict[int, Member]) -> bool:
        if members != self._members:
            taken = self._worker.call(comparing.take_up, self._path, SECONDS_A_REPORT)
            self._contracts.keep(taken.read)
            self._report(Comparing(taken.done, taken.total))
            if taken.done < taken.total:
                return True
            self._members = members
            self._fresh.clear()
        due = next((id for id in self._wanted if id in members and id not in self._fresh), None)
        if due is None:
            return False
        checked = self._worker.call(comparing.check, self._path, [due], sentences=True)[due]
        self._fresh.add(due)
        self._report(ClausesChecked(due, members[due].edition, checked))
        return True
