"""Values, what is predicted about them, and what is known."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from fieldmark.extraction.document import Document
from fieldmark.extraction.geometry import Place

SURE = 0.98
"""The confidence from which a value needs no look."""
MOST_EXAMPLES = 400
"""Only the latest examples are learned from, which bounds the time and memory that learning takes."""
MOST_PILE = 300
"""So many unconfirmed documents are enough to tell a form's own words from its values."""


@dataclass(frozen=True)
class Value:
    canonical: str
    """As it is exported. A measure is its number, a space and its unit."""
    printed: str = ""
    places: tuple[Place, ...] = ()
    """One for each line of the printed text. Empty only when a person gave a value that is not on the page."""
    source: Literal["page", "typed", "list"] = "page"


Answer = tuple[Value, ...]
"""A field's values on one document: none when it is not there, and several only for a `many` field."""

Row = Mapping[str, Answer]
"""A table's row by column. A column that is left out is not known."""


@dataclass(frozen=True)
class Prediction:
    answer: Answer
    confidence: float
    """The probability that the answer is right."""
    others: tuple[Value, ...] = ()
    """Other readings, likeliest first."""
    reasons: tuple[str, ...] = ()
    """Why it was chosen or doubted, in a clerk's words."""
    guide: str | None = None
    """The key of the confirmed document that showed where to look."""


@dataclass(frozen=True)
class TablePrediction:
    rows: tuple[Mapping[str, Prediction], ...]
    """Each has every column."""
    confidence: float
    """The probability that no row is missing and none is too many."""


@dataclass(frozen=True)
class Extraction:
    """All that is predicted for one document."""

    fields: Mapping[str, Prediction]
    tables: Mapping[str, TablePrediction] = field(default_factory=dict)
    layout: str | None = None
    """Shared by documents that look alike."""
    novelty: float = 1.0
    """From 0, for a layout like a confirmed document's, to 1, for one never seen."""


@dataclass(frozen=True)
class Example:
    """What people have settled on one document. A field or table that is left out is not known."""

    document: Document
    fields: Mapping[str, Answer]
    tables: Mapping[str, tuple[Row, ...]] = field(default_factory=dict)
    passed: frozenset[str] = frozenset()
    """Fields and tables that were confirmed without a look. They teach, but do not calibrate confidence."""
