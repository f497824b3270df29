import subprocess
import sys

import pymupdf
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QListWidget

from fieldmark.app.window.clauses.card import redline
from fieldmark.app.window.clauses.tints import shade
from fieldmark.extraction.clauses.findings import SHOWN, Change, Kind, Source, Usual
from fieldmark.extraction.fields import Field, Schema
from fieldmark.review.clauses import telling
from fieldmark.review.clauses.points import points_of
from fieldmark.review.project import Project
from tests.clause_review.conftest import CONTRACTS
from tests.clause_review.rulings import finding, rule
from tests.clause_review.test_command import APPROVED, rows_of
from tests.window.clerk import pressing, typing

CORVANE = "Corvane security.pdf"


def at(clerk, name):
    """Opens a contract, and waits for its findings."""
    clerk.desk.open(clerk.desk.project.queue.named(name).id)
    clauses = clerk.bench.clauses
    clerk.wait(lambda: clauses.checked and clauses.checked.sentences)
    return clauses


def verdicts(clerk):
    return [point.verdict for point in clerk.bench.clauses.points]


def colour_behind(clerk, text):
    middle = clerk.rect_of(text).topLeft().toPoint()
    return clerk.bench.pages.viewport().grab().toImage().pixelColor(middle.x() + 12, middle.y() + 1)


def test_she_settles_a_contract_from_the_keyboard_and_takes_the_findings_away(sit, contracts, tmp_path):
    clerk = sit(contracts)
    assert clerk.bench.findings.isVisible() and not clerk.bench.fields.isVisible()
    clauses, card = at(clerk, CORVANE), clerk.bench.findings.card
    while "shall disclose" not in clauses.point.finding.text:
        clerk.press("Down")
    assert ">not</s>" in card.diff.text.text() and "shall not disclose" in card.usual.text.text()
    assert (
        "contracts word it this way" in card.usual.heading.text() and "Kind: " in clerk.bench.findings.keywords.text()
    )
    assert colour_behind(clerk, "information about the guests").blue() < 180

    clerk.press("Return", "Return", "C")
    assert verdicts(clerk) == [None, None] and "shall not disclose" in QApplication.clipboard().text()
    clerk.through_dialogs("N", typing("Put “not” back"))
    clerk.press("A")
    assert sorted(verdicts(clerk)) == ["accepted", "flagged"] and clauses.point is None
    assert clauses.standing(clerk.desk.entry) == "1 flagged"

    clerk.through_dialogs("Ctrl+S", typing(tmp_path / "copy.pdf"))
    clerk.wait(lambda: clerk.said == "Saved copy.pdf, with 1 finding.")
    notes = [annot.info["content"] for page in pymupdf.open(tmp_path / "copy.pdf") for annot in page.annots()]
    assert [note.splitlines()[0] for note in notes if note] == ["Flagged: Put “not” back"]

    clerk.press("Return")
    assert clerk.stored(CORVANE).entry.state == "confirmed" and clerk.name != CORVANE
    clerk.through_dialogs("Ctrl+E", typing(tmp_path / "found.csv"))
    clerk.wait(lambda: clerk.said.startswith("Exported"))
    [row] = [row for row in rows_of(tmp_path / "found.csv") if row["file"] == CORVANE]
    assert "shall disclose" in row["text"]

    clerk.press("Ctrl+Z", "Ctrl+Z")
    clerk.wait(lambda: clauses.point)
    assert (clerk.name, clauses.point.verdict) == (CORVANE, None) and "gross" in clauses.point.finding.text
    clerk.press("Ctrl+Y")
    assert clauses.point.verdict == "accepted"
    clerk.press("Del")
    assert clauses.point.verdict is None
    clerk.through_dialogs("F3", pressing("Close"))


