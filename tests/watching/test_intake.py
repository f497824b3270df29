import os
import random
import subprocess
import sys
import zipfile
from concurrent.futures import Future

import pymupdf
import pytest
from PIL import Image, TiffImagePlugin

from fieldmark.extraction.document import Page
from fieldmark.review.adding.adding import add_files, store_files
from fieldmark.review.clauses.copies import save_copy
from fieldmark.review.labels.card import IMAGES
from fieldmark.review.labels.folder import image_name, refilling
from fieldmark.review.storage.packing import pack_page
from fieldmark.review.watching import intake, survey
from fieldmark.review.watching.finished import has_its_end
from fieldmark.review.watching.seen import Seen
from fieldmark.review.watching.survey import Survey
from tests.samples import invoice_lines, make_scan
from tests.watching.conftest import Tray

FOR_EVER = 200


def test_new_files_come_in_the_order_of_their_writing_and_are_left_as_they_are(tray, pdfs):
    for n, name in enumerate(["z.pdf", "2027/01/Fax.PDF", "a.pdf"]):
        os.utime(tray.put(name, pdfs[n]), (n, n))
    before = {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in tray.folder.rglob("*.*")}

    assert tray.wait(2) == []
    assert tray.state.waiting == 3
    assert tray.wait() == ["z.pdf", "Fax.PDF", "a.pdf"]
    assert (tray.state.waiting, tray.told) == (0, [])
    assert before == {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in tray.folder.rglob("*.*")}


