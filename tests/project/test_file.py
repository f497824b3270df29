import random
import shutil
import sqlite3
from contextlib import closing
from datetime import date, timedelta
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sqlite_utils import Migrations

from fieldmark.extraction.answers import Prediction, Value
from fieldmark.extraction.document import Page, Word
from fieldmark.extraction.errors import FieldmarkError, WrongCallError
from fieldmark.extraction.geometry import Box, Place
from fieldmark.review.adding.adding import add_files, store_files
from fieldmark.review.documents.files import PIECE, Incoming
from fieldmark.review.documents.queue import Selection
from fieldmark.review.project import Project
from fieldmark.review.storage import backups, migrations
from fieldmark.review.storage.packing import pack, pack_page, unpack, unpack_page
from fieldmark.review.storage.store import FORMAT, ConflictError, StorageError
from tests.project.piles import SCHEMA, answer, predicted, put, settled


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


def overwrite_middle(path):
    data = path.read_bytes()
    path.write_bytes(data[:8192] + b"\xff" * 8192 + data[16384:])


@pytest.fixture
def path(orders):
    """A closed project with one confirmed document."""
    orders.decisions.decide(predicted(orders, put(orders, "a.pdf")), {"total": answer("12.00")}, confirm=True)
    orders.close()
    return orders.path


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: run_sql(path, f"PRAGMA user_version = {FORMAT + 1}"), "newer Fieldmark"),
        (lambda path: path.write_bytes(path.read_bytes()[:20_000]), "damaged"),
        (overwrite_middle, "damaged"),
        (lambda path: run_sql(path, "DROP TABLE settings"), "damaged"),
        (lambda path: run_sql(path, "DELETE FROM settings"), "damaged"),
        (lambda path: path.write_bytes(b""), "not a Fieldmark project"),
        (lambda path: path.write_text("file,total\n" * 99), "not a Fieldmark project"),
        (lambda path: run_sql(path, "PRAGMA application_id = 0"), "not a Fieldmark project"),
        (lambda path: run_sql(path, "CREATE TRIGGER t AFTER INSERT ON steps BEGIN DELETE FROM answers; END"), "run"),
        (lambda path: run_sql(path, "UPDATE settings SET value = replace(value, 'items', '../items')"), r"\.\./items"),
    ],
)
def test_a_newer_damaged_or_altered_file_is_refused_untouched(path, spoil, cause):
    spoil(path)
    before = path.read_bytes()
    with pytest.raises(FieldmarkError, match=f"orders.fieldmark.*{cause}"):
        Project.open(path)
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    "sql",
    [
        "DROP TABLE answers",
        "UPDATE documents SET name = cast(x'ff41' || id AS TEXT)",
        "INSERT OR REPLACE INTO settings VALUES ('lesson', '{')",
    ],
)
def test_damage_that_only_shows_in_use_is_called_damage(path, sql):
    run_sql(path, sql)
    with pytest.raises(FieldmarkError, match=r"orders\.fieldmark is damaged"), Project.open(path) as project:
        predicted(project, 1)


def test_a_project_is_never_made_over_a_file_nor_by_opening(path):
    before = path.read_bytes()
    with pytest.raises(WrongCallError, match="exists already"):
        Project.create(path, SCHEMA)
    with pytest.raises(WrongCallError, match="no project"):
        Project.open(path.with_name("other.fieldmark"))
    assert path.read_bytes() == before
    assert not path.with_name("other.fieldmark").exists()


def test_the_file_is_whole_when_copied_alone_and_never_stays_in_wal_mode(path, tmp_path):
    run_sql(path, "PRAGMA journal_mode = WAL")
    with Project.open(path) as project:
        assert project.store.value("PRAGMA journal_mode") == "delete"
    with Project.open(shutil.copy(path, tmp_path / "it's #1 100%.fieldmark")) as copy:
        assert settled(copy.record(1))["total"] == ("12.00", "fixed")


