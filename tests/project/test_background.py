import threading
from contextlib import contextmanager
from queue import SimpleQueue

import psutil

from fieldmark.extraction.answers import Value
from fieldmark.extraction.document import Span
from fieldmark.review import events
from fieldmark.review.adding.adding import add_files, store_files
from fieldmark.review.background.background import Background
from fieldmark.review.decisions.table_edits import Grid
from fieldmark.review.events import View
from fieldmark.review.project import Project
from tests.project.piles import table_of, text_of
from tests.samples import invoice_lines, invoice_values, make_pdf


class Inbox:
    def __init__(self):
        self.events = SimpleQueue()
        self.seen = []

    def until(self, kind, wanted=lambda event: True):
        while True:
            event = self.events.get(timeout=120)
            self.seen.append(event)
            assert not isinstance(event, events.Failed), event
            if isinstance(event, kind) and wanted(event):
                return event

    def until_all_predicted(self, project):
        self.until(events.Predicted, lambda event: not event.waiting and not project.files.count_unread())


def children():
    return set(psutil.Process().children())


@contextmanager
def running(project):
    threads, others, inbox = threading.active_count(), children(), Inbox()
    background = Background(project, inbox.events.put)
    try:
        yield background, inbox
    finally:
        background.close()
    assert (children() - others, threading.active_count()) == (set(), threads)


def marked(document, text):
    spans = [Span(document.text.index(text), document.text.index(text) + len(text))]
    return (Value(text, text, document.places(spans)),)


def test_a_correction_teaches_the_waiting_documents_but_leaves_the_one_on_screen(read_project):
    with running(read_project) as (background, inbox):
        inbox.until_all_predicted(read_project)
        background.show(2, upcoming=[5])
        on_screen = read_project.record(2)
        # No label suggests the goods' sum as the total, so only learning can give it.
        goods = marked(read_project.documents.words(1), "110.25")
        read_project.decisions.decide(read_project.record(1), {"total": goods}, confirm=True)
        background.relearn()

        assert inbox.until(events.Learned) == events.Learned(confirmed=1, begun=0)
        assert inbox.until(events.Predicted).documents == (5,)
        inbox.until_all_predicted(read_project)
        assert text_of(read_project.record(4).answers()["total"]) == "221.25"
        assert read_project.record(2) == on_screen

        background.show(3)
        assert inbox.until(events.Predicted).documents == (2,)


def test_unfinished_work_is_taken_up_and_dead_workers_are_replaced(project, invoices):
    list(store_files(project, invoices[:2]))
    others = children()
    with running(project) as (background, inbox):
        inbox.until(
            events.Predicted, lambda _: all(entry.doubts is not None for entry in project.queue.entries([1, 2]))
        )
        for worker in children() - others:
            worker.kill()
        background.add(invoices[2:3])
        inbox.until(events.Predicted, lambda event: 3 in event.documents)
        assert text_of(project.record(3).answers()["date"]) == invoice_values(2)["date"]
        background.render([View(3, 0, 420)])
        picture = inbox.until(events.Rendered).picture
        assert (picture.width, picture.height, min(picture.samples) < 99) == (420, 300, True)


def test_a_newer_wish_list_cancels_the_older_one(read_project):
    read_project.store.write("UPDATE documents SET state = 'set aside'")
    with running(read_project) as (background, inbox):
        background.render([View(1, 0, width) for width in range(900, 1000)])
        background.render([View(2, 0, 200), View(2, 0, 100)])
        inbox.until(events.Rendered, lambda event: event.view.width == 100)
        assert [event.view.width for event in inbox.seen][-2:] == [200, 100]
        assert len(inbox.seen) < 50


def test_a_password_is_asked_for_again_after_reopening_and_is_stored_nowhere(project, tmp_path, home):
    locked = make_pdf(tmp_path / "locked.pdf", invoice_lines(0), password="open sesame")
    with running(project) as (background, inbox):
        background.add([locked])
        assert inbox.until(events.Refused).needs_password
        assert project.queue.entry(1).state == "locked"
        background.unlock(1, "open sesame")
        inbox.until(events.Read, lambda event: event.documents)
        project.decisions.set_aside(project.record(1), "Later")
    project.close()
    with Project.open(project.path) as again, running(again) as (background, inbox):
        assert "INV-4700" in again.documents.words(1).text
        background.render([View(1, 0, 100)])
        assert inbox.until(events.NotRendered).needs_password
        background.unlock(1, "open sesame")
        background.render([View(1, 0, 100)])
        inbox.until(events.Rendered)
    assert not [
        path for top in (tmp_path, home) for path in top.rglob("*") if path.is_file() and b"sesame" in path.read_bytes()
    ]


def test_another_programs_writing_is_noticed(project):
    with running(project) as (_, inbox), Project.open(project.path) as other:
        other.settings.set("anything", 1)
        assert inbox.until(events.ChangedElsewhere)


def test_closing_in_the_midst_of_reading_blames_no_file(project, invoices):
    with running(project) as (background, inbox):
        background.add(invoices)
        inbox.until(events.Added)
    assert set(project.queue.counts()) <= {"unread", "to review"}
    assert project.queue.counts().total() == 6


def test_the_rows_below_follow_the_one_that_she_marks(orders, tmp_path):
    add_files(orders, [make_pdf(tmp_path / "order.pdf", ["Order A1", "Nails 4.00", "Glue 6.00", "Tape 2.50"])])
    document = orders.documents.words(1)
    first = {"what": marked(document, "Nails"), "price": marked(document, "4.00")}
    record = orders.record(1)
    table = Grid(record, "items", orders.schema.tables["items"]).insert_row(0, first)
    record = orders.decisions.decide(record, tables={"items": table})
    with running(orders) as (background, inbox):
        background.follow_rows(record, "items")
        event = inbox.until(events.RowsFollowed)
    assert event.revision == record.revision
    rows = table_of(record.with_table("items", event.prediction))
    assert rows == [("Nails", "4.00"), ("Glue", "6.00"), ("Tape", "2.50")]
