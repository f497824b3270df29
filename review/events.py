"""What the background reports. Events arrive on its threads, as soon as they happen."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from fieldmark.extraction.answers import TablePrediction
from fieldmark.extraction.clauses.findings import Checked
from fieldmark.extraction.geometry import Box
from fieldmark.extraction.reading.picture import Picture
from fieldmark.review.documents.queue import Listing


class View(NamedTuple):
    """A page of a document, or a part of it, with the whole page `width` pixels wide."""

    document: int
    page: int
    width: int
    clip: Box | None = None


@dataclass(frozen=True)
class Added:
    """Files are stored, and stand in the queue as unread documents."""

    documents: tuple[int, ...]
    already: tuple[str, ...] = ()
    """The names of files that the project held before."""
    renamed: tuple[tuple[str, str], ...] = ()
    """Files whose name was taken by other bytes, and the names that they got instead."""
    skipped: tuple[str, ...] = ()
    """Files in folders that are of no kind that Fieldmark reads."""
    approved: tuple[str, ...] = ()
    """Files that the project held before, and that have now left the queue to be reference contracts."""
    replaced: tuple[int, ...] = ()
    """Documents that are gone, because they were only the start of files that have now come in whole."""


@dataclass(frozen=True)
class Read:
    documents: tuple[int, ...]
    done: int
    total: int
    """Files finished and files in all, since reading last stood still."""


@dataclass(frozen=True)
class Refused:
    """A file could not be stored or read."""

    message: str
    document: int | None = None
    needs_password: bool = False


@dataclass(frozen=True)
class Warned:
    """Nothing was refused, but a part of the work was left out."""

    message: str


@dataclass(frozen=True)
class Learning:
    """Learning has begun."""


@dataclass(frozen=True)
class Learned:
    confirmed: int
    begun: int
    """Documents that are still to review, and whose settled values were learned."""


@dataclass(frozen=True)
class Predicted:
    """New predictions are stored, and some of these documents may have been accepted."""

    documents: tuple[int, ...]
    waiting: int
    """Documents that are still to be predicted from all that is learned."""


@dataclass(frozen=True)
class RowsFollowed:
    document: int
    revision: int
    """Of the record that was asked about."""
    table: str
    prediction: TablePrediction


@dataclass(frozen=True)
class Rendered:
    view: View
    picture: Picture


@dataclass(frozen=True)
class NotRendered:
    view: View
    message: str
    needs_password: bool = False


@dataclass(frozen=True)
class Listed:
    listing: Listing


@dataclass(frozen=True)
class Comparing:
    """So many of the contracts are in the reference."""

    done: int
    total: int


@dataclass(frozen=True)
class ClausesChecked:
    document: int
    edition: int
    checked: Checked | None
    """None if checking failed."""


@dataclass(frozen=True)
class Watching:
    """How things stand in the watched folder."""

    folder: Path
    reachable: bool = True
    waiting: int = 0
    """Files that are not yet known to be fully written."""


@dataclass(frozen=True)
class ChangedElsewhere:
    """Another window or the command line wrote to the project file."""


@dataclass(frozen=True)
class Failed:
    """Background work stopped, as on a full disk. It is tried again at the next request."""

    message: str


Event = (
    Added
    | Read
    | Refused
    | Warned
    | Learning
    | Learned
    | Predicted
    | RowsFollowed
    | Rendered
    | NotRendered
    | Listed
    | Comparing
    | ClausesChecked
    | Watching
    | ChangedElsewhere
    | Failed
)
Report = Callable[[Event], None]
