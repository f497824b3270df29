import openpyxl
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QWidget

from fieldmark.app.window import theme
from fieldmark.app.window.clauses.card import Card
from fieldmark.review.documents.queue import Selection
from fieldmark.review.project import Project
from tests.samples import invoice_lines, make_pdf
from tests.window.clerk import pressing
from tests.window.piles import RIGHT, UNSURE, make_pile, predict, typeset


def test_typed_text_survives_another_document_and_a_restart_and_is_never_dropped_unseen(sit, bills):
    path = bills(number=(None, UNSURE))
    clerk = sit(path)
    clerk.type("AB-1")
    clerk.press("Ctrl+PgDown", "Ctrl+PgUp")
    assert clerk.bench.fields.card.editor.toPlainText() == "AB-1"
    clerk.type("2")
    clerk.window.close()
    clerk = sit(path)
    clerk.bench.fields.lines["total"].click()
    clerk.press("Ctrl+Return")
    assert (clerk.name, clerk.at) == ("a.pdf", "number")
    clerk.press("Return")
    assert clerk.values("a.pdf")["number"][0] == "AB-12"
    assert clerk.stored("a.pdf").drafts == {}


def test_a_second_window_cannot_silently_overwrite_the_first(sit, bills):
    path = bills(supplier=(None, UNSURE), number=(None, UNSURE))
    second, first = sit(path), sit(path)
    first.click("Timber")
    second.activate()
    if second.at == "supplier" and not second.desk.sheet.record.fields:
        second.click("Paper")
    assert second.values()["supplier"][0] == "Alder Timber Ltd"
    assert "another window" in second.bench.trouble.text.text()
    assert second.bench.fields.card.editor.toPlainText() == "Alder Timber Ltd"


def test_what_another_program_does_to_the_project_shows_in_the_window(sit, bills):
    clerk = sit(bills())
    with Project.open(clerk.desk.project.path) as other:
        other.remove(1)
    clerk.wait(lambda: clerk.name == "b.pdf" and clerk.bench.queue.count.text() == "2 to review")


@pytest.mark.parametrize(("pragma", "cause"), [("query_only = 1", "read-only"), ("max_page_count = 1", "full")])
def test_a_step_that_cannot_be_stored_leaves_her_and_her_text_where_they_were(sit, bills, pragma, cause):
    clerk = sit(bills(supplier=(None, UNSURE)))
    text, store = "Long name " * 2000 + "Ltd", clerk.desk.project.store
    store.rows(f"PRAGMA {pragma}")
    clerk.bench.fields.card.editor.insertPlainText(text)
    clerk.press("Return")
    assert (clerk.name, clerk.values()) == ("a.pdf", {})
    assert cause in clerk.bench.trouble.text.text()
    clerk.press("Ctrl+PgDown", "Ctrl+PgUp")
    for relief in ("query_only = 0", "max_page_count = 100000"):
        store.rows(f"PRAGMA {relief}")
    clerk.press("Return")
    assert clerk.values("a.pdf")["supplier"][0] == text


def test_a_password_is_asked_for_each_time_and_never_stored(sit, project, tmp_path, home):
    clerk = sit(project.path)
    clerk.drop(make_pdf(tmp_path / "secret.pdf", invoice_lines(0), password="sesame-77"))
    clerk.wait(clerk.bench.trouble.isVisible)
    assert project.queue.ids(Selection(search="secret")) == [1]
    clerk.press("Ctrl+PgDown")
    clerk.type("sesame-77")
    clerk.press("Return")
    clerk.wait(lambda: clerk.desk.sheet and not clerk.bench.trouble.isVisible())
    clerk.window.close()

    clerk = sit(project.path)
    for password in ("wrong", "sesame-77"):
        clerk.wait(clerk.bench.blank.password.hasFocus)
        assert ("does not open" in clerk.bench.blank.advice.text()) == (password != "wrong")
        assert not clerk.menus.actions["confirm_document"].isEnabled()
        clerk.type(password)
        clerk.press("Return")
    clerk.wait(lambda: clerk.bench.pictures.has("pages"))
    assert clerk.bench.pages.isVisible()
    clerk.window.close()
    written = [path for folder in (tmp_path, home) for path in folder.rglob("*") if path.is_file()]
    assert not any(b"sesame" in path.read_bytes() for path in written)


def test_an_unreadable_file_is_listed_with_its_cause_and_can_be_removed(sit, project, tmp_path):
    (tmp_path / "broken.pdf").write_text("<html>Not found</html>")
    clerk = sit(project.path)
    clerk.drop(tmp_path / "broken.pdf")
    clerk.wait(lambda: project.queue.counts()["unreadable"] and clerk.bench.trouble.isVisible())
    clerk.press("Esc", "Ctrl+PgDown")
    assert not clerk.bench.trouble.isVisible()
    assert clerk.bench.blank.advice.text() == project.queue.entry(1).note != ""
    clerk.through_dialogs("remove", pressing("Cancel"))
    assert project.queue.ids() == [1]
    clerk.through_dialogs("remove", pressing("Remove it"))
    clerk.wait(lambda: clerk.said == "Removed broken.pdf.")
    assert project.queue.ids() == []


