import shutil

import pytest

from fieldmark.extraction.fields import Schema
from fieldmark.resources import SAMPLES
from fieldmark.review.adding.adding import add_files, store_files
from fieldmark.review.project import Project
from tests.cli.conftest import fieldmark  # noqa: F401
from tests.window.conftest import pytest_itemcollected, sit  # noqa: F401

CONTRACTS = SAMPLES / "contracts"


@pytest.fixture(scope="session")
def _contracts(tmp_path_factory):
    with Project.create(tmp_path_factory.mktemp("contracts") / "c.fieldmark", Schema("Contracts", "en_GB")) as project:
        list(store_files(project, [CONTRACTS / "reference"], reference=True))
        add_files(project, [CONTRACTS / "documents"])
    return project.path


@pytest.fixture
def contracts(_contracts, tmp_path):
    """The path of a project without fields that holds the demo's contracts, read."""
    return shutil.copy(_contracts, tmp_path / "c.fieldmark")