@pytest.mark.parametrize(("limit", "cause"), [("max_page_count = 1", "disk is full"), ("query_only = 1", "read-only")])
def test_a_decision_that_cannot_be_written_says_why_and_can_be_made_again(path, limit, cause):
    with Project.open(path) as project:
        before, long = project.record(1), {"number": answer("9" * 50_000)}
        project.store.rows(f"PRAGMA {limit}")
        with pytest.raises(StorageError, match=cause):
            project.decisions.decide(before, long)
        assert project.record(1) == before
        project.store.rows("PRAGMA max_page_count = 1000000")
        project.store.rows("PRAGMA query_only = 0")
        assert settled(project.decisions.decide(before, long))["number"][1] == "fixed"


def test_removing_a_document_leaves_no_trace_of_it_here_or_in_the_backups(orders):
    for n in range(30):
        put(orders, f"before {n}.pdf", f"other words {n}")
    id = put(orders, "zzsecretname.pdf", "zzsecretword qqsecretterm")
    [words] = orders.store.column("SELECT words FROM pages WHERE file_id = ?", [id])
    record = orders.decisions.decide(predicted(orders, id, number="zzsecretguess"), {"number": answer("zzsecretfix")})
    orders.decisions.save_draft(id, "total", "zzsecretdraft")
    for n in range(60):
        orders.decisions.decide(predicted(orders, put(orders, f"after {n}.pdf")), confirm=True)
    orders.back_up()
    [backup] = backups.folder(orders.path).iterdir()
    assert b"secretfix" in backup.read_bytes()

    orders.remove(id)

    assert orders.queue.ids(Selection(search="other words 7")) == [8]
    with pytest.raises(ConflictError, match="removed"):
        orders.decisions.decide(record, confirm=True)
    orders.close()
    for data in (orders.path.read_bytes(), backup.read_bytes()):
        assert b"secret" not in data
        assert words not in data


@pytest.mark.parametrize("small", [True, False])
def test_removal_also_clears_the_copies_that_rows_left_behind_as_they_moved(orders, monkeypatch, small):
    id = put(orders, "a.pdf")
    orders.store.rows("PRAGMA secure_delete = OFF")  # It takes thousands of documents to leave such a copy by chance.
    orders.decisions.save_draft(id, "total", "secret " * 2000)
    orders.decisions.save_draft(id, "total", "")
    orders.store.rows("PRAGMA secure_delete = ON")
    monkeypatch.setattr(orders.store, "is_small", lambda: small)
    orders.remove(id)
    assert (b"secret" in orders.path.read_bytes()) == (not small)
    orders.close()
    assert b"secret" not in orders.path.read_bytes()


def test_removing_one_of_two_copies_keeps_the_other_whole(orders):
    first, second = put(orders, "a.pdf", "same"), put(orders, "b.pdf", "same")
    orders.remove(first)
    assert orders.documents.words(second).text == "same\n"
    assert orders.files.source(orders.files.of(second)[0]).data == b"same"
    assert orders.queue.entry(second).duplicate_of is None


def test_backups_rotate_by_the_day(orders, monkeypatch):
    for n in range(10):
        day = date(2026, 1, 1) + timedelta(n)
        monkeypatch.setattr(backups, "date", SimpleNamespace(today=lambda day=day: day))
        orders.decisions.decide(predicted(orders, put(orders, f"{n}.pdf")), confirm=True)
        orders.back_up()
    days = sorted(path.name[10:20] for path in backups.folder(orders.path).iterdir())
    assert days == [f"2026-01-{day:02}" for day in range(4, 11)]


