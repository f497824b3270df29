"""How much documents look alike, going by the words that they print next to each other."""

from collections.abc import Container, Iterable
from itertools import islice

import numpy as np
from scipy.sparse import csr_array

from fieldmark.extraction.document import Document
from fieldmark.extraction.layout import Floats
from fieldmark.extraction.study.tokens import Hashes, hashed

SAME_LAYOUT = 0.4

_WORDS = 400
_BITS = 18


def _fingerprint(document: Document) -> Hashes:
    texts = (word.text.strip(".,:;()").casefold() for word in document.words)
    words = np.array([hashed(text[:6]) for text in islice(filter(str.isalpha, texts), _WORDS)], dtype=np.uint32)
    pairs = words[:-1] * np.uint32(0x01000193) + words[1:]
    return np.unique(np.append(words, pairs) >> np.uint32(32 - _BITS))


class Likeness:
    """Compares a document with a bounded set of others, and sorts those into layouts."""

    def __init__(self) -> None:
        self._prints: dict[str, Hashes] = {}
        self._index = csr_array((1 << _BITS, 0))
        self._layouts: dict[str, str] = {}
        self._last: tuple[str, dict[str, float]] | None = None

    def learn(self, documents: Iterable[Document]) -> None:
        old = self._prints
        self._prints = {doc.key: old[doc.key] if doc.key in old else _fingerprint(doc) for doc in documents}
        if list(old) == list(self._prints):
            return
        sizes = np.array([len(marks) for marks in self._prints.values()], dtype=np.intp)
        marks = np.concatenate([np.zeros(0, dtype=np.uint32), *self._prints.values()])
        shares = np.repeat(np.maximum(sizes, 1) ** -0.5, sizes)
        self._index = csr_array((shares, marks, np.append(0, np.cumsum(sizes))), (len(sizes), 1 << _BITS)).T.tocsr()
        self._last = None
        self._layouts = {key: layout for key, layout in self._layouts.items() if key in self._prints}
        for key, marks in self._prints.items():
            if key not in self._layouts:
                self._layouts[key] = self._layout(key, self._compared(marks))

    def of(self, document: Document) -> dict[str, float]:
        """From 0 to 1 for each of the others, the most alike first."""
        if self._last is None or self._last[0] != document.key:
            marks = self._prints.get(document.key)
            others = self._compared(_fingerprint(document) if marks is None else marks)
            others.pop(document.key, None)
            self._last = document.key, others
        return self._last[1]

    def nearest(self, document: Document, among: Container[str], most: int) -> dict[str, float]:
        return dict(islice(((key, like) for key, like in self.of(document).items() if key in among), most))

    def layout(self, document: Document) -> str:
        """A name that documents of one layout share."""
        return self._layouts.get(document.key) or self._layout(document.key, self.of(document))

    def _layout(self, key: str, others: dict[str, float]) -> str:
        alike = (
            self._layouts[other] for other, like in others.items() if like >= SAME_LAYOUT and other in self._layouts
        )
        return next(alike, key)

    def _compared(self, marks: Hashes) -> dict[str, float]:
        shared: Floats = self._index[marks].sum(axis=0) / max(len(marks), 1) ** 0.5
        keys, likeness = list(self._prints), shared.tolist()
        return {keys[index]: likeness[index] for index in np.argsort(-shared, kind="stable").tolist()}
