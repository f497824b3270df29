import shutil
import threading

import pymupdf
import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QCheckBox

from fieldmark.app.window.bars.status import WATCHED
from fieldmark.review.storage.store import StorageError
from fieldmark.review.watching import intake, watcher
from fieldmark.review.watching.survey import Survey
from tests.samples import make_pdf
from tests.window.clerk import pressing, typing


@pytest.fixture(autouse=True)
def hurry(monkeypatch):
    monkeypatch.setattr(intake, "QUIET_SECONDS", 0.05)
    monkeypatch.setattr(watcher, "SECONDS_A_STEP", 0.02)
    monkeypatch.setattr(watcher, "SECONDS_AFTER_A_FAILURE", 0.02)


@pytest.fixture
def scans(tmp_path):
    (tmp_path / "Scans").mkdir()
    return tmp_path / "Scans"


def watch(clerk, folder, also_the_old=True):
    def answer():
        if dialog := QApplication.activeModalWidget():
            timer.stop()
            for box in dialog.findChildren(QCheckBox):
                box.setChecked(also_the_old)
            pressing("Watch it")(dialog)

    activate, clerk.activate = clerk.activate, lambda: None  # The next dialog comes by itself.
    clerk.through_dialogs("watch", typing(folder))
    timer = QTimer(interval=10, timeout=answer)
    timer.start()
    clerk.wait(lambda: note(clerk).startswith("Watching"))
    clerk.activate = activate


def note(clerk):
    return clerk.bench.watch_note.text.text() if clerk.bench.watch_note.isVisibleTo(clerk.bench) else ""


def names(clerk):
    return clerk.desk.project.store.column("SELECT name FROM documents ORDER BY id")


def watchers():
    return [thread for thread in threading.enumerate() if thread.name == "folder watcher"]


def test_a_file_that_grows_while_it_is_on_screen_is_shown_again_whole(sit, project, scans):
    clerk = sit(project.path)
    watch(clerk, scans)
    path = make_pdf(scans / "scan.pdf", ["First page"])
    clerk.wait(lambda: clerk.desk.sheet)
    heard = []
    clerk.desk.said.listen(lambda message: heard.append(message.text))
    with pymupdf.open(path) as pdf:
        pdf.new_page().insert_text((50, 50), "Second page")
        pdf.saveIncr()
    clerk.wait(lambda: clerk.desk.sheet and clerk.desk.entry.pages == 2)
    assert (names(clerk), clerk.desk.lineup.ids) == (["scan.pdf"], [clerk.desk.entry.id])
    assert heard == ["scan.pdf has grown in the watched folder, and is read again."]
    assert not clerk.bench.trouble.isVisible()


def test_a_scan_appears_by_itself_also_after_a_restart_until_she_stops_it(sit, project, scans, invoices):
    shutil.copy(invoices[0], scans)
    clerk = sit(project.path)
    assert not note(clerk) and not clerk.menus.actions["stop_watching"].isEnabled()
    watch(clerk, scans, also_the_old=False)

    shutil.copy(invoices[1], scans)
    clerk.wait(lambda: clerk.desk.sheet)
    assert clerk.name == "invoice-1.pdf"

    clerk.window.close()
    shutil.copy(invoices[2], scans)
    clerk = sit(project.path)
    clerk.wait(lambda: names(clerk) == ["invoice-1.pdf", "invoice-2.pdf"] and note(clerk) == "Watching Scans")

    pressing("Stop")(clerk.bench.watch_note)
    clerk.wait(lambda: not watchers())
    assert not note(clerk)
    clerk.window.open_project(project.path)
    assert not note(clerk) and not watchers()


def test_a_project_that_she_did_not_set_to_watch_here_only_says_so(sit, project, scans, tmp_path):
    clerk = sit(project.path)
    watch(clerk, scans)
    clerk.window.open_project(shutil.copy(project.path, tmp_path / "from a colleague.fieldmark"))
    assert clerk.desk.background.watched is None
    clerk.wait(lambda: note(clerk) == "Scans is not watched here")

    clerk.desk.project.settings.set(WATCHED, str(scans))
    clerk.window.open_project(clerk.desk.project.path)
    assert clerk.desk.background.watched is None
    assert str(scans).encode() not in project.path.read_bytes()


def test_she_sees_that_the_folder_is_gone_and_a_share_that_hangs_does_not_hold_up_closing(
    sit, project, scans, monkeypatch
):
    clerk = sit(project.path)
    watch(clerk, scans)
    scans.rmdir()
    clerk.wait(lambda: note(clerk) == "Scans cannot be reached")
    scans.mkdir()
    clerk.wait(lambda: note(clerk) == "Watching Scans")

    hanging, back = threading.Event(), threading.Event()
    monkeypatch.setattr(Survey, "changes", lambda self, thorough: hanging.set() or (back.wait(120) and {}))
    clerk.wait(hanging.is_set)
    clerk.window.close()
    assert watchers()
    back.set()
    clerk.wait(lambda: not watchers())


def test_a_file_that_could_not_be_stored_is_tried_again(sit, project, scans, invoices, monkeypatch):
    def fail(project, batch, keep=intake.keep_batch):
        monkeypatch.setattr(intake, "keep_batch", keep)
        raise StorageError("The disk is full.")

    monkeypatch.setattr(intake, "keep_batch", fail)
    shutil.copy(invoices[0], scans)
    clerk = sit(project.path)
    watch(clerk, scans)
    clerk.wait(lambda: names(clerk) == ["invoice-0.pdf"] and clerk.bench.trouble.text.text() == "The disk is full.")
