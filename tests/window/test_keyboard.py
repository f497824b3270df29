import pytest
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtWidgets import QApplication, QLabel, QTreeWidget

from fieldmark.review.desk import sheet
from fieldmark.review.project import Project
from tests.window.clerk import pressing, typing
from tests.window.piles import UNSURE, make_pile, predict, typeset


def test_enter_stops_only_at_doubts_and_the_last_one_confirms_the_document(sit, bills):
    clerk = sit(bills(number=("INV-4711", UNSURE), tax=("23.00", UNSURE)))
    assert clerk.at == "number"
    clerk.press("Return")
    assert clerk.at == "tax"
    clerk.press("Enter")
    assert clerk.name == "b.pdf"
    hows = {name: how for name, (_, how) in clerk.values("a.pdf").items()}
    assert hows == dict.fromkeys(hows, "passed") | {"number": "checked", "tax": "checked"}


def test_a_sure_document_takes_one_key_and_tab_visits_every_field(sit, bills):
    clerk = sit(bills())
    visited = [clerk.press("Tab") or clerk.at for _ in range(7)]
    assert visited == ["supplier", "number", "date", "net", "tax", "total", None]
    clerk.press("Shift+Backtab")
    assert clerk.at == "total"
    assert clerk.values() == {}
    clerk.press("Tab", "Return")
    assert clerk.stored("a.pdf").entry.state == "confirmed"


def test_enter_also_stops_on_a_share_of_sure_fields_and_always_the_same(sit, bills, monkeypatch):
    monkeypatch.setattr(sheet, "SPOT_CHECKS", 0.5)
    clerk = sit(bills())
    stops = clerk.desk.sheet.stops()
    assert 0 < len(stops) < 6
    assert "spot check" in clerk.bench.fields.card.why.text()
    clerk.press("Ctrl+PgDown", "Ctrl+PgUp")
    assert clerk.desk.sheet.stops() == stops
    clerk.press(*["Return"] * len(stops))
    assert [name for name, (_, how) in clerk.values("a.pdf").items() if how == "checked"] == [s.name for s in stops]


def test_one_key_takes_another_reading_or_marks_a_value_absent(sit, bills):
    guesses = {"supplier": ("Birch", UNSURE, "Timber", "Alder Timber Ltd"), "number": ("INV-4711", UNSURE)}
    clerk = sit(bills(**guesses, date=("13/04/2026", UNSURE, "14 March 2026")))
    clerk.press("Ctrl+2", "F4", "Down")
    assert clerk.bench.fields.card.editor.toPlainText() == "2026-03-14"
    clerk.press("Return")
    values = clerk.values("a.pdf")
    assert [values[name] for name in ("supplier", "number", "date")] == [
        ("Alder Timber Ltd", "fixed"),
        ("", "fixed"),
        ("2026-03-14", "fixed"),
    ]


def test_a_few_characters_pick_a_value_and_its_box(sit, bills):
    clerk = sit(bills(supplier=(None, UNSURE), number=(None, UNSURE), date=(None, UNSURE)))
    boxes = [clerk.place_of(text) for text in ("Birch Paper Company", "INV-4711", "13/04/2026")]
    for text in ("bi", "inv", "13"):
        clerk.type(text)
        clerk.press("Return")
    fields = clerk.stored("a.pdf").fields
    assert [fields[name].answer[0].places[0] for name in ("supplier", "number", "date")] == boxes
    assert clerk.values("a.pdf")["date"][0] == "2026-04-13"


def test_a_value_that_is_not_printed_is_kept_as_typed_and_offered_again(sit, bills):
    clerk = sit(bills(supplier=(None, UNSURE)))
    clerk.type("Zeta Holdings")
    clerk.press("Return")
    [value] = clerk.stored("a.pdf").fields["supplier"].answer
    assert (value.canonical, value.source, value.places) == ("Zeta Holdings", "typed", ())
    clerk.type("ze")
    clerk.press("Return")
    assert clerk.values("b.pdf")["supplier"][0] == "Zeta Holdings"


def test_text_that_is_no_value_is_refused_with_what_the_field_takes(sit, bills):
    clerk = sit(bills(date=(None, UNSURE)))
    clerk.type("soon")
    clerk.press("Return", "Ctrl+Return")
    assert (clerk.name, clerk.at, clerk.values()) == ("a.pdf", "date", {})
    assert "Date takes a date such as" in clerk.bench.fields.card.problem.text()


def test_a_long_value_is_shown_whole_and_stays_one_line_of_text(sit, bills):
    clerk = sit(bills(supplier=("Alder", UNSURE)))
    editor = clerk.bench.fields.card.editor
    QApplication.clipboard().setText("Unit 12\nTollgate Business Park\nHarbour Road\nPortwick on the Water\n")
    clerk.press("Ctrl+V", "Shift+Return")
    QApplication.clipboard().clear()
    assert editor.document().lineCount() > 1 == editor.blockCount()
    assert editor.verticalScrollBar().maximum() == 0


def test_words_on_the_page_are_chosen_with_the_arrow_keys(sit, bills):
    clerk = sit(bills(supplier=("Alder", UNSURE)))
    clerk.press("F2", "Down", "Right", "Shift+Right", "Return")
    assert clerk.values("a.pdf")["supplier"] == ("Birch Paper", "fixed")
    clerk.press("F2", "Down", "Esc")
    assert QApplication.focusWidget() is clerk.bench.fields.card.editor
    assert clerk.values() == {}


