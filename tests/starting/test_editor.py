from PySide6.QtWidgets import QCheckBox

from fieldmark.app.window.planning.editor import FieldEditor
from fieldmark.review.planning.changing import change_fields
from fieldmark.review.planning.from_project import plan_of
from fieldmark.review.project import Project
from fieldmark.review.spreadsheets.exporting import export_values
from tests.starting.screens import Question, agreeing, choose, keys, through
from tests.window.clerk import pressing


def exported(clerk, tmp_path):
    export_values(clerk.desk.project, tmp_path / "out.csv")
    return (tmp_path / "out.csv").read_text(encoding="utf-8-sig").splitlines()


def test_a_confirmed_document_is_reviewed_for_just_the_new_field(sit, bills, tmp_path):
    clerk = sit(bills())
    clerk.press("Ctrl+Return")
    add = keys("End", "Ctrl+N", ["Due date"], "Ctrl+Return")
    through(clerk, "fields", (FieldEditor, add), agreeing("1 finished document goes back to review"))
    assert len(exported(clerk, tmp_path)) == 1
    clerk.press("Ctrl+PgUp")
    clerk.wait_for_values()
    assert (clerk.name, [spot.name for spot in clerk.desk.sheet.stops()]) == ("a.pdf", ["due_date"])
    clerk.click("13/04/2026")
    assert exported(clerk, tmp_path)[1] == "a.pdf,Alder Timber Ltd,INV-4711,2026-03-14,100.00,23.00,123.00,2026-04-13"


def test_finished_documents_can_be_left_without_a_new_field(sit, bills, tmp_path):
    def spare(dialog):
        dialog.findChild(QCheckBox).click()
        pressing("Change them")(dialog)

    clerk = sit(bills())
    clerk.press("Ctrl+Return")
    through(clerk, "fields", (FieldEditor, keys("End", "Ctrl+N", ["Due date"], "Ctrl+Return")), (Question, spare))
    through(clerk, "fields", (FieldEditor, keys("Return", ["Vendor"], "Ctrl+Return")))
    assert exported(clerk, tmp_path)[1].endswith(",123.00,?")


def test_a_renamed_field_keeps_its_values_rules_and_undo(sit, bills, tmp_path):
    clerk = sit(bills())
    clerk.press("Ctrl+Return")
    through(clerk, "fields", (FieldEditor, keys("End", "Return", ["Gross amount"], "Alt+Up", "Ctrl+Return")))
    assert clerk.desk.project.schema.rules == ("net + tax == gross_amount",)
    assert exported(clerk, tmp_path) == [
        "file,supplier,number,date,net,gross_amount,tax",
        "a.pdf,Alder Timber Ltd,INV-4711,2026-03-14,100.00,123.00,23.00",
    ]
    clerk.press("Ctrl+Z")
    assert (clerk.name, clerk.desk.entry.state, clerk.values()) == ("a.pdf", "to review", {})
    assert clerk.desk.sheet.record.answers()["gross_amount"][0].canonical == "123.00"


def test_a_removed_field_comes_back_with_its_values(sit, bills, tmp_path):
    clerk = sit(bills())
    clerk.press("Ctrl+Return")
    before = exported(clerk, tmp_path)
    through(clerk, "fields", (FieldEditor, keys("Down", "Del", "Ctrl+Return")), agreeing("exported: Number"))
    assert "INV-4711" not in exported(clerk, tmp_path)[1]
    through(clerk, "fields", (FieldEditor, keys("End", "Del", *["Alt+Up"] * 4, "Ctrl+Return")))
    assert exported(clerk, tmp_path) == before


def test_a_rule_is_written_with_labels_and_checked_as_she_types(sit, bills):
    def write(editor):
        editor.tabs.setCurrentIndex(1)
        editor.rules.list.setFocus()
        keys("Ctrl+N", ["NET * 19% = Tux"])()
        assert editor.rules.verdict.text() == 'There is no field or column "Tux". Did you mean "Tax"?'
        keys("Ctrl+Return")()
        assert editor.isVisible()
        keys("End", *["Backspace"] * 3)()
        editor.rules.picker.setCurrentText("Tax")
        editor.rules.picker.activated.emit(0)
        assert editor.rules.list.currentItem().text() == "[Net] × 19% = [Tax]"
        keys("Ctrl+Return")()

    clerk = sit(bills())
    through(clerk, "fields", (FieldEditor, write))
    assert clerk.desk.entry.failures == 1
    assert [spot.name for spot in clerk.desk.sheet.stops()] == ["net", "tax"]


def test_every_key_of_a_field_can_be_set(sit, bills):
    def fill(editor):
        details = editor.details
        keys("Down")()
        typed = {
            details.shape: "INV-####",
            details.question: "Which one?",
            details.group: "head",
            details.heading: "Nr",
        }
        for widget, text in typed.items():
            widget.setFocus()
            keys("Ctrl+A", [text])()
        choose(details.checksum, "Card")
        details.threshold.setValue(95)
        for name in ("required", "key"):
            details.ticks[name].click()
        editor.outline.tree.setFocus()
        keys("End")()
        details.limits["min"].setFocus()
        keys(["lots"], "Ctrl+Return")()
        assert "A limit has to be a number" in editor.problem.text()
        details.limits["min"].setFocus()
        keys("Ctrl+A", ["1,000.5"], "Ctrl+N", ["Currency"])()
        choose(details.kind, "One of")
        assert details.fault.text() == "Write the choices, one on each line."
        details.choices.setFocus()
        keys(["EUR"], "Return", ["GBP"], "Ctrl+Return")()

    clerk = sit(bills())
    through(clerk, "fields", (FieldEditor, fill))
    fields = clerk.desk.project.schema.described()["fields"]
    assert fields["Nr"] == {
        "type": "code",
        "label": "Number",
        "question": "Which one?",
        "required": True,
        "threshold": 0.95,
        "key": True,
        "pattern": r"INV\-[0-9][0-9][0-9][0-9]",
        "checksum": "luhn",
        "group": "head",
    }
    assert (fields["total"]["min"], fields["currency"]["choices"]) == ("1000.5", ["EUR", "GBP"])


def test_a_window_takes_up_fields_that_were_changed_in_another(sit, bills):
    clerk = sit(path := bills())
    with Project.open(path) as project:
        plan = plan_of(project)
    plan.relabel(plan.slots[0], "Vendor")
    change_fields(path, plan)
    clerk.wait(lambda: "vendor" in clerk.bench.fields.lines)
    clerk.press("Ctrl+Return")
    assert clerk.values("a.pdf")["vendor"][0] == "Alder Timber Ltd"
