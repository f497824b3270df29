"""A log-linear model of choosing one row out of each group, where any of several rows may be right."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

from fieldmark.extraction.layout import Floats, Ints


@dataclass(frozen=True)
class Choices:
    features: csr_array | Floats
    """Scaled so that a weight of about 1 is plausible for each."""
    offsets: Floats
    """The score of each row before anything is learned."""
    sizes: Ints
    """The rows of a group stand together."""
    right: Floats
    """0 for a wrong row. Each group has a row above 0; less than 1 marks one that is right but likely by chance."""


def fit(choices: Choices, start: Floats | None = None, steps: int = 50, slips: float = 0.01) -> Floats:
    """The most probable weights under a unit normal prior.

    `slips` is the chance that a group's answer was itself a mistake, which keeps one such from bending the model.
    """
    features, firsts = choices.features, np.cumsum(choices.sizes) - choices.sizes
    group = np.repeat(np.arange(len(firsts)), choices.sizes)
    floor = slips / choices.sizes + 1e-12
    transposed = features.T

    def loss(weights: Floats) -> tuple[float, Floats]:
        scores = features @ weights + choices.offsets
        odds = np.exp(scores - np.maximum.reduceat(scores, firsts)[group])
        chances = odds / np.add.reduceat(odds, firsts)[group]
        hit = np.add.reduceat(chances * choices.right, firsts)
        slope = chances * (hit[group] - choices.right) / (hit + floor)[group]
        return weights @ weights / 2 - np.log(hit + floor).sum(), transposed @ slope + weights

    start = np.zeros(features.shape[1]) if start is None else start
    options = {"maxiter": steps, "maxcor": 6, "ftol": 1e-4}
    weights: Floats = minimize(loss, start, jac=True, method="L-BFGS-B", options=options).x
    return weights


def softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max())
    chances: Floats = odds / odds.sum()
    return chances
