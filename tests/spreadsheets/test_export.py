import datetime
import errno
import os
from pathlib import Path

import openpyxl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from fieldmark.extraction.answers import Extraction, Prediction, TablePrediction, Value
from fieldmark.extraction.errors import WrongCallError
from fieldmark.review.decisions.predictions import ACCEPT
from fieldmark.review.project import Project
from fieldmark.review.records import Imported
from fieldmark.review.spreadsheets.exporting import export_values
from fieldmark.review.spreadsheets.importing import import_values
from fieldmark.review.spreadsheets.notation import SpreadsheetError, defused, guarded, joined, parted, restored
from tests.spreadsheets.files import HEADINGS, A, imported, record, rows_of, settled


def predict(project, name, confidence):
    fields = {field: Prediction((), confidence) for field in project.schema.fields}
    row = {column: Prediction((Value("2"),), confidence) for column in project.schema.tables["items"]}
    fields["total"] = Prediction((Value("-5.00"),), confidence)
    extraction = Extraction(fields, {"items": TablePrediction((row,), confidence)})
    project.predictions.keep({project.queue.named(name).id: extraction}, 0)


def confirm(project, name, values):
    answers = {field: tuple(map(Value, values.get(field, ()))) for field in project.schema.fields}
    project.decisions.import_values([Imported(project.queue.named(name).id, answers, {"items": ()})])


def cells_of(path):
    if path.suffix == ".csv":
        return path.read_bytes()
    return [[[(cell.value, cell.data_type) for cell in row] for row in sheet] for sheet in openpyxl.load_workbook(path)]


