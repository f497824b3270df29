"""The words that a form prints on every copy, as clusters of like spelling at like x, and the diff of two copies."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import LCSseq, Levenshtein

from fieldmark.extraction.layout import Floats, Ints
from fieldmark.extraction.study.study import Study

_SAME_X = 0.02
_SAME_SPELLING = 0.7
_COMMON = 0.35
"""A cluster that fewer of a layout's documents have is taken for a value, and dropped."""
_SAME_SETTING = 0.75
_HEAD, _TAIL = 2000, 1000
_RUN = 4
"""So many words in a row are the same passage wherever they stand, as in flowing text or a stamp."""


@dataclass(frozen=True)
class Sheet:
    """A document's words without its numbers and marks, row by row."""

    spellings: list[str]
    spelling: Ints
    token: Ints
    x: Floats
    y: Floats
    page: Ints
    scanned: bool

    @classmethod
    def of(cls, study: Study) -> "Sheet":
        tokens = study.tokens
        order = tokens.by_rows[tokens.lettered[tokens.by_rows]]
        order = np.concatenate([order[:_HEAD], order[_HEAD:][-_TAIL:]])
        numbers: dict[str, int] = {}
        spelling = np.array(
            [numbers.setdefault(tokens.folded[token], len(numbers)) for token in order.tolist()], np.intp
        )
        scanned = any(page.scanned for page in study.document.pages)
        middle = (tokens.y0 + tokens.y1)[order] / 2
        return cls(list(numbers), spelling, order, tokens.x0[order], middle, tokens.page[order], scanned)


@dataclass(frozen=True)
class Diff:
    partner: Ints
    """For each word of the confirmed sheet, its word in the other, or -1."""
    scale: float
    """How much larger the other is."""
    share: float
    """Of the form's own words, how many were matched."""
    moved: frozenset[int]
    """The words of the confirmed sheet that the other has in another place."""


class Clusters:
    """Seeded by one confirmed sheet, and thinned by unconfirmed ones of its layout."""

    def __init__(self, sheet: Sheet, peers: Sequence[Sheet]) -> None:
        self._sheet = sheet
        self._numbers = {word: number for number, word in enumerate(sheet.spellings)}
        places = _along(sheet.spelling, sheet.x)
        order = np.argsort(places)
        self._places = places[order]
        self._cluster_at = np.cumsum(np.diff(self._places, prepend=-np.inf) > _SAME_X / 2) - 1
        self._cluster = self._cluster_at[np.argsort(order)]
        seen = np.zeros(len(order))
        for peer in peers:
            placed = np.isin(self._cluster, self._classify(peer)[0])
            anywhere = np.isin(sheet.spelling, self._spelled(peer))
            # A form that sets the same words out in another way still shows which words are keys.
            seen[np.unique(self._cluster[placed if placed.sum() > _SAME_SETTING * anywhere.sum() else anywhere])] += 1
        self.printed = seen[self._cluster] >= _COMMON * len(peers)
        """Which of the sheet's words belong to the form itself."""

    def diff(self, other: Sheet) -> Diff:
        clusters, scale, plain = self._classify(other)
        ours = np.flatnonzero(self.printed)
        theirs = np.flatnonzero(np.isin(clusters, self._cluster[ours]))
        matched = _common(self._cluster[ours], clusters[theirs], 1)
        partner = np.full(len(self._cluster), -1)
        partner[ours[matched[0]]] = theirs[matched[1]]
        loose = plain[:, self.printed[plain[0]] & (partner[plain[0]] < 0) & ~np.isin(plain[1], partner)]
        partner[loose[0]] = loose[1]
        share = float((partner >= 0).sum()) / max(len(ours), 1)
        # A key that each sheet has once is the same key, even where the form has moved it.
        spelling, own = self._spelled(other)[other.spelling], self._sheet.spelling
        once = (np.bincount(own) == 1) & (np.bincount(spelling + 1, minlength=len(self._numbers) + 1)[1:] == 1)
        moved = np.flatnonzero(self.printed & (partner < 0) & once[own])
        place = np.zeros(len(once) + 1, dtype=np.intp)
        place[spelling] = np.arange(len(spelling))
        partner[moved] = place[own[moved]]
        return Diff(partner, scale, share, frozenset(moved.tolist()))

    def _classify(self, other: Sheet) -> tuple[Ints, float, Ints]:
        """The cluster of each of the other's words, its scale, and the long runs of words that the two share."""
        spelling = self._spelled(other)[other.spelling]
        ours, theirs = _common(self._sheet.spelling, spelling, 2)
        if len(ours) < 3:
            return np.full(len(spelling), -1), 1.0, np.zeros((2, 0), dtype=np.intp)
        scale, shift = _register(self._sheet.x[ours], other.x[theirs])
        places = _along(spelling, (other.x - shift) / scale)
        after = np.minimum(np.searchsorted(self._places, places), len(self._places) - 1)
        nearest = np.where(
            np.abs(self._places[after - 1] - places) < np.abs(self._places[after] - places), after - 1, after
        )
        clusters = np.where(np.abs(self._places[nearest] - places) < _SAME_X, self._cluster_at[nearest], -1)
        run = np.cumsum((np.diff(ours, prepend=-9) != 1) | (np.diff(theirs, prepend=-9) != 1))
        return clusters, scale, np.stack([ours, theirs])[:, np.bincount(run)[run] >= _RUN]

    def _spelled(self, other: Sheet) -> Ints:
        """Our number for each of the other's spellings, allowing for OCR slips, or -1."""
        numbers = np.array([self._numbers.get(word, -1) for word in other.spellings], dtype=np.intp)
        strange = [index for index in np.flatnonzero(numbers < 0).tolist() if len(other.spellings[index]) > 3]
        if (other.scanned or self._sheet.scanned) and strange and self._numbers:
            likeness = process.cdist(
                [other.spellings[index] for index in strange],
                self._sheet.spellings,
                scorer=Levenshtein.normalized_similarity,
                score_cutoff=_SAME_SPELLING,
            )
            numbers[strange] = np.where(likeness.max(axis=1) > 0, likeness.argmax(axis=1), -1)
        return numbers


def _along(spelling: Ints, x: Floats) -> Floats:
    """Spelling and x on one axis, with the spellings far apart."""
    return np.asarray(spelling * 8.0 + np.clip(x, -2, 2))


def _common(ours: Ints, theirs: Ints, least: int) -> Ints:
    """The two rows of positions of a longest common subsequence, without its runs shorter than `least`."""
    blocks = LCSseq.editops((ours + 1).tolist(), (theirs + 1).tolist()).as_matching_blocks()
    pairs = [(block.a + step, block.b + step) for block in blocks if block.size >= least for step in range(block.size)]
    return np.array(pairs, dtype=np.intp).reshape(-1, 2).T


def _register(ours: Floats, theirs: Floats) -> tuple[float, float]:
    """The scale and shift from our x to theirs, by medians so that stray matches do not count."""
    order = np.argsort(ours)
    half = len(order) // 2
    apart, moved = (x[order[-half:]] - x[order[:half]] for x in (ours, theirs))
    wide = apart > 0.1
    scale = float(np.clip(np.median(moved[wide] / apart[wide]), 0.4, 2.5)) if wide.any() else 1.0
    return scale, float(np.median(theirs - scale * ours))
