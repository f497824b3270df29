import os
import re
import socket
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import dask
import psutil
import pytest

from fieldmark.review.adding import reader
from fieldmark.review.adding.adding import add_files
from fieldmark.review.workers.cluster import caller, visit
from fieldmark.review.workers.cluster.connecting import ClusterError, connect
from tests.cluster import jobs
from tests.cluster.farm import until


@pytest.fixture
def midway(project, invoices, own_farm, monkeypatch):
    """Starts adding the invoices, and gives that and the worker which is stuck on one, once another is kept."""
    monkeypatch.setattr(reader, "read_portion", jobs.read_or_wait)

    def start():
        adding = thread.submit(add_files, project, invoices, cluster=own_farm.address)
        until(lambda: adding.done() or ((own_farm.folder / "stuck").exists() and project.queue.counts()["to review"]))
        return adding, psutil.Process(int((own_farm.folder / "stuck").read_text()))

    with ThreadPoolExecutor(1) as thread:
        yield start
        own_farm.close()


def test_when_one_of_two_workers_is_killed_midway_the_other_does_its_work(project, own_farm, midway):
    own_farm.hire()
    own_farm.hire()
    adding, stuck = midway()
    processes = stuck.children()
    stuck.kill()
    adding.result(120)
    assert project.queue.counts()["to review"] == 6
    until(lambda: all(not one.is_running() or one.status() == psutil.STATUS_ZOMBIE for one in processes))


@pytest.mark.parametrize("lost", ["scheduler", "worker"])
def test_when_the_cluster_is_lost_midway_no_file_is_blamed_and_the_work_goes_on_here(
    project, own_farm, midway, monkeypatch, lost
):
    worker = own_farm.hire()
    adding, _ = midway()
    for limit in ["SECONDS_UNMANNED"] if lost == "worker" else ["SECONDS_SILENT", "SECONDS_TO_CONNECT"]:
        monkeypatch.setattr(caller, limit, 0.5)
    (worker if lost == "worker" else own_farm.scheduler).kill()

    cause = "has no workers left" if lost == "worker" else "was lost"
    with pytest.raises(ClusterError, match=f"{cause}. What was finished is kept"):
        adding.result(120)
    counts = project.queue.counts()
    assert counts["to review"] and counts["unread"] and counts["to review"] + counts["unread"] == 6

    monkeypatch.undo()
    add_files(project, [])
    assert project.queue.counts()["to review"] == 6


def test_a_cluster_without_workers_or_with_another_fieldmark_gets_no_document(
    fieldmark, project, invoices, own_farm, monkeypatch
):
    def refusal():
        return fieldmark("add", project.path, invoices[0], "--cluster", own_farm.address, code=1).stderr

    with monkeypatch.context() as patch:
        patch.setattr(caller, "SECONDS_TO_A_WORKER", 0.1)
        assert f"has no workers. Start one with `dask worker {own_farm.address}`" in refusal()

    with (own_farm.folder / "sitecustomize.py").open("a") as start:
        start.write("sys.modules['fieldmark'] = None")
    own_farm.hire()
    assert re.match(r"The worker at tcp://127.0.0.1:\d+ has another version of Fieldmark, or none", refusal())
    assert not project.store.rows("SELECT 1 FROM documents")


def test_a_worker_that_joins_later_works_only_if_it_has_the_same_fieldmark(own_farm):
    first = own_farm.hire()
    with connect(own_farm.address, 1) as cluster:
        first.kill()
        second = own_farm.hire()
        assert cluster.submit(os.getppid).result() == second.pid

        second.kill()
        with (own_farm.folder / "sitecustomize.py").open("a") as start:
            start.write(f"import {visit.__name__} as visit; visit.build = lambda: 'older'")
        own_farm.hire()
        with pytest.raises(ClusterError, match="has another version of Fieldmark"):
            cluster.submit(os.getppid).result()


def test_an_address_where_nobody_listens_is_named(fieldmark, read_project, monkeypatch):
    monkeypatch.setattr(caller, "SECONDS_TO_CONNECT", 0.2)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        said = fieldmark("extract", read_project.path, "--cluster", address, code=1).stderr
    assert said.startswith(f"No Dask scheduler could be reached at {address}")
    assert len(said.splitlines()) == 1


def test_once_tls_is_required_a_plain_address_is_refused_and_no_client_stays_open():
    before = set(threading.enumerate())
    with (
        dask.config.set({"distributed.comm.require-encryption": True}),
        pytest.raises(ClusterError, match="encryption required") as refusal,
    ):
        connect("tcp://127.0.0.1:0", 1)
    until(lambda: set(threading.enumerate()) <= before)
    assert "certificates" in str(refusal.value)


@pytest.mark.parametrize("address", ["", "127.0.0.1", "http://127.0.0.1:0/status", "127.0.0.1:port"])
def test_what_is_no_address_is_a_wrong_call(fieldmark, project, invoices, address):
    said = fieldmark("add", project.path, invoices[0], "--cluster", address, code=2).stderr
    assert "is not the address of a scheduler" in said


def test_without_dask_the_message_says_how_to_install_it(fieldmark, project, invoices, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert ".[cluster]" in fieldmark("add", project.path, invoices[0], "--cluster", "127.0.0.1:0", code=2).stderr
