import os
import shutil
from pathlib import Path

import pytest

from fieldmark.review.learning.model_choices import Choices
from fieldmark.review.learning.models_in_use import in_use
from fieldmark.review.project import Project
from tests.training.conftest import LAYOUT, QUESTION, SEQ2SEQ, lesson, shelf
from tests.training.hub import COMMIT, repository

NEEDED = {"config.json", "tokenizer.json", "model.safetensors"}


def chosen(path, kind):
    with Project.open(path) as project:
        return list(Choices(project).names(kind).values())


def put(folder, files, names=NEEDED):
    folder.mkdir(parents=True)
    for name in names:
        (folder / name).write_bytes(files[name])


def test_an_empty_project_gets_every_kind_and_neither_pickles_nor_code_nor_telemetry(fieldmark, project, hub):
    said = fieldmark("models", project.path)

    assert hub.downloads() == {LAYOUT: NEEDED, SEQ2SEQ: NEEDED, QUESTION: NEEDED}
    assert all(f"{name}, 3 MB" in said.stderr for name in (LAYOUT, SEQ2SEQ, QUESTION))
    assert not said.stdout
    assert all(any(name in path for name in hub.repositories) for _, path, _ in hub.requests)
    assert not [agent for *_, agent in hub.requests if "torch" in agent or "agent" in agent]


def test_invoices_get_only_the_layout_model_and_a_second_call_needs_no_network(fieldmark, keyed, hub):
    fieldmark("models", keyed)
    assert set(hub.downloads()) == {LAYOUT}
    hub.requests.clear()

    assert "is on this computer" in fieldmark("models", keyed).stderr
    assert not hub.requests


def test_the_question_model_is_used_only_in_a_project_that_has_fetched_it(fieldmark, deeds, hub, tmp_path):
    other, before = shutil.copy(deeds, tmp_path / "other.fieldmark"), lesson(deeds)

    fieldmark("models", deeds)

    assert set(hub.downloads()) == {SEQ2SEQ, QUESTION}
    assert shelf(deeds, "question").in_use.sources == (QUESTION,)
    assert lesson(deeds) > before
    assert not shelf(other, "question").in_use
    fieldmark("models", deeds, "--back", "question")
    fieldmark("models", deeds)
    assert not shelf(deeds, "question").in_use


def test_extracting_names_a_model_that_this_computer_lacks_and_does_not_fetch_it(fieldmark, deeds, hub):
    fieldmark("models", deeds)
    shutil.rmtree(os.environ["HF_HOME"])
    hub.requests.clear()

    said = fieldmark("extract", deeds).stderr

    assert said.count("is not on this computer") == 1
    assert "predict 2 documents" in said
    assert not hub.requests


def test_no_network_is_said_once_and_is_no_failure(fieldmark, project, no_network):
    said = fieldmark("models", project.path, "--seq2seq", "modles/t5").stderr
    assert said.count("cannot be reached") == 1
    assert "modles/t5 is no folder here, and is remembered unchecked" in said
    assert not shelf(project.path, "question").in_use


@pytest.mark.parametrize(("status", "words"), [(200, "cannot be reached"), (403, "a proxy before it")])
def test_a_login_page_or_a_proxy_in_the_way_is_no_failure_either(fieldmark, keyed, hub, status, words):
    hub.status = status
    assert words in fieldmark("models", keyed).stderr


def test_lilt_and_a_text_model_are_remembered_until_the_default_is_asked_for(fieldmark, keyed, hub):
    hub.repositories |= {"some/lilt": repository("lilt"), "some/bertimbau": repository("bert")}

    fieldmark("models", keyed, "--layout", "https://huggingface.co/some/lilt", "--text", "some/bertimbau")

    assert set(hub.downloads()) == {"some/lilt", "some/bertimbau"}
    assert chosen(keyed, "layout") == ["some/lilt", "some/bertimbau"]
    fieldmark("models", keyed, "--layout", "Default")
    assert chosen(keyed, "layout") == [LAYOUT]


def test_folders_beside_the_project_move_with_it_and_its_training_goes_on(
    fieldmark, keyed, hub, without_torch, tmp_path
):
    office = tmp_path / "office"
    for folder, name in ("own", LAYOUT), ("asked", QUESTION):
        put(office / folder, hub.repositories[name])
    path = keyed.rename(office / keyed.name)
    fieldmark("models", path, "--layout", "office/own", "--question", "office/asked")
    for number in range(2):
        (office / f"crash {number}").touch()
    fieldmark("train", path, code=1)

    moved = office.rename(tmp_path / "moved").resolve()
    path = moved / keyed.name

    assert "Going on with training" in fieldmark("train", path).stderr
    assert chosen(path, "layout") == [str(moved / "own")]
    with Project.open(path) as project:
        assert in_use(project).models["question"] == moved / "asked"


def test_a_model_of_which_another_program_fetched_only_the_weights_gets_its_tokenizer(fieldmark, keyed, hub):
    snapshot = Path(os.environ["HF_HOME"], "hub", f"models--{LAYOUT.replace('/', '--')}", "snapshots", COMMIT)
    put(snapshot, hub.repositories[LAYOUT], NEEDED - {"tokenizer.json"})

    fieldmark("models", keyed)

    assert hub.downloads() == {LAYOUT: {"tokenizer.json"}}


@pytest.mark.parametrize(
    ("option", "name", "words"),
    [
        ("--layout", "no/such-model", "neither a folder nor a model"),
        ("--layout", "./no/such/folder", "There is no folder"),
        ("--layout", ".", "has no config.json"),
        ("--layout", "pile.fieldmark", "is a file"),
        ("--layout", "only/layout", "Name a text model to join it to"),
        ("--layout", "only/pickles", "has no model.safetensors"),
        ("--question", SEQ2SEQ, "is not a model trained for extractive question answering"),
        ("--text", "some/bert", "Only LiLT can be joined"),
    ],
)
def test_a_wrong_model_is_refused_before_any_download_and_changes_nothing(fieldmark, keyed, hub, option, name, words):
    pickles = {file: content for file, content in repository("layoutlm").items() if file != "model.safetensors"}
    flow = {file: content for file, content in repository("lilt").items() if file != "tokenizer.json"}
    hub.repositories |= {"only/pickles": pickles, "only/layout": flow, "some/bert": repository("bert")}
    hub.repositories[SEQ2SEQ] = repository("t5", architectures=["T5ForConditionalGeneration"])

    assert words in fieldmark("models", keyed, option, name, code=2).stderr

    assert not hub.downloads()
    assert chosen(keyed, "layout") + chosen(keyed, "question") == [LAYOUT, QUESTION]


def test_a_cache_that_cannot_be_written_is_named(fieldmark, keyed, hub, tmp_path, monkeypatch):
    (tmp_path / "a file").touch()
    monkeypatch.setenv("HF_HOME", str(tmp_path / "a file"))
    assert "cannot be stored in" in fieldmark("models", keyed, code=1).stderr
