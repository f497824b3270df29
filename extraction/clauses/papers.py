"""Which contracts are made from the same paper, by MinHash LSH over their masked wording."""

import zlib
from collections.abc import Iterator, Sequence
from itertools import count

import numpy as np
from datasketch import LeanMinHash, MinHash, MinHashLSH

BANDS, ROWS = 64, 3
"""Finds 99 in 100 contracts that have 0.42 of their phrases in common, and 6 in 100 of those with 0.1."""
SAME_PAPER = 0.42
"""The share of all their phrases that two contracts have in common."""
SCHEME = "affine32"


def sketch(words: Sequence[str]) -> bytes:
    """Of the phrases of three words."""
    minhash = MinHash(BANDS * ROWS, hashfunc=zlib.crc32, scheme=SCHEME)
    phrases = {" ".join(phrase).encode() for phrase in zip(words, words[1:], words[2:], strict=False)}
    minhash.update_batch(phrases or [b""])
    return bytes(minhash.hashvalues.astype("<u4").tobytes())


def likeness(one: bytes, others: Sequence[bytes]) -> list[float]:
    matrix = np.frombuffer(b"".join(others), "<u4").reshape(-1, BANDS * ROWS)
    return list((matrix == np.frombuffer(one, "<u4")).mean(axis=1).tolist())


class Papers:
    """The index holds one sketch for each paper, so that a paper used 5,000 times is found as fast as any."""

    def __init__(self) -> None:
        self._index = MinHashLSH(num_perm=BANDS * ROWS, params=(BANDS, ROWS))
        self._sketches: dict[int, bytes] = {}
        self._paper_of: dict[int, int] = {}
        self._unused = count()
        self.contracts: dict[int, set[int]] = {}
        """Of each paper."""

    def __contains__(self, number: int) -> bool:
        return number in self._paper_of

    def add(self, number: int, sketch: bytes) -> None:
        alike, paper = max(self.near(sketch), default=(0.0, 0))
        if alike < SAME_PAPER:
            paper = next(self._unused)
            self._index.insert(paper, _minhash(sketch))
            self._sketches[paper], self.contracts[paper] = sketch, set()
        self._paper_of[number] = paper
        self.contracts[paper].add(number)

    def remove(self, number: int) -> None:
        paper = self._paper_of.pop(number)
        self.contracts[paper].remove(number)
        if not self.contracts[paper]:
            self._index.remove(paper)
            del self._sketches[paper], self.contracts[paper]

    def near(self, sketch: bytes) -> Iterator[tuple[float, int]]:
        """Papers that may be its own, each after how alike it is."""
        papers = self._index.query(_minhash(sketch))
        return zip(likeness(sketch, [self._sketches[paper] for paper in papers]), papers, strict=True)


def _minhash(sketch: bytes) -> LeanMinHash:
    return LeanMinHash(seed=1, hashvalues=np.frombuffer(sketch, "<u4"), scheme=SCHEME)
