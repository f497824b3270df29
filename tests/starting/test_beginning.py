import datetime

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractSpinBox, QComboBox, QLabel, QLineEdit, QMessageBox, QWidget

from fieldmark.app.window.planning.beginning import Beginning
from fieldmark.app.window.planning.editor import FieldEditor
from fieldmark.app.window.planning.marking import MarkingScreen
from fieldmark.app.window.planning.sheets import HeadingsScreen
from fieldmark.extraction.fields_file import read_fields_file
from fieldmark.review.spreadsheets.arrangement import DOCUMENTS, remembered
from tests.samples import invoice_lines, invoice_values, make_pdf
from tests.starting.screens import choose, file, keys, through, words
from tests.starting.spreadsheets import workbook
from tests.window.clerk import LEFT, PLAIN, pressing, span_of


def source(words, language=None, country=None):
    def pick(screen):
        screen.sources.setCurrentItem(screen.sources.findItems(words, Qt.MatchFlag.MatchContains)[0])
        for box, text in ((screen.language.language, language), (screen.language.country, country)):
            if text:
                choose(box, text)
        keys("Return")()

    return Beginning, pick


def kinds(clerk):
    return {field.label: field.type for field in clerk.desk.project.schema.fields.values()}


def test_a_preset_is_trimmed_and_extended_from_the_keyboard(sit, tmp_path):
    clerk = sit()
    edit = keys(*["Down"] * 3, "Del", "Ctrl+N", ["Ledger code"], "Return", "Alt+Up", "Ctrl+Return")
    through(clerk, "new", source("invoices", "German", "Austria"), (FieldEditor, edit), file(tmp_path / "March"))
    schema = clerk.desk.project.schema
    assert list(schema.fields)[2:5] == ["invoice_date", "ledger_code", "order_number"]
    assert (schema.fields["ledger_code"].type, schema.fields["ledger_code"].keyed) == ("code", True)
    assert schema.locale == "de_AT"
    assert schema.rules == ("net_total + tax_total == gross_total",)


def test_her_spreadsheet_gives_the_fields_and_their_kinds(sit, tmp_path):
    rows = [
        ["Purchase ledger 2027"],
        [],
        ["File", "Supplier", "Invoice no.", "Received", "Gross", "Area", "Approved", "<b>Notes</b>"],
        ["a.pdf", "Alder Timber", 4711, datetime.date(2027, 1, 2), 120.5, "12 m²", "yes", ""],
        ["b.pdf", "Birch Paper", 4712, datetime.date(2027, 1, 3), 80, "7.5 m²", "no", "late"],
    ]
    clerk = sit()
    through(
        clerk,
        "new",
        source("spreadsheet"),
        file(workbook(tmp_path / "ledger.xlsx", rows)),
        (HeadingsScreen, keys("Return")),
        (FieldEditor, keys("Ctrl+Return")),
        file(tmp_path / "March"),
    )
    assert kinds(clerk) == {
        "Supplier": "text",
        "Invoice no.": "code",
        "Received": "date",
        "Gross": "amount",
        "Area": "measure",
        "Approved": "checkbox",
        "<b>Notes</b>": "text",
    }


def test_the_export_looks_like_the_spreadsheet_that_the_fields_came_from(sit, tmp_path):
    (tmp_path / "ledger.csv").write_text("Invoice no.;Gross amount\nA-1;1.234,50\nA-2;99,00\n", encoding="utf-8")
    clerk = sit()
    steps = (HeadingsScreen, keys("Return")), (FieldEditor, keys("Ctrl+Return"))
    through(clerk, "new", source("spreadsheet"), file(tmp_path / "ledger.csv"), *steps, file(tmp_path / "March"))
    hers = remembered(clerk.desk.project)
    assert [choice.heading for choice in hers.sheets[DOCUMENTS]] == ["Invoice no.", "Gross amount", "file"]
    assert (hers.suffix, *hers.marks) == (".csv", ";", ",")


