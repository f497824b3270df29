import sqlite3
from contextlib import closing
from random import Random

import pytest

from fieldmark.extraction.clauses.findings import Kind
from fieldmark.review.clauses.points import Point, points_of
from fieldmark.review.project import Project
from fieldmark.review.storage import backups
from fieldmark.review.storage.store import ConflictError
from tests.clause_review.rulings import finding, rule, verdicts

ASHGROVE, BIRCHALL = 2, 3


@pytest.fixture
def pile(contracts):
    with Project.open(contracts) as project:
        yield project


def test_a_ruling_is_on_the_disk_with_who_and_when(pile, monkeypatch):
    monkeypatch.setenv("LOGNAME", "clerk")
    rule(pile, ASHGROVE, finding(), "flagged", "Ask why")
    with Project.open(pile.path) as other:
        [change] = other.history.of(ASHGROVE)
    assert (change.who, change.before, change.after.note) == ("clerk", None, "Ask why")
    assert change.at.endswith("+00:00") and change.after.places == finding().places


def test_the_latest_ruling_on_a_wording_says_whether_it_is_raised_elsewhere(pile):
    rule(pile, ASHGROVE, finding(key="k"))
    assert points_of([finding(top=0.6, key="k")], {}, pile.rulings.accepted()) == []
    rule(pile, BIRCHALL, finding(key="k"), "flagged")
    assert pile.rulings.accepted() == set()
    assert pile.rulings.flagged_elsewhere("k", ASHGROVE) == "Birchall lifts.pdf"
    pile.history.undo()
    assert pile.rulings.accepted() == {"k"}


def test_a_ruling_on_one_half_of_a_missing_mutual_clause_is_not_taken_for_the_other(pile):
    halves = [
        finding(f"The {who} shall make good any loss that it causes by a breach.", kind=Kind.MISSING)
        for who in ("Landlord", "Tenant")
    ]
    rule(pile, ASHGROVE, halves[1])
    assert [point.verdict for point in points_of(halves, pile.rulings.of(ASHGROVE), ())] == [None, "accepted"]


def test_doing_without_a_clause_holds_for_that_contract_only(pile):
    missing = finding("The law of the land governs this Agreement.", kind=Kind.MISSING)
    rule(pile, ASHGROVE, missing)
    since_reworded = finding("The laws of the land govern this Agreement.", page=1, kind=Kind.MISSING)
    [here] = points_of([since_reworded], pile.rulings.of(ASHGROVE), pile.rulings.accepted())
    assert here.verdict == "accepted"
    assert points_of([missing], {}, pile.rulings.accepted()) == [Point(missing)]


def test_a_ruling_keeps_to_its_boxes_and_outlives_its_finding(pile):
    rule(pile, ASHGROVE, finding("It shal1 pay."), "flagged")
    rulings = pile.rulings.of(ASHGROVE)
    read_again, other = finding("It shall pay.", top=0.201, score=0.2), finding("It shal1 pay.", top=0.7)
    assert [(one.finding, one.verdict) for one in points_of([read_again, other], rulings, ())] == [
        (other, None),
        (read_again, "flagged"),
    ]
    assert [one.finding.text for one in points_of([], rulings, ())] == ["It shal1 pay."]


def test_a_decision_on_an_outdated_screen_is_refused(pile):
    rule(pile, ASHGROVE, finding(), "flagged")
    with pytest.raises(ConflictError, match="another window"):
        pile.rulings.give(ASHGROVE, Point(finding()).ruled("accepted", ""), {})
    assert verdicts(pile, ASHGROVE) == [("It shall pay.", "flagged", 0)]


def test_an_undo_leaves_a_colleagues_later_ruling_alone(pile, monkeypatch):
    monkeypatch.setenv("LOGNAME", "first")
    rule(pile, ASHGROVE, finding())
    monkeypatch.setenv("LOGNAME", "second")
    rule(pile, ASHGROVE, finding(), "flagged", name=next(iter(pile.rulings.of(ASHGROVE))))
    monkeypatch.setenv("LOGNAME", "first")
    with pytest.raises(ConflictError):
        pile.history.undo()
    assert verdicts(pile, ASHGROVE) == [("It shall pay.", "flagged", 0)]


def test_rulings_go_with_their_pages_through_a_split_and_a_join(pile):
    rule(pile, ASHGROVE, finding("First", page=0))
    rule(pile, ASHGROVE, finding("Second", page=1), "flagged")
    first, second = pile.splitting.split(ASHGROVE, [1])
    assert (verdicts(pile, first), verdicts(pile, second)) == ([("First", "accepted", 0)], [("Second", "flagged", 0)])
    rule(pile, second, finding("Third", top=0.5))
    pile.splitting.join([first, second])
    assert verdicts(pile, first) == [("First", "accepted", 0), ("Second", "flagged", 1), ("Third", "accepted", 1)]


@pytest.mark.parametrize("seed", range(3))
def test_any_run_of_rulings_is_undone_and_redone_state_by_state(pile, seed):
    random, states = Random(seed), []

    def state():
        return pile.rulings.of(ASHGROVE), pile.rulings.of(BIRCHALL)

    for number in range(12):
        states.append(state())
        document = random.choice([ASHGROVE, BIRCHALL])
        seen = pile.rulings.of(document)
        name = random.choice([None, *seen])
        ruling = Point(finding(f"S{number}", page=number % 2)).ruled(random.choice(["accepted", "flagged"]), "")
        pile.rulings.give(document, None if name and random.random() < 0.4 else ruling, seen, name)
    states.append(state())
    for reverse, expected in ((pile.history.undo, states[-2::-1]), (pile.history.redo, states[1:])):
        assert [reverse() and state() for _ in expected] == expected


def test_a_backup_has_the_rulings_and_a_removal_leaves_no_trace_of_them(pile):
    rule(pile, ASHGROVE, finding("Secret sentence"), "flagged", "Secret note")
    pile.back_up()
    [backup] = backups.folder(pile.path).iterdir()
    with closing(sqlite3.connect(backup)) as db:
        assert db.execute("SELECT verdict FROM rulings").fetchall() == [("flagged",)]
    pile.remove(ASHGROVE)
    assert not any(b"Secret" in file.read_bytes() for file in (backup, pile.path))
