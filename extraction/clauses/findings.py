"""What checking a contract gives. Light enough for any process to import."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from fieldmark.extraction.geometry import Place

SHOWN = 0.5
"""Findings that score less are shown only on request."""
EXAMPLES = 5
"""How many of the contracts that hold a wording are named."""


class Kind(StrEnum):
    UNUSUAL = "unusual"
    REWORDED = "reworded"
    MISSING = "missing"


class Change(NamedTuple):
    """A piece of a word diff. Words that do not differ, and names, dates and the like, are the same on both sides."""

    here: str
    """Empty where the contract leaves out words."""
    usual: str
    """Empty where the contract adds words."""
    places: tuple[Place, ...] = ()
    """Of `here`, where it differs."""

    @property
    def differs(self) -> bool:
        return self.here != self.usual


class Source(NamedTuple):
    """Where another contract holds a wording."""

    contract: int
    """The number under which it was added to the reference."""
    places: tuple[Place, ...]
    approved: bool = False


@dataclass(frozen=True)
class Usual:
    """The known wording that a finding is measured against."""

    text: str
    count: int
    """How many other contracts word it that way."""
    sources: tuple[Source, ...]
    """Up to `EXAMPLES` of them, approved ones first."""


@dataclass(frozen=True)
class Finding:
    kind: Kind
    score: float
    """From 0 to 1. Higher is more suspect."""
    key: str
    """The same for the same finding on any contract, whatever its names, dates, numbering and layout."""
    text: str
    """The sentence as printed, without its number. For a missing clause, the wording that is missing."""
    places: tuple[Place, ...]
    """One box a line. For a missing clause, one thin box across the column, where it would stand."""
    reason: str
    """One sentence for the reader."""
    chapter: str = ""
    """The heading that it stands under, or would."""
    suggestion: str = ""
    """The usual wording, with this contract's own names and dates where they are known. Empty if unusual."""
    usual: Usual | None = None
    """For an unusual sentence, the nearest known one, if any is near enough to be worth a look."""
    diff: tuple[Change, ...] = ()
    """From `text` to `usual`. Either side's pieces, joined by spaces, give its sentence. Empty if missing."""
    turns_meaning: bool = False

    @property
    def page(self) -> int:
        return self.places[0].page

    @property
    def shown(self) -> bool:
        return self.score >= SHOWN


@dataclass(frozen=True)
class Sentence:
    text: str
    places: tuple[Place, ...]
    score: float
    """How unusual it is, from 0 to 1: that of its finding if it has one."""
    count: int
    """How many other contracts word it this way."""
    key: str
    """That of its finding, if it has one."""


@dataclass(frozen=True)
class Checked:
    keywords: tuple[str, ...]
    """A few words that describe its kind of contract."""
    alike: int
    """How many contracts it was compared with."""
    too_few: bool
    """Too few contracts are like it to tell what is usual, so that there are no findings and no scores."""
    summary: str
    """One sentence for the reader: what it was compared with, or why it was not."""
    sentences: tuple[Sentence, ...]
    """In reading order, without headers, footers, headings and signature lines."""
    findings: tuple[Finding, ...]
    """The most suspect first, with those that are not `shown` by default at the end."""
