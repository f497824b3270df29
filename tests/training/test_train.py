"""All that is around the training itself, which `stand_ins` do here."""

import shutil
from types import SimpleNamespace

import pytest

from fieldmark.review.adding.adding import add_files
from fieldmark.review.documents.models_folder import ModelsFolder
from fieldmark.review.learning.model_choices import Choices
from fieldmark.review.project import Project
from fieldmark.review.training import wording
from tests.samples import invoice_lines, make_pdf
from tests.training.conftest import CONFIRMED, LAYOUT, lesson, shelf, trained

pytestmark = pytest.mark.usefixtures("without_torch")


def runs(folder):
    return list(map(int, (folder / "runs").read_text().split()))


def test_too_few_documents_are_a_success_that_downloads_nothing(fieldmark, read_project, hub):
    assert "needs 30 confirmed documents" in fieldmark("train", read_project.path).stderr
    assert not hub.requests


def test_training_with_no_network_says_so_and_succeeds(fieldmark, keyed, no_network):
    assert "cannot be reached" in fieldmark("train", keyed).stderr
    assert not trained(keyed)


def test_only_a_gain_is_used_and_two_versions_are_kept_to_go_back_and_forward(fieldmark, keyed, hub, tmp_path):
    before, said = lesson(keyed), fieldmark("train", keyed, "--device", "mps").stderr
    assert said.index(f"{LAYOUT}, 3 MB") < said.index("has no Apple graphics") < said.index("5 of 24 values")
    assert "and 2 with the new model. It is now in use." in said
    assert lesson(keyed) > before
    with Project.open(keyed) as project:
        assert Choices(project).device == "mps"
    oldest = shelf(keyed).in_use
    fieldmark("train", keyed)
    fieldmark("train", keyed)
    latest, earlier = shelf(keyed).versions
    assert oldest not in (latest, earlier)

    (tmp_path / "no gain").touch()
    before = lesson(keyed)
    assert "no gain" in fieldmark("train", keyed).stderr
    assert lesson(keyed) == before
    assert {folder.name for folder in trained(keyed)} == {latest.folder, earlier.folder}

    for way, wanted in [("--back", earlier), ("--back", None), ("--back", None), ("--forward", earlier)]:
        fieldmark("models", keyed, way, "layout")
        assert shelf(keyed).in_use == wanted
    assert lesson(keyed) == before + 3


def test_a_crash_is_taken_up_at_once_and_a_second_by_the_next_call(fieldmark, keyed, hub, tmp_path):
    for number in range(3):
        (tmp_path / f"crash {number}").touch()

    assert "goes on where it stopped" in fieldmark("train", keyed, code=1).stderr
    assert not shelf(keyed).in_use
    assert "Going on with training" in fieldmark("train", keyed).stderr

    assert [runs(folder) for folder in trained(keyed)] == [[CONFIRMED] * 4]
    assert shelf(keyed).in_use


def test_a_trained_model_is_kept_when_memory_runs_out_in_judging_it(fieldmark, keyed, hub, tmp_path):
    (tmp_path / "no memory").touch()
    assert "too little memory" in fieldmark("train", keyed, code=1).stderr

    assert "It is now in use" in fieldmark("train", keyed).stderr
    assert [runs(folder) for folder in trained(keyed)] == [[CONFIRMED]]


def test_ctrl_c_stops_it_and_another_pretrained_model_starts_afresh(fieldmark, keyed, hub, tmp_path, monkeypatch):
    def interrupt(step):
        if step.doing == "training":
            raise KeyboardInterrupt

    (tmp_path / "hold").touch()
    with monkeypatch.context() as patch:
        patch.setattr(wording, "doing", interrupt)
        fieldmark("train", keyed, code=130)
    assert shelf(keyed).unfinished.paused
    (tmp_path / "hold").unlink()
    hub.repositories["some/other"] = hub.repositories[LAYOUT]
    fieldmark("models", keyed, "--layout", "some/other")

    fieldmark("train", keyed)

    assert [runs(folder) for folder in trained(keyed)] == [[CONFIRMED]]


def test_a_second_training_is_refused(fieldmark, keyed, hub):
    with Project.open(keyed) as project, ModelsFolder(project.store).training():
        assert "is being trained by another" in fieldmark("train", keyed, code=1).stderr


def test_a_place_that_cannot_be_written_and_a_full_disk_are_named(fieldmark, keyed, hub, monkeypatch):
    blocker = keyed.with_name(f"{keyed.name}-models")
    blocker.touch()
    assert "Models cannot be kept in" in fieldmark("train", keyed, code=1).stderr
    blocker.unlink()

    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=5_000_000))
    assert "needs 10 MB, and the disk has less room" in fieldmark("train", keyed, code=1).stderr


def test_models_belong_to_one_project_and_leave_with_a_document_that_they_learned(
    fieldmark, keyed, hub, tmp_path, fields_file
):
    fieldmark("train", keyed)
    alone = shutil.copy(keyed, tmp_path / "alone.fieldmark")
    fieldmark("new", "foreign.fieldmark", "--fields", fields_file)
    shutil.copytree(f"{keyed}-models", tmp_path / "foreign.fieldmark-models")
    assert not shelf(alone).in_use
    assert not shelf(tmp_path / "foreign.fieldmark").in_use

    with Project.open(keyed) as project:
        add_files(project, [make_pdf(tmp_path / "a copy.pdf", invoice_lines(0))])
        project.remove(project.queue.named("a copy.pdf").id)
        project.remove(CONFIRMED + 1)
        assert shelf(keyed).in_use
        project.remove(1)

    assert not shelf(keyed).versions
    assert not trained(keyed)


def test_an_index_that_points_outside_its_folder_is_not_followed_and_extraction_goes_on(fieldmark, keyed, hub):
    fieldmark("train", keyed)
    [folder] = trained(keyed)
    index = folder.with_name("models.json")
    index.write_text(index.read_text().replace(folder.name, "../.."))

    said = fieldmark("extract", keyed).stderr

    assert said.count("is damaged, so no model is used") == 1
    assert "predicted 2 documents" in said
