"""The sentences that one kind of contract has held, one contract for each paper, and how foreign another is to them."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from fieldmark.extraction.clauses.chapters import ChapterGroups
from fieldmark.extraction.clauses.peers import Holder, Peer
from fieldmark.extraction.clauses.terms import Terms
from fieldmark.extraction.clauses.vocabulary import STOP_WORDS
from fieldmark.extraction.clauses.wording import Wording
from fieldmark.extraction.layout import Floats, Ints

WEIGHTS = {
    "rare words": -8.0,
    "rare words, only here": 7.0,
    "rare capitalised words, only here": 1.5,
    "words only here": 7.0,
    "rare phrases": 13.5,
    "nearest sentence": -6.5,
    "length": -2.7,
    "capitalised words": -6.0,
}
"""By logistic regression. Rare words alone are no sign: a list of trade secrets has many, in well-worn phrases."""
SAME_WORDING = 0.9
SELDOM = 0.3
NOUNS = 0.25
"""If more of the words than this look like names, the language gives every noun a capital."""
OTHER_CHAPTER = 0.9
"""A sentence that the kind has held only in other chapters is so much less near."""
SAMPLED = 24
"""So many contracts show what scores are ordinary."""


class Foreignness(NamedTuple):
    """Of each sentence of a contract."""

    scores: Floats
    """Log odds, but for a constant."""
    nearest: Ints
    """In each contract of the stock, as an index of `Stock.holders`."""
    nearness: NDArray[np.float32]
    """The tf-idf cosine with each of those."""


class Stock:
    def __init__(self, peers: Sequence[Peer]) -> None:
        """Each has a sentence at least."""
        self.peers = peers
        self.holders = [Holder(peer, stretch) for peer in peers for stretch in peer.wording.terms]
        self.starts = np.array([0, *accumulate(len(peer.wording.terms) for peer in peers)])
        self.peer_of: Ints = np.repeat(np.arange(len(peers)), np.diff(self.starts))
        self.spread = Counter(term for peer in peers for term in peer.wording.term_counts)
        """How many contracts have each term."""
        self.names = [term for term, count in self.spread.items() if count > 1 or " " not in term]
        self._columns = {term: column for column, term in enumerate(self.names)}
        self.matrix = self.rows([terms for peer in peers for terms in peer.wording.terms.values()])
        self.frequency: Floats = (np.bincount(self.matrix.indices, minlength=len(self.names)) + 1) / len(self.holders)
        self.is_stem = np.array([" " not in term for term in self.names], bool)
        self._idf = (1 - np.log(self.frequency.clip(max=1))) * self.is_stem
        self._by_term = self.unit(self.matrix).T.tocsr()
        headings = [holder.peer.wording.heading(holder.stretch) for holder in self.holders]
        self.chapters = ChapterGroups(heading for _, heading in dict.fromkeys(zip(self.peer_of, headings, strict=True)))
        groups = {heading: self.chapters.group(heading) for heading in set(headings)}
        self.group_of: Ints = np.array([groups[heading] for heading in headings])

    def rows(self, sentences: Sequence[Terms]) -> sparse.csr_array:
        """Which terms each sentence has."""
        known = self._columns
        columns = [[known[term] for term in terms.stems + terms.phrases if term in known] for terms in sentences]
        flat = np.fromiter((column for row in columns for column in row), np.int32)
        ends = np.array([0, *accumulate(map(len, columns))], np.int32)
        return sparse.csr_array((np.ones(len(flat), np.float32), flat, ends), shape=(len(columns), len(known)))

    def unit(self, rows: sparse.csr_array) -> sparse.csr_array:
        """The stems alone, by tf-idf."""
        weighted = rows @ sparse.diags_array(self._idf)
        lengths = np.sqrt(weighted.multiply(weighted).sum(axis=1)).clip(min=1e-9)
        return sparse.csr_array(sparse.diags_array(1 / lengths) @ weighted, dtype=np.float32)

    def nearness(self, rows: sparse.csr_array) -> NDArray[np.float32]:
        """Of each row to each sentence of the stock."""
        found: NDArray[np.float32] = (self.unit(rows) @ self._by_term).toarray()
        return found

    def foreignness(self, wording: Wording, apart: Sequence[int]) -> Foreignness:
        """`apart` are the indexes of its own paper's contracts, which are left out."""
        sentences = list(wording.terms.values())
        near = self.nearness(self.rows(sentences))
        for index in apart:
            near[:, self.starts[index] : self.starts[index + 1]] = 0
        nearest = np.stack([start + near[:, start:end].argmax(axis=1) for start, end in pairwise(self.starts)], 1)
        nearness = np.take_along_axis(near, nearest, 1)
        others = len(self.peers) - len(apart)
        left_out = [self.peers[index].wording.term_counts for index in apart]
        spread = {term: self.spread[term] - sum(term in each for each in left_out) for term in wording.term_counts}
        scores = []
        for row, (stretch, terms) in enumerate(wording.terms.items()):
            same = nearness[row] >= SAME_WORDING
            # What a few contracts hold word for word is as foreign as if one did.
            copies = int(same.sum()) if same.sum() <= others / 12 else 0
            group = self.chapters.group(wording.heading(stretch))
            fits = np.where((self.group_of[nearest[row]] == group) | (group < 0), 1, OTHER_CHAPTER)
            closest = float((nearness[row] * fits * ~(same & bool(copies))).max())
            rarity = {
                term: 1 - math.log(max(spread[term] - copies, 0) + 1) / math.log(others + 1)
                for term in terms.stems + terms.phrases
            }
            signs = _signs(terms, rarity, wording.term_counts, closest)
            scores.append(sum(WEIGHTS[name] * sign for name, sign in signs.items()))
        return Foreignness(np.array(scores), nearest, nearness)

    @cached_property
    def proper_names(self) -> frozenset[str]:
        """Capitalised words that the kind seldom writes small, such as "Delaware", but not "State" or "Agreement"."""
        used = Counter(word for peer in self.peers for word in _inner_words(peer.wording))
        # A name may stand in a sentence that is all capitals, whose words count as small.
        names = [word for word in used if word[0].isupper() and used[word.casefold()] <= max(1, SELDOM * used[word])]
        # Where every noun has a capital, as in German, only its rarity tells a name.
        nouns = sum(map(used.__getitem__, names)) > NOUNS * used.total()
        rare = (word for word in names if not nouns or used[word] <= SELDOM * len(self.peers))
        return frozenset(word for word in rare if word.casefold() not in STOP_WORDS)

    @cached_property
    def ordinary(self) -> float:
        """Nine in ten of the kind's own sentences score less. It rises as the stock shrinks."""
        scores = [self.foreignness(peer.wording, [index]).scores for index, peer in enumerate(self.peers[:SAMPLED])]
        return float(np.quantile(np.concatenate(scores), 0.9))


