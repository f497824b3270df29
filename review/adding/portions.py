"""Reading a file in portions, so that a long scan is spread over the cores and is not begun again after a break."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from fieldmark.extraction.reading.ocr.card import keep_to_processor
from fieldmark.extraction.reading.refusals import UnreadableError
from fieldmark.review.storage.packing import pack_page
from fieldmark.review.workers.processes import time_limit

FIRST_PAGES = 2
MOST_PAGES = 40
"""In one portion."""
SECONDS_A_PORTION, SECONDS_A_PAGE = 90, 20
"""After that, the reader is taken to hang. A scanned page takes a second or two."""


@dataclass(frozen=True)
class Portion:
    data: bytes = field(repr=False)
    name: str
    locale: str
    password: str | None = field(repr=False)
    pages: range | None = None
    """None for the file's start, which finds out how many pages there are."""
    turns: int | None = None
    """The quarter turns of a scan's text, where a person has said so."""
    second_try: bool = False


@dataclass(frozen=True)
class ReadPortion:
    total: int
    pages: dict[int, bytes]
    """Packed, by their number in the file."""
    reader_version: int
    pdf: bytes | None
    """What a Word file was converted to."""
    illegible: list[int]


def read_portion(portion: Portion) -> ReadPortion:
    """Runs in a worker. The start of a file is all of it, if that is short and quick to read."""
    from fieldmark.extraction.reading.files import READER_VERSION, count_pages, read_file, viewable

    if portion.second_try:  # A graphics card's driver may be what ended the first.
        keep_to_processor()
    with time_limit(SECONDS_A_PORTION):
        pdf = viewable(portion.data, portion.name)
        data = pdf or portion.data
        total = count_pages(data, portion.name, portion.password)
    wanted = portion.pages or range(min(total, FIRST_PAGES))
    pages: dict[int, bytes] = {}
    illegible: list[int] = []
    while wanted:
        with time_limit(SECONDS_A_PORTION + SECONDS_A_PAGE * len(wanted)):
            read = read_file(
                data, portion.name, locale=portion.locale, password=portion.password, pages=wanted, turns=portion.turns
            )
        pages.update(zip(wanted, map(pack_page, read), strict=True))
        illegible += (number for number, page in zip(wanted, read, strict=True) if page.illegible)
        quick = portion.pages is None and total <= MOST_PAGES and not any(page.scanned for page in read)
        wanted = range(wanted.stop, total if quick else 0)
    return ReadPortion(total, pages, READER_VERSION, pdf, illegible)


def split(portion: Portion, pages: Sequence[int], workers: int) -> Iterator[Portion]:
    """Several portions for each worker, so that they end together, but not so many that sending the file adds up."""
    size = min(max(len(pages) // (4 * workers), FIRST_PAGES), MOST_PAGES)
    for _, pairs in groupby(enumerate(pages), lambda pair: pair[1] - pair[0]):
        run = [page for _, page in pairs]
        for first in range(run[0], run[-1] + 1, size):
            yield replace(portion, pages=range(first, min(first + size, run[-1] + 1)))


def broke_the_reader(name: str) -> UnreadableError:
    return UnreadableError(f"{name} made the reader fail or hang. Print it to a new PDF, or scan it, and add that.")
