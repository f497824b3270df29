"""From the evidence about a prediction to the probability that it is right."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from fieldmark.extraction.answers import SURE
from fieldmark.extraction.layout import Floats
from fieldmark.extraction.study.tokens import Flags

_UNPROVEN = 0.97
"""The most that is claimed where too few predictions like it have been checked."""
_DOUBT = 1.0
"""Mistakes that are assumed besides those seen, so that a short run of luck proves nothing."""


@dataclass(frozen=True)
class Calibration:
    """A logistic model, which reaches `SURE` only above a score from which checked predictions were that often right."""

    weights: Floats
    proven: float = np.inf

    @classmethod
    def fit(cls, evidence: Floats, right: Flags, prior: Floats, spread: Floats) -> "Calibration":
        """Each row must be a prediction for a document that had not been learned from.

        `prior` gives the weights to use with no evidence, and `spread` how far each may be expected to move.
        """
        scaled, offsets, moved = evidence * spread, evidence @ prior, np.zeros(len(prior))
        curvature = np.eye(len(prior))
        for _ in range(30):
            chances = expit(scaled @ moved + offsets)
            curvature = (scaled.T * (chances * (1 - chances))) @ scaled + np.eye(len(prior))
            step = np.linalg.solve(curvature, scaled.T @ (right - chances) - moved)
            moved += step / max(1.0, float(np.abs(scaled @ step).max(initial=0)) / 3)
            if np.abs(step).max() < 1e-3:
                break
        # One Newton step back gives each row's score as if it had been left out of this fit too.
        scores = scaled @ moved + offsets
        chances = expit(scores)
        reach = np.einsum("ij,ji->i", scaled, np.linalg.solve(curvature, scaled.T))
        scores -= reach * (right - chances) / (1 - reach * chances * (1 - chances))
        order = np.argsort(-scores)
        mistakes = (np.cumsum(~right[order]) + _DOUBT) / np.arange(1, len(order) + 1)
        enough = np.flatnonzero(mistakes <= 1 - SURE)
        return cls(prior + spread * moved, float(scores[order[enough[-1]]]) if len(enough) else np.inf)

    def confidence(self, evidence: Floats) -> Floats:
        scores = evidence @ self.weights
        chances = expit(scores)
        return np.where(scores >= self.proven, np.minimum(chances, 0.999), np.minimum(chances, _UNPROVEN))
