from tests.window.conftest import _bills, bills, pytest_itemcollected, sit  # noqa: F401
