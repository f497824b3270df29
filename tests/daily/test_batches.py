import csv
import errno
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from fieldmark.review.project import Project
from fieldmark.review.spreadsheets.arrangement import Arrangement, Choice, remember
from fieldmark.review.spreadsheets.exporting import export_values
from fieldmark.review.spreadsheets.notation import Marks
from fieldmark.review.storage.store import ConflictError, StorageError
from tests.project.piles import SCHEMA, answer, predicted, put

HERS = Arrangement(
    {
        "": (Choice("total", "Betrag"), Choice("number", "=Beleg"), Choice("file", "file", False)),
        "items": tuple(Choice(name, name, False) for name in ("file", "row", "what", "price")),
    },
    Marks(";", ","),
)


def files_in(path):
    with Path(path).open(encoding="utf-8-sig") as file:
        return [row["file"] for row in csv.DictReader(file)]


def confirm(project, id):
    project.decisions.decide(project.record(id), confirm=True)


def change(project, id, **values):
    project.decisions.decide(project.record(id), {name: answer(text) for name, text in values.items()})


@pytest.fixture
def export(orders, fieldmark):
    return lambda *words, code=0: fieldmark("export", "p.fieldmark", *words, code=code).stderr


def test_each_document_goes_out_once_and_those_left_are_counted(orders, export):
    assert "as batch 1. Left out 2 unconfirmed documents." in export("a.csv", "--new")
    confirm(orders, 3)
    assert "as batch 2. Left out 1 unconfirmed document." in export("b.csv", "--new")
    assert "Exported 0 documents" in export("c.csv", "--new")
    assert [files_in(name) for name in ("a.csv", "b.csv", "c.csv")] == [["1.pdf", "2.pdf"], ["3.pdf"], []]
    assert files_in("b.items.csv") == ["3.pdf", "3.pdf"]
    assert len(orders.batches.all()) == 2


def test_a_plain_export_counts_as_gone_out_and_says_what_it_repeats(orders, export):
    export("all.csv")
    confirm(orders, 3)
    assert "2 documents in it went out before" in export("all.csv")
    export("all.csv")
    export("new.csv", "--new")
    assert (files_in("all.csv"), files_in("new.csv")) == (["1.pdf", "2.pdf", "3.pdf"], [])
    assert [batch.documents for batch in orders.batches.all()] == [3, 2]
    assert not list(Path().glob("*batch*"))


def test_a_look_at_the_predictions_marks_nothing(orders, export):
    export("look.csv", "--all")
    confirm(orders, 3)
    export("new.csv", "--new")
    assert files_in("new.csv") == ["1.pdf", "2.pdf", "3.pdf"]


@pytest.mark.parametrize(
    ("words", "remedy"),
    [("--new --all", "only one"), ("--again 1 --confidence", "by itself"), ("--again 7", "fieldmark batches")],
)
def test_a_wrong_call_writes_nothing(export, words, remedy):
    assert remedy in export("out.csv", *words.split(), code=2)
    assert not Path("out.csv").exists()


def test_a_changed_document_is_flagged_until_it_goes_out_as_a_correction(orders, export):
    export("a.csv", "--new")
    change(orders, 1, total="12.00")
    assert "Changed after going out: 1.pdf" in export("b.csv", "--new")
    assert "Changed after going out: 1.pdf" in export("all.csv")
    export("c.csv", "--changed")
    assert "Changed" not in export("d.csv", "--new")
    assert [files_in(name) for name in ("b.csv", "c.csv", "d.csv")] == [[], ["1.pdf"], []]
    assert "12.00" in Path("c.csv").read_text(encoding="utf-8")


def test_a_document_is_flagged_only_while_it_differs_from_what_went_out(orders, export):
    export("a.csv", "--new")
    change(orders, 1, total="12.00")
    orders.history.undo()
    orders.decisions.reopen(orders.record(2))
    assert "Reopened or set aside after going out: 2.pdf." in export("b.csv", "--new")
    confirm(orders, 2)
    assert "going out" not in export("b.csv", "--new")
    assert files_in("b.csv") == []


def test_a_batch_is_written_again_as_it_went_out_whatever_has_changed(orders, export):
    remember(orders, HERS)
    export("a.csv", "--new", "--my-columns")
    change(orders, 1, total="12.00")
    remember(orders, Arrangement())
    export("again.csv", "--again", 1)
    export("again.xlsx", "--again", 1)
    assert Path("a.csv").read_bytes() == "Betrag;'=Beleg\r\n10,00;A1\r\n10,00;A2\r\n".encode("utf-8-sig")
    assert Path("again.csv").read_bytes() == Path("a.csv").read_bytes()
    assert list(openpyxl.load_workbook("again.xlsx").active.values) == [("Betrag", "=Beleg"), (10, "A1"), (10, "A2")]
    assert not Path("a.items.csv").exists()
    assert list(orders.batches.flagged()) == [1]


def test_her_columns_leave_the_default_output_alone(orders, export):
    remember(orders, HERS)
    export("a.csv")
    assert Path("a.csv").read_bytes() == "file,number,total\r\n1.pdf,A1,10.00\r\n2.pdf,A2,10.00\r\n".encode("utf-8-sig")


def test_a_text_starts_no_formula_when_her_file_is_opened_with_another_separator(orders, export):
    remember(orders, HERS)
    change(orders, 1, number="a,=1+1")
    export("a.csv", "--my-columns")
    assert ",=" not in Path("a.csv").read_text(encoding="utf-8")


