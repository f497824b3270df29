import csv
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pymupdf

from fieldmark.extraction.clauses.findings import Kind
from fieldmark.review.clauses import reporting
from fieldmark.review.documents.queue import Selection
from fieldmark.review.project import Project
from tests.clause_review.conftest import CONTRACTS
from tests.clause_review.rulings import finding, rule
from tests.project.formats import kept_file

APPROVED = "Approved services agreement.pdf"


def rows_of(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_demo_shows_all_three_kinds_and_nothing_on_the_untouched_contracts(fieldmark, home):
    result = fieldmark("demo", "contracts")
    [out] = home.rglob("Demo contracts.csv")
    assert out.read_bytes().startswith("\ufefffile,page,kind,score,text,suggestion\r\n".encode())
    rows = rows_of(out)
    assert {(row["file"].split()[0], row["kind"]) for row in rows} == {
        ("Ashgrove", "reworded"),
        ("Ashgrove", "unusual"),
        ("Ashgrove", "missing"),
        ("Corvane", "reworded"),
        ("Elstow", "missing"),
        ("Glenarth", "unusual"),
    }
    [turned] = [row for row in rows if "shall disclose" in row["text"]]
    assert turned["page"] == "1" and 0.5 <= float(turned["score"]) <= 1
    assert turned["suggestion"] == turned["text"].replace("shall", "shall not") and turned["text"] in result.stdout
    assert "too few contracts are like them: Ivelet market stall.pdf" in result.stderr


def test_several_processes_and_kept_clauses_give_the_same_rows_as_one(fieldmark, contracts, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(reporting, "CONTRACTS_A_WORKER", 1)
        patch.setattr(reporting, "cores", lambda: 2)
        fieldmark("clauses", contracts, "first.csv")
    assert fieldmark("clauses", contracts, "second.csv").stdout == ""
    assert rows_of("first.csv") == rows_of("second.csv") != []


def test_flags_are_written_as_text_and_marked_copies_never_replace_an_original(fieldmark, contracts, tmp_path):
    with Project.open(contracts) as project:
        rule(project, 3, finding("=cmd|' /C calc'!A0", page=1, kind=Kind.UNUSUAL), "flagged", "Ask")
    (tmp_path / "out").mkdir()
    original = CONTRACTS / "documents" / "Elstow pools.pdf"
    in_the_way = shutil.copy(original, tmp_path / "out" / "Elstow pools (marked).pdf")
    said = fieldmark("clauses", contracts, "found.csv", "--marked", "out", code=1).stderr
    assert "one of the project's originals" in said and in_the_way.read_bytes() == original.read_bytes()
    [row] = [row for row in rows_of("found.csv") if row["file"] == "Birchall lifts.pdf"]
    assert (row["page"], row["text"]) == ("2", "'=cmd|' /C calc'!A0")
    assert len(list((tmp_path / "out").iterdir())) == 5
    page = pymupdf.open(tmp_path / "out" / "Corvane security (marked).pdf")[0]
    marked = [page.get_textbox(one.rect) for one in page.annots() if "shall not disclose" in one.info["content"]]
    assert "shall disclose any information" in marked[0]


def test_a_wrong_call_is_refused_and_an_empty_project_gives_only_the_headings(fieldmark):
    fieldmark("new", "p.fieldmark", "--no-fields", "--preset", "contract", code=2)
    fieldmark("new", "p.fieldmark", "--no-fields")
    assert "End it in .csv" in fieldmark("clauses", "p.fieldmark", "p.fieldmark", code=2).stderr
    assert "cannot be written" in fieldmark("clauses", "p.fieldmark", "nowhere/out.csv", code=1).stderr
    assert "is a file" in fieldmark("clauses", "p.fieldmark", "out.csv", "--marked", "p.fieldmark", code=2).stderr
    fieldmark("clauses", "p.fieldmark", "out.csv")
    assert Path("out.csv").read_text(encoding="utf-8-sig") == "file,page,kind,score,text,suggestion\n"


def test_a_receipt_is_named_as_no_contract_and_not_as_a_rare_kind(fieldmark):
    receipt = pymupdf.open()
    receipt.new_page().insert_text((50, 50), "CORNER SHOP\nMilk 1.20\nBread 2.10\nTotal 3.30\nThank you for coming.")
    receipt.save("receipt.pdf")
    assert "for checking the clauses" in fieldmark("new", "p.fieldmark", "--no-fields").stderr
    fieldmark("add", "p.fieldmark", "receipt.pdf")
    said = fieldmark("clauses", "p.fieldmark", "out.csv").stderr
    assert "Checked 0 contracts" in said and "too few sentences to be contracts: receipt.pdf" in said
    assert "Add more" not in said


def test_a_reference_contract_stays_out_of_the_queue_the_exports_and_the_import(fieldmark, read_project, invoices):
    assert (
        "1 document as reference" in fieldmark("add", read_project.path, CONTRACTS / "reference", "--reference").stderr
    )
    assert "out of the queue" in fieldmark("add", read_project.path, invoices[0], "--reference").stderr
    fieldmark("add", read_project.path, invoices[0])
    queue = read_project.queue
    assert [one.name for one in queue.entries(queue.ids(Selection(("reference",))))] == ["invoice-0.pdf", APPROVED]
    assert (queue.counts(), queue.ids(), queue.next_to_review(None, 9)) == ({"to review": 5}, *[[2, 3, 4, 5, 6]] * 2)
    assert "Left out" not in fieldmark("export", read_project.path, "all.csv", "--all").stderr
    assert [row["file"] for row in rows_of("all.csv")] == [f"invoice-{number}.pdf" for number in range(1, 6)]
    Path("keyed.csv").write_text(f"file,{next(iter(read_project.schema.fields))}\ninvoice-0.pdf,7\n", encoding="utf-8")
    assert "reference contract" in fieldmark("import", read_project.path, "keyed.csv", code=1).stderr
    read_project.history.undo()
    assert queue.entry(1).state == "to review"


def test_the_parts_of_a_reference_contract_are_references(contracts):
    with Project.open(contracts) as project:
        parts = project.splitting.split(project.queue.named(APPROVED).id, [1])
        assert [one.state for one in project.queue.entries(parts)] == ["reference"] * 2
        project.splitting.join(parts)
        assert project.queue.named(APPROVED).state == "reference"


def test_a_file_of_format_1_without_fields_still_asks_for_them(tmp_path):
    path = shutil.copy(kept_file(1), tmp_path / "old.fieldmark")
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("""UPDATE settings SET value = '{"fields": {}, "tables": {}}' WHERE key = 'fields'""")
    with Project.open(path) as project:
        assert not (project.has_fields or project.only_clauses)