def test_only_confirmed_documents_go_out_and_the_rest_are_counted(bills, tmp_path):
    imported(bills, HEADINGS + A)
    predict(bills, "b.pdf", 0.5)
    report = export_values(bills, tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes() == (HEADINGS + A).encode("utf-8-sig")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out.csv", "out.items.csv"]
    assert "Left out 2 unconfirmed documents" in report.message


def test_everything_adds_predictions_with_their_status_and_a_confidence_that_is_never_rounded_up(bills, tmp_path):
    imported(bills, HEADINGS + A)
    predict(bills, "b.pdf", 0.979999)
    export_values(bills, tmp_path / "out.csv", everything=True, confidence=True)
    assert [(row["total"], row["total_confidence"], row["status"]) for row in rows_of(tmp_path / "out.csv")] == [
        ("1234.50", "1", "confirmed"),
        ("-5.00", "0.9799", "to review"),
        ("?", "", "to review"),
    ]
    assert [(row["file"], row["row"], row["price"]) for row in rows_of(tmp_path / "out.items.csv")][2:] == [
        ("b.pdf", "1", "2"),
        ("'=c.pdf", "1", "?"),
    ]


def test_a_document_that_the_machine_accepted_is_marked_and_keeps_its_confidence(bills, tmp_path):
    bills.settings.set(ACCEPT, True)
    bills.settings.set("id", "0" * 32)  # The random sample is drawn by it.
    for name in ("a.pdf", "b.pdf", "=c.pdf"):
        predict(bills, name, 0.99)
    export_values(bills, tmp_path / "out.csv", confidence=True)
    assert {(row["status"], row["total_confidence"]) for row in rows_of(tmp_path / "out.csv")} == {
        ("accepted", "0.9900")
    }
    assert {row["price_confidence"] for row in rows_of(tmp_path / "out.items.csv")} == {"0.9900"}


def test_no_text_becomes_a_formula_and_negative_amounts_stay_numbers(bills, tmp_path):
    values = {
        "seller": ["=1+1"],
        "number": ["+49"],
        "party": ["@a", "b;=c"],
        "total": ["-5.00"],
        "date": ["2027-01-02"],
    }
    confirm(bills, "=c.pdf", values)
    export_values(bills, tmp_path / "out.csv")
    assert list(rows_of(tmp_path / "out.csv")[0].values())[:6] == [
        *("'=c.pdf", "'+49", "2027-01-02"),
        *("'=1+1", "-5.00", "'@a | b;'=c"),
    ]
    export_values(bills, tmp_path / "out.xlsx")
    documents, items = cells_of(tmp_path / "out.xlsx")
    assert documents[1][:5] == [
        ("=c.pdf", "s"),
        ("+49", "s"),
        (datetime.datetime(2027, 1, 2), "d"),
        ("=1+1", "s"),
        (-5, "n"),
    ]
    assert [heading for heading, _ in items[0]] == ["file", "row", "name", "count", "price"]


TEXTS = (st.text("='?|\\;,\"-+@ a\x01_x0", min_size=1, max_size=6) | st.text(min_size=1, max_size=8)).map(
    lambda text: " ".join(text.split()) or "?"
)
FIGURES = st.builds("{}.{}".format, st.integers(-(10**17), 10**17) | st.integers(1, 999), st.integers(10, 9999))


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.lists(TEXTS, min_size=1, max_size=3))
def test_any_text_is_defused_in_a_way_that_can_be_undone(values):
    cell = defused(guarded(joined(values)))
    assert cell != "?" and cell[0] not in "=+-@" and ";=" not in cell
    assert parted(restored(cell)) == values


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_export_import_and_export_again_gives_the_same_file(open_bills, tmp_path, suffix):
    with open_bills() as first, open_bills() as second:

        @settings(derandomize=True, max_examples=12, deadline=None)
        @given(TEXTS, st.lists(TEXTS, max_size=3), FIGURES.filter(lambda text: text[-1] != "0"), st.dates())
        @example("?", ["a|b", "'=c", "?"], "1.125", datetime.date(2027, 3, 4))
        @example("#N/A", ['="x"'], "-1.255", datetime.date(1, 1, 1))
        @example("471", [",;"], "1.25", datetime.date(1900, 2, 28))
        @example("<r><t>a</t></r>", ["_x000D_"], "1.25", datetime.date(2027, 3, 4))
        def run(text, many, figure, day):
            values = {"number": [text], "date": [day.isoformat()], "seller": [text], "total": [figure], "party": many}
            confirm(first, "=c.pdf", values | {"area": [f"{figure} ha"]})
            export_values(first, tmp_path / f"first{suffix}")
            assert import_values(second, tmp_path / f"first{suffix}").refusals == []
            assert settled(second, "=c.pdf") == settled(first, "=c.pdf")
            export_values(second, tmp_path / f"second{suffix}")
            assert cells_of(tmp_path / f"second{suffix}") == cells_of(tmp_path / f"first{suffix}")

        run()


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_a_full_disk_leaves_the_earlier_export_as_it_was(bills, tmp_path, monkeypatch, name):
    export_values(bills, tmp_path / name)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    imported(bills)

    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(SpreadsheetError, match="No space"):
        export_values(bills, tmp_path / name)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("system", ["Windows", "other"])
def test_a_table_that_is_open_in_excel_stops_the_whole_export(bills, tmp_path, monkeypatch, system):
    export_values(bills, tmp_path / "out.csv")
    imported(bills)
    really_open = Path.open

    def locked(path, *arguments, **options):
        if path.name == "out.items.csv":
            raise PermissionError(errno.EACCES, "Permission denied")
        return really_open(path, *arguments, **options)

    if system == "Windows":
        monkeypatch.setattr(Path, "open", locked)
    else:
        (tmp_path / "~$out.items.csv").touch()
    with pytest.raises(SpreadsheetError, match=r"out\.items\.csv.*Excel"):
        export_values(bills, tmp_path / "out.csv")
    assert rows_of(tmp_path / "out.csv") == []


@pytest.mark.parametrize("project_name", ["out.csv", "out.items.csv"])
def test_an_export_is_never_written_over_the_project(bills, tmp_path, project_name):
    with Project.create(tmp_path / project_name, bills.schema) as project:
        with pytest.raises(WrongCallError, match="the project itself"):
            export_values(project, tmp_path / "out.csv")
        with pytest.raises(WrongCallError, match=r"\.csv or \.xlsx"):
            export_values(project, bills.path)
    assert record(bills, "a.pdf").entry.state == "to review"


def test_a_missing_folder_is_named(bills, tmp_path):
    with pytest.raises(SpreadsheetError, match=r"nowhere.*a folder that exists"):
        export_values(bills, tmp_path / "nowhere" / "out.xlsx")
