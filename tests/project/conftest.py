import pytest

from fieldmark.review.project import Project
from tests.project.piles import SCHEMA


@pytest.fixture
def orders(tmp_path):
    with Project.create(tmp_path / "orders.fieldmark", SCHEMA) as project:
        yield project