@pytest.fixture(scope="module", params=["pdf", "jpg", "png", "tif", "docx", "bmp", "webp", "gif", "rtf"])
def whole(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("whole") / f"scan.{request.param}"
    if request.param == "docx":
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("word/document.xml", "<p/>" * 500)
    elif request.param == "rtf":
        path.write_text(r"{\rtf1" + r"{\b Total} 48.20\par" * 1000 + "}")
    elif request.param in ("bmp", "webp", "gif"):
        Image.frombytes("L", (200, 200), random.Random(0).randbytes(40_000)).save(path)
    else:
        make_scan(path, [["One"], ["Two"]] if request.param in ("pdf", "tif") else invoice_lines(0))
    return path.name, path.read_bytes()


@pytest.mark.parametrize("size_first", [False, True])
def test_a_writer_that_pauses_for_a_minute_is_waited_for(tray, whole, size_first):
    name, data = whole
    for end in (0, len(data) // 3, len(data) * 3 // 4):
        tray.put(name, data[:end].ljust(len(data) * size_first, b"\0"))
        assert tray.wait(60) == []
    tray.put(name, data)
    assert tray.wait(60) == [name]
    assert (tray.stored(name), tray.told) == (data, [])


def test_no_start_of_a_file_is_taken_for_the_whole(whole):
    _, data = whole
    ends = [*range(40), *random.Random(0).sample(range(len(data) - 20), 60)]
    assert has_its_end(data)
    assert not [end for end in ends if has_its_end(data[:end])]


def test_a_file_that_changes_as_it_is_loaded_is_loaded_again(tray, pdfs, monkeypatch):
    def load_and_be_overtaken(path, load=intake.load):
        data = load(path)
        monkeypatch.undo()
        path.write_bytes(pdfs[1] + b"\n\n\n")
        return data

    tray.put("scan.pdf", pdfs[0])
    monkeypatch.setattr(intake, "load", load_and_be_overtaken)
    assert tray.wait(10) == ["scan.pdf"]
    assert tray.stored("scan.pdf").startswith(pdfs[1])


@pytest.mark.parametrize("temporary", ["scan.tmp", "scan.pdf.part", "~scan.pdf", ".scan.pdf", "scan.TMP.pdf"])
def test_a_file_under_a_temporary_name_comes_in_under_its_real_one(tray, pdfs, temporary):
    path = tray.put(temporary, pdfs[0])
    assert tray.wait(FOR_EVER) == []
    path.rename(tray.folder / "scan.pdf")
    assert (tray.wait(), tray.told) == (["scan.pdf"], [])


@pytest.mark.parametrize("lock", ["flock", "lockf"])
def test_a_file_that_another_program_holds_is_named_once_and_taken_when_it_is_free(tray, pdfs, lock):
    locking = "" if sys.platform == "win32" else f"import fcntl; fcntl.{lock}(file, fcntl.LOCK_EX);"
    code = f"import sys; file = open(sys.argv[1], 'ab'); {locking} print(flush=True); sys.stdin.read()"
    command = [sys.executable, "-c", code, tray.put("scan.pdf", pdfs[0])]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        assert (tray.wait(60), tray.told) == ([], [])
        assert tray.wait(FOR_EVER) == []
    assert tray.wait() == ["scan.pdf"]
    assert [message[:25] for message in tray.told] == ["scan.pdf cannot be opened"]


def test_a_folder_that_goes_away_is_taken_up_again_with_what_arrived_meanwhile(tray, pdfs):
    tray.put("first.pdf", pdfs[0])
    tray.wait()
    tray.put("second.pdf", pdfs[1])
    tray.wait(1)
    away = tray.folder.rename(tray.folder.with_name("away"))
    assert tray.wait() == ["first.pdf"]
    assert not tray.state.reachable

    (away / "third.pdf").write_bytes(pdfs[2])
    away.rename(tray.folder)
    assert tray.wait() == ["first.pdf", "second.pdf", "third.pdf"]
    assert tray.state.reachable


@pytest.mark.parametrize("state", ["locked", "unreadable"])
def test_a_scanner_that_reuses_a_name_loses_no_document_not_even_one_that_was_not_read(tray, pdfs, project, state):
    for n in range(3):
        os.utime(tray.put("scan.pdf", pdfs[n]), (n, n))
        names = tray.wait()
        if n == 0:
            project.files.give_up(1, state, "scan.pdf needs a password, or Tesseract.")
    assert names == ["scan.pdf", "scan (2).pdf", "scan (3).pdf"]
    assert [tray.stored(name) for name in names] == pdfs[:3]


def test_a_removed_document_does_not_come_back_whatever_becomes_of_its_file(tray, pdfs, project):
    path = tray.put("private letter.pdf", pdfs[0])
    tray.wait()
    project.remove(1)
    tray.reopen()
    assert tray.wait() == []
    os.utime(path, (1, 1))
    assert tray.wait() == []
    (tray.folder / "done").mkdir()
    path.rename(tray.folder / "done" / "letter.pdf")
    assert tray.wait() == []
    assert b"private letter" not in project.path.read_bytes()


def test_a_file_that_she_added_by_hand_is_not_added_again(tray, pdfs, invoices, project):
    list(store_files(project, invoices[:1]))
    tray.put("copy.pdf", pdfs[0])
    assert tray.wait() == ["invoice-0.pdf"]


def test_a_refused_file_is_told_once_and_comes_in_when_it_is_mended(tray, pdfs):
    tray.put("empty.pdf", b"")
    tray.wait(FOR_EVER)
    tray.reopen()
    assert tray.wait(FOR_EVER) == []
    assert [message[:18] for message in tray.told] == ["empty.pdf is empty"]
    tray.put("empty.pdf", pdfs[0])
    assert tray.wait() == ["empty.pdf"]


def test_a_file_that_never_gets_its_end_goes_to_the_reader_and_makes_way_for_the_whole(tray, pdfs, project):
    tray.put("scan.pdf", pdfs[0][:300])
    assert tray.wait(FOR_EVER) == ["scan.pdf"]
    project.files.give_up(1, "unreadable", "scan.pdf is damaged.")
    tray.put("scan.pdf", pdfs[0])
    assert tray.wait() == ["scan.pdf"]
    assert tray.stored("scan.pdf") == pdfs[0]


def test_the_whole_file_also_replaces_a_cut_one_that_had_to_take_another_name(tray, pdfs, project):
    tray.put("monday/scan.pdf", pdfs[1])
    tray.put("tuesday/scan.pdf", pdfs[0][:300].ljust(len(pdfs[0]), b"\0"))
    assert tray.wait(FOR_EVER) == ["scan.pdf", "scan (2).pdf"]
    project.files.give_up(2, "unreadable", "scan (2).pdf is damaged.")
    os.utime(tray.put("tuesday/scan.pdf", pdfs[0]), (1, 1))
    assert tray.wait() == ["scan.pdf", "scan (2).pdf"]
    assert tray.stored("scan (2).pdf") == pdfs[0]


def scanned(path, *pages):
    """Adds each page to the file, and closes it in between, as a scanner with a slow feeder does."""
    for page in pages:
        picture = Image.frombytes("L", (40, 40), random.Random(page).randbytes(1600))
        if path.suffix == ".pdf":
            picture.save(path, append=path.exists())
            continue
        with TiffImagePlugin.AppendingTiffWriter(path, new=not path.exists()) as file:
            picture.save(file, "TIFF")
    return path.read_bytes()


@pytest.mark.parametrize("name", ["scan.tif", "scan.pdf"])
def test_a_file_that_gains_pages_after_a_long_pause_comes_in_once(tray, project, name):
    scanned(tray.folder / name, 1)
    assert tray.wait(30) == [name]
    add_files(project, [])
    for page in (2, 3):
        data = scanned(tray.folder / name, page)
        assert tray.wait(FOR_EVER) == [name]
    add_files(project, [])
    assert (tray.stored(name), project.queue.named(name).pages) == (data, 3)
    assert project.store.rows("SELECT (SELECT count(*) FROM files), count(*) FROM search") == [(1, 1)]


@pytest.mark.parametrize("work", ["decided", "typed"])
def test_a_file_that_she_has_worked_on_is_kept_when_it_grows(tray, project, work):
    first = scanned(tray.folder / "scan.tif", 1)
    tray.wait(30)
    project.files.keep_pages(1, 1, {0: pack_page(Page(40, 40, ()))}, 1, None)
    project.files.finish(1)
    if work == "decided":
        project.decisions.decide(project.record(1), {"date": ()})
    else:
        project.decisions.save_draft(1, "date", "3 Apr")
    scanned(tray.folder / "scan.tif", 2)
    assert (tray.wait(FOR_EVER), tray.stored("scan.tif")) == (["scan.tif", "scan (2).tif"], first)


def test_a_longer_scan_of_other_pages_under_the_same_name_replaces_nothing(tray):
    scanned(tray.folder / "scan.tif", 1, 2)
    tray.wait(30)
    (tray.folder / "scan.tif").unlink()
    scanned(tray.folder / "scan.tif", 1, 3, 4)
    assert tray.wait(FOR_EVER) == ["scan.tif", "scan (2).tif"]


def test_a_form_that_is_filled_in_anew_and_saved_at_its_end_is_another_document(tray, pdfs):
    path = tray.put("form.pdf", pdfs[0])
    tray.wait()
    with pymupdf.open(path) as pdf:
        pdf[0].insert_text((50, 50), "Someone else")
        pdf.saveIncr()
    assert path.read_bytes().startswith(pdfs[0])
    assert tray.wait(FOR_EVER) == ["form.pdf", "form (2).pdf"]


def test_a_cut_file_makes_way_for_the_whole_even_if_it_was_not_refused(tray, pdfs):
    tray.put("scan.pdf", pdfs[0][:-30])
    tray.wait(FOR_EVER)
    tray.put("scan.pdf", pdfs[0])
    assert (tray.wait(FOR_EVER), tray.stored("scan.pdf")) == (["scan.pdf"], pdfs[0])


def test_the_projects_own_files_and_exports_are_passed_over(project, pdfs):
    tray = Tray(project, project.path.parent)
    for n, name in enumerate(["out.csv", "out.xlsx", f"{project.path.name}-models/a.png", "$RECYCLE.BIN/b.pdf"]):
        tray.put(name, pdfs[n])
    with refilling(tray.folder / "labels", "id") as draft:
        make_scan(draft / image_name(1, 0), ["Page"])
    copy = Future()
    copy.set_result(pdfs[4])
    save_copy(project, copy, tray.folder / "for the lawyer.pdf")
    tray.put(f"{IMAGES}/wanted.pdf", pdfs[5])
    assert (tray.wait(), tray.told) == (["wanted.pdf"], [])


def test_old_files_that_she_left_are_never_opened_even_when_they_are_moved(tray, pdfs, project, monkeypatch):
    old = [tray.put(f"old {n}.pdf", pdfs[n]) for n in range(3)]
    Seen(project.store).leave(Survey(tray.folder).changes(thorough=True))
    (tray.folder / "2026").mkdir()
    old[0].rename(tray.folder / "2026" / old[0].name)
    opened = []
    monkeypatch.setattr(intake, "load", lambda path, load=intake.load: opened.append(path) or load(path))
    new = tray.put("new.pdf", pdfs[3])
    assert (tray.wait(), opened) == (["new.pdf"], [new])


def test_a_quick_look_asks_only_about_new_names_and_a_thorough_one_finds_the_rest(tray, monkeypatch):
    for n in range(20):
        tray.put(f"{n % 2}/old {n}.pdf", b"old")
    looks, asked = Survey(tray.folder), []
    assert len(looks.changes(thorough=True)) == 20
    tray.put("0/old 0.pdf", b"written over")
    tray.put("1/new.pdf", b"new")
    os.utime(tray.folder / "1", (1, 1))
    monkeypatch.setattr(survey.Stamp, "of", lambda file, of=survey.Stamp.of: asked.append(file.name) or of(file))

    assert (list(looks.changes(thorough=False)), asked) == (["1/new.pdf"], ["new.pdf"])
    assert list(looks.changes(thorough=True)) == ["0/old 0.pdf"]


def test_a_slow_folder_is_looked_through_less_often(tray, monkeypatch):
    looks = []

    def take_a_second(self, thorough):
        looks.append(thorough)
        tray.now += 1
        return {}

    monkeypatch.setattr(Survey, "changes", take_a_second)
    tray.wait(1000)
    assert 5 <= sum(looks) < len(looks) <= 70