def test_rules_are_checked_as_she_types_and_enter_stops_on_a_failed_one(sit, bills):
    clerk = sit(bills(tax=("23.00", UNSURE)))
    clerk.type("24.50")
    assert "124.50" in clerk.bench.fields.card.problem.text()
    clerk.press("Return")
    assert clerk.at == "total"
    assert clerk.bench.fields.lines["net"].mark == "failing"
    clerk.press("Return")
    assert clerk.at == "net"
    clerk.press("Return")
    assert clerk.name == "b.pdf"
    assert clerk.values("a.pdf")["tax"] == ("24.50", "fixed")


def test_confirming_a_document_over_a_failed_rule_takes_a_second_press(sit, bills):
    clerk = sit(bills(total="100.00"))
    clerk.press("Ctrl+Return")
    assert clerk.name == "a.pdf"
    assert "rule fails" in clerk.said
    clerk.press("Ctrl+Return")
    assert clerk.stored("a.pdf").entry.state == "confirmed"


def test_undo_and_redo_cross_documents_and_survive_a_restart(sit, bills):
    path = bills(number=(None, UNSURE))
    clerk = sit(path)
    clerk.click("INV-4711")
    clerk.window.close()
    clerk = sit(path)
    clerk.type("x")
    clerk.press("Ctrl+Z")
    assert (clerk.name, clerk.bench.fields.card.editor.toPlainText()) == ("b.pdf", "")
    clerk.press("Ctrl+Z")
    assert (clerk.name, clerk.at, clerk.values(), clerk.desk.entry.state) == ("a.pdf", "number", {}, "to review")
    assert clerk.said == "Undone: Number on a.pdf."
    clerk.press("Ctrl+Y")
    assert (clerk.values()["number"], clerk.desk.entry.state) == (("INV-4711", "fixed"), "confirmed")


def test_a_document_is_set_aside_with_a_note_and_taken_up_again(sit, bills):
    clerk = sit(bills())
    clerk.through_dialogs("F8", typing("Ask about the tax"))
    assert clerk.name == "b.pdf"
    clerk.press("Ctrl+PgUp")
    assert clerk.bench.heading.state.text() == "Set aside: Ask about the tax"
    clerk.press("Ctrl+R")
    assert clerk.stored().entry.state == "to review"


def test_text_from_an_input_method_completes_while_it_is_composed(sit, bills):
    clerk = sit(bills(supplier=("Alder", UNSURE)))
    editor = clerk.bench.fields.card.editor
    QApplication.sendEvent(editor, QInputMethodEvent("하", []))
    done = QInputMethodEvent("국", [])
    done.setCommitString("한")
    QApplication.sendEvent(editor, done)
    assert (editor.toPlainText(), clerk.desk.typing.answer[0].canonical) == ("한", "한국")
    done = QInputMethodEvent()
    done.setCommitString("국")
    QApplication.sendEvent(editor, done)
    clerk.press("Return")
    assert clerk.values("a.pdf")["supplier"][0] == "한국"


def test_f1_lists_every_key_and_no_key_has_two_meanings(sit):
    clerk = sit()
    keys = [key.toString() for action in clerk.menus.actions.values() for key in action.shortcuts()]
    assert all(keys) and len(keys) == len(set(keys))

    def read(dialog):
        shown = {label.text() for label in dialog.findChildren(QLabel)}
        assert {action.key for action in clerk.menus.table.values() if action.keys and action.listed} <= shown
        assert dialog.height() <= 720
        pressing("Close")(dialog)

    clerk.through_dialogs("F1", read)


def test_she_sees_why_a_value_was_chosen_and_who_changed_it(sit, bills):
    clerk = sit(bills(supplier=("Birch", UNSURE), total=("123.00", UNSURE)))
    assert clerk.bench.fields.card.why.text() == "A reason."
    clerk.click("Timber")

    def read(dialog):
        item = dialog.findChild(QTreeWidget).topLevelItem(0)
        when, who, *change = (item.text(column) for column in range(6))
        assert when and who
        assert change == ["Supplier", "Fixed", "Birch", "Alder Timber Ltd"]
        pressing("Close")(dialog)

    clerk.through_dialogs("F3", read)


def test_the_document_that_guided_a_value_opens_and_esc_comes_back(sit, bills):
    with Project.open(bills()) as project:
        guide = project.documents.words(3).key
    clerk = sit(bills(guide=guide, tax=("23.00", UNSURE)))
    clerk.press("Ctrl+G")
    assert (clerk.name, clerk.at) == ("c.pdf", "tax")
    clerk.press("Esc")
    assert (clerk.name, clerk.at) == ("a.pdf", "tax")


@pytest.fixture
def form(tmp_path):
    fields = """[fields]
    area = { type = "measure", units = ["m²"] }
    rooms = { type = "number" }
    kind = { type = "choice", choices = ["House", "Flat", "Garage"] }
    let = { type = "checkbox" }
    owner = { type = "text", many = true }
    """
    lines = ["A flat of 64.02 m² with 3 rooms", "Ada Quill", "Bo Reed", "Cy Stone"]
    return predict(
        make_pile(tmp_path, fields, [typeset(tmp_path / "form.pdf", lines)]), {"owner": ("Cy Stone", UNSURE)}
    )


def test_measures_numbers_choices_tick_boxes_and_several_values_are_all_keyed(sit, form):
    clerk = sit(form)
    for text in ("64", "3", "f", " "):
        clerk.type(text)
        clerk.press("Return")
    clerk.press("Backspace")
    clerk.type("ad")
    clerk.press("Return")
    clerk.click("Reed")
    clerk.click("Stone")
    clerk.click("Stone")
    assert clerk.at == "owner"
    clerk.press("Return")
    assert clerk.name is None
    values = [value for value, _ in clerk.values("form.pdf").values()]
    assert sorted(values) == sorted(["64.02 m²", "3", "Flat", "yes", "Ada Quill | Bo Reed"])
    assert clerk.stored("form.pdf").fields["kind"].answer[0].printed == "flat"
