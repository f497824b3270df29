"""What an engine does: learn from lessons, and put values on a ballot with its evidence for each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from fieldmark.extraction.answers import Example
from fieldmark.extraction.document import Document
from fieldmark.extraction.fields import Field
from fieldmark.extraction.study.study import Study

ABSENT = ""
"""The key of "not on this document", which every ballot has."""

FOLDS = 5


@dataclass(frozen=True, eq=False)
class Lesson:
    """An example as the engines get it. It stays the same object for as long as the example does not change."""

    example: Example
    fold: int
    """An engine that must be fitted leaves out the whole fold to answer for one of its lessons."""

    @property
    def key(self) -> str:
        return self.example.document.key


@dataclass
class Option:
    candidate: int | None = None
    """Where it stands, among the field's candidates."""
    spelling: str | None = None
    """Its canonical form, where that is not the candidate's own."""
    evidence: dict[str, float] = field(default_factory=dict)
    guide: str | None = None


Ballot = dict[str, Option]
"""The options for one field on one document, by `key_of` their value."""


class Engine(Protocol):
    @property
    def trust(self) -> Mapping[str, float]:
        """The weight of each kind of evidence that the engine gives, until the combiner has learned better."""

    def learn(self, lessons: Sequence[Lesson], pile: Sequence[Document]) -> None: ...

    def propose(self, study: Study, field: Field, ballot: Ballot) -> None:
        """Add options, and evidence to those already there. Never use what the document's own lesson says."""
