"""The clauses that nearly every contract of a kind has, each in words of its own."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from fieldmark.extraction.clauses.stock import Stock
from fieldmark.extraction.layout import Floats, Ints

SEED_CONTRACTS, SEEDS, ROUNDS = 6, 60, 4
PRESENT = 0.455
"""A sentence is on a subject if it scores this share of what the usual sentence on it does."""
NEARLY_ALWAYS, MOSTLY = 0.85, 0.75
"""The second is enough for a subject that no other sentence is mistaken for."""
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


def scored(rows: sparse.csr_array, weights: Floats) -> Floats:
    """A long sentence has more of any terms by chance."""
    lengths = np.maximum(np.diff(rows.indptr), 30) ** 0.15
    scores: Floats = ((rows @ weights).T / lengths).T
    return scores


def subjects(stock: Stock) -> Iterator[Subject]:
    """Starts from sentences that have a near one in most contracts. Each round picks the best sentence of every
    contract, and weighs a term by how much likelier it is in those than in any sentence."""
    starts = stock.starts[:-1]
    seeds = stock.matrix[: min(stock.starts[min(SEED_CONTRACTS, len(starts))], 600)]
    scores: Floats = stock.nearness(seeds).T.astype(np.float64)
    scores = scores[:, np.argsort(-np.median(np.maximum.reduceat(scores, starts), axis=0), kind="stable")[:SEEDS]]
    for _ in range(ROUNDS):
        best = np.maximum.reduceat(scores, starts)
        # A quarter of the contracts may lack the clause, and must not teach that something else is it.
        picked = (scores == best[stock.peer_of]) & (scores >= np.quantile(best, 0.25, axis=0)) & (scores > 0)
        counts = (sparse.csr_array(picked.T, dtype=np.float32) @ stock.matrix).toarray()
        shares = counts / picked.sum(axis=0).clip(min=1)[:, None] * (counts > 1)
        weights = _distinct(shares * (shares > 0.1) * np.log((shares / stock.frequency).clip(min=1)))
        if not len(weights):
            return
        scores = scored(stock.matrix, weights.T)
    lengths = np.sqrt(np.diff(stock.matrix.indptr).clip(min=1))
    for weight, column in zip(weights, scores.T, strict=True):
        sentences = np.array(
            [start + column[start:end].argmax() for start, end in zip(starts, stock.starts[1:], strict=True)]
        )
        if not (usual := np.median(column[sentences])):
            continue
        rest = column.copy()
        rest[sentences] = 0
        middle, high = np.quantile(np.maximum.reduceat(rest, starts) / usual, [0.5, 0.9])
        # Where another sentence would stand in for it, a low score tells of other wording and not of a gap.
        if middle < 0.8 * PRESENT:
            typical = column[sentences].clip(max=1.15 * usual) / lengths[sentences] ** 0.7
            needed = MOSTLY if high < 0.8 * PRESENT and len(starts) >= 20 else NEARLY_ALWAYS
            yield Subject(weight / usual, column[sentences] / usual, sentences, typical, needed)


def _distinct(weights: Floats) -> Floats:
    weights = weights[weights.any(axis=1)]
    weights = weights / np.linalg.norm(weights, axis=1)[:, None]
    alike = weights @ weights.T
    kept: list[int] = []
    for index in range(len(weights)):
        if all(alike[index, other] < SAME_SUBJECT for other in kept):
            kept.append(index)
    return weights[kept]
