import shutil

import pytest

from fieldmark.review.project import Project
from tests.cli.conftest import fieldmark
from tests.project.piles import SCHEMA, predicted, put
from tests.window.conftest import _bills, bills, pytest_itemcollected, sit
from tests.window.piles import make_pile, typeset

__all__ = ["_bills", "bills", "fieldmark", "pytest_itemcollected", "sit"]

SLIP_FIELDS = """
locale = "en_GB"
rules = ["total > 0"]
[fields]
number = { type = "code" }
total = { type = "amount" }
"""
SLIPS = 18


@pytest.fixture
def orders(tmp_path):
    """p.fieldmark in the test's folder, with 1.pdf to 4.pdf predicted, and the first two confirmed."""
    with Project.create(tmp_path / "p.fieldmark", SCHEMA) as project:
        for n in range(1, 5):
            record = predicted(project, put(project, f"{n}.pdf"))
            if n < 3:
                project.decisions.decide(record, confirm=True)
        yield project


@pytest.fixture(scope="session")
def _slips(tmp_path_factory):
    folder = tmp_path_factory.mktemp("slips")
    lines = {
        n: [f"Number S-{n:02}", f"Total {100 + n}.00", f"Paid {200 + n}.00", "Due -1.00"] for n in range(1, SLIPS + 1)
    }
    return make_pile(folder, SLIP_FIELDS, [typeset(folder / f"{n:02}.pdf", lines[n]) for n in lines])


@pytest.fixture
def slips(_slips, tmp_path):
    """01.pdf and so on, read but not predicted. The nth has the id n."""
    return shutil.copy(_slips, tmp_path / "slips.fieldmark")
