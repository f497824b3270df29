"""The way in to a cluster. It is the only module of this package that loads without Dask."""

import sys
from importlib.util import find_spec
from typing import TYPE_CHECKING

from fieldmark.extraction.errors import FieldmarkError, WrongCallError

if TYPE_CHECKING:
    from fieldmark.review.workers.cluster.caller import Cluster


class ClusterError(FieldmarkError):
    """The cluster cannot be used, for which no document is to blame."""


def connect(address: str, bytes_each: int, most_bytes: int | None = None) -> "Cluster":
    """An executor like `Pool`, whose processes run on the workers of the Dask scheduler at `address`.

    Each worker starts as many as it has `room_for`, at `bytes_each`.
    """
    if getattr(sys, "frozen", False):
        raise WrongCallError(
            "The desktop build cannot use a cluster. Leave out --cluster, or install Fieldmark with pip, as on the "
            "cluster's machines."
        )
    if not find_spec("distributed"):
        raise WrongCallError(
            "--cluster needs Dask, which is not installed. In Fieldmark's folder, run "
            '`pip install -c constraints.txt ".[cluster]"`.'
        )
    from fieldmark.review.workers.cluster.caller import Cluster

    return Cluster(address, bytes_each, most_bytes)
