import csv
import subprocess
import sys
from pathlib import Path

from PIL import ImageFilter
from PySide6.QtGui import QDesktopServices
from PySide6.QtTest import QTest

from fieldmark.app.window.planning.beginning import Beginning
from fieldmark.app.window.planning.editor import FieldEditor
from fieldmark.review.desk.reasons import shown
from fieldmark.review.project import Project
from tests.reading import paper
from tests.samples import invoice_lines, invoice_values, make_pdf, make_scan
from tests.starting.screens import file, keys, through
from tests.window.clerk import LEFT, pressing, typing
from tests.window.piles import SURE, UNSURE, make_pile, predict


def test_a_pdf_and_a_scan_go_from_a_new_project_to_a_correct_csv(sit, tmp_path, fields_file, monkeypatch):
    clerk = sit()
    checked = (FieldEditor, keys("Ctrl+Return"))
    through(
        clerk, "new", (Beginning, keys("End", "Up", "Return")), file(fields_file), checked, file(tmp_path / "March")
    )
    assert clerk.bench.blank.headline.text() == "Drop your documents here"
    clerk.through_dialogs("Return", lambda chooser: chooser.reject())
    clerk.drop(make_pdf(tmp_path / "a.pdf", invoice_lines(0)), make_scan(tmp_path / "b.png", invoice_lines(1)))

    clerk.wait_for_values()
    assert clerk.name == "a.pdf"
    clerk.tab_to("supplier")
    clerk.click("Timber")
    clerk.tab_to("total")
    clerk.click("110.25")
    boxes = {"supplier": clerk.place_of("Alder Timber Ltd"), "total": clerk.place_of("110.25")}
    clerk.press("Ctrl+Return")

    clerk.wait(lambda: clerk.name == "b.png")
    clerk.wait_for_values()
    clerk.tab_to("total")
    clerk.type("10.")
    typed_box = clerk.place_of("10.25")
    clerk.press("Tab")
    clerk.window.close()

    clerk = sit(tmp_path / "March.fieldmark")
    assert clerk.name == "b.png"
    clerk.press("Ctrl+Return")
    assert clerk.bench.blank.headline.text() == "Nothing left to review"
    clerk.export(tmp_path / "out")
    assert "out.csv" in clerk.said
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", opened.append)
    clerk.wait(lambda: clerk.bench.blank.advice.text() == "Every confirmed document has been exported.")
    pressing("Show the latest export")(clerk.bench.blank)
    assert [Path(url.toLocalFile()) for url in opened] == [tmp_path]
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as written:
        assert list(csv.DictReader(written)) == [
            {"file": "a.pdf", **invoice_values(0), "total": "110.25"},
            {"file": "b.png", **invoice_values(1), "total": "10.25"},
        ]
    for name, box in boxes.items():
        assert clerk.stored("a.pdf").fields[name].answer[0].places == (box,)
    assert clerk.stored("b.png").fields["total"].answer[0].places == (typed_box,)
    assert clerk.values("a.pdf")["total"][1] == clerk.values("b.png")["total"][1] == "fixed"


def test_a_correction_improves_waiting_documents_but_never_the_one_on_screen(sit, bills):
    clerk = sit(bills(supplier=("Birch Paper Company", UNSURE)))
    clerk.click("Timber")
    assert clerk.name == "b.pdf"
    clerk.wait(lambda: clerk.stored("c.pdf").answers()["supplier"][0].canonical == "Alder Timber Ltd")
    clerk.wait(lambda: "Learned from 1 document" in clerk.bench.status.summary.text())
    assert clerk.bench.fields.card.editor.toPlainText() == "Birch Paper Company"
    clerk.press("Return")
    assert clerk.values("b.pdf")["supplier"] == ("Birch Paper Company", "checked")


def test_a_document_that_is_only_begun_is_not_counted_with_the_confirmed_ones(sit, bills):
    clerk = sit(bills(supplier=("Birch Paper Company", UNSURE), number=("INV-4711", UNSURE)))
    summary = clerk.bench.status.summary
    clerk.click("Timber")
    clerk.wait(lambda: "Learned from part of 1 document" in summary.text())
    clerk.press("Ctrl+PgDown", "Ctrl+Return")
    clerk.wait(lambda: "Learned from 1 document and part of 1 more" in summary.text())


