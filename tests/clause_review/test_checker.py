from queue import SimpleQueue

import pytest

from fieldmark.review.background.checker import Checker
from fieldmark.review.events import ClausesChecked
from fieldmark.review.project import Project

PATIENCE = 60
BIRCHALL, CORVANE = 3, 4


@pytest.fixture
def checking(contracts):
    events = SimpleQueue()

    def check(document):
        checker.want([])
        checker.want([document])
        while not (isinstance(event := events.get(timeout=PATIENCE), ClausesChecked) and event.document == document):
            pass
        return event.checked

    with Project.open(contracts) as project:
        checker = Checker(project, events.put)
        yield project, checker, check
        checker.close()


def test_the_reference_follows_the_project_and_outlasts_a_dead_worker_and_a_broken_contract(checking):
    project, checker, check = checking
    alike = check(CORVANE).alike
    assert project.store.value("SELECT count(*) FROM contracts") == 10
    project.remove(2)
    assert check(CORVANE).alike == alike - 1

    project.store.write("UPDATE contracts SET clauses = x'00' WHERE document_id = ?", [BIRCHALL])
    checker._worker._running[0].kill()
    assert check(BIRCHALL) is None
    assert check(CORVANE).alike == alike - 2

    project.documents.renew(BIRCHALL)
    assert check(CORVANE).alike == alike - 1
