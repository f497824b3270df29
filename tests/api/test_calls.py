import inspect
import multiprocessing  # noqa: TID251
import os
import pickle
import re
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import psutil
import pytest
from click.testing import CliRunner

import fieldmark
from fieldmark.app.cli import commands
from fieldmark.resources import SAMPLES
from fieldmark.review.workers.processes import Pool
from tests.samples import invoice_lines, invoice_values, make_pdf

MANUAL = (Path(__file__).parents[2] / "docs" / "python.md").read_text(encoding="utf-8")

CALLER = """
import gc, logging, multiprocessing, os, signal, sys, threading
import psutil

def process():
    me, handlers = psutil.Process(), [signal.getsignal(number) for number in signal.valid_signals()]
    settings = gc.get_threshold(), gc.isenabled(), gc.get_freeze_count(), sys.getswitchinterval(), me.nice()
    logs = list(logging.root.handlers), logging.root.level
    running = me.children(), threading.active_count(), multiprocessing.get_start_method(allow_none=True)
    return handlers, settings, logs, running, dict(os.environ), list(sys.path), os.getcwd()

with open("runs", "a") as runs:
    runs.write("once")
before = process()
"""
AFTERWARDS = """
assert process() == before
assert not {"PySide6", "pymupdf", "torch", "PIL", "openvino"} & sys.modules.keys()
print(len(rows), rows[1]["total"])
"""


@pytest.fixture(autouse=True)
def desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def examples(invoices, fields_file):
    """The manual's examples, with the files that they name."""
    shutil.copytree(invoices[0].parent, "scans")
    make_pdf(Path("invoice.pdf"), invoice_lines(9))
    rows = [["file", *invoice_values(0)], *([f"invoice-{n}.pdf", *invoice_values(n).values()] for n in range(3))]
    Path("keyed.csv").write_text("\n".join(map(",".join, rows)))
    fieldmark.new("march.fieldmark", fields=fields_file).close()
    return re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)


def test_the_manuals_examples_run_as_written(examples, capsys):
    names = {}
    for example in examples:
        exec(example, names)
    assert names["rows"][1]["date"].isoformat() == invoice_values(1)["date"]
    assert str(names["frame"]["total"].sum()) == "472.50"
    assert "invoice-5.pdf 305.50" in capsys.readouterr().out


OTHER_CALLS = """
with fieldmark.open("march.fieldmark") as project:
    project.import_values("keyed.csv")
    project.models(), project.train(), project.labels("labels"), project.clauses("clauses.csv", marked="marked")
    project.export("march.csv"), project.batches(), fieldmark.read("invoice.pdf")
"""


def run_unguarded(started, calls):
    script = CALLER + calls + AFTERWARDS
    Path("march.py").write_text(script)
    command = [sys.executable, started, *[script] * (started == "-c")]
    done = subprocess.run(command, input=script, capture_output=True, text=True, timeout=300)
    return done.stderr, done.stdout, Path("runs").read_text()


@pytest.mark.parametrize("started", ["march.py", "-mmarch", "-"])
def test_the_five_lines_need_no_guard_print_nothing_and_leave_the_process_as_it_was(examples, started):
    assert run_unguarded(started, examples[0]) == ("", "6 157.50\n", "once")


def test_the_other_calls_leave_the_process_as_it_was_too(examples):
    assert run_unguarded("-c", examples[0] + OTHER_CALLS) == ("", "6 157.50\n", "once")


def test_a_daemon_process_may_read_and_its_start_up_code_may_print(invoices, monkeypatch, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("print('Welcome', end='', flush=True)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setattr(multiprocessing.current_process(), "daemon", True)
    assert "Total 120.50" in fieldmark.read(invoices[0])[0].text


def test_the_manual_names_all_that_is_exported_with_its_arguments_and_attributes():
    for name in fieldmark.__all__:
        thing = getattr(fieldmark, name)
        assert re.search(rf"`(fieldmark\.)?{name}\b", MANUAL), name
        assert thing.__doc__
        attributes = [*getattr(thing, "__annotations__", ()), *vars(thing)] if inspect.isclass(thing) else []
        assert [one for one in attributes if one[0] != "_" and not re.search(rf"[`.]{one}[`(]", MANUAL)] == []
    calls = re.findall(r"`(fieldmark|project)\.(\w+)\((.*?)\)`", MANUAL)
    assert len(calls) > 15
    for owner, name, arguments in calls:
        function = getattr(fieldmark if owner == "fieldmark" else fieldmark.Project, name)
        assert re.findall(r"\w+", arguments) == [one for one in inspect.signature(function).parameters if one != "self"]


def test_refusals_are_raised_once_the_rest_is_kept_in_the_commands_own_words(read_project):
    Path("page.pdf").write_text("<html>Please log in</html>")
    make_pdf(Path("good.pdf"), invoice_lines(7))
    twin, heard = shutil.copy(read_project.path, "twin.fieldmark"), []

    def hear(*news):
        heard.append((*news, threading.get_ident()))

    with fieldmark.open(read_project.path, on_message=hear, on_progress=hear) as project:
        with pytest.raises(fieldmark.RefusedError, match=r"page\.pdf is a web page") as caught:
            project.add("page.pdf", [Path("good.pdf")])
        assert project.document("good.pdf").status == "to review"

    report = pickle.loads(pickle.dumps(caught.value)).report
    assert (report.documents, len(report.refused)) == (1, 1)
    assert [news[0] for news in heard if len(news) == 2] == list(report.messages)
    assert ("Reading", 2, 2) in [news[:3] for news in heard]
    assert {news[-1] for news in heard} == {threading.get_ident()}
    assert CliRunner().invoke(commands, ["add", twin, "page.pdf", "good.pdf"]).stderr == f"{report}\n"


def test_a_callback_that_raises_stops_the_work_and_its_workers_and_the_next_call_goes_on(project, invoices):
    def stop(doing, done, total):
        if done:
            raise InterruptedError("Enough")

    others = psutil.Process().children()
    with fieldmark.open(project.path, on_progress=stop) as stopping, pytest.raises(InterruptedError, match="Enough"):
        stopping.add(invoices)
    assert set(psutil.Process().children()) <= set(others)
    with fieldmark.open(project.path) as again:
        again.add()
        assert [one.status for one in again.documents()] == ["to review"] * 6


def test_findings_are_given_as_the_spreadsheet_has_them():
    with fieldmark.new("c.fieldmark", no_fields=True) as project:
        project.add(SAMPLES / "contracts" / "documents")
        report = project.clauses()
        assert (report.files, report.findings) == ((), project.clauses("out.csv").findings)
    written = Path("out.csv").read_text(encoding="utf-8-sig")
    assert len(report.findings) == len(written.splitlines()) - 1 > 0
    for one in report.findings:
        assert f"{one.file},{one.page},{one.kind},{one.score:.3f}," in written
        assert one.places[0].page == one.page


def test_workers_send_the_model_hub_no_telemetry():
    with Pool(1) as pool:
        assert pool.submit(os.getenv, "HF_HUB_DISABLE_TELEMETRY").result() == "1"