def test_a_missing_clause_that_she_accepts_on_every_contract_is_asked_of_no_other_until_she_undoes_that(sit, contracts):
    clerk = sit(contracts)
    queue, rulings = clerk.desk.project.queue, clerk.desk.project.rulings
    opened = (at(clerk, entry.name) for entry in queue.entries(queue.ids()))
    clauses = next(one for one in opened if any(point.finding.kind == Kind.MISSING for point in one.points))
    while (missing := clauses.point.finding).kind != Kind.MISSING:
        clerk.press("Down")
    clerk.press("Shift+A")
    assert points_of([missing], {}, rulings.accepted()) == []
    clerk.press("Ctrl+Z")
    assert len(points_of([missing], {}, rulings.accepted())) == 1


def test_she_visits_the_usual_wording_and_comes_back_and_can_flag_any_sentence(sit, contracts):
    clerk = sit(contracts)
    clauses = at(clerk, CORVANE)
    point, pages = clauses.point, clerk.bench.pages
    clerk.press("O")
    document = clerk.desk.sheet.document
    assert clerk.name == APPROVED and clauses.point == point
    assert document.printed(document.spans(document.words_at(clauses.places))) == point.finding.suggestion
    assert pages.visible.contains(pages.stack.rect_of(clauses.places[0]))
    clerk.press("O")
    assert clerk.name not in (APPROVED, CORVANE)
    clerk.press("Esc")
    assert (clerk.name, clauses.point) == (CORVANE, point)
    assert pages.visible.contains(pages.stack.rect_of(point.finding.places[0]))
    clerk.press("O", "F")
    assert (clerk.name, verdicts(clerk)) == (CORVANE, ["flagged", None])

    clerk.click("undisputed")
    assert "other contracts word it this way" in clerk.bench.findings.card.reason.text()
    clerk.press("A")
    assert verdicts(clerk) == ["flagged", None]
    clerk.press("F")
    assert verdicts(clerk) == ["flagged", None, "flagged"] and "undisputed" in clauses.points[2].finding.text
    assert telling.title(clauses.points[2].finding) == "Sentence"


def test_a_contract_that_was_not_checked_is_done_only_when_she_says_so(sit, contracts):
    clerk, stall = sit(contracts), "Ivelet market stall.pdf"
    clauses = at(clerk, stall)
    assert (clerk.bench.findings.headline.text(), clauses.points) == ("Too few like it", [])
    clerk.press("Return")
    assert clerk.name != stall and clerk.stored(stall).entry.state == "to review"
    at(clerk, stall)
    clerk.press("Ctrl+Return")
    assert clerk.stored(stall).entry.state == "confirmed" and "has not checked it" in clerk.said
    at(clerk, CORVANE)
    clerk.press("Ctrl+Return")
    assert clerk.said == f"{CORVANE} is done, with 2 open findings."


def test_she_can_step_between_two_missing_clauses_that_are_much_alike(sit, contracts):
    texts = [f"The {who} shall make good any loss that it causes by a breach." for who in ("Landlord", "Tenant")]
    with Project.open(contracts) as project:
        for text in texts:
            rule(project, project.queue.named("Birchall lifts.pdf").id, finding(text, kind=Kind.MISSING), "flagged")
    clerk = sit(contracts)
    clauses = at(clerk, "Birchall lifts.pdf")
    for text in texts:
        clerk.press("Down")
        assert clauses.point.finding.text == text


def test_the_weakest_finding_is_clearly_darker_than_a_sentence_that_is_none():
    blues = [shade(score / 100).blue() for score in range(15, 101)]
    assert blues == sorted(blues, reverse=True) and shade(SHOWN - 0.01).blue() - shade(SHOWN).blue() > 40


def test_one_contracts_words_for_a_missing_clause_are_not_called_usual():
    def heading(count, approved):
        usual = Usual("It shall pay.", count, (Source(1, (), approved),))
        return telling.about_the_usual(finding(kind=Kind.MISSING, usual=usual))

    assert heading(1, approved=False) == "How one of them words it."
    assert heading(9, approved=False) == "The usual wording. 9 contracts word it this way."
    assert heading(1, approved=True).endswith("It is approved.")


