import errno
from pathlib import Path

import pytest

from fieldmark.extraction.answers import Value
from fieldmark.extraction.errors import FieldmarkError
from fieldmark.review.labels import writing
from tests.labels.settled import contents, lines, put, settle, write
from tests.samples import invoice_values, make_pdf


@pytest.fixture
def two(read_project):
    for n in range(2):
        settle(read_project, n + 1, True, supplier=invoice_values(n)["supplier"])
    return read_project


def names(folder):
    return [page["document"] for page in lines(folder / "pages.jsonl")]


def test_writing_again_leaves_no_page_of_a_removed_document_and_keeps_her_own_files(two, fieldmark, tmp_path):
    folder = tmp_path / "deep" / "labels"
    folder.mkdir(parents=True)
    (folder / "train.py").write_text("hers")
    assert "2 documents" in fieldmark("labels", two.path, folder).stderr
    for name in "README.md", "images/photo.jpg":
        (folder / name).write_text("hers")
    (folder / ".fieldmark-draft-killed" / "images").mkdir(parents=True)
    two.remove(1)
    fieldmark("labels", two.path, folder)
    after = contents(folder)
    assert names(folder) == ["invoice-1.pdf"]
    assert [name for name, data in sorted(after.items()) if data == b"hers"] == [
        "README.md",
        "images/photo.jpg",
        "train.py",
    ]
    assert [name for name in sorted(after) if "document-" in name or "draft" in name] == [
        "images/document-2-page-1.jpg"
    ]
    two.remove(2)
    assert "no labels to write" in fieldmark("labels", two.path, folder).stderr
    assert not [name for name in contents(folder) if "document-" in name or name.endswith(".jsonl")]


@pytest.mark.parametrize("added", ["", "Her own notes."])
def test_datasets_gives_the_labels_that_were_written_last_and_not_its_copy(two, datasets, tmp_path, added):
    def opened():
        found = (datasets.load_dataset(str(folder), name, split="train") for name in ("pages", "questions"))
        return [sorted(set(one["document"])) for one in found]

    write(two, folder := tmp_path / "labels")
    assert opened() == [["invoice-0.pdf", "invoice-1.pdf"]] * 2
    with (folder / "README.md").open("a") as readme:
        readme.write(added)
    two.remove(1)

    write(two, folder)

    assert opened() == [["invoice-1.pdf"]] * 2
    assert (folder / "README.md").read_text().endswith(added)


@pytest.mark.parametrize("name", ["pages.jsonl", "README.md", "images/document-1-page-1.jpg", ".fieldmark-labels"])
def test_a_folder_with_files_of_our_names_that_are_not_ours_is_refused(two, fieldmark, tmp_path, name):
    (tmp_path / "labels" / name).parent.mkdir(parents=True)
    (tmp_path / "labels" / name).write_text("someone else's")
    before = contents(tmp_path / "labels")
    assert "left as it is" in fieldmark("labels", two.path, "labels", code=2).stderr
    assert contents(tmp_path / "labels") == before


def test_a_file_is_no_folder(two, fieldmark):
    for folder in two.path, two.path / "labels":
        assert "is not a folder" in fieldmark("labels", two.path, folder, code=2).stderr


def test_with_nothing_settled_no_folder_is_left(read_project, fieldmark, tmp_path):
    assert "Confirm or import" in fieldmark("labels", read_project.path, "labels").stderr
    assert not (tmp_path / "labels").exists()


def test_a_full_disk_leaves_the_earlier_labels_whole(two, tmp_path, monkeypatch):
    def full(path, data):
        path.touch()
        raise OSError(errno.ENOSPC, "No space left on device")

    write(two, tmp_path / "labels")
    before = contents(tmp_path / "labels")
    settle(two, 3, True)
    monkeypatch.setattr(Path, "write_bytes", full)
    with pytest.raises(FieldmarkError, match="No space left"):
        write(two, tmp_path / "labels")
    assert contents(tmp_path / "labels") == before


def test_a_file_with_a_password_is_left_out_until_that_is_given(two, fieldmark, tmp_path):
    settle(two, put(two, make_pdf(tmp_path / "secret.pdf", ["Hush Ltd"], "pw"), password="pw"), supplier="Hush Ltd")
    assert "secret.pdf is left out" in fieldmark("labels", two.path, "labels", code=1).stderr
    assert names(tmp_path / "labels") == ["invoice-0.pdf", "invoice-1.pdf"]
    assert not [name for name, data in contents(tmp_path / "labels").items() if data and b"Hush" in data]
    fieldmark("labels", two.path, "labels", "--password", "pw")
    assert names(tmp_path / "labels")[-1] == "secret.pdf"


def test_a_document_that_fails_on_a_late_page_leaves_no_part_behind(project, tmp_path, monkeypatch):
    for name, pages in ("long.pdf", 3), ("short.pdf", 1):
        settle(project, put(project, make_pdf(tmp_path / name, pages * [[name]])), supplier=name)
    project.store.write("UPDATE documents SET page_count = 4 WHERE name = 'long.pdf'")
    monkeypatch.setattr(writing, "PAGES_A_BUNDLE", 1)
    report = write(project, tmp_path / "labels")
    assert [refusal.document for refusal in report.refused] == [1]
    assert names(tmp_path / "labels") == ["short.pdf"]
    assert [one["document"] for one in lines(tmp_path / "labels" / "questions.jsonl")] == ["short.pdf"]
    assert len(list((tmp_path / "labels" / "images").iterdir())) == 1


def test_dates_alone_stay_text_and_labels_without_questions_still_open(project, datasets, tmp_path):
    id = put(project, make_pdf(tmp_path / "a.pdf", ["Dated 2027-01-02"]))
    settle(project, id, date=(Value("2027-01-03", source="typed"),))
    write(project, tmp_path / "labels")
    [page] = datasets.load_dataset(str(tmp_path / "labels"), split="train")
    assert page["values"][0]["value"] == "2027-01-03"
    settle(project, id, date="2027-01-02")
    write(project, tmp_path / "labels")
    [page] = datasets.load_dataset(str(tmp_path / "labels"), split="train")
    [asked] = datasets.load_dataset(str(tmp_path / "labels"), "questions", split="train")
    assert [page["values"][0]["value"]] == asked["answers"]["text"] == ["2027-01-02"]
