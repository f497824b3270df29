import pytest
from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from fieldmark.review.training import offers
from tests.training.conftest import CONFIRMED, LAYOUT, QUESTION, shelf, trained
from tests.training.test_train import runs
from tests.window.clerk import LEFT, pressing, typing

pytestmark = pytest.mark.usefixtures("without_torch")


@pytest.fixture(autouse=True)
def soon_enough(monkeypatch):
    monkeypatch.setattr(offers, "ENOUGH", CONFIRMED)
    monkeypatch.setattr("fieldmark.app.window.training.strips.BETWEEN_LOOKS", 10)


@pytest.fixture
def unhurried(keyed, monkeypatch):
    """The learning process stays idle, and so never meets what the stand-ins leave for a model."""
    monkeypatch.setattr("fieldmark.review.background.learner.Learner._step", lambda self: False)
    return keyed


def answer(clerk, words, button="go_on"):
    strip = clerk.bench.training_note
    clerk.wait(lambda: strip.isVisible() and words in strip.text.text())
    QTest.mouseClick(getattr(strip, button), LEFT)


def start_training(clerk):
    answer(clerk, f"With {CONFIRMED} documents confirmed")
    answer(clerk, f"downloads 3 MB from the Hugging Face hub: {LAYOUT}")


def wait_for_training(clerk):
    progress = clerk.bench.training_progress
    clerk.wait(lambda: progress.isVisible() and progress.bar.value() == 400)
    assert progress.text.text() == "Training on the processor, about 5 minutes left"


def test_not_now_is_remembered_until_twice_as_much_is_confirmed(sit, unhurried, hub, monkeypatch):
    clerk = sit(unhurried)
    answer(clerk, "may save you fixes", "away")
    project = clerk.desk.project
    clerk.wait(lambda: project.settings.get("offers declined"))
    later = offers.Offers(project, offers.Pile(project))

    assert not hub.requests
    assert later.due() is None
    project.settings.set("offers declined", {"layout": CONFIRMED // 2})
    assert later.due() == ("layout", CONFIRMED)


def test_she_works_on_while_it_trains_and_it_goes_on_when_she_reopens(sit, unhurried, hub, tmp_path):
    (tmp_path / "hold").touch()
    clerk = sit(unhurried)
    start_training(clerk)
    wait_for_training(clerk)
    clerk.type("A-1")
    clerk.press("Return")
    assert clerk.values()["invoice_number"] == ("A-1", "fixed")

    clerk.press("Ctrl+W")
    (tmp_path / "hold").unlink()
    clerk.open_project(unhurried)

    answer(clerk, "5 of 24 values needed a fix before, and 2 with the new model. It is now in use.", "away")
    assert [runs(folder) for folder in trained(unhurried)] == [[CONFIRMED, CONFIRMED + 1]]


def test_a_stopped_training_waits_for_her_and_the_dialog_goes_on_goes_back_and_sets_the_device(
    sit, unhurried, hub, tmp_path
):
    (tmp_path / "hold").touch()
    clerk = sit(unhurried)
    start_training(clerk)
    wait_for_training(clerk)
    QTest.mouseClick(clerk.bench.training_progress.cancel, LEFT)
    answer(clerk, "Training has stopped", "away")
    assert shelf(unhurried).unfinished.paused
    (tmp_path / "hold").unlink()

    def work(dialog):
        card = dialog.cards["layout"]
        clerk.wait(dialog.device.isEnabled)
        assert [kind for kind, one in dialog.cards.items() if one.isVisible()] == ["layout"]
        assert card.source.text() == f"{LAYOUT} · 3 MB, on this computer"
        assert dialog.device.currentText() == "The quickest here: the processor"
        QTest.keyClicks(dialog.device, "The p")
        pressing("Go on training")(dialog)
        clerk.wait(card.back.isVisible)
        assert "5 of 24 values" in card.result.text()
        assert card.back.text() == "Stop using it"
        QTest.mouseClick(card.back, LEFT)
        clerk.wait(card.forward.isVisible)
        assert card.standing.text() == "None is in use."
        dialog.accept()

    clerk.through_dialogs("Ctrl+Shift+L", work)

    assert clerk.bench.training.trainer.choices.device == "cpu"
    assert shelf(unhurried).versions and not shelf(unhurried).in_use


def test_a_document_that_is_removed_during_training_is_not_learned(sit, unhurried, hub, tmp_path):
    (tmp_path / "hold").touch()
    clerk = sit(unhurried)
    start_training(clerk)
    wait_for_training(clerk)
    [first] = trained(unhurried)
    clerk.desk.open(1)

    def agree(dialog):
        assert "A trained model has learned from it, and is deleted too." in dialog.text()
        pressing("Remove it")(dialog)

    clerk.through_dialogs("remove", agree)
    clerk.wait(lambda: not first.exists())
    (tmp_path / "hold").unlink()

    answer(clerk, "It is now in use.", "away")
    assert [runs(folder) for folder in trained(unhurried)] == [[CONFIRMED - 1]]


def test_prose_is_offered_the_question_model_which_is_downloaded_only_when_she_agrees(sit, deeds, hub, monkeypatch):
    monkeypatch.setattr("fieldmark.review.background.learner.Learner._step", lambda self: False)
    clerk = sit(deeds)
    answer(clerk, "These documents are prose")
    clerk.wait(lambda: "downloads 3 MB" in clerk.bench.training_note.text.text())
    assert not hub.downloads()

    answer(clerk, QUESTION)

    answer(clerk, "is now in use", "away")
    assert set(hub.downloads()) == {QUESTION}
    assert shelf(deeds, "question").in_use


def test_an_offer_that_finds_no_network_says_so_and_is_not_made_again(sit, unhurried, no_network):
    clerk = sit(unhurried)
    answer(clerk, "may save you fixes")
    answer(clerk, "cannot be reached", "away")
    trainer = clerk.bench.training.trainer
    trainer.look_for_offer()
    trainer.make_survey()

    clerk.wait(lambda: trainer.survey)

    assert not clerk.bench.training_note.isVisible()


def test_a_hub_that_is_down_and_a_wrong_name_are_said_in_the_dialog(sit, unhurried, hub):
    clerk = sit(unhurried)

    def work(dialog):
        clerk.wait(dialog.cards["layout"].isVisible)
        hub.status = 503
        QTest.mouseClick(dialog.cards["layout"].train, LEFT)
        clerk.wait(lambda: "cannot be reached" in dialog.note.text.text())
        hub.status = None
        QTimer.singleShot(0, lambda: typing("no/such-model")(QApplication.activeModalWidget()))
        QTest.mouseClick(dialog.cards["layout"].change, LEFT)
        clerk.wait(lambda: "no/such-model is neither a folder nor a model" in dialog.note.text.text())
        dialog.accept()

    clerk.through_dialogs("learning", work)
    assert clerk.bench.training.trainer.choices.name("layout") == LAYOUT
