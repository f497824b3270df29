"""A multinomial logistic model that learns from partly known tags, and can go on from where it stood."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from fieldmark.extraction.engines.tables.clues import BITS
from fieldmark.extraction.study.tokens import Flags

Weights = NDArray[np.float32]
MEMORY = 6


@dataclass(frozen=True)
class Sample:
    """Tokens to learn from. Scores are by token and tag."""

    clues: NDArray[np.int32]
    base: Weights
    """The scores before learning. A tag that a token cannot have is far below zero."""
    allowed: Flags
    weight: Weights

    @classmethod
    def joined(cls, samples: Sequence["Sample"]) -> "Sample":
        return cls(*(np.concatenate([getattr(one, part) for one in samples]) for part in cls.__dataclass_fields__))


def chances(scores: Weights) -> Weights:
    # With the few tags along the first axis, numpy reduces over them several times as fast.
    powers = np.ascontiguousarray(scores.T)
    powers = np.exp(np.maximum(powers - powers.max(0), -40))
    return np.asarray((powers / powers.sum(0)).T)


def _fit(matrix: csr_array, sample: Sample, start: Weights, penalty: float, steps: int) -> Weights:
    """The weights that best explain the sample, held towards zero by the penalty."""
    transposed = matrix.T
    scale = (penalty + 0.02 * ((transposed * transposed) @ sample.weight))[:, None] ** -0.5
    base, allowed = np.ascontiguousarray(sample.base.T), np.ascontiguousarray(sample.allowed.T, dtype=np.float32)

    def loss(scaled: Weights) -> tuple[float, Weights]:
        weights = scaled * scale
        scores = base + (matrix @ weights).T
        powers = np.exp(np.maximum(scores - scores.max(0), -40))
        right = powers * allowed
        whole, part = powers.sum(0), right.sum(0)
        errors = powers * (sample.weight / whole) - right * (sample.weight / part)
        value = np.log(whole / part) @ sample.weight + penalty / 2 * np.vdot(weights, weights)
        return float(value), (transposed @ np.ascontiguousarray(errors.T) + penalty * weights) * scale

    return np.asarray(_minimise(loss, start / scale, steps) * scale)


def _minimise(loss: Callable[[Weights], tuple[float, Weights]], point: Weights, steps: int) -> Weights:
    """L-BFGS in single precision. SciPy's own takes longer over its bookkeeping than this loss does."""
    value, slope = loss(point)
    history: list[tuple[Weights, Weights, float]] = []
    for _ in range(steps):
        way, shares = -slope, []
        for moved, bent, curve in reversed(history):
            shares.append(float(np.vdot(moved, way)) / curve)
            way -= shares[-1] * bent
        way *= history[-1][2] / float(np.vdot(history[-1][1], history[-1][1])) if history else 0.1
        for (moved, bent, curve), share in zip(history, reversed(shares), strict=True):
            way += (share - float(np.vdot(bent, way)) / curve) * moved
        for _ in range(8):
            new_value, new_slope = loss(point + way)
            if new_value < value:
                break
            way *= 0.3
        else:
            break
        bent = new_slope - slope
        if (curve := float(np.vdot(way, bent))) > 1e-10:
            history = [*history[1 - MEMORY :], (way, bent, curve)]
        point, gain, value, slope = point + way, value - new_value, new_value, new_slope
        if gain < 1e-4 * value and len(history) > 2:
            break
    return point


@dataclass(frozen=True)
class Tagger:
    """Weights for the hashed clues that it has met."""

    ids: NDArray[np.intp] = field(default_factory=lambda: np.zeros(1, dtype=np.intp))
    weights: Weights = field(default_factory=lambda: np.zeros((1, 1), dtype=np.float32))

    def _weights_of(self, ids: NDArray[np.int32] | NDArray[np.intp]) -> Weights:
        places = np.minimum(np.searchsorted(self.ids, ids), len(self.ids) - 1)
        return np.asarray(self.weights[places] * (self.ids[places] == ids)[..., None])

    def scores(self, ids: NDArray[np.int32], strengths: Weights) -> tuple[Weights, Weights]:
        """By token: the score of each tag, and the share of its clues that have been met before."""
        distinct, places = np.unique(ids, return_inverse=True)
        matrix, weights = _matrix(places.reshape(ids.shape), strengths, len(distinct)), self._weights_of(distinct)
        return matrix @ weights, matrix @ weights.any(1).astype(np.float32) / strengths.sum()

    def refitted(self, sample: Sample, strengths: Weights, penalty: float, steps: int) -> "Tagger":
        met = np.zeros(1 << BITS, dtype=bool)
        met[sample.clues] = True
        ids = np.flatnonzero(met)
        places = np.zeros(1 << BITS, dtype=np.int32)
        places[ids] = np.arange(len(ids))
        start = np.zeros((len(ids), sample.base.shape[1]), dtype=np.float32) + self._weights_of(ids)
        return Tagger(ids, _fit(_matrix(places[sample.clues], strengths, len(ids)), sample, start, penalty, steps))


def _matrix(places: NDArray[np.int32] | NDArray[np.intp], strengths: Weights, width: int) -> csr_array:
    bounds = np.arange(0, places.size + 1, places.shape[1], dtype=np.int32)
    return csr_array((np.tile(strengths, len(places)), places.ravel(), bounds), (len(places), width))
