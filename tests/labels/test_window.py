import pytest
from PySide6.QtTest import QTest

from fieldmark.app.window.commands.labels import Writing
from tests.labels.settled import lines, put, settle
from tests.samples import make_pdf
from tests.window.clerk import LEFT, typing


@pytest.fixture
def long_project(project, tmp_path):
    settle(project, put(project, make_pdf(tmp_path / "long.pdf", 200 * [["Alder"]])), supplier="Alder")
    project.close()
    (tmp_path / "out").mkdir()
    return project.path


def test_labels_get_a_folder_of_their_own_among_her_files(sit, read_project, tmp_path):
    settle(read_project, 1, True, supplier="Alder Timber Ltd")
    read_project.close()
    clerk, said = sit(read_project.path), []
    clerk.desk.said.listen(lambda message: said.append(message.text))
    clerk.through_dialogs("labels", typing(tmp_path))
    writing = clerk.bench.findChild(Writing)
    clerk.wait(writing.isHidden)
    assert writing.text.text() == "Writing labels: 1 of 1 pages"
    assert f"Labels of 1 document are in {tmp_path / 'pile labels'}." in said
    assert [page["document"] for page in lines(tmp_path / "pile labels" / "pages.jsonl")] == ["invoice-0.pdf"]


@pytest.mark.parametrize("how", ["stop", "close"])
def test_stopping_or_closing_leaves_the_folder_as_it_was(sit, long_project, tmp_path, how):
    clerk = sit(long_project)
    clerk.through_dialogs("labels", typing(tmp_path / "out"))
    writing = clerk.bench.findChild(Writing)
    if how == "stop":
        QTest.mouseClick(writing.stop, LEFT)
        clerk.wait(writing.isHidden)
    else:
        clerk.press("Ctrl+W")
    assert not list((tmp_path / "out").iterdir())
