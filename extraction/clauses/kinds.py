"""Papers clustered into kinds of contract by their words, and a few keywords for each kind."""

import math
import zlib
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from fieldmark.extraction.clauses import vocabulary
from fieldmark.extraction.clauses.terms import stem
from fieldmark.extraction.clauses.wording import Wording

Vector = NDArray[np.float32]

SIZE = 2048
CLUSTERED = 500
"""So many papers are clustered at a time. The others join the nearest kind, or wait for the next round."""
TIGHT, JOINS, LOOSE = 0.53, 0.41, 0.38
"""Mean cosines: within a kind, for a paper to join one, and within a kind made of the papers left over."""
LARGE = 10
KEYWORDS = 5


def vector(wording: Wording) -> Vector:
    """Without weights for rare words, which would hide what the contracts of a pile of one kind have in common."""
    found = np.zeros(SIZE, np.float32)
    for text, count in _stems(wording).items():
        code = zlib.crc32(text.encode(errors="replace"))
        found[code % SIZE] += math.log1p(count) * (1 if code >> 31 else -1)
    return found / np.float32(max(float(np.linalg.norm(found)), 1))


def _stems(wording: Wording) -> Counter[str]:
    counts: Counter[str] = Counter()
    for word, count in Counter(wording.words).items():
        text, tells = stem(word)
        if tells:
            counts[text] += count
    return counts


class Kinds:
    def __init__(self, vectors: Sequence[Vector]) -> None:
        self.members: list[list[int]] = []
        """Of each kind, as indexes of `vectors`, in their order."""
        self._centres = np.empty((0, SIZE), np.float32)
        self._large = 0
        matrix = np.array(vectors, np.float32).reshape(-1, SIZE)
        left = np.arange(len(matrix))
        for least, fewest in (TIGHT, LARGE), (TIGHT, LARGE), (LOOSE, 1):
            clusters = [left[each] for each in _clusters(matrix[left[:CLUSTERED]], least) if len(each) >= fewest]
            if not clusters:
                continue
            centres = np.array([matrix[cluster].mean(axis=0) for cluster in clusters])
            near = (matrix @ centres.T)[left]
            labels = np.where(near.max(axis=1) >= JOINS, near.argmax(axis=1), -1)
            for label, cluster in enumerate(clusters):
                labels[np.searchsorted(left, cluster)] = label
            self.members += [left[labels == label].tolist() for label in range(len(clusters))]
            self._centres = np.vstack([self._centres, centres])
            self._large = len(self.members) if fewest == LARGE else self._large
            left = left[labels < 0]

    def nearest(self, vector: Vector) -> int | None:
        near = self._centres @ vector
        if self._large and near[: self._large].max() >= JOINS:
            return int(near[: self._large].argmax())
        return int(near.argmax()) if len(near) and near.max() >= LOOSE else None


def _clusters(matrix: Vector, least: float) -> list[NDArray[np.intp]]:
    if len(matrix) < 2:
        return [np.arange(1)] * len(matrix)
    distances = squareform(np.clip(1 - matrix @ matrix.T, 0, 2), checks=False)
    labels = fcluster(linkage(distances, "average"), 1 - least, "distance")
    return [np.flatnonzero(labels == label) for label in np.unique(labels)]


def keywords(own: Sequence[Wording], others: Sequence[Wording]) -> tuple[str, ...]:
    """Words that this kind uses much, and other kinds less."""
    ours, theirs = _usage(own), _usage(others)
    spellings = Counter(word.casefold() for wording in own for word in wording.words)
    named: dict[str, str] = {}
    for word, _ in spellings.most_common():
        named.setdefault(stem(word)[0], word)
    ranked = sorted(ours, key=lambda text: (0.7 * theirs[text] - ours[text], text))
    fit = (named[text] for text in ranked if named[text] not in vocabulary.BOILERPLATE | vocabulary.TURNING)
    return tuple(word for word, _ in zip(fit, range(KEYWORDS), strict=False))


def _usage(wordings: Sequence[Wording]) -> dict[str, float]:
    usage: dict[str, float] = defaultdict(float)
    for wording in wordings:
        for text, count in _stems(wording).items():
            usage[text] += math.log1p(1000 * count / len(wording.words)) / len(wordings)
    return usage
