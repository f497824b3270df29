"""A tiny LayoutLM is downloaded, trained, killed, taken up again, judged and used."""

import re
import shutil
import subprocess
import sys
from dataclasses import replace

import psutil
import pytest

from fieldmark.review.documents.models_folder import ModelsFolder, Version
from fieldmark.review.planning.changing import change_fields
from fieldmark.review.planning.from_project import plan_of
from fieldmark.review.project import Project
from fieldmark.review.training import jobs
from tests.samples import invoice_lines, invoice_values
from tests.training.conftest import CONFIRMED, LAYOUT, shelf, trained


@pytest.fixture
def tiny_hub(hub, tmp_path, monkeypatch):
    from tests.neural import tiny

    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    folder = tiny.model(tmp_path / "tiny", words=re.findall(r"[A-Za-z]+", " ".join(invoice_lines(0))))
    hub.repositories[LAYOUT] = {file.name: file.read_bytes() for file in folder.iterdir()}
    return hub


def kill_while_training(path):
    command = [sys.executable, "-m", "fieldmark.app.cli", "train", path]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as run:
        assert any("Training on " in line for line in run.stderr)
        children = psutil.Process(run.pid).children()
        assert max(child.nice() for child in children) != psutil.Process().nice()
        run.kill()
        run.stderr.read()  # It ends only once the training process has ended too.


def train_briefly(path, *rest):
    """In the training process: only twice over the documents, and after another window has renamed a field."""
    from fieldmark.extraction.engines.layout import task

    with Project.open(path) as project:
        plan = plan_of(project)
    supplier = next(slot for slot in plan.slots if slot.field.name == "supplier")
    supplier.field = replace(supplier.field, name="seller")
    change_fields(path, plan)
    task._MOST_EPOCHS = 2
    jobs.train(path, *rest)


def test_a_killed_training_goes_on_and_its_model_outlives_a_change_of_fields(fieldmark, keyed, tiny_hub, monkeypatch):
    kill_while_training(keyed)
    [folder] = trained(keyed)
    assert not shelf(keyed).in_use

    with monkeypatch.context() as patch:
        patch.setattr(shutil, "rmtree", lambda *_, **__: None)  # Whether so small a model helps is a matter of luck.
        patch.setattr(jobs, "train", train_briefly)
        said = fieldmark("train", keyed).stderr
    verdict = shelf(keyed).latest
    assert "Going on with training" in said
    assert (verdict.learned_from, verdict.documents, verdict.values) == (CONFIRMED, 6, 24)
    assert bool(shelf(keyed).in_use) == verdict.better
    assert trained(keyed) == [folder]
    assert {file.suffix for file in folder.iterdir()} <= {".json", ".safetensors", ".txt"}

    with Project.open(keyed) as project, ModelsFolder(project.store).changing("layout") as layout:
        layout.adopt(Version((LAYOUT,), folder.name))
    tiny_hub.requests.clear()

    assert fieldmark("extract", keyed).stderr == f"Learned from {CONFIRMED} documents, and predicted 2 documents.\n"
    with Project.open(keyed) as project:
        answers = project.record(CONFIRMED + 1).answers()
    assert [answer[0].canonical for answer in answers.values()] == list(invoice_values(CONFIRMED).values())
    assert not tiny_hub.requests


def test_an_open_window_hears_of_a_new_model_and_names_one_that_is_damaged(fieldmark, sit, keyed, hub, without_torch):
    clerk = sit(keyed)
    clerk.wait_for_values()

    fieldmark("train", keyed)

    clerk.wait(lambda: clerk.bench.trouble.messages)
    project = clerk.desk.project
    clerk.wait(lambda: not project.lessons.count_outdated(project.lessons.latest, but=[clerk.desk.shown]))
    [message] = clerk.bench.trouble.messages
    assert f"{trained(keyed)[0]} cannot be used" in message.text