def test_no_text_from_a_document_or_a_name_becomes_markup(sit, tmp_path):
    markup = "<b>Bold</b> &amp;"
    fields = f"[fields]\nname = {{ type = 'text', label = '{markup}' }}\nother = {{ type = 'text' }}"
    path = make_pile(tmp_path, fields, [typeset(tmp_path / "&lt;i&gt;.pdf", [markup, "<img src=x>"])])
    clerk = sit(predict(path, {"name": (markup, UNSURE, "<img src=x>"), "other": markup}))

    def as_seen(tooltip):
        text = QTextDocument()
        text.setHtml(tooltip)
        return text.toPlainText()

    def read(box):
        assert box.textFormat() == Qt.TextFormat.PlainText
        assert "&lt;i&gt;.pdf" in box.text()
        pressing("Cancel")(box)

    # A clause's word diff is the one label with markup, and escapes its words.
    labels = set(clerk.findChildren(QLabel)) - {card.diff.text for card in clerk.findChildren(Card)}
    assert {label.textFormat() for label in labels} == {Qt.TextFormat.PlainText}
    assert markup in as_seen(clerk.bench.fields.lines["other"].toolTip())
    assert "<img src=x>" in as_seen(clerk.bench.fields.card.offers.item(0).toolTip())
    assert as_seen(clerk.bench.heading.name.toolTip()) == "&lt;i&gt;.pdf"
    clerk.through_dialogs("remove", read)


def test_the_export_can_be_a_workbook_and_says_what_was_left(sit, bills, tmp_path):
    clerk = sit(bills())
    clerk.press("Return")
    clerk.export(tmp_path / "out.xlsx")
    assert "2" in clerk.said.replace(str(tmp_path), "")
    _, row = openpyxl.load_workbook(tmp_path / "out.xlsx").active.values
    assert (row[0], row[-1]) == ("a.pdf", 123)


def test_a_finished_pile_offers_to_export_only_what_has_not_gone_out(sit, bills, tmp_path):
    clerk = sit(bills())
    clerk.press("Return", "Return", "Return")
    assert clerk.bench.blank.advice.text() == "3 documents are ready to export."
    clerk.export(tmp_path / "out.csv")
    clerk.wait(lambda: clerk.bench.blank.advice.text() == "Every confirmed document has been exported.")


def test_the_click_that_fetches_the_window_from_behind_another_takes_no_value(sit, bills):
    clerk = sit(bills(number=(None, UNSURE)))
    sit()
    QTest.mouseMove(clerk.bench.pages.viewport(), clerk.rect_of("123.00").center().toPoint())
    clerk.activate()
    clerk.click("123.00")
    assert clerk.values() == {}
    clerk.click("INV-4711")
    assert clerk.values("a.pdf")["number"] == ("INV-4711", "fixed")


def test_accepted_documents_are_told_apart_and_the_sample_gives_an_error_rate(sit, bills):
    path = bills()
    with Project.open(path) as project:
        project.settings.set("accept", True)
    clerk = sit(predict(path, RIGHT))
    assert clerk.desk.entry.sampled
    assert len(clerk.desk.sheet.stops()) == 6
    clerk.click("Paper")
    clerk.press(*["Return"] * 5)
    clerk.wait(lambda: "1 of 6 values wrong" in clerk.bench.status.summary.text())


def test_the_machine_accepts_only_once_she_has_agreed(sit, bills):
    clerk = sit(bills())
    clerk.through_dialogs("accept", pressing("Cancel"))
    assert not clerk.desk.project.settings.get("accept")
    clerk.through_dialogs("accept", pressing("Let it accept them"))
    assert clerk.desk.project.settings.get("accept")
    clerk.through_dialogs("accept")
    assert not clerk.desk.project.settings.get("accept")


def test_it_fits_a_small_screen_turns_dark_and_names_what_takes_the_keyboard(sit, bills):
    clerk = sit(bills(tax=("23.00", UNSURE)))
    assert clerk.minimumSizeHint().boundedTo(clerk.size()) == clerk.minimumSizeHint()
    assert (clerk.width(), clerk.height()) == (1366, 768)
    focusable = [one for one in clerk.bench.findChildren(QWidget) if one.focusPolicy() & Qt.FocusPolicy.TabFocus]
    assert all(widget.accessibleName() for widget in focusable if widget.isVisible())
    assert clerk.bench.fields.lines["net"].accessibleName() == "Net: 100.00, Sure"
    clerk.menus.actions["dark"].trigger()
    assert clerk.grab().toImage().pixelColor(1360, 600).name() == theme.DARK.panel
