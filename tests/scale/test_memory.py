import csv
import gc
import weakref

from fieldmark.extraction.document import Document
from fieldmark.extraction.study.study import Studies
from fieldmark.review import batches, columns
from fieldmark.review.documents.queue import Queue
from fieldmark.review.spreadsheets.exporting import export_again, export_values
from fieldmark.review.spreadsheets.importing import import_values
from tests.project.piles import page_of, predicted
from tests.scale.test_large_projects import fill


def test_documents_that_are_only_predicted_are_let_go_and_crowd_out_none_that_teach():
    teacher, *others = (Document(str(number), (page_of("Total 1.00"),)) for number in range(60))
    studies = Studies("en_GB")
    studies.need([teacher])
    kept, passing = studies(teacher), [weakref.ref(studies(other)) for other in others]
    gc.collect()
    assert studies(teacher) is kept
    assert passing[-1]() is studies(others[-1])
    assert sum(study() is not None for study in passing) == 16


def test_an_export_that_is_held_in_several_bundles_is_recorded_whole(orders, tmp_path, monkeypatch):
    monkeypatch.setattr(batches, "DOCUMENTS_A_TRANSACTION", 3)
    for id in fill(orders, 7).queue.ids():
        orders.decisions.decide(predicted(orders, id, number=f"Ä{id}"), {}, confirm=True)
    report = export_values(orders, tmp_path / "first.csv", kind="new")
    export_again(orders, report.batch, tmp_path / "again.csv")
    assert (report.documents, orders.batches.new(), orders.batches.flagged()) == (7, [], {})
    assert (tmp_path / "again.csv").read_bytes() == (tmp_path / "first.csv").read_bytes()


def test_importing_by_the_very_names_does_not_list_the_project(orders, tmp_path, monkeypatch):
    monkeypatch.delattr(Queue, "names")
    with (tmp_path / "keyed.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["file", "number"], ["2.pdf", "A2"]])
    assert not import_values(fill(orders, 5), tmp_path / "keyed.csv").refusals
    assert orders.record(3).fields["number"].answer[0].canonical == "A2"


def test_review_by_column_looks_into_one_round_of_predictions(orders):
    for id in fill(orders, 6).queue.ids():
        predicted(orders, id, confidence=1 / (id + 1))
    assert list(columns.least_sure_first(orders, "total", 4)) == [4, 3, 2, 1]
