from tests.project.conftest import orders
from tests.window.conftest import pytest_itemcollected, sit

__all__ = ["orders", "pytest_itemcollected", "sit"]
