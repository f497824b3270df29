import hashlib
import re
import shutil
from pathlib import Path

import pytest

from fieldmark.review.documents.queue import Selection
from fieldmark.review.project import Project
from fieldmark.review.spreadsheets.exporting import export_again
from fieldmark.review.storage.store import FORMAT
from tests.project.formats import FLAG, kept_file
from tests.project.piles import SCHEMA, answer, settled, table_of


@pytest.fixture(params=range(1, FORMAT + 1))
def kept(request, tmp_path, monkeypatch):
    monkeypatch.setenv("LOGNAME", "clerk")
    with Project.open(shutil.copy(kept_file(request.param), tmp_path / "kept.fieldmark")) as project:
        yield project


def test_a_kept_file_ends_up_with_the_tables_of_a_new_one(kept, orders):
    """When this fails, the change to the tables needs a migration of its own, and a kept file."""
    sql = "SELECT name, sql FROM sqlite_master WHERE name NOT LIKE '%sqlite%' AND name NOT LIKE 'search_%' ORDER BY 1"
    assert kept.store.rows(sql) == orders.store.rows(sql)


def test_a_kept_file_opens_whole(kept):
    confirmed, imported, aside, begun, sampled, accepted, unread = kept.records(kept.queue.ids())
    assert kept.schema == SCHEMA
    assert settled(confirmed) == {"number": ("B-7", "fixed"), "total": ("10.00", "checked")}
    assert confirmed.fields["total"].answer == answer("10.00")
    assert confirmed.fields["number"].answer[0].source == "typed"
    assert (settled(imported), table_of(imported)) == ({"number": ("C9", "imported")}, [("Tape", "")])
    assert (aside.entry.state, aside.entry.note) == ("set aside", "Ask the buyer")
    assert (table_of(begun), begun.drafts) == ([("Nails", "5.00"), ("Glue", "6.00")], {"total": "11,"})
    assert (sampled.entry.sampled, sampled.prediction.fields["total"].confidence) == (True, 0.99)
    assert (accepted.entry.state, unread.entry.state) == ("accepted", "unread")
    assert list(kept.lessons.teachers(9)) == [1, 2]
    assert kept.documents.words(3).text == "Order aside\nTotal 10.00\n"
    assert kept.queue.ids(Selection(search="order begun")) == [4]
    for file, sha256 in kept.store.rows("SELECT id, sha256 FROM files"):
        assert hashlib.sha256(kept.files.source(file).data).hexdigest() == sha256
    assert kept.history.redo() == (4, "number")
    assert settled(kept.record(4)) == {"number": ("", "fixed")}


def test_a_kept_file_of_format_2_has_its_reference_contract_and_its_ruling(tmp_path):
    with Project.open(shutil.copy(kept_file(2), tmp_path / "kept.fieldmark")) as kept:
        assert kept.queue.named("approved.pdf").state == "reference"
        assert list(kept.rulings.of(3).values()) == [FLAG]


def test_a_kept_file_knows_what_went_out_and_writes_it_again(kept, tmp_path):
    export_again(kept, 1, tmp_path / "again.csv")
    assert (kept.batches.new(), kept.batches.flagged()) == ([], {})
    assert (tmp_path / "again.csv").read_text(encoding="utf-8-sig").splitlines() == [
        "file;number;total;status",
        "confirmed.pdf;B-7;10,00;confirmed",
        "accepted.pdf;A6;10,00;accepted",
    ]


def test_the_query_in_the_docs_lists_the_fixes(kept):
    docs = (Path(__file__).parents[2] / "docs" / "project-file.md").read_text(encoding="utf-8")
    [query] = re.findall(r"```sql(.*?)```", docs, re.DOTALL)
    assert ("confirmed.pdf", "number", "A1", "B-7", 0.5) in kept.store.rows(query)
