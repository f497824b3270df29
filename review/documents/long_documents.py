"""A long document, whose pages are unpacked only as they are looked at. A thousand would take a second or two."""

import zlib
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import accumulate, chain
from typing import Any

from fieldmark.extraction.document import Document, Word
from fieldmark.review.documents.documents import Packed
from fieldmark.review.storage.packing import page_pieces, unpack_blank_page, unpack_page

LONG = 20
"""From so many pages on."""
KEPT_PAGES = 200
"""Of all long documents together. Going through a whole one, as to look for first pages, would fill the memory."""

_unpacked = lru_cache(KEPT_PAGES)(lambda packed: unpack_page(packed).words)


class _PageWords(Sequence[Word]):
    def __init__(self, packed: bytes, count: int) -> None:
        self._packed, self._count = packed, count

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Word]:
        return iter(_unpacked(self._packed))

    def __getitem__(self, index: Any) -> Any:
        return _unpacked(self._packed)[index]


class _AllWords(Sequence[Word]):
    def __init__(self, pages: Sequence[Sequence[Word]]) -> None:
        self._pages, self._firsts = pages, list(accumulate(map(len, pages), initial=0))

    def __len__(self) -> int:
        return self._firsts[-1]

    def __iter__(self) -> Iterator[Word]:
        return chain.from_iterable(self._pages)

    def __getitem__(self, index: Any) -> Any:
        wanted = range(len(self))[index]
        if isinstance(wanted, range):
            return [self[one] for one in wanted]
        page = bisect_right(self._firsts, wanted) - 1
        return self._pages[page][wanted - self._firsts[page]]


@dataclass(frozen=True, eq=False)
class _LongDocument(Document):
    packed: Sequence[bytes]

    @cached_property
    def _pieces(self) -> list[str]:
        return list(chain.from_iterable(map(page_pieces, self.packed)))

    @cached_property
    def words(self) -> Sequence[Word]:
        return _AllWords([page.words for page in self.pages])


def to_look_at(packed: Packed) -> Document:
    if len(packed.pages) < LONG:
        return packed.unpacked()
    try:
        blanks = [(*unpack_blank_page(page), page) for page in packed.pages]
    except (zlib.error, ValueError) as error:
        raise packed.if_damaged from error
    pages = (replace(blank, words=_PageWords(page, count)) for blank, count, page in blanks)
    return _LongDocument(packed.key, tuple(pages), packed.pages)
