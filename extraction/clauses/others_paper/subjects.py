"""The clauses that nearly every contract of a kind has, each in words of its own."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from fieldmark.extraction.clauses.others_paper.stock import Stock
from fieldmark.extraction.layout import Floats, Ints

SEED_CONTRACTS, SEED_SENTENCES, SEEDS, ROUNDS = 6, 600, 60, 4
PRESENT = 0.44
"""A sentence is on a subject if it scores this share of what the usual sentence on it does."""
DOUBTFUL = 0.39
"""Where less is known of a subject, it is missing only from a contract that scores less than this."""
DISTINCT, LEEWAY = 0.3, 0.6
"""A subject is distinct if the second best sentence scores at most this in three contracts of four. The leeway is
divided by the root of their number, since the fewer there are, the more that score wavers."""
BLURRED = 0.36
"""A subject that is not distinct still counts among `MANY`, if that sentence scores at most this in one of two."""
MOSTLY, NEARLY_ALWAYS = 0.77, 0.85
"""The share of contracts that must have a distinct subject, and a blurred one."""
FEW, MANY = 15, 20
"""Contracts. Among fewer than the first number, what those that lack a subject have in common is chance."""
SAME_SUBJECT = 0.7


@dataclass(frozen=True, eq=False)
class Subject:
    weights: Floats
    """Of each term of the stock."""
    scores: Floats
    """Of each contract's best sentence on it. The usual one scores 1."""
    sentences: Ints
    """Those sentences, as indexes of `Stock.holders`."""
    typical: Floats
    """How much of each is on the subject and nothing else."""
    needed: float
    """The share of contracts that must have it for its absence to be a finding."""
    absent: float
    """A contract lacks it if no sentence scores this."""
    telltales: list[int]
    """Stems that mark another common wording of it, which the weights miss."""


def scored(rows: sparse.csr_array, weights: Floats) -> Floats:
    """A long sentence has more of any terms by chance."""
    lengths = np.maximum(np.diff(rows.indptr), 30) ** 0.15
    scores: Floats = ((rows @ weights).T / lengths).T
    return scores


def subjects(stock: Stock) -> Iterator[Subject]:
    return filter(None, (_subject(stock, weights) for weights in _learned(stock)))


def _learned(stock: Stock) -> Floats:
    """A row of the terms' weights for each subject.

    It starts from sentences that have a near one in most contracts. Each round picks the best sentence of every
    contract, and weighs a term by how much likelier it is in those than in any sentence.
    """
    starts = stock.starts[:-1]
    seeds = stock.matrix[: min(stock.starts[min(SEED_CONTRACTS, len(starts))], SEED_SENTENCES)]
    scores: Floats = stock.nearness(seeds).T.astype(np.float64)
    scores = scores[:, np.argsort(-np.median(np.maximum.reduceat(scores, starts), axis=0), kind="stable")[:SEEDS]]
    for _ in range(ROUNDS):
        best = np.maximum.reduceat(scores, starts)
        # A quarter of the contracts may lack the clause, and must not teach that something else is it.
        picked = (scores == best[stock.peer_of]) & (scores >= np.quantile(best, 0.25, axis=0)) & (scores > 0)
        counts = (sparse.csr_array(picked.T, dtype=np.float32) @ stock.matrix).toarray()
        shares = counts / picked.sum(axis=0).clip(min=1)[:, None] * (counts > 1)
        weights = _each_once(shares * (shares > 0.1) * np.log((shares / stock.frequency).clip(min=1)))
        if not len(weights):
            break
        scores = scored(stock.matrix, weights.T)
    return weights


def _subject(stock: Stock, weights: Floats) -> Subject | None:
    """None if other sentences would stand in for it. A low score then tells of other wording, and not of a gap."""
    scores, contracts = scored(stock.matrix, weights), len(stock.peers)
    sentences = np.array([start + scores[start:end].argmax() for start, end in pairwise(stock.starts)])
    if not (usual := np.median(scores[sentences])):
        return None
    best = scores[sentences] / usual
    scores[sentences] = 0
    middle, high = np.quantile(np.maximum.reduceat(scores, stock.starts[:-1]) / usual, [0.5, 0.75])
    distinct, many = high <= DISTINCT + LEEWAY / contracts**0.5, contracts >= MANY
    if not distinct and not (many and middle <= BLURRED):
        return None
    lengths = np.diff(stock.matrix.indptr).clip(min=1)[sentences]
    return Subject(
        weights / usual,
        best,
        sentences,
        typical=best.clip(max=1.15) / lengths**0.35,
        needed=MOSTLY if distinct else NEARLY_ALWAYS,
        absent=PRESENT if distinct and many else DOUBTFUL,
        telltales=_telltales(stock, weights, sentences, best >= PRESENT),
    )


def _telltales(stock: Stock, weights: Floats, sentences: Ints, having: NDArray[np.bool_]) -> list[int]:
    """The subject's chief stems that nearly all who seem to lack it use somewhere, as the others seldom do."""
    if (~having).sum() < 3 or len(having) < FEW:
        return []
    stems = np.argsort(-weights * stock.is_stem)[:4]
    used = stock.matrix[:, stems].toarray()
    used[sentences[having]] = 0
    elsewhere = np.maximum.reduceat(used, stock.starts[:-1])
    lacking, others = elsewhere[~having].mean(axis=0), elsewhere[having].mean(axis=0)
    return [int(stem) for stem in stems[(lacking >= 0.8) & (lacking - others >= 0.45)]]


def _each_once(weights: Floats) -> Floats:
    weights = weights[weights.any(axis=1)]
    weights = weights / np.linalg.norm(weights, axis=1)[:, None]
    alike = weights @ weights.T
    kept: list[int] = []
    for index in range(len(weights)):
        if all(alike[index, other] < SAME_SUBJECT for other in kept):
            kept.append(index)
    return np.take(weights, kept, axis=0)
