"""Reading a file in parts, so that a long scan is spread over the cores and is not begun again after a break."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from fieldmark.extraction.reading.ocr.card import keep_to_processor
from fieldmark.extraction.reading.refusals import UnreadableError
from fieldmark.review.workers.processes import time_limit

FIRST_PAGES = 2
MOST_PAGES = 40
"""In one part."""
SECONDS_A_PART, SECONDS_A_PAGE = 90, 20
"""After that, the reader is taken to hang. A scanned page takes a second or two."""


@dataclass(frozen=True)
class Part:
    data: bytes = field(repr=False)
    name: str
    locale: str
    password: str | None = field(repr=False)
    pages: range | None = None
    """None for the file's start, which finds out how many pages there are."""
    on_processor: bool = False
    """A graphics card's driver may be what ended the first try."""


@dataclass(frozen=True)
class ReadPart:
    total: int
    pages: dict[int, bytes]
    """Packed, by their number in the file."""
    reader_version: int
    pdf: bytes | None
    """What a Word file was converted to."""
    illegible: list[int]


def read_part(part: Part) -> ReadPart:
    """Runs in a worker. The start of a file is all of it, if that is short and quick to read."""
    from fieldmark.extraction.reading.files import READER_VERSION, count_pages, read_file, viewable
    from fieldmark.review.storage.packing import pack_page

    if part.on_processor:
        keep_to_processor()
    with time_limit(SECONDS_A_PART):
        pdf = viewable(part.data, part.name)
        data = pdf or part.data
        total = count_pages(data, part.name, part.password)
    wanted = part.pages or range(min(total, FIRST_PAGES))
    pages: dict[int, bytes] = {}
    illegible: list[int] = []
    while wanted:
        with time_limit(SECONDS_A_PART + SECONDS_A_PAGE * len(wanted)):
            read = read_file(data, part.name, locale=part.locale, password=part.password, pages=wanted)
        pages.update(zip(wanted, map(pack_page, read), strict=True))
        illegible += (number for number, page in zip(wanted, read, strict=True) if page.illegible)
        quick = part.pages is None and total <= MOST_PAGES and not any(page.scanned for page in read)
        wanted = range(wanted.stop, total if quick else 0)
    return ReadPart(total, pages, READER_VERSION, pdf, illegible)


def split(part: Part, pages: Sequence[int], workers: int) -> Iterator[Part]:
    """Several parts for each worker, so that they end together, but not so many that sending the file adds up."""
    size = min(max(len(pages) // (4 * workers), FIRST_PAGES), MOST_PAGES)
    for _, pairs in groupby(enumerate(pages), lambda pair: pair[1] - pair[0]):
        run = [page for _, page in pairs]
        for first in range(run[0], run[-1] + 1, size):
            yield replace(part, pages=range(first, min(first + size, run[-1] + 1)))


def broke_the_reader(name: str) -> UnreadableError:
    return UnreadableError(f"{name} made the reader fail or hang. Print it to a new PDF, or scan it, and add that.")
