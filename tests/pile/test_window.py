import shutil
from dataclasses import replace

import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from fieldmark.extraction.answers import Extraction, Prediction
from fieldmark.extraction.document import Word
from fieldmark.extraction.geometry import Box
from fieldmark.review.background.learner import Learner
from fieldmark.review.desk import lineup
from fieldmark.review.project import Project
from fieldmark.review.storage.packing import pack_page
from tests.pile.stacks import on
from tests.samples import invoice_lines, make_pdf, make_scan
from tests.window.clerk import pressing
from tests.window.piles import make_pile

FIELDS = """
locale = "en_GB"
rules = ["total >= 0"]
[fields]
number = { type = "code", key = true }
total = { type = "amount" }
"""
LAYOUTS = {"a": "oak", "b": "oak", "c": "oak", "d": "elm", "e": "elm", "f": "ash"}


@pytest.fixture(autouse=True)
def _no_learning(monkeypatch):
    """The tests give the predictions, and with them the layouts."""
    monkeypatch.setattr(Learner, "_step", lambda self: False)


def guess(project, name, layout=None, novelty=1.0, number=None, total="1.00", confidence=0.995):
    id = project.queue.named(name).id
    fields = {"number": Prediction(on(0, number or name), confidence), "total": Prediction(on(0, total), 0.995)}
    project.predictions.keep({id: Extraction(fields, layout=layout, novelty=novelty)}, project.lessons.latest)


