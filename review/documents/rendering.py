"""Opens a project's original file to draw its pages. Call it only in a worker: it loads PyMuPDF."""

from contextlib import closing
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from fieldmark.review.documents.files import Files
from fieldmark.review.storage.store import Store

if TYPE_CHECKING:
    from fieldmark.extraction.reading.rendering import Renderer

SECONDS_A_PICTURE = 30
"""After that, drawing is taken to hang."""


@lru_cache(maxsize=3)
def renderer_of(project: Path, file: int, password: str | None) -> "Renderer":
    from fieldmark.extraction.reading.rendering import Renderer

    with closing(Store(project)) as store:
        source = Files(store).source(file)
    return Renderer(*source, password)
