from contextlib import closing

import pytest

from fieldmark.review.workers.cluster import caller
from tests.cli.conftest import fieldmark  # noqa: F401
from tests.cluster.farm import Farm


@pytest.fixture(autouse=True)
def patience(monkeypatch):
    """On a loaded machine, no time limit is to run out but the one that a test is about."""
    for limit in ("SECONDS_TO_CONNECT", "SECONDS_TO_A_WORKER", "SECONDS_SILENT", "SECONDS_UNMANNED"):
        monkeypatch.setattr(caller, limit, 120)


@pytest.fixture(scope="module")
def farm(tmp_path_factory):
    """Two workers. The first is as Dask makes them by default: with threads, in a daemon process of a nanny."""
    with closing(Farm(tmp_path_factory)) as farm:
        farm.hire("--nthreads", "2")
        farm.hire()
        yield farm


@pytest.fixture
def own_farm(tmp_path_factory):
    """A scheduler without workers, for a test to ruin."""
    with closing(Farm(tmp_path_factory)) as farm:
        yield farm