def test_a_click_on_smudged_print_never_confirms_a_document_unseen(sit, tmp_path):
    picture = paper.scan(paper.sheet(["Invoice 4711", "Alder Timber Ltd", "Birch Paper Company"]))
    smudge = (120, 120, 200, 160)
    picture.paste(picture.crop(smudge).filter(ImageFilter.GaussianBlur(3.5)), smudge)
    picture.save(tmp_path / "a.png")
    fields = '[fields]\nnumber = { type = "code" }\nsupplier = { type = "text" }'
    pile = make_pile(tmp_path, fields, [tmp_path / "a.png"])
    clerk = sit(predict(pile, {"number": ("4711", SURE)}))

    clerk.click("Paper")
    assert (clerk.name, clerk.said) == (None, "Confirmed a.png, with Supplier: Birch Paper Company.")
    clerk.press("Ctrl+Z")
    clerk.click("Ltd")
    assert (clerk.at, clerk.stored().entry.state) == ("supplier", "to review")
    assert clerk.said == "This print is hard to read. Check the value, then press Enter."
    read = clerk.bench.fields.card.editor.toPlainText()
    clerk.press("Return")
    assert (clerk.stored("a.png").entry.state, clerk.values("a.png")["supplier"]) == ("confirmed", (read, "fixed"))


def test_the_next_page_is_ready_before_she_confirms(sit, bills):
    clerk = sit(bills(total=("123.00", UNSURE)))
    clerk.wait(lambda: {1, 2} <= {view.document for view in clerk.bench.pictures._images})
    clerk.wait(lambda: clerk.bench.pictures.has("next documents"))
    clerk.desk.background.render = lambda views: None
    clerk.press("Return")
    clerk.window.repaint()
    assert clerk.name == "b.pdf"
    assert clerk.bench.pictures.has("pages", "crop")


def test_it_reopens_where_she_left_off_from_the_welcome_screen(sit, bills):
    clerk = sit(bills())
    clerk.press("Ctrl+PgDown")
    clerk.tab_to("net")
    clerk.press("Ctrl+W")
    QTest.mouseClick(clerk.centralWidget().recent[0], LEFT)
    assert (clerk.name, clerk.at) == ("b.pdf", "net")


def test_a_file_that_is_no_project_is_refused_with_the_cause(sit, tmp_path):
    (tmp_path / "junk.fieldmark").write_text("not a project")
    clerk = sit()

    def read(box):
        assert "junk.fieldmark" in box.text()
        pressing("OK")(box)

    clerk.through_dialogs("Ctrl+O", typing(tmp_path / "junk.fieldmark"), read)
    assert clerk.opened is None


def test_the_help_menu_tells_the_version_that_is_installed(sit, tmp_path, monkeypatch):
    (tmp_path / "fieldmark-7.3.dist-info").mkdir()
    (tmp_path / "fieldmark-7.3.dist-info" / "METADATA").write_text("Name: fieldmark\nVersion: 7.3\n")
    monkeypatch.syspath_prepend(tmp_path)

    def read(dialog):
        assert dialog.windowTitle() == "Fieldmark 7.3"
        dialog.accept()

    sit().through_dialogs("about", read)


def test_a_document_that_waits_for_its_values_does_not_say_that_they_are_absent(sit, read_project):
    read_project.close()
    clerk = sit()
    clerk.open_project(read_project.path)
    assert clerk.bench.fields.hint.text().startswith("Still looking") and not clerk.desk.typing.absent
    clerk.wait_for_values()
    assert "Enter" in clerk.bench.fields.hint.text()


def test_a_fix_reaches_the_very_next_document(sit, read_project):
    read_project.close()
    clerk = sit(read_project.path)
    clerk.wait_for_values()
    clerk.tab_to("total")
    clerk.click("110.25")
    goods = {f"invoice-{n}.pdf": f"{110 + 37 * n}.25" for n in range(1, 6)}
    clerk.wait(lambda: all(shown(clerk.stored(name).answers().get("total", ())) == goods[name] for name in goods))
    assert clerk.name == "invoice-0.pdf"
    clerk.press("Ctrl+Return")
    clerk.wait_for_values()
    assert shown(clerk.desk.sheet.record.answers()["total"]) == goods[clerk.name]


def test_the_window_loads_no_reading_or_learning_library(bills):
    script = """
import sys
from pathlib import Path
from PySide6.QtWidgets import QApplication
from fieldmark.app.window.main import MainWindow
app = QApplication()
window = MainWindow(Path(sys.argv[1]))
window.show()
window.bench.pictures.arrived.listen(lambda document: (window.menus.actions["enter"].trigger(), window.close()))
app.exec()
print(*set(sys.modules) & set("torch transformers rapidocr onnxruntime openvino pymupdf scipy sklearn".split()))
"""
    path = bills()
    done = subprocess.run([sys.executable, "-c", script, path], capture_output=True, text=True, timeout=120, check=True)
    assert done.stdout.split() == []
    with Project.open(path) as project:
        assert project.queue.counts()["confirmed"] == 1
