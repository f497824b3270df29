"""What was read from a file: pages of words, and places on them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from fieldmark.app.api.arguments import OnMessage, PathLike, as_path
from fieldmark.extraction import document, geometry
from fieldmark.extraction.reading.scripts import illegible

Box = tuple[float, float, float, float]


class Place(NamedTuple):
    """A box on a document's page."""

    page: int
    """From 1."""
    box: Box
    """Left, top, right and bottom, in fractions of the page as a viewer shows it."""


class Word(NamedTuple):
    """A word, or a tick box as ☒ or ☐."""

    text: str
    box: Box
    line: int
    """Counts through the page, from 0."""
    block: int
    """Counts through the page, from 0. A block is a paragraph, an address or a cell."""
    confidence: float
    """OCR's, and 1 for the text that a PDF holds."""


@dataclass(frozen=True)
class Page:
    """One page's words, in reading order."""

    number: int
    """From 1."""
    width: float
    """In points, as a viewer shows the page."""
    height: float
    scanned: bool
    angle: float
    """Degrees by which the text is turned clockwise from upright."""
    illegible: bool
    """Much of it could not be made out."""
    text: str = field(repr=False)
    words: tuple[Word, ...] = field(repr=False)


def read(file: PathLike, *, password: str | None = None, on_message: OnMessage | None = None) -> list[Page]:
    """Reads a PDF, a picture or a Word file without a project, as `fieldmark text` does."""
    from fieldmark.resources.presets import user_locale
    from fieldmark.review.adding.adding import document_name, read_alone

    path, locale = as_path(file), user_locale()
    pages, say = pages_of(read_alone(path, password, locale)), on_message or (lambda message: None)
    if numbers := [index for index, page in enumerate(pages) if page.illegible]:
        say(illegible(document_name(path), numbers, locale))
    elif not any(page.words for page in pages):
        say(f"No text was found in {document_name(path)}. If it is not blank, scan it again at 200 dpi or more.")
    return pages


def pages_of(pages: Iterable[document.Page]) -> list[Page]:
    return [_page(number, page) for number, page in enumerate(pages, 1)]


def places_of(places: Iterable[geometry.Place]) -> tuple[Place, ...]:
    return tuple(Place(page + 1, box[:]) for page, box in places)  # A slice of a named tuple is a plain one.


def _page(number: int, page: document.Page) -> Page:
    words = tuple(Word(word.text, word.box[:], word.line, word.block, word.confidence) for word in page.words)
    text = document.Document("", (page,)).text
    return Page(number, page.width, page.height, page.scanned, page.angle, page.illegible, text, words)
