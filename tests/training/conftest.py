import shutil

import pytest

from fieldmark.extraction.fields_file import read_fields_file
from fieldmark.extraction.neural.kinds import FEWEST, ROLES
from fieldmark.review.adding.adding import add_files
from fieldmark.review.documents.models_folder import ModelsFolder
from fieldmark.review.project import Project
from fieldmark.review.spreadsheets.importing import import_values
from fieldmark.review.training import jobs
from tests.cli.conftest import fieldmark
from tests.samples import invoice_lines, invoice_values, make_pdf
from tests.training import stand_ins
from tests.training.hub import Hub, repository
from tests.window.conftest import pytest_itemcollected, sit
from tests.window.piles import make_pile, typeset

__all__ = ["fieldmark", "pytest_itemcollected", "sit"]

CONFIRMED = FEWEST + 1
LAYOUT, SEQ2SEQ, QUESTION = (ROLES[role].default for role in ("layout", "seq2seq", "question"))
DEED = [
    "This agreement is made between the seller and the buyer who are named below,",
    "and it is governed by the laws of Portwick, whose courts alone may hear any claim",
    "that arises from it. Each party keeps secret all that it learns from the other, and",
    "gives back every paper that it was lent as soon as the other party asks for it.",
]


@pytest.fixture
def hub(monkeypatch):
    answering = repository("roberta", architectures=["RobertaForQuestionAnswering"])
    with Hub({LAYOUT: repository("layoutlm"), SEQ2SEQ: repository("t5"), QUESTION: answering}) as hub:
        monkeypatch.setenv("HF_ENDPOINT", hub.address)
        monkeypatch.delenv("HF_HUB_OFFLINE")
        yield hub
        hub.shutdown()


@pytest.fixture
def no_network(monkeypatch):
    """The hub's address is then the closed port that all tests have."""
    monkeypatch.delenv("HF_HUB_OFFLINE")


@pytest.fixture
def without_torch(monkeypatch):
    for name in ("train", "compare", "devices"):
        monkeypatch.setattr(jobs, name, getattr(stand_ins, name))


@pytest.fixture(scope="session")
def _keyed(tmp_path_factory, fields_file):
    folder = tmp_path_factory.mktemp("keyed")
    files = [make_pdf(folder / f"invoice-{n}.pdf", invoice_lines(n)) for n in range(CONFIRMED + 2)]
    rows = [["file", *invoice_values(0)], *([files[n].name, *invoice_values(n).values()] for n in range(CONFIRMED))]
    (folder / "keyed.csv").write_text("\n".join(map(",".join, rows)))
    with Project.create(folder / "pile.fieldmark", read_fields_file(fields_file)) as project:
        add_files(project, files)
        import_values(project, folder / "keyed.csv")
    return project.path


@pytest.fixture
def keyed(_keyed, tmp_path):
    """Enough confirmed invoices to train on, and two to review. The nth has the id n + 1."""
    return shutil.copy(_keyed, tmp_path / _keyed.name)


@pytest.fixture(scope="session")
def _deeds(tmp_path_factory):
    folder = tmp_path_factory.mktemp("deeds")
    files = [typeset(folder / f"{name}.pdf", [*DEED, f"It is the deed of {name}."]) for name in "ab"]
    return make_pile(folder, '[fields]\nlaw = { type = "text" }', files)


@pytest.fixture
def deeds(_deeds, tmp_path):
    return shutil.copy(_deeds, tmp_path / _deeds.name)


def shelf(path, kind="layout"):
    with Project.open(path) as project:
        return ModelsFolder(project.store).shelf(kind)


def trained(path):
    """The folders of models beside a project."""
    return sorted(path.parent.glob(f"{path.name}-models/*/*/"))


def lesson(path):
    with Project.open(path) as project:
        return project.lessons.latest
