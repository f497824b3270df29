from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from fieldmark.review.project import Project
from fieldmark.review.spreadsheets.exporting import export_values
from tests.daily.test_batches import change, confirm, files_in
from tests.window.clerk import pressing


def looking(clerk, look):
    def answer(dialog):
        clerk.wait(lambda: dialog.ahead)
        look(dialog)
        dialog.reject()

    clerk.through_dialogs("Ctrl+E", answer)


def test_what_has_not_gone_out_is_offered_first_and_only_once(sit, bills, tmp_path):
    clerk = sit(bills())

    def nothing(why):
        def look(dialog):
            assert why in dialog.notes.toPlainText()
            assert (dialog.kind, dialog.go.isEnabled()) == ("new", False)

        looking(clerk, look)

    nothing("Confirm a document first")
    clerk.press("Return")
    clerk.export(tmp_path / "one.csv")
    assert clerk.said == "Exported 1 document to one.csv. 2 unconfirmed documents are left out."
    nothing("Every confirmed document has gone out")
    clerk.press("Return")
    clerk.export(tmp_path / "two.csv")
    assert (files_in(tmp_path / "one.csv"), files_in(tmp_path / "two.csv")) == (["a.pdf"], ["b.pdf"])


def test_her_columns_are_set_from_the_keyboard_and_remembered_in_the_project(sit, orders, tmp_path):
    clerk = sit(orders.path)

    def arrange(dialog):
        columns = dialog.columns
        for box in (columns.separator, columns.decimal):
            QTest.keyClick(box, Qt.Key.Key_Down)
        dialog.activateWindow()
        clerk.wait(dialog.isActiveWindow)
        columns.table.setFocus()
        clerk.press("Space", "Down", "Down", "Alt+Up", "Right", "B")
        QApplication.focusWidget().setText("number")
        clerk.press("Return")
        assert "Two columns are headed number" in dialog.problem.text()
        assert dialog.isVisible() and not dialog.go.isEnabled()
        clerk.press("B")
        QApplication.focusWidget().setText("Betrag")
        clerk.press("Return")

    clerk.export(tmp_path / "one.csv", arrange)
    clerk.window.close()
    confirm(orders, 3)
    sit(orders.path).export(tmp_path / "two.csv")
    assert (tmp_path / "one.csv").read_text(encoding="utf-8-sig") == "Betrag;number\n10,00;A1\n10,00;A2\n"
    assert (tmp_path / "two.csv").read_text(encoding="utf-8-sig") == "Betrag;number\n10,00;A3\n"


def test_a_change_is_flagged_on_the_document_and_in_the_dialog_until_its_correction_goes_out(sit, bills, tmp_path):
    clerk = sit(bills())
    clerk.press("Return")
    clerk.export(tmp_path / "one.csv")
    clerk.desk.open(1, "number")
    note = clerk.bench.sent_note
    assert note.text.text().startswith("Exported in batch 1.")
    clerk.type("<b>9")
    clerk.press("Return")
    clerk.wait(lambda: "went out as INV-4711, and is now <b>9" in note.text.text())

    def corrections(dialog):
        assert "a.pdf, batch 1. Number went out as INV-4711, and is now <b>9." in dialog.notes.toPlainText()
        assert not dialog.go.isEnabled()
        dialog.kinds["changed"].click()

    clerk.export(tmp_path / "fix.csv", corrections)
    clerk.wait(lambda: note.text.text().startswith("Exported in batch 2."))
    assert "<b>9" in (tmp_path / "fix.csv").read_text(encoding="utf-8")

    def first_again(dialog):
        dialog.kinds[None].click()
        dialog.earlier.setCurrentIndex(1)

    clerk.export(tmp_path / "again.csv", first_again)
    assert (tmp_path / "again.csv").read_bytes() == (tmp_path / "one.csv").read_bytes()


def test_a_likely_duplicate_is_held_back_until_she_lets_it_go(sit, orders, tmp_path):
    change(orders, 2, number="a-1")
    clerk = sit(orders.path)
    clerk.export(tmp_path / "one.csv")
    assert "1 likely duplicate is held back" in clerk.said

    def let_go(dialog):
        assert "2.pdf looks like 1.pdf" in dialog.notes.toPlainText()
        dialog.hold_back.click()

    clerk.export(tmp_path / "two.csv", let_go)
    assert (files_in(tmp_path / "one.csv"), files_in(tmp_path / "two.csv")) == (["1.pdf"], ["2.pdf"])


def test_a_file_that_is_open_in_excel_is_named_and_nothing_counts_as_exported(sit, orders, tmp_path):
    for name in ("out.items.csv", "~$out.items.csv"):
        (tmp_path / name).touch()
    clerk = sit(orders.path)
    clerk.export(tmp_path / "out.csv")
    assert "out.items.csv is open in Excel" in clerk.bench.trouble.text.text()
    assert (orders.batches.new(), (tmp_path / "out.csv").exists()) == ([1, 2], False)


def test_a_batch_that_was_never_posted_is_taken_back(sit, bills, tmp_path):
    path = bills()
    with Project.open(path) as project:
        confirm(project, 1)
        export_values(project, tmp_path / "one.csv", kind="new")
    clerk = sit(path)

    def take_back(dialog):
        dialog.kinds[None].click()
        QTimer.singleShot(0, lambda: pressing("Take it back")(QApplication.activeModalWidget()))
        dialog.take_back.click()
        clerk.wait(lambda: dialog.ahead.new == [1])

    looking(clerk, take_back)
    assert clerk.desk.project.batches.all() == []


def test_the_message_names_the_file_of_line_items_too(sit, orders, tmp_path):
    clerk = sit(orders.path)
    clerk.export(tmp_path / "out.csv")
    assert "to out.csv, out.items.csv." in clerk.said


def test_the_dialog_says_where_the_line_items_go(sit, orders):
    def look(dialog):
        assert dialog.columns.tables_note.text() == "The table Items goes into a file of its own, beside this one."
        QTest.keyClick(dialog.columns.format, Qt.Key.Key_Down)
        assert dialog.columns.tables_note.text() == "The table Items goes onto a sheet of its own."

    looking(sit(orders.path), look)
