"""How much documents look alike, going by the words that they print next to each other."""

import re
from collections import Counter
from collections.abc import Container, Iterable
from functools import lru_cache
from itertools import groupby, islice
from operator import attrgetter

import numpy as np
from scipy.sparse import csr_array

from fieldmark.extraction.document import Document
from fieldmark.extraction.layout import Floats
from fieldmark.extraction.study.study import Study
from fieldmark.extraction.study.tokens import Hashes, hashed

SAME_LAYOUT = 0.4

_WORDS = 400
_BITS = 18
_PEERS = 12
_NO_LETTER = re.compile(r"[\W\d_]+")


@lru_cache(maxsize=20_000)
def _stem(word: str) -> int | None:
    text = word.strip(".,:;()").casefold()
    return hashed(text[:6]) if text.isalpha() else None


def _fingerprint(document: Document) -> Hashes:
    stems = (_stem(word.text) for word in document.words)
    words = np.array(list(islice((stem for stem in stems if stem is not None), _WORDS)), dtype=np.uint32)
    pairs = words[:-1] * np.uint32(0x01000193) + words[1:]
    return np.unique(np.append(words, pairs) >> np.uint32(32 - _BITS))


def _lines(document: Document) -> list[int]:
    """The letters of each line, hashed, and 0 for a line without any."""
    lines = (line for page in document.pages for _, line in groupby(page.words, attrgetter("line")))
    return [hashed(_NO_LETTER.sub("", "".join([word.text for word in line])).casefold()) for line in lines]


def _spread(keys: list[str], most: int) -> tuple[str, ...]:
    return tuple(keys[:: max(1, len(keys) // most)][:most])


class Likeness:
    """Compares a document with a bounded set of others, and sorts those into layouts."""

    def __init__(self) -> None:
        self._prints: dict[str, Hashes] = {}
        self._index = csr_array((1 << _BITS, 0))
        self._layouts: dict[str, str] = {}
        self._documents: dict[str, Document] = {}
        self._lines: dict[str, frozenset[int]] = {}
        self._last: tuple[str, dict[str, float]] | None = None

    def learn(self, documents: Iterable[Document]) -> None:
        old = self._prints
        self._documents = {document.key: document for document in documents}
        self._prints = {key: old[key] if key in old else _fingerprint(one) for key, one in self._documents.items()}
        self._lines = {key: lines for key, lines in self._lines.items() if key in self._documents}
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

    def peers(self, document: Document, most: int) -> tuple[str, ...]:
        """Others of its layout, spread over it, since the very nearest share its values too."""
        alike = [key for key, like in self.of(document).items() if like >= SAME_LAYOUT]
        return _spread(alike, most)

    def printed(self, study: Study) -> Floats:
        """For each line, about what share of documents print the same: of its own layout, and of other layouts."""
        lines = study.keep(_lines, lambda: _lines(study.document))
        unlike = [key for key, like in self.of(study.document).items() if like < SAME_LAYOUT]
        if study.document.key in self._documents:
            self._lines.setdefault(study.document.key, frozenset(lines))
        groups = self.peers(study.document, _PEERS), _spread(unlike, _PEERS)
        return np.stack([self._share(lines, group) for group in groups], axis=1)

    def _share(self, lines: list[int], peers: tuple[str, ...]) -> Floats:
        for key in peers:
            if key not in self._lines:
                self._lines[key] = frozenset(_lines(self._documents[key]))
        counts = Counter(line for key in peers for line in self._lines[key].intersection(lines) if line)
        return np.array([counts[line] for line in lines], dtype=np.float64) / (len(peers) + 1)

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