@pytest.fixture(scope="module")
def _trees(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trees")
    pages = {name: [[f"Bill for {tree}"], ["Delivered"], [f"Café {tree} 1.234,50"]] for name, tree in LAYOUTS.items()}
    path = make_pile(folder, FIELDS, [make_pdf(folder / f"{name}.pdf", [*pages[name], [name]]) for name in LAYOUTS])
    with Project.open(path) as project:
        for name, layout in LAYOUTS.items():
            guess(project, f"{name}.pdf", layout)
        guess(project, "b.pdf", "oak", confidence=0.5)
        guess(project, "c.pdf", "oak", number="a.pdf")
        guess(project, "e.pdf", "elm", total="-1.00")
    return path


@pytest.fixture(params=["listed at once", "listed in the background"])
def clerk(request, _trees, sit, tmp_path, monkeypatch):
    if "background" in request.param:
        monkeypatch.setattr(lineup, "QUICK", 0)
    clerk = sit(shutil.copy(_trees, tmp_path / "trees.fieldmark"))
    clerk.wait(lambda: clerk.name)
    return clerk


def listed(clerk):
    clerk.wait(lambda: clerk.desk.lineup.ready)
    model = clerk.bench.queue.documents
    return [model.index(row).data().partition(".pdf")[0] for row in range(model.rowCount())]


def choose(clerk, key, title):
    clerk.press(key)
    menu = QApplication.activePopupWidget()
    for _ in menu.actions():
        if menu.activeAction().text() != title:
            QTest.keyClick(menu, Qt.Key.Key_Down)
    QTest.keyClick(menu, Qt.Key.Key_Return)
    clerk.activate()
    return listed(clerk)


def test_one_of_each_layout_comes_first_and_next_follows_the_list(clerk):
    assert listed(clerk) == list("adfbec")
    seen = []
    for _ in range(3):
        seen.append(clerk.name)
        clerk.press("Ctrl+Return")
    assert (seen, clerk.name) == (["a.pdf", "d.pdf", "f.pdf"], "b.pdf")
    clerk.wait(lambda: clerk.bench.queue.count.text() == "3 to review")
    assert listed(clerk) == list("adfbec")


def test_the_list_holds_still_until_she_moves_on_and_then_changes_only_below_her(clerk):
    guess(clerk.desk.project, "c.pdf", "yew", novelty=3)
    clerk.desk.lineup.take(clerk.desk.project.queue.listing(clerk.desk.lineup.selection))
    assert listed(clerk) == list("adfbec")
    clerk.press("Ctrl+Return")
    assert (clerk.name, listed(clerk)[:4]) == ("d.pdf", list("adcf"))


def test_filters_and_orders_are_chosen_from_the_keyboard(clerk):
    assert choose(clerk, "Ctrl+Shift+O", "As added") == list("abcdef")
    assert (choose(clerk, "Ctrl+Shift+F", "With doubts"), clerk.name) == (["b"], "b.pdf")
    clerk.press("Ctrl+Return")
    assert (clerk.name, listed(clerk)) == (None, ["b"])
    assert clerk.bench.blank.headline.text() == "Nothing more to review in this list"
    clerk.press("Return")
    assert (listed(clerk), clerk.name) == (list("abcdef"), "a.pdf")
    assert choose(clerk, "Ctrl+Shift+F", "A rule fails") == ["e"]
    assert choose(clerk, "Ctrl+Shift+F", "Likely duplicates") == ["c"]
    assert (choose(clerk, "Ctrl+Shift+F", "Confirmed"), clerk.name) == (["b"], "b.pdf")
    clerk.press("Ctrl+R")
    assert clerk.stored().entry.state == "to review"


def test_the_order_that_she_chose_is_remembered(sit, _trees, tmp_path):
    clerk = sit(shutil.copy(_trees, tmp_path / "trees.fieldmark"))
    choose(clerk, "Ctrl+Shift+O", "By name")
    clerk.window.close()
    assert listed(sit(tmp_path / "trees.fieldmark")) == list("abcdef")


def test_enter_steps_through_the_hits_from_one_document_into_the_next(clerk):
    def hit():
        searching, pages = clerk.bench.queue.searching, clerk.bench.pages
        [place] = searching.hits[searching.at]
        assert pages.visible.contains(pages.stack.rect_of(place))
        return clerk.name, place.page

    clerk.press("Ctrl+F")
    clerk.type("elm")
    clerk.press("Return")
    assert (listed(clerk), hit()) == (["d", "e"], ("d.pdf", 0))
    clerk.press("Return")
    assert (hit(), clerk.said) == (("d.pdf", 2), "Hit 2 of 2 on this document")
    pages, searching = clerk.bench.pages, clerk.bench.queue.searching
    corner = pages.stack.rect_of(searching.hits[1][0]).topLeft().toPoint() - pages.offset
    marked = pages.viewport().grab().toImage().pixelColor(corner.x() + 1, corner.y() + 1)
    assert marked.red() > marked.green() + 40
    clerk.press("Tab", "F7")
    assert hit() == ("e.pdf", 0)
    clerk.press("Shift+F7")
    assert (hit(), clerk.values()) == (("d.pdf", 2), {})
    clerk.press("Ctrl+F", "Esc")
    assert (len(listed(clerk)), clerk.name, searching.hits) == (6, "d.pdf", [])
    assert clerk.bench.work.isAncestorOf(QApplication.focusWidget())


def test_a_removed_document_leaves_the_list_also_when_another_window_removed_it(clerk):
    clerk.through_dialogs("remove", pressing("Remove it"))
    clerk.wait(lambda: clerk.said == "Removed a.pdf.")
    assert (clerk.name, listed(clerk)[0]) == ("d.pdf", "d")
    with Project.open(clerk.desk.project.path) as other:
        other.remove(other.queue.named("f.pdf").id)
    clerk.wait(lambda: len(clerk.desk.lineup.ids) == 4)
    assert sorted(listed(clerk)) == list("bcde")


def test_a_duplicate_is_named_in_the_list_and_on_the_document_and_a_key_leads_to_the_other(sit, _trees, tmp_path):
    clerk = sit(shutil.copy(_trees, tmp_path / "trees.fieldmark"))
    assert clerk.bench.queue.documents.index(5).data() == "c.pdf, Likely a duplicate"
    clerk.press("Ctrl+D")
    assert clerk.name == "c.pdf"
    assert (
        clerk.bench.duplicate_note.text.text()
        == "Likely a duplicate of a.pdf (to review). Both seem to have the same Number."
    )
    clerk.press("Ctrl+D", "Ctrl+Return")
    assert (clerk.name, clerk.bench.duplicate_note.isVisible()) == ("d.pdf", False)
    clerk.drop(shutil.copy(_trees.with_name("d.pdf"), tmp_path / "again.pdf"))
    clerk.wait(lambda: clerk.desk.project.queue.named("again.pdf"))
    clerk.press("Ctrl+D")
    assert (
        clerk.bench.duplicate_note.text.text() == "Likely a duplicate of d.pdf (to review). It is the very same file."
    )


@pytest.fixture(scope="module")
def _post(tmp_path_factory):
    folder = tmp_path_factory.mktemp("post")
    pages = [[*invoice_lines(0), "Page 1 of 2"], ["Terms of sale", "Page 2 of 2"], *map(invoice_lines, (1, 2))]
    return make_pile(folder, FIELDS, [make_pdf(folder / "post.pdf", pages), make_pdf(folder / "z.pdf", ["Last"])])


@pytest.fixture
def post(_post, sit, tmp_path):
    return sit(shutil.copy(_post, tmp_path / "post.fieldmark"))


def test_the_proposed_first_pages_are_seen_changed_and_accepted_with_one_key(post):
    def look(dialog):
        assert dialog.starts.pages == [0, 2, 3]
        for key in (Qt.Key.Key_Right, Qt.Key.Key_Right):
            QTest.keyClick(dialog.spread, key)
        assert "numbered as the last" in dialog.reasons.text()
        for key in (Qt.Key.Key_Right, Qt.Key.Key_Space):
            QTest.keyClick(dialog.spread, key)
        assert dialog.agree.text() == "Split into 2 documents"
        QTest.keyClick(dialog.spread, Qt.Key.Key_Return)

    post.wait(lambda: post.bench.heading.split.isVisible())
    assert post.bench.heading.split.text() == "3 documents? Split…"
    post.through_dialogs("Ctrl+Shift+K", look)
    assert (post.name, listed(post)) == ("post p1-2.pdf", ["post p1-2", "post p3-4", "z"])
    post.press("Ctrl+Z")
    post.wait(lambda: len(post.desk.lineup.ids) == 2)
    assert (post.name, len(post.bench.pages.stack.frames)) == ("post.pdf", 4)
    post.press("Ctrl+Y")
    assert listed(post) == ["post p1-2", "post p3-4", "z"]


def test_a_key_splits_at_the_page_in_view_and_another_joins_again(post):
    post.click("INV-4726")
    post.press("PgDown", "PgDown", "PgDown", "Ctrl+K")
    assert (listed(post), post.values()) == (["post p1-3", "post p4", "z"], {})
    post.click("INV-4700")
    post.press("Alt+Down")
    assert post.values() == {"number": ("INV-4726", "fixed")}
    assert post.desk.sheet.document.words_at(post.stored().fields["number"].answer[0].places)
    post.press("Ctrl+M")
    assert (listed(post), post.values()) == (["post", "z"], {"number": ("INV-4700", "fixed")})
    assert post.bench.trouble.text.text().endswith("Number INV-4726")
    post.press("Ctrl+M")
    assert post.said.startswith("Only the parts")


def ink(clerk, text):
    """The share of dark pixels inside a word's box on screen."""
    rect = clerk.rect_of(text).toRect()
    clerk.bench.pages.viewport().repaint()
    clerk.wait(lambda: clerk.bench.pictures.has("pages"))
    image = clerk.bench.pages.viewport().grab(rect).toImage()
    dark = [image.pixelColor(x, y).lightness() < 110 for x in range(image.width()) for y in range(image.height())]
    return sum(dark) / len(dark)


def test_a_turned_page_stays_turned_and_its_boxes_stay_on_the_ink(post, sit):
    post.click("INV-4700")
    post.bench.pages.verticalScrollBar().setValue(0)
    before, path = post.stored().fields, post.desk.project.path
    post.press("F9", "F9", "Shift+F9")
    post.window.close()
    again = sit(path)
    first, second = (frame.rect for frame in again.bench.pages.stack.frames[:2])
    assert (first.height() > first.width(), second.height() > second.width()) == (True, False)
    assert again.rect_of("Alder").left() > again.rect_of("Harbour").right()
    assert ink(again, "Harbour") > 0.08
    assert again.stored().fields == before


def test_a_scan_that_was_read_the_wrong_way_round_is_read_again_and_no_decision_changes(sit, tmp_path):
    scan = make_scan(tmp_path / "scan.png", invoice_lines(0))
    Image.open(scan).rotate(180).save(scan)
    with Project.open(make_pile(tmp_path, FIELDS, [scan])) as project:
        [page] = project.documents.words(1).pages
        misread = replace(page, angle=0, words=(Word("00Lt-ANI", Box(0.4, 0.6, 0.6, 0.66), 0, 0, 0.6),))
        project.store.write("UPDATE pages SET words = ?", [pack_page(misread)])
        decided = project.decisions.decide(project.record(1), {"total": on(0, "120.50")}).fields
    clerk = sit(project.path)
    clerk.press("F9", "F9")
    clerk.wait(lambda: "INV-4700" in clerk.desk.sheet.document.text)
    assert clerk.stored().fields == decided
    assert clerk.rect_of("Alder").bottom() < clerk.rect_of("Harbour").top()
    good = clerk.desk.sheet.document
    clerk.desk.project.turning.turn(1, 0, 1)
    assert clerk.desk.background.read_again(1, 0) == []
    assert clerk.desk.project.documents.words(1).pages == good.pages
