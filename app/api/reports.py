"""What the calls on a project give back."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Literal

from fieldmark.app.api.pages import Place
from fieldmark.extraction.errors import FieldmarkError


@dataclass(frozen=True)
class Finding:
    """An unusual, reworded or missing clause."""

    file: str
    page: int
    """From 1. For a missing clause, where it would stand."""
    kind: str
    """`unusual`, `reworded` or `missing`."""
    score: float
    """From 0 to 1. Higher is more suspect."""
    text: str
    suggestion: str
    """The usual wording, or the wording that is missing."""
    reason: str
    places: tuple[Place, ...] = field(repr=False)


@dataclass(frozen=True)
class Batch:
    """An earlier export."""

    number: int
    at: datetime
    who: str
    kind: Literal["all", "new", "changed"]
    documents: int
    path: Path
    interrupted: bool
    """It is not known whether its file was ever in place."""


@dataclass(frozen=True)
class Report:
    """What a call did. Printed, it gives what the command would have said."""

    documents: int
    """How many were added, imported, predicted, learned from, exported or checked."""
    messages: tuple[str, ...]
    refused: tuple[str, ...]
    """Those of the messages that tell of something refused."""
    files: tuple[Path, ...]
    """The files and folders that were written."""
    findings: tuple[Finding, ...] = field(repr=False)
    """Only `clauses` has any."""

    def __str__(self) -> str:
        return "\n".join(self.messages)


class RefusedError(FieldmarkError):
    """Some files or rows were refused. The rest is done and kept, and `report` tells of both."""

    def __init__(self, report: Report) -> None:
        super().__init__(report)
        self.report = report

    def __str__(self) -> str:
        return "\n".join(self.report.refused)