@pytest.mark.parametrize("option", [["--new"], ["--all"], []])
def test_the_files_of_an_earlier_batch_are_kept_when_their_name_is_used_again(orders, export, option):
    export("day.csv", "--new")
    before = [Path(name).read_bytes() for name in ("day.csv", "day.items.csv")]
    confirm(orders, 3)
    assert "kept as day (batch 1).csv" in export("day.csv", *option)
    assert [Path(f"day (batch 1){end}").read_bytes() for end in (".csv", ".items.csv")] == before
    assert "3.pdf" in files_in("day.csv")


def test_a_failed_write_records_no_batch(orders, export, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    export("missing/a.csv", "--new", code=1)
    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", full)
        assert "No space" in export("a.csv", "--new", code=1)
    assert (orders.batches.all(), list(Path().glob("*.csv"))) == ([], [])
    export("a.csv", "--new")
    assert files_in("a.csv") == ["1.pdf", "2.pdf"]


CRASH = """
import os, sys
from pathlib import Path
from fieldmark.app.cli import commands
from fieldmark.review.batches import Batches
owner = {"record": Batches, "replace": Path, "placed": Batches}[sys.argv[1]]
setattr(owner, sys.argv[1], lambda *_: os._exit(9))
commands(["export", "p.fieldmark", "a.csv", "--new"])
"""


def crash(before):
    assert subprocess.run([sys.executable, "-c", CRASH, before], check=False).returncode == 9


@pytest.mark.parametrize("before", ["record", "replace", "placed"])
def test_after_a_crash_each_document_is_in_exactly_one_file(export, before):
    crash(before)
    assert "interrupted" not in export("b.csv", "--new")
    assert [name for file in Path().glob("?.csv") for name in files_in(file)] == ["1.pdf", "2.pdf"]


def test_an_interrupted_batch_whose_file_has_gone_is_not_offered_as_new_and_can_be_written_again(export):
    crash("placed")
    Path("a.csv").unlink()
    assert "Batch 1 was interrupted" in export("b.csv", "--new")
    export("a.csv", "--again", 1)
    assert "interrupted" not in export("b.csv", "--new")
    assert (files_in("a.csv"), files_in("b.csv")) == (["1.pdf", "2.pdf"], [])


def test_two_exports_at_once_do_not_both_take_a_document(orders, tmp_path):
    def meanwhile(done, total):
        if done == total:
            with Project.open(orders.path) as other:
                export_values(other, tmp_path / "theirs.csv", kind="new")

    with pytest.raises(ConflictError, match="Another export"):
        export_values(orders, tmp_path / "mine.csv", kind="new", progress=meanwhile)
    assert not (tmp_path / "mine.csv").exists()
    assert [batch.path.name for batch in orders.batches.all()] == ["theirs.csv"]


def test_a_change_during_the_export_is_flagged(orders, tmp_path):
    export_values(orders, tmp_path / "a.csv", kind="new", progress=lambda *_: change(orders, 1, total="12.00"))
    assert list(orders.batches.flagged()) == [1]


def test_a_project_that_cannot_be_written_gives_its_values_but_no_new_batch(orders, tmp_path):
    orders.store.rows("PRAGMA query_only = ON")
    assert "not recorded" in export_values(orders, tmp_path / "a.csv").message
    with pytest.raises(StorageError, match="read-only"):
        export_values(orders, tmp_path / "b.csv", kind="new")
    assert (files_in(tmp_path / "a.csv"), (tmp_path / "b.csv").exists()) == (["1.pdf", "2.pdf"], False)


def test_a_removed_document_leaves_its_batches_and_the_backups(orders, export, tmp_path):
    change(orders, 1, number="SECRET-77")
    export("a.csv", "--new")
    change(orders, 2, total="11.00")
    orders.back_up()
    orders.remove(1)
    assert "lacks 1 document" in export("again.csv", "--again", 1)
    assert files_in("again.csv") == ["2.pdf"]
    kept = list(tmp_path.rglob("*.fieldmark"))
    assert len(kept) > 1
    assert not any(b"SECRET-77" in path.read_bytes() for path in kept)


def test_a_likely_duplicate_of_what_went_out_is_named(orders, export):
    export("a.csv", "--new")
    change(orders, 3, number="a-1")
    for id in (3, 4):
        confirm(orders, id)
    assert "Likely duplicates, to check before you post: 3.pdf." in export("b.csv", "--new")


def test_batches_are_listed_and_one_that_was_never_posted_can_be_taken_back(orders, export, fieldmark):
    export("a.csv", "--new")
    number, _, _, kind, documents, path = fieldmark("batches", "p.fieldmark").stdout.rstrip("\n").split("\t")
    assert (number, kind, documents, Path(path).name) == ("1", "new", "2", "a.csv")
    fieldmark("batches", "p.fieldmark", "--take-back", 1)
    assert "as batch 2" in export("b.csv", "--new")
    assert files_in("b.csv") == ["1.pdf", "2.pdf"]


@settings(max_examples=15, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.tuples(st.sampled_from(["confirm", "change", "reopen", "undo", "export"]), st.integers(1, 3))))
def test_whatever_she_does_each_document_is_new_exactly_once(tmp_path_factory, doings):
    folder, posted = tmp_path_factory.mktemp("doings"), []
    with Project.create(folder / "p.fieldmark", SCHEMA) as project:
        for n in (1, 2, 3):
            predicted(project, put(project, f"{n}.pdf"))
        for count, (doing, id) in enumerate([*doings, ("confirm", 1), ("confirm", 2), ("confirm", 3), ("export", 1)]):
            if doing == "export":
                export_values(project, folder / "day.csv", kind="new")
                posted += files_in(folder / "day.csv")
            elif doing == "change":
                change(project, id, total=f"{count}.00")
            elif doing == "reopen":
                project.decisions.reopen(project.record(id))
            elif doing == "undo":
                project.history.undo()
            else:
                confirm(project, id)
    assert sorted(posted) == ["1.pdf", "2.pdf", "3.pdf"]
