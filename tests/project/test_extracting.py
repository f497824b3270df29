import os
from unittest.mock import patch

import pytest

from fieldmark.review.events import Refused, Warned
from fieldmark.review.learning import extracting
from fieldmark.review.learning.course import Course, LearningError, teach
from fieldmark.review.learning.material import learn_from, predict_from
from fieldmark.review.workers.processes import Pool, WorkerDiedError
from tests.project.piles import text_of
from tests.samples import invoice_values


def predict_or_crash(material, papers):
    if any(record.entry.id == 3 for record, _ in papers):
        os._exit(70)
    return predict_from(material, papers)


class RoughPool(Pool):
    def submit(self, fn, /, *args):
        return super().submit(predict_or_crash if fn is predict_from else fn, *args)


def test_a_document_that_crashes_the_predicting_costs_only_its_own_values(read_project, monkeypatch):
    monkeypatch.setattr(extracting, "Pool", RoughPool)
    monkeypatch.setattr(extracting, "DOCUMENTS_A_WORKER", 3)
    events = []
    extracting.extract(read_project, events.append)
    assert [event.document for event in events if isinstance(event, Refused)] == [3]
    assert (read_project.record(3).answers(), read_project.queue.entry(3).doubts) == ({}, 4)
    for id in (1, 2, 4, 5, 6):
        assert text_of(read_project.record(id).answers()["date"]) == invoice_values(id - 1)["date"]


def learn_or_fail(material):
    from fieldmark.extraction.extractor import Extractor

    def learn(extractor, examples, pile, learn=Extractor.learn):
        learn(extractor, examples, pile)
        if any(document.key.startswith("4-") for document in pile):
            extractor.predict = None
            raise ZeroDivisionError

    with patch.object(Extractor, "learn", learn):
        return learn_from(material)


class PoorLearners(Pool):
    def submit(self, fn, /, *args):
        return super().submit(learn_or_fail if fn is learn_from else fn, *args)


def test_a_document_that_learning_fails_on_is_named_and_all_are_still_predicted(read_project, monkeypatch):
    monkeypatch.setattr(extracting, "Pool", PoorLearners)
    events = []
    extracting.extract(read_project, events.append)
    [warning] = [event.message for event in events if isinstance(event, Warned)]
    assert "invoice-3.pdf" in warning
    for id in range(1, 7):
        assert text_of(read_project.record(id).answers()["date"]) == invoice_values(id - 1)["date"]


def taught(project, crashes):
    def learn(course):
        if crashes(set(range(1, 7)) - course.without):
            raise WorkerDiedError

    return teach(project, Course(0), learn, lambda event: None).without


@pytest.mark.parametrize("culprits", [set(), {1}, {6}, {2, 3, 5}])
def test_only_the_documents_that_crash_learning_are_left_out(read_project, culprits):
    assert taught(read_project, culprits.intersection) == culprits


@pytest.mark.parametrize("most", [-1, 2])
def test_learning_that_fails_whichever_documents_it_has_is_an_error(read_project, most):
    with pytest.raises(LearningError):
        taught(read_project, lambda ids: len(ids) > most)
