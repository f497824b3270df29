"""What callers hand in."""

import os
from collections.abc import Callable, Collection, Iterable
from pathlib import Path

from fieldmark.extraction.errors import WrongCallError

PathLike = str | os.PathLike[str]
OnMessage = Callable[[str], object]
OnProgress = Callable[[str, int, int | None], object]
"""Is told what is going on, how much of it is done, and how much there is, if that is known."""


def as_path(given: PathLike) -> Path:
    if given == "":  # As a path it would be the current folder, with all that is in it.
        raise WrongCallError("The name of a file or folder is empty. Give one, or a dot for the current folder.")
    path = Path(given)
    return path.expanduser() if path.parts[:1] == ("~",) else path


def as_paths(given: Iterable[PathLike | Iterable[PathLike]]) -> list[Path]:
    return [as_path(path) for one in given for path in ([one] if isinstance(one, str | os.PathLike) else one)]


def one_of(known: Collection[str], given: str, what: str) -> str:
    """The known name that is meant, in whatever case, and with spaces, hyphens or underscores."""
    if given in known:
        return given
    for name in known:
        if _words(name) == _words(str(given)):
            return name
    remedy = f"Use one of {', '.join(known)}." if known else "This project has none."
    raise WrongCallError(f'There is no {what} "{given}". {remedy}')


def _words(name: str) -> list[str]:
    return name.casefold().replace("_", " ").replace("-", " ").split()