def test_a_backup_and_the_original_files_give_the_project_back(read_project, invoices, tmp_path):
    read_project.decisions.decide(read_project.record(2), {"total": answer("157.50")}, confirm=True)
    text = read_project.documents.words(2).text
    read_project.close()
    [backup] = backups.folder(read_project.path).iterdir()
    with pytest.raises(WrongCallError, match="Copy it out"):
        Project.open(backup)
    with Project.open(shutil.copy(backup, tmp_path / "restored.fieldmark")) as restored:
        assert settled(restored.record(2))["total"] == ("157.50", "fixed")
        assert restored.documents.words(2).text == ""
        add_files(restored, invoices)
        assert restored.queue.counts() == {"confirmed": 1, "to review": 5}
        assert restored.documents.words(2).text == text
        assert restored.queue.ids(Selection(search="INV-4713")) == [2]


def test_an_older_file_is_backed_up_and_then_migrated(path, monkeypatch):
    later = Migrations("later")

    @later()
    def add_a_column(db):
        db["documents"].add_column("colour", str)
        db.execute(f"PRAGMA user_version = {FORMAT + 1}")

    monkeypatch.setattr(migrations, "migrations", later)
    for module in ("storage.store", "project"):
        monkeypatch.setattr(f"fieldmark.review.{module}.FORMAT", FORMAT + 1)
    with Project.open(path) as project:
        assert project.store.rows("SELECT name, colour FROM documents") == [("a.pdf", None)]
    with closing(sqlite3.connect(backups.folder(path) / f"before-format-{FORMAT + 1}.fieldmark")) as backup:
        assert backup.execute("PRAGMA user_version").fetchall() == [(FORMAT,)]
        assert backup.execute("SELECT canonical FROM answers WHERE name = 'total'").fetchall() == [("12.00",)]


def test_names_follow_the_bytes(orders):
    def keep(name, data):
        return orders.files.keep(Incoming(name, data)).name

    assert [keep("scan.pdf", data) for data in (b"1", b"2", b"1", b"3", b"2")] == [
        "scan.pdf",
        "scan (2).pdf",
        "scan.pdf",
        "scan (3).pdf",
        "scan (2).pdf",
    ]
    assert keep("scan (2).pdf", b"2") == "scan (2).pdf"
    assert orders.queue.named(keep("copy.pdf", b"2")).duplicate_of == 2
    assert (len(orders.queue.ids()), orders.store.value("SELECT count(*) FROM originals")) == (4, 3)


def test_a_large_original_comes_back_whole_and_pieces_left_by_a_kill_are_cleared(orders, tmp_path):
    large, abandoned = tmp_path / "large.pdf", Incoming("abandoned.pdf", b"x" * (PIECE + 1))
    large.write_bytes(random.Random(0).randbytes(2 * PIECE + 5))
    orders.files.keep_bytes(Incoming(large.name, large.read_bytes()))
    orders.store.write("DELETE FROM originals WHERE start = ?", [PIECE])
    orders.files.keep_bytes(abandoned)
    list(store_files(orders, [large]))
    assert orders.files.source(orders.files.of(1)[0]).data == large.read_bytes()
    assert orders.store.value("SELECT sum(length(data)) FROM originals") == large.stat().st_size


_sides = st.integers(0, 100_000).map(lambda steps: steps / 100_000)
_words = st.builds(
    Word,
    st.text(min_size=1),
    st.builds(Box, _sides, _sides, _sides, _sides),
    st.integers(0, 999),
    st.integers(0, 999),
    st.sampled_from([1.0, 0.875]),
    st.booleans(),
    st.booleans(),
)


@settings(max_examples=40, derandomize=True, database=None, deadline=None)
@given(st.builds(Page, st.floats(1, 9999), st.floats(1, 9999), st.lists(_words).map(tuple), st.booleans(), _sides))
def test_a_page_comes_back_as_it_was_read(page):
    assert unpack_page(pack_page(page)) == page


def test_numpy_numbers_in_a_prediction_are_stored_as_plain_ones():
    place = Place(np.intp(2), Box(*np.array([0, 0.25, 0.5, 1], dtype=np.float32)))
    prediction = Prediction((Value("1", "1", (place,)),), np.float64(0.5))
    assert unpack(Prediction, pack(prediction)) == prediction
