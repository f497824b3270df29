import csv
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pymupdf
import pytest

from fieldmark.app.cli import commands
from fieldmark.review.project import Project
from tests.samples import invoice_lines, invoice_values, make_pdf


def rows_of(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def truth(n):
    return {"file": f"invoice-{n}.pdf", **invoice_values(n)}


def write_values(rows):
    with Path("values.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def test_the_main_job_gives_the_true_values_and_keeps_messages_off_standard_output(fieldmark, fields_file, invoices):
    write_values([truth(n) for n in range(3)])
    results = [
        fieldmark("new", "p.fieldmark", "--fields", fields_file),
        fieldmark("add", "p.fieldmark", invoices[0].parent),
        fieldmark("import", "p.fieldmark", "values.csv"),
        fieldmark("extract", "p.fieldmark"),
        fieldmark("export", "p.fieldmark", "done.csv"),
        fieldmark("export", "p.fieldmark", "all.csv", "--all", "--confidence"),
    ]
    assert all(result.stderr and not result.stdout for result in results)
    assert "Learned from 3 documents, and predicted 3 documents" in results[3].stderr
    assert rows_of("done.csv") == [truth(n) for n in range(3)]
    everything = rows_of("all.csv")
    assert [{key: row[key] for key in truth(0)} for row in everything] == [truth(n) for n in range(6)]
    assert [row["status"] for row in everything] == ["confirmed"] * 3 + ["to review"] * 3
    assert 0 < float(everything[5]["total_confidence"]) <= 1


def test_commands_work_on_a_project_that_is_open_and_extract_needs_nothing_confirmed(fieldmark, read_project):
    assert "Nothing is confirmed yet" in fieldmark("extract", read_project.path, "--accept").stderr
    assert read_project.record(1).prediction is not None
    assert read_project.settings.get("accept") is True


def test_a_refused_file_is_named_and_the_rest_are_added(fieldmark, read_project, invoices):
    Path("page.pdf").write_text("<html>Please log in</html>")
    make_pdf(Path("locked.pdf"), invoice_lines(7), password="sesame")
    make_pdf(Path("invoice-1.pdf"), invoice_lines(8))
    said = fieldmark("add", read_project.path, "page.pdf", "locked.pdf", "invoice-1.pdf", invoices[0], code=1).stderr
    for part in ("page.pdf is a web page", "--password", "invoice-1 (2).pdf", "unchanged: invoice-0.pdf", "Added 1 "):
        assert part in said
    assert read_project.queue.counts() == {"to review": 7}

    fieldmark("add", read_project.path, "locked.pdf", invoices[0], "--password", "sesame")
    assert invoice_values(7)["total"] in read_project.documents.words(read_project.queue.named("locked.pdf").id).text
    assert b"sesame" not in Path(shutil.copy(read_project.path, "copy")).read_bytes()


def test_a_bad_row_is_refused_and_the_others_are_imported(fieldmark, read_project):
    write_values([truth(0), truth(1) | {"date": "soon"}, truth(99)])
    said = fieldmark("import", read_project.path, "values.csv", code=1).stderr
    assert "soon" in said
    assert "invoice-99.pdf" in said
    assert read_project.queue.counts() == {"confirmed": 1, "to review": 5}


def test_new_takes_a_preset_and_never_overwrites(fieldmark):
    fieldmark("new", "p.fieldmark", "--preset", "Bank statement")
    with Project.open(Path("p.fieldmark")) as project:
        assert project.schema.name == "Bank statements"
    before = Path("p.fieldmark").read_bytes()
    assert "exists already" in fieldmark("new", "p.fieldmark", "--preset", "invoice", code=2).stderr
    assert Path("p.fieldmark").read_bytes() == before


def test_a_bad_fields_file_is_refused_with_the_place_and_the_remedy(fieldmark):
    Path("bad.toml").write_text('[fields.total]\ntype = "money"\n')
    said = fieldmark("new", "p.fieldmark", "--fields", "bad.toml", code=1).stderr
    assert ("fields.total" in said, "amount" in said, Path("p.fieldmark").exists()) == (True, True, False)


@pytest.mark.parametrize(
    ("call", "remedy"),
    [
        ("new p.fieldmark", "--fields FILE or --preset NAME"),
        ("new p.fieldmark --preset invoice --fields f.toml", "--fields FILE or --preset NAME"),
        ("new p.fieldmark --preset bill", "invoice"),
        ("new nowhere/p.fieldmark --preset invoice", "another folder"),
        ("add p.fieldmark a.pdf", "fieldmark new"),
        ("add p.fieldmark", "PATH"),
        ("export p.fieldmark out.csv", "fieldmark new"),
        ("p.fieldmark", "fieldmark new"),
        ("extrakt", "No such command"),
    ],
)
def test_a_wrong_call_exits_with_2_names_the_remedy_and_makes_nothing(fieldmark, call, remedy):
    result = fieldmark(*call.split(), code=2)
    assert remedy in result.stderr
    assert (result.stdout, [path.name for path in Path().iterdir()]) == ("", [])


def test_a_project_in_the_wrong_place_or_without_its_ending_is_a_wrong_call(fieldmark, project, invoices):
    assert "is a folder, not a project" in fieldmark("add", invoices[0].parent, project.path, code=2).stderr
    assert "is not a project" in fieldmark("add", *invoices[:2], code=2).stderr
    assert "Did you mean pile.fieldmark?" in fieldmark("extract", "pile", code=2).stderr


def test_an_empty_name_does_not_add_the_current_folder(fieldmark, project):
    make_pdf(Path("private.pdf"), ["Private"])
    assert "is empty" in fieldmark("add", project.path, "", code=2).stderr
    assert not project.queue.ids()


def test_a_call_that_gives_nothing_says_why(fieldmark, read_project):
    Path("empty").mkdir()
    assert "no PDF, picture or Word file in empty" in fieldmark("add", read_project.path, "empty").stderr
    assert "--all writes the predictions" in fieldmark("export", read_project.path, "out.csv").stderr


def test_text_prints_the_lines_or_the_words_with_their_boxes(fieldmark):
    make_pdf(Path("two.pdf"), [["Total 12.50"], ["Thank you"]], password="sesame")
    assert fieldmark("text", "two.pdf", "--password", "sesame").stdout == "Total 12.50\n\nThank you\n"
    first, second = json.loads(fieldmark("text", "two.pdf", "--json", "--password", "sesame").stdout)["pages"]
    assert [word["text"] for word in first["words"] + second["words"]] == ["Total", "12.50", "Thank", "you"]
    assert first["words"][0]["box"] == pytest.approx([40 / 420, 40 / 300, 69 / 420, 52 / 300], abs=0.02)
    refused = fieldmark("text", "two.pdf", code=1)
    assert (refused.stdout, "needs a password" in refused.stderr) == ("", True)


def test_a_files_name_cannot_give_the_terminal_orders(fieldmark):
    assert "\x1b" not in fieldmark("text", "\x1b[2Jgone.pdf", code=1).stderr


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems always have a display.")
def test_the_window_says_when_there_is_no_display(fieldmark, project, monkeypatch):
    for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    assert "needs a display" in fieldmark(code=2).stderr
    assert "needs a display" in fieldmark(project.path, code=2).stderr


def test_help_loads_no_library_but_click():
    command = [sys.executable, "-X", "importtime", "-m", "fieldmark.app.cli", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = set(re.findall(r"\| +(\w+)", done.stderr))
    assert "click" in loaded
    assert not loaded & {"numpy", "pydantic", "pymupdf", "PySide6", "rich", "sqlite3", "multiprocessing", "babel"}


def test_the_docs_give_every_command_with_its_options():
    docs = (Path(__file__).parents[2] / "docs" / "commands.md").read_text(encoding="utf-8")
    usages = dict(re.findall(r"^\| `fieldmark ([a-z]+)(.*?)` \|", docs, re.MULTILINE))
    assert usages.keys() == commands.commands.keys()
    for name, command in commands.commands.items():
        options = {flag for param in command.params for flag in param.opts + param.secondary_opts if "--" in flag}
        assert set(re.findall(r"--[a-z0-9-]+", usages[name])) == options


def test_a_later_page_that_cannot_be_made_out_is_named_with_what_to_install(fieldmark, project, monkeypatch, tmp_path):
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))
    with pymupdf.open(make_pdf(Path("text.pdf"), invoice_lines(0))) as pdf:
        note = pymupdf.open().new_page(width=300, height=100)
        note.insert_htmlbox(note.rect + (9, 9, 0, 0), "Счёт на оплату<br>Поставщик общество Ромашка<br>Итого к оплате")  # noqa: RUF005
        pdf.new_page(width=300, height=100).insert_image(note.rect, pixmap=note.get_pixmap(dpi=200))
        pdf.save("mixed.pdf")
    for command in (["add", project.path], ["text"]):
        assert re.search(r"mixed\.pdf: much of page 2 .* install Tesseract", fieldmark(*command, "mixed.pdf").stderr)
    assert [page.illegible for page in project.documents.words(1).pages] == [False, True]
