"""From the evidence about a prediction to the probability that it is right."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from fieldmark.extraction.layout import Floats
from fieldmark.extraction.study.tokens import Flags

_UNPROVEN = 0.97
"""The most that is claimed where too few predictions like it have been checked."""
_DOUBT = 1.0
"""Mistakes that are assumed besides those seen, so that a short run of luck proves nothing."""
_TOLERATED = 0.03
"""The share of mistakes, those assumed included, above which the record speaks against being sure."""


@dataclass(frozen=True)
class Calibration:
    """A Bayesian logistic model, which is sure only above a score from which checked predictions bore that out."""

    weights: Floats
    uncertainty: Floats | None = None
    """The covariance of the weights."""
    proven: tuple[float, float] = (np.inf, np.inf)
    """That score, for ordinary predictions and for those that are kept apart."""
    checked: int = 0

    @classmethod
    def fit(
        cls, evidence: Floats, right: Flags, prior: Floats, spread: Floats, apart: Flags | None = None
    ) -> "Calibration":
        """Each row must be a prediction for a document that had not been learned from.

        `prior` gives the weights to use with no evidence, and `spread` how far each may be expected to move.
        Predictions that are `apart` go wrong in ways of their own, and cannot lean on the others' record.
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
        uncertainty = spread[:, None] * np.linalg.inv(curvature) * spread
        # One Newton step back gives each row's score as if it had been left out of this fit too.
        scores, variance = scaled @ moved + offsets, (evidence @ uncertainty * evidence).sum(axis=-1)
        chances = expit(scores)
        scores = _hedged(scores - variance * (right - chances) / (1 - variance * chances * (1 - chances)), variance)
        apart = np.zeros(len(right), dtype=bool) if apart is None else apart
        proven = _proven(scores[~apart], right[~apart]), _proven(scores[apart], right[apart])
        return cls(prior + spread * moved, uncertainty, proven, len(right))

    def confidence(self, evidence: Floats, apart: bool = False) -> Floats:
        scores = evidence @ self.weights
        if self.uncertainty is not None:
            scores = _hedged(scores, (evidence @ self.uncertainty * evidence).sum(axis=-1))
        unproven = min(_UNPROVEN, 1 - 1 / (self.checked + 10))
        return np.asarray(np.minimum(expit(scores), np.where(scores >= self.proven[apart], 0.999, unproven)))


def _hedged(scores: Floats, variance: Floats) -> Floats:
    """Log odds averaged over what the weights might be. Far from 0, that costs half the variance."""
    hedged: Floats = np.sign(scores) * np.maximum(np.abs(scores) - variance / 2, np.abs(scores) / np.sqrt(1 + variance))
    return hedged


def _proven(scores: Floats, right: Flags) -> float:
    order = np.argsort(-scores)
    mistakes = (np.cumsum(~right[order]) + _DOUBT) / np.arange(1, len(order) + 1)
    enough = np.flatnonzero(mistakes <= _TOLERATED)
    return float(scores[order[enough[-1]]]) if len(enough) else np.inf
