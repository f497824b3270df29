"""A format that is one writer and one entry of `FORMATS` is offered everywhere."""

import json
from contextlib import contextmanager

import pytest

from fieldmark.review.project import Project
from fieldmark.review.spreadsheets.arrangement import Arrangement, remember, remembered
from fieldmark.review.spreadsheets.formats import FORMATS, Format


@contextmanager
def lines_writer(files, sheets, marks):
    with files[0].open("x", encoding="utf-8") as file:
        yield lambda table, row: print(json.dumps([table, *map(str, row)]), file=file)


def files_in(path):
    rows = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    return [name for table, name, *_ in rows if table is None]


@pytest.fixture
def _lines(monkeypatch):
    monkeypatch.setitem(FORMATS, ".jsonl", Format("JSON lines", lines_writer))


@pytest.mark.usefixtures("_lines")
def test_the_command_writes_it_as_a_batch_and_again_in_any_format(orders, fieldmark, tmp_path):
    assert ".jsonl" in fieldmark("export", "p.fieldmark", "day.pdf", code=2).stderr
    fieldmark("export", "p.fieldmark", "day.JSONL", "--new")
    assert (files_in(tmp_path / "day.JSONL"), orders.batches.new()) == (["1.pdf", "2.pdf"], [])
    fieldmark("export", "p.fieldmark", "again.jsonl", "--again", 1)
    assert (tmp_path / "again.jsonl").read_bytes() == (tmp_path / "day.JSONL").read_bytes()
    fieldmark("export", "p.fieldmark", "again.csv", "--again", 1)
    assert "2.pdf" in (tmp_path / "again.csv").read_text(encoding="utf-8")


@pytest.mark.usefixtures("_lines")
def test_the_dialog_offers_it_and_remembers_it(sit, orders, tmp_path):
    def choose(dialog):
        dialog.columns.format.setCurrentText("JSON lines")
        assert not dialog.columns.separator.isEnabled()

    clerk = sit(orders.path)
    clerk.export(tmp_path / "day", choose)
    assert files_in(tmp_path / "day.jsonl") == ["1.pdf", "2.pdf"]
    with Project.open(orders.path) as project:
        assert remembered(project).suffix == ".jsonl"


def test_a_remembered_format_that_this_version_lacks_gives_way_to_csv(orders):
    remember(orders, Arrangement(suffix=".jsonl"))
    assert remembered(orders).suffix == ".csv"