def test_an_accepted_wording_is_not_raised_on_a_contract_that_comes_later(sit, contracts, tmp_path):
    clerk = sit(contracts)
    clauses = at(clerk, CORVANE)
    accepted, left = (point.finding.text for point in clauses.points)
    clerk.press("A")
    (tmp_path / "Later.pdf").write_bytes((CONTRACTS / "documents" / CORVANE).read_bytes())
    clerk.drop(tmp_path / "Later.pdf")
    clerk.wait(lambda: (entry := clerk.desk.project.queue.named("Later.pdf")) and entry.state == "to review")
    assert clauses.point.finding.text == left
    assert [point.finding.text for point in at(clerk, "Later.pdf").points] == [left]
    assert colour_behind(clerk, accepted[13:40]).name() == "#ffffff"


def test_a_new_project_without_fields_takes_references_and_gives_them_back(sit, tmp_path):
    clerk = sit()

    def no_fields(dialog):
        sources = dialog.findChild(QListWidget)
        sources.setCurrentRow(sources.count() - 1)
        QTest.keyClick(dialog, Qt.Key.Key_Return)

    clerk.through_dialogs("Ctrl+N", no_fields, typing(tmp_path / "new.fieldmark"))
    clerk.through_dialogs("add_reference", typing(CONTRACTS / "reference" / APPROVED))
    clerk.drop(CONTRACTS / "documents" / CORVANE)
    clauses, queue = clerk.bench.clauses, clerk.desk.project.queue
    clerk.wait(lambda: clauses.points)
    assert (clerk.name, queue.counts()) == (CORVANE, {"to review": 1})

    clerk.bench.queue.searching.narrow("Reference contracts")
    assert (clerk.name, clerk.bench.findings.headline.text()) == (APPROVED, "Reference contract")
    clerk.menus.actions["reference"].trigger()
    assert queue.counts() == {"to review": 2}
    clerk.bench.queue.searching.show_all()
    clerk.wait(lambda: at(clerk, CORVANE).checked.too_few)


def test_beside_fields_the_clauses_have_their_own_view_and_confirm_nothing(sit, contracts):
    with Project.open(contracts) as project:
        project.settings.set("fields", Schema(fields={"party": Field("party", "text")}).described())
    clerk = sit(contracts)
    clerk.desk.open(clerk.desk.project.queue.named(CORVANE).id, "party")
    clerk.type("af")
    assert clerk.desk.typing.text == "af"
    clerk.press("Ctrl+U")
    clerk.wait(lambda: clerk.bench.clauses.points)
    clerk.press("A", "F", "Return")
    assert clerk.name != CORVANE and clerk.stored(CORVANE).entry.state == "to review"
    assert (clerk.values(CORVANE), clerk.stored(CORVANE).drafts) == ({}, {"party": "af"})
    clerk.press("Ctrl+U")
    assert clerk.bench.fields.isVisible() and clerk.at == "party"
    clerk.press("Ctrl+Z")
    assert clerk.name == CORVANE and clerk.bench.findings.isVisible()


def test_a_contracts_words_are_never_taken_for_markup():
    shown = redline([Change("<b>a", "<b>a"), Change("<img src=x>", "&")])
    assert "<b>" not in shown and "<img" not in shown and ">&amp;</s>" in shown


def test_the_window_loads_no_library_for_comparing(contracts):
    script = """
import sys
from pathlib import Path
from PySide6.QtWidgets import QApplication
from fieldmark.app.window.main import MainWindow
app = QApplication()
window = MainWindow(Path(sys.argv[1]))
window.show()
window.bench.clauses.listed.listen(lambda: window.bench.clauses.results.latest(2) and app.exit())
app.exec()
window.close()
print(*set(sys.modules) & {"scipy", "sklearn", "datasketch", "pymupdf"})
"""
    done = subprocess.run([sys.executable, "-c", script, contracts], capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout.split()) == (0, [])
