import pytest

from tests.cli.conftest import fieldmark
from tests.window.conftest import pytest_itemcollected, sit

__all__ = ["fieldmark", "pytest_itemcollected", "sit"]


@pytest.fixture
def datasets(tmp_path, monkeypatch):
    """Offline. Both libraries read the environment only once, which may have been in another test."""
    import datasets

    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")
    return datasets
