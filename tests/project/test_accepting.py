from dataclasses import replace

import pytest

from fieldmark.review.decisions.predictions import ACCEPT
from fieldmark.review.documents.lessons import example
from fieldmark.review.documents.queue import Selection
from fieldmark.review.project import Project
from fieldmark.review.records import Imported
from fieldmark.review.storage.packing import pack_page
from tests.project.piles import answer, page_of, predicted, put, settled


def sure(project, name, *lines, **values):
    return predicted(project, put(project, name, *lines), **{"confidence": 0.99, **values})


@pytest.fixture
def accepting(orders):
    """Its first document went to the sample, and its id is one under which the next few do not."""
    orders.settings.set(ACCEPT, True)
    orders.settings.set("id", "0" * 32)
    assert sure(orders, "first.pdf").entry.sampled
    return orders


def test_nothing_is_accepted_unless_the_project_opts_in(orders):
    assert {sure(orders, f"{n}.pdf").entry.state for n in range(5)} == {"to review"}


def test_a_sure_document_is_accepted_marked_and_never_learned_from(accepting):
    record = sure(accepting, "a.pdf")
    assert (record.entry.state, settled(record)["total"]) == ("accepted", ("10.00", "accepted"))
    assert {change.who for change in accepting.history.of(2)} == {"Fieldmark"}
    record = accepting.decisions.decide(record, {"total": answer("11.00")})
    taught = example(record, accepting.documents.words(2))
    assert (accepting.lessons.count_teachers(), list(taught.fields), taught.tables) == (0, ["total"], {})
    assert accepting.history.earlier_values("number") == []


@pytest.mark.parametrize(
    "values",
    [{"confidence": 0.97}, {"total": "-1.00"}, {"number": "A-1"}, {"number": "", "total": "", "items": ()}],
    ids=["a doubt", "a failed rule", "the same key fields", "nothing found"],
)
def test_a_document_with_anything_amiss_goes_to_the_clerk(accepting, values):
    entry = sure(accepting, "a.pdf", **values).entry
    assert (entry.state, entry.sampled) == ("to review", False)


def test_a_document_with_an_illegible_page_goes_to_the_clerk(accepting):
    id = put(accepting, "a.pdf")
    words = pack_page(replace(page_of("a"), illegible=True))
    accepting.store.write("UPDATE pages SET words = ? WHERE file_id = ?", [words, accepting.files.of(id)[0]])
    entry = predicted(accepting, id, confidence=0.99).entry
    assert (entry.state, entry.sampled) == ("to review", False)


def test_a_copy_the_document_on_screen_and_one_that_a_person_began_are_not_accepted(accepting):
    copy, shown, typed, imported = (put(accepting, f"{n}.pdf", text) for n, text in enumerate(["first.pdf", *"abc"]))
    accepting.predictions.on_screen = shown
    accepting.decisions.save_draft(typed, "total", "1")
    accepting.decisions.import_values([Imported(imported, {"total": answer("10.00")}, {})])
    for id in (copy, shown, typed, imported):
        entry = predicted(accepting, id, confidence=0.99).entry
        assert (entry.state, entry.sampled) == ("to review", False)


def test_a_reopened_document_loses_the_machines_values_and_is_not_accepted_again(accepting):
    assert settled(accepting.decisions.reopen(sure(accepting, "a.pdf"))) == {}
    assert predicted(accepting, 2, confidence=0.99).entry.state == "to review"


def test_her_decision_wins_when_the_command_line_accepts_the_document_on_her_screen(accepting):
    record = predicted(accepting, put(accepting, "a.pdf"))
    with Project.open(accepting.path) as other:
        assert predicted(other, 2, total="77.00", confidence=0.99).entry.state == "accepted"
    record = accepting.decisions.decide(record, {"number": answer("B2")})
    assert (record.entry.state, settled(record)) == ("to review", {"number": ("B2", "fixed")})


def test_about_one_in_ten_stays_in_the_sample_and_gives_the_error_rate(accepting):
    with accepting.store.writing():
        for n in range(200):
            sure(accepting, f"{n}.pdf")
    sample = accepting.queue.ids(Selection(states=("to review",)))
    assert 10 <= len(sample) <= 35
    assert all(predicted(accepting, id, confidence=0.99).entry.sampled for id in sample[1:])
    accepting.decisions.decide(accepting.record(sample[1]), {"total": answer("9.00")}, confirm=True)
    accepting.decisions.decide(accepting.record(sample[2]), confirm=True)
    figures = accepting.history.figures()
    assert (figures.sample_documents, figures.sample_values, figures.sample_wrong) == (2, 6, 1)
