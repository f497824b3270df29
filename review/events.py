"""What the background reports. Events arrive on its threads, as soon as they happen."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from fieldmark.extraction.answers import TablePrediction

if TYPE_CHECKING:
    from fieldmark.extraction.reading.rendering import Picture
    from fieldmark.review.pictures import View


@dataclass(frozen=True)
class Added:
    """Files are stored, and stand in the queue as unread documents."""

    documents: tuple[int, ...]
    already: tuple[str, ...] = ()
    """The names of files that the project held before."""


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
class Learning:
    """Learning has begun."""


@dataclass(frozen=True)
class Learned:
    documents: int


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
    view: "View"
    picture: "Picture"


@dataclass(frozen=True)
class NotRendered:
    view: "View"
    message: str
    needs_password: bool = False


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
    | Learning
    | Learned
    | Predicted
    | RowsFollowed
    | Rendered
    | NotRendered
    | ChangedElsewhere
    | Failed
)
