import os
import shutil

import pytest

from fieldmark.review.adding import reader
from fieldmark.review.lists.catalogue import Link
from fieldmark.review.lists.listing import Listing
from fieldmark.review.project import Project
from fieldmark.review.workers.cluster.caller import Cluster
from fieldmark.review.workers.cluster.connecting import connect
from fieldmark.review.workers.processes import Parcel, WorkerError
from tests.cluster import jobs
from tests.cluster.farm import until
from tests.project.piles import text_of
from tests.samples import SUPPLIERS, invoice_lines, invoice_values, make_pdf


def states(project):
    return dict(project.store.rows("SELECT name, state FROM documents"))


def test_workers_that_cannot_open_the_project_give_what_this_computer_gives(
    fieldmark, farm, project, invoices, tmp_path
):
    listing = Listing.of("names.csv", ("Name",), [(name.upper(),) for name in SUPPLIERS], "Name")
    project.lists.replace_all({"supplier": Link({}, listing)})
    local = shutil.copy(project.path, tmp_path / "local.fieldmark")
    long = make_pdf(tmp_path / "long.pdf", [[f"Page {n}"] for n in range(45)])
    keyed = tmp_path / "keyed.csv"
    rows = [["file", *invoice_values(0)], *([f"invoice-{n}.pdf", *invoice_values(n).values()] for n in range(3))]
    keyed.write_text("\n".join(",".join(row) for row in rows))

    for path, options in ((project.path, ["--cluster", farm.address]), (local, [])):
        assert "Added 7 documents" in fieldmark("add", path, *invoices, long, *options).stderr
        fieldmark("import", path, keyed)
        assert "Learned from 3 documents, and predicted 4" in fieldmark("extract", path, *options).stderr

    with Project.open(local) as other:
        for sql in ("SELECT * FROM pages ORDER BY file_id, number", "SELECT * FROM predictions"):
            assert project.store.rows(sql) == other.store.rows(sql)
    assert text_of(project.record(5).answers()["supplier"]) == SUPPLIERS[1].upper()


def test_the_workers_of_these_tests_really_cannot_open_the_callers_files(farm, project, invoices):
    with connect(farm.address, 1) as cluster:
        for future in (cluster.submit(Project.open, project.path), cluster.submit(invoices[0].read_bytes)):
            with pytest.raises(WorkerError, match="PermissionError"):
                future.result()


def test_a_file_that_crashes_or_hangs_the_reader_costs_only_that_file(fieldmark, farm, project, tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "read_portion", jobs.read_or_misbehave)
    bad, good = ["crashes.pdf", "hangs.pdf", "raises.pdf"], ["first.pdf", "last.pdf"]
    files = [make_pdf(tmp_path / name, [name]) for name in (good[0], *bad, good[1])]
    (tmp_path / "cut.pdf").write_bytes(files[0].read_bytes()[:200])
    registered = farm.log.read_text().count("Registered to")

    said = fieldmark("add", project.path, *files, "cut.pdf", "--cluster", farm.address, code=1).stderr

    assert states(project) == dict.fromkeys(good, "to review")
    assert all(f"{name} made the reader fail" in said for name in bad)
    assert "cut.pdf is damaged" in said
    log = farm.log.read_text()
    assert log.count("Registered to") == registered
    assert all(worker.poll() is None for worker in farm.workers)
    assert "%PDF" not in log
    assert ".pdf" not in log


def test_a_worker_starts_no_more_processes_than_its_memory_holds(farm):
    with connect(farm.address, 1 << 60) as cluster:
        processes = [future.result() for future in [cluster.submit(jobs.linger) for _ in range(6)]]
    assert len(set(processes)) == len({parent for parent, _ in processes})


def test_a_password_is_used_here_and_never_sent(fieldmark, farm, project, invoices, tmp_path, monkeypatch):
    sent, submit = [], Cluster.submit
    monkeypatch.setattr(Cluster, "submit", lambda self, fn, part: sent.append(part) or submit(self, fn, part))
    locked = [make_pdf(tmp_path / f"{word}.pdf", invoice_lines(7), password=word) for word in ("sesame", "other")]

    words = "add", project.path, invoices[0], *locked, "--password", "sesame", "--cluster", farm.address
    said = fieldmark(*words, code=1).stderr

    assert states(project) == {"invoice-0.pdf": "to review", "sesame.pdf": "to review"}
    assert said.splitlines()[0].startswith("other.pdf does not open with this password")
    assert said.splitlines()[1:] == ["Added 2 documents. 1 file could not be read."]
    assert {part.password for part in sent} == {None}


def test_models_travel_to_the_workers_and_nothing_stays_there(farm, tmp_path):
    files = {"model.safetensors": os.urandom(1000), "tokenizer/words.json": b"{}"}
    for name, data in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(data)

    with connect(farm.address, 1) as cluster:
        copy, arrived = cluster.submit(jobs.files_of, Parcel({"layout": tmp_path})).result()
        process = cluster.submit(os.getpid).result()
        assert arrived == files
        assert copy.is_dir()

    until(lambda: not copy.exists())
    until(lambda: process not in [one.pid for worker in farm.workers for one in worker.children(recursive=True)])