def _inner_words(wording: Wording) -> set[str]:
    """A sentence's first word has a capital in any case."""
    return {word for stretch in wording.sentences for word in wording.words_of(stretch)[1:]}


def _signs(terms: Terms, rarity: dict[str, float], own: Counter[str], closest: float) -> dict[str, float]:
    count = len(terms.stems) + 2
    # A party that goes by its own name makes every phrase around it rare.
    named = {text for text in terms.capitalised if own[text] >= 4 and rarity[text] > 0.5}
    phrases = [phrase for phrase in terms.phrases if named.isdisjoint(phrase.split())]
    only_here = [text for text in terms.stems if own[text] == 1]
    return {
        "rare words": sum(rarity[text] for text in terms.stems if text not in terms.capitalised) / count,
        "rare words, only here": sum(rarity[text] ** 2 for text in only_here if text not in terms.capitalised) / count,
        "rare capitalised words, only here": sum(rarity[text] ** 2 for text in only_here if text in terms.capitalised)
        / count,
        "words only here": len(only_here) / count,
        "rare phrases": sum(rarity[text] for text in phrases) / (len(phrases) + 2),
        "nearest sentence": closest * sum(rarity[text] < 1 for text in terms.stems) / max(len(terms.stems), 1),
        "length": math.log(min(max(terms.length, 14), 45)),
        "capitalised words": len(terms.capitalised) / count,
    }
