import os

from fieldmark.review import extracting, pupil
from fieldmark.review.events import Refused
from fieldmark.review.workers import Pool
from tests.project.piles import text_of
from tests.samples import invoice_values


def predict_or_crash(path, lesson, ids):
    if 3 in ids:
        os._exit(70)
    return pupil.predict(path, lesson, ids)


class RoughPool(Pool):
    def submit(self, fn, /, *args):
        return super().submit(predict_or_crash if fn is pupil.predict else fn, *args)


def test_a_document_that_crashes_the_predicting_costs_only_its_own_values(read_project, monkeypatch):
    monkeypatch.setattr(extracting, "Pool", RoughPool)
    monkeypatch.setattr(extracting, "DOCUMENTS_A_WORKER", 3)
    events = []
    extracting.extract(read_project, events.append)
    assert [event.document for event in events if isinstance(event, Refused)] == [3]
    assert (read_project.record(3).answers(), read_project.queue.entry(3).doubts) == ({}, 4)
    for id in (1, 2, 4, 5, 6):
        assert text_of(read_project.record(id).answers()["date"]) == invoice_values(id - 1)["date"]
