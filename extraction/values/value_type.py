"""What every field type provides, and what it is given."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from fieldmark.extraction.fields import Field


@dataclass(frozen=True)
class Conventions:
    """How one document settles what its values leave open."""

    locale: str
    day_first: bool
    """03/04/2027 is in April."""
    year_first: bool
    """27/04/03 is in 2027."""
    decimal: str
    """The mark that makes 1.234 or 1,234 less than two. Empty where both mark thousands."""
    year: int | None = None
    """The year of a date that is printed without one."""


class Found(NamedTuple):
    """A stretch of text that can be read as a value."""

    start: int
    end: int
    canonical: str


def _nowhere(field: Field, text: str, conventions: Conventions) -> Iterable[Found]:
    return ()


@dataclass(frozen=True, kw_only=True)
class ValueType:
    label: str
    """Its name in the field editor."""
    about: str
    """What it is for, as a sentence under that name."""
    read: Callable[[Field, str, Conventions], str | None]
    """The canonical form of a tidied text that is one value and nothing else."""
    expects: Callable[[Field, Conventions], str]
    """What `read` takes, to end the sentence "This field takes ..."."""
    find: Callable[[Field, str, Conventions], Iterable[Found]] = _nowhere
    identity: Callable[[str], Hashable] = str
    """Is equal for two canonical forms of the same value."""
    trim: Callable[[str], str] = str
    """Takes off what a selection on the page brings along, for a type that would read anything."""
