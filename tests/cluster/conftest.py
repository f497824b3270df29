from contextlib import closing

import pytest

from tests.cli.conftest import fieldmark  # noqa: F401
from tests.cluster.farm import Farm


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
