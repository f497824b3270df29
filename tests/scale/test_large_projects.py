import random
import sqlite3
from contextlib import contextmanager

import pytest

from fieldmark.review import events
from fieldmark.review.background import learner
from fieldmark.review.desk import lineup
from fieldmark.review.desk.lineup import Lineup
from fieldmark.review.documents import queue
from fieldmark.review.documents.queue import ROUNDS, UNSEEN, Selection
from fieldmark.review.project import Project
from tests.project.piles import SCHEMA, extraction, put
from tests.project.test_background import running


def fill(project, count):
    with project.store.writing():
        for number in range(count):
            put(project, f"{number}.pdf", f"Order A{number}", f"Total {number}.50")
    return project


@pytest.fixture(scope="module")
def small_and_large(tmp_path_factory):
    folder = tmp_path_factory.mktemp("piles")
    with Project.create(folder / "a.fieldmark", SCHEMA) as one, Project.create(folder / "b.fieldmark", SCHEMA) as two:
        yield fill(one, 1100), fill(two, 4400)


@contextmanager
def counting_steps(project):
    """SQLite's own, which unlike time are the same on every run."""
    steps = []
    project.store._db.set_progress_handler(lambda: steps.append(1), 1)
    yield steps
    project.store._db.set_progress_handler(None, 1)


WORK = {
    "the beginning of the list": lambda project: project.queue.beginning(Selection(order="teaching")),
    "the first hits": lambda project: project.queue.beginning(Selection(search="order")),
    "all hits of a rare word": lambda project: project.queue.listing(Selection(search="A1099")),
    "the rows in view": lambda project: project.queue.entries(range(1000, 1040)),
    "a document": lambda project: (project.record(1000), project.documents.words(1000)),
    "the next to review": lambda project: project.queue.next_to_review(1000, 3),
    "the status line": lambda project: (project.queue.count("unread"), project.history.figures()),
    "what to predict": lambda project: (project.lessons.outdated(1, 32), project.lessons.count_outdated(1)),
    "what to learn from": lambda project: (project.lessons.teachers(400), project.lessons.pile(300)),
    "keeping a prediction": lambda project: project.predictions.keep({7: extraction()}, 0),
}


@pytest.mark.parametrize("work", WORK)
def test_daily_work_takes_no_more_steps_in_a_larger_project(small_and_large, work):
    def steps_in(project):
        with counting_steps(project) as steps:
            WORK[work](project)
        return len(steps)

    small, large = map(steps_in, small_and_large)
    assert 0 < large < 1.5 * small


def test_a_list_that_is_no_longer_wanted_breaks_off(small_and_large):
    with pytest.raises(sqlite3.OperationalError, match="interrupted"):
        small_and_large[1].queue.listing(Selection(), unwanted=lambda: True)


@pytest.mark.parametrize("seed", range(10))
def test_new_layouts_come_first_however_the_list_is_cut_into_queries(orders, seed, monkeypatch):
    monkeypatch.setattr(queue, "CHUNK", 7)
    chance, states = random.Random(seed), ["to review"] * 5 + ["confirmed", "accepted", "set aside", "unread"]
    pile = {
        id: (chance.choice(states), chance.choice([None, *"abcdef"]), chance.choice([0.25, 0.5, 1]))
        for id in range(1, 41)
    }
    with fill(orders, 40).store.writing():
        for id, row in pile.items():
            orders.store.write("UPDATE documents SET state = ?, layout = ?, novelty = ? WHERE id = ?", [*row, id])

    def place(id):
        state, layout, novelty = pile[id]
        alike = {other: row for other, row in pile.items() if row[1] == layout}
        before = sum(row[0] == "confirmed" or (row[0] == "to review" and other < id) for other, row in alike.items())
        if state == "to review" and layout and before < ROUNDS:
            return before, novelty < UNSEEN, -sum(row[2] for row in alike.values() if row[0] == "to review"), id
        return ROUNDS, {"to review": 0, "unread": 0, "set aside": 1}.get(state, 2), 0, id

    assert orders.queue.ids(Selection(order="teaching")) == sorted(pile, key=place)


class Slow:
    """A background that has not made its list yet."""

    def make_list(self, selection):
        pass


def test_she_can_begin_before_a_long_list_is_whole_and_keeps_her_place_in_it(orders, monkeypatch):
    monkeypatch.setattr(lineup, "QUICK", 0)
    monkeypatch.setattr(queue, "BEGINNING", 3)
    fill(orders, 6).predictions.keep({6: extraction()}, 0)
    orders.store.write("UPDATE documents SET layout = 'new' WHERE id = 6")
    rows = Lineup(orders, Slow())
    rows.refresh()
    assert (rows.ids, rows.ready, rows.following(None, 1)) == ([1, 2, 3], False, [1])
    rows.sort_below(1)
    rows.take(orders.queue.listing(rows.selection))
    assert (rows.ids, rows.ready, rows.following(1, 1)) == ([1, 6, 2, 3, 4, 5], True, [6])

    rows.choose(Selection(search="total 4", order="added"))
    assert not rows.ready
    rows.choose(Selection(search="order", order="added"))
    assert rows.ids == [1, 2, 3]
    rows.take(orders.queue.listing(rows.selection))
    assert rows.ids == [1, 2, 3, 4, 5, 6]
    rows.choose(rows.selection)
    assert (rows.ids, rows.ready) == ([1, 2, 3, 4, 5, 6], True)


def test_a_lesson_renews_the_next_the_oldest_and_the_ignorant_predictions_and_then_rests(orders, monkeypatch):
    monkeypatch.setattr(learner, "RENEWED", 4)
    monkeypatch.setattr(learner, "OFFERED", 4)
    lessons = dict.fromkeys(range(1, 31), 19) | dict.fromkeys(range(11, 17), 9) | {20: -1}
    fill(orders, 30).settings.set("lesson", 20)
    for id, lesson in lessons.items():
        orders.predictions.keep({id: extraction(f"A{id}")}, lesson)
    with running(orders) as (background, inbox):
        inbox.until(events.Predicted, lambda event: not event.waiting)
        background.show(None, upcoming=[28])
        inbox.until(events.Predicted, lambda event: 28 in event.documents)
    renewed = orders.store.column("SELECT id FROM documents WHERE predicted = 20 ORDER BY id")
    assert renewed == [1, 2, 3, *range(11, 17), 20, 28]
