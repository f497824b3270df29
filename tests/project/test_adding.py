import os
import re
import shutil
import unicodedata

import pytest

from fieldmark.extraction.reading.files import READER_VERSION
from fieldmark.review.adding.adding import add_files, store_files
from fieldmark.review.adding.reader import Reader
from fieldmark.review.documents.passwords import Passwords
from fieldmark.review.events import Added, Refused
from fieldmark.review.workers.processes import NoWorkerError, Pool
from tests.cluster.jobs import read_or_misbehave
from tests.samples import make_pdf


def names(project):
    return {entry.name: entry.state for entry in project.queue.entries(project.queue.ids())}


def test_folders_are_gone_through_in_order_and_what_is_refused_stays_out(project, invoices, tmp_path):
    pile, accented = tmp_path / "pile", unicodedata.normalize("NFD", "reçu.pdf")
    for n, name in enumerate(["scan10.pdf", "scan9.PDF", accented, "sub/scan9.PDF", "._scan9.pdf", "notes.txt"]):
        (pile / name).parent.mkdir(exist_ok=True)
        shutil.copy(invoices[n], pile / name)
    (pile / "cut.pdf").write_bytes(invoices[0].read_bytes()[:300])
    (pile / "empty.pdf").touch()
    events = []

    add_files(project, [pile, tmp_path / "missing.pdf", project.path], events.append)
    shutil.rmtree(pile)

    assert names(project) == dict.fromkeys(["reçu.pdf", "scan9.PDF", "scan10.pdf", "scan9 (2).PDF"], "to review")
    assert list(names(project))[1:3] == ["scan9.PDF", "scan10.pdf"]
    refused = {re.search(r"\w+\.(pdf|fieldmark)", e.message)[0] for e in events if isinstance(e, Refused)}
    assert refused == {"cut.pdf", "empty.pdf", "missing.pdf", "pile.fieldmark"}
    assert [name for e in events if isinstance(e, Added) for name in e.skipped] == ["notes.txt"]
    file, _ = project.files.of(project.queue.named("scan10.pdf").id)
    assert project.files.source(file).data == invoices[0].read_bytes()
    assert project.store.rows("SELECT DISTINCT reader_version FROM pages") == [(READER_VERSION,)]


class RoughPool(Pool):
    def submit(self, fn, /, *args):
        return super().submit(read_or_misbehave, *args)


def test_a_file_that_crashes_or_hangs_the_reader_costs_only_that_file(project, tmp_path, caplog):
    bad, good = ["crashes.pdf", "hangs.pdf", "raises.pdf"], ["first.pdf", "last.pdf"]
    list(store_files(project, [make_pdf(tmp_path / name, [name]) for name in (good[0], *bad, good[1])]))
    events = []
    with RoughPool(2) as pool:
        Reader(project, pool, 2, Passwords(), events.append).run()
    assert names(project) == dict.fromkeys(good, "to review") | dict.fromkeys(bad, "unreadable")
    assert sorted(event.message.split()[0] for event in events if isinstance(event, Refused)) == bad
    assert "ValueError" in caplog.text
    assert "%PDF" not in caplog.text

    list(store_files(project, [make_pdf(tmp_path / "hangs.pdf", ["Mended"])]))
    assert names(project)["hangs.pdf"] == "unread"


def test_no_file_is_blamed_when_workers_cannot_start(project, invoices, monkeypatch):
    monkeypatch.setenv("PYTHONHOME", str(project.path.parent))
    with pytest.raises(NoWorkerError):
        add_files(project, invoices[:1])
    assert names(project) == {"invoice-0.pdf": "unread"}


class CountingPool(Pool):
    def __init__(self):
        super().__init__(1)
        self.asked = []

    def submit(self, fn, /, *args):
        self.asked += args[0].pages or ["start"]
        return super().submit(fn, *args)


def test_a_long_file_is_read_in_parts_and_only_the_missing_ones_after_a_break(project, tmp_path):
    list(store_files(project, [make_pdf(tmp_path / "long.pdf", [[f"Page {n}"] for n in range(45)])]))
    with CountingPool() as pool:
        Reader(project, pool, 2, Passwords(), lambda event: None).run()
        assert pool.asked == ["start", *range(2, 45)]

        project.store.write("DELETE FROM pages WHERE number IN (7, 8, 30)")
        project.files.retry(1)
        pool.asked.clear()
        Reader(project, pool, 2, Passwords(), lambda event: None).run()
        assert pool.asked == [7, 8, 30]
    assert project.documents.words(1).text == "".join(f"Page {n}\n" for n in range(45))


@pytest.mark.parametrize("stored_only", [True, False])
def test_adding_again_makes_no_second_document(project, invoices, stored_only):
    if stored_only:
        list(store_files(project, invoices[:1]))
    else:
        add_files(project, invoices[:1])
    add_files(project, [invoices[0], invoices[0]])
    assert names(project) == {"invoice-0.pdf": "to review"}


HOARD = []


def hoard(size):
    HOARD.append(os.urandom(1) * size)
    return os.getpid()


def test_a_reader_that_has_grown_too_large_gives_its_result_and_makes_way_for_a_new_one():
    with Pool(1, most_bytes=300 << 20) as pool:
        first, second, third = (pool.submit(hoard, size).result() for size in (1, 300 << 20, 1))
    assert first == second != third


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege there")
def test_a_linked_folder_is_gone_through_once(project, invoices, tmp_path):
    (pile := tmp_path / "pile").mkdir()
    for name, target in {"a": invoices[0].parent, "b": invoices[0].parent, "loop": pile}.items():
        (pile / name).symlink_to(target)
    [added] = store_files(project, [pile])
    assert (len(added.documents), added.already) == (len(invoices), ())