def test_a_file_that_is_no_spreadsheet_is_explained_and_she_can_choose_again(sit, tmp_path):
    def told(box):
        assert "neither CSV nor XLSX" in box.text()
        keys("Return")()

    clerk = sit()
    wrong = make_pdf(tmp_path / "a.pdf", ["Hello"]).rename(tmp_path / "a.csv")
    through(clerk, "new", source("spreadsheet"), file(wrong), (QMessageBox, told), (Beginning, keys("Esc")))
    assert not clerk.window.opened


def test_marks_on_the_first_document_become_fields_that_are_found_on_the_next(sit, tmp_path):
    def mark(screen):
        document = clerk.desk.sheet.document
        for text in ("Timber", "INV-4700", "13/01/2026", "120.50"):
            [place] = document.places([span_of(document, text)])
            screen.pages.reveal([place])
            point = screen.pages.stack.rect_of(place).center() - QPointF(screen.pages.offset)
            QTest.mouseClick(screen.pages.viewport(), LEFT, PLAIN, point.toPoint())
            if text == "Timber":
                keys(["Supplier"])()
        keys("Ctrl+Return")()

    clerk = sit()
    through(clerk, "new", source("marking", "English", "United Kingdom"), file(tmp_path / "March"))
    files = [make_pdf(tmp_path / f"{n}.pdf", invoice_lines(n)) for n in range(2)]
    through(clerk, lambda: clerk.drop(files[0]), (MarkingScreen, mark))
    clerk.wait(lambda: clerk.window.opened and clerk.desk.sheet and len(clerk.desk.sheet.record.fields) == 4)
    assert kinds(clerk) == {"Supplier": "text", "Invoice number": "code", "Date": "date", "Total": "amount"}
    assert {name: value for name, (value, _) in clerk.values().items()} == invoice_values(0)
    clerk.press("Return")
    clerk.drop(files[1])
    clerk.wait(lambda: clerk.name == "1.pdf")
    clerk.wait_for_values()
    assert clerk.desk.sheet.record.answers()["invoice_number"][0].canonical == invoice_values(1)["invoice_number"]


def test_a_field_is_marked_without_the_mouse(sit, bills):
    def mark(screen):
        keys("F2", *["Down"] * 12, "Home")()
        keys("End", "Return", ["Copy"], "Ctrl+Return")()

    clerk = sit(bills())
    through(clerk, "mark", (MarkingScreen, mark))
    assert clerk.values()["copy"] == ("Copy a", "fixed")


def test_the_fields_are_saved_as_a_file_that_gives_the_same_fields(sit, bills, tmp_path):
    def edit(editor):
        editor.outline.tree.setFocus()
        keys("Return", ['Supplier "main" \\ 1'], "Ctrl+T", ["Line items"])()
        pressing("Save as a fields file…")(editor)
        assert read_fields_file(tmp_path / "mine.toml") == editor.plan.schema()
        editor.reject()

    clerk = sit(bills())
    through(clerk, "fields", (FieldEditor, edit), file(tmp_path / "mine"), (QMessageBox, pressing("Drop them")))
    assert "line_items" in read_fields_file(tmp_path / "mine.toml").tables
    assert not clerk.desk.project.schema.tables


@pytest.mark.parametrize(("action", "screen"), [("new", Beginning), ("fields", FieldEditor), ("mark", MarkingScreen)])
def test_every_control_has_a_name_and_no_text_is_taken_for_markup(sit, bills, action, screen):
    def look(dialog):
        for widget in dialog.findChildren(QWidget):
            inner = isinstance(widget.parent(), QAbstractSpinBox | QComboBox)
            if isinstance(widget, QLineEdit | QComboBox | QAbstractSpinBox) and not inner:
                assert widget.accessibleName()
            elif isinstance(widget, QAbstractButton) and widget.isVisible():
                assert widget.accessibleName() or widget.text()
            elif isinstance(widget, QLabel) and widget.text():
                assert widget.textFormat() == Qt.TextFormat.PlainText
        assert words(dialog)
        keys("Esc")()

    through(sit(bills()), action, (screen, look))
