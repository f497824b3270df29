"""Reads fields from a pile of documents, and learns from each one that is confirmed.

    with fieldmark.open("march.fieldmark") as project:
        project.add("scans")
        project.extract()
        rows = list(project.rows())

The names in `__all__` are the API. The subpackages may change in any release.
"""

# This file is installed as fieldmark/__init__.py. Every command and every worker passes through it, so the API is
# imported only when one of its names is asked for.

# ruff: noqa: F403, F405

from typing import TYPE_CHECKING

__all__ = [
    "Batch",
    "Document",
    "FieldmarkError",
    "Finding",
    "Measure",
    "Page",
    "Place",
    "Project",
    "RefusedError",
    "Report",
    "Value",
    "Word",
    "WrongCallError",
    "new",
    "open",
    "read",
]

if TYPE_CHECKING:
    from fieldmark.app.api import *
else:

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from fieldmark.app import api

        return getattr(api, name)

    def __dir__():
        return __all__
