"""The ranker's model of one field, and the exercises that it is fitted on."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from fieldmark.extraction.engines.choice import Choices, fit
from fieldmark.extraction.engines.ranker.features import BITS, Features, Weights
from fieldmark.extraction.layout import Floats, Ints
from fieldmark.extraction.study.tokens import Hashes

_SIGN_SCALE = 1.0
_WORD_SCALE = 1.3
"""How far the weights of signs, and of words and places, may be expected to move."""
_RARE = 2
_SLIPS = 0.01


@dataclass(frozen=True)
class View:
    """All of a document's candidates, as the model sees them."""

    features: Features
    signs: NDArray[np.float32]
    prior: Floats


@dataclass(frozen=True)
class Exercise:
    """Of a confirmed document: the right candidates, and the wrong ones that came nearest to being chosen.

    Rows stand in groups, one for each value. The last row of a group is "not on this document", which scores 0.
    """

    features: Hashes
    scales: Weights
    signs: NDArray[np.float32]
    offsets: Floats
    right: Floats
    sizes: Ints
    wrong: Ints

    @classmethod
    def make(cls, view: View, wrong: Ints, answers: Sequence[dict[int, float]]) -> "Exercise":
        """An empty answer teaches that nothing is better than any of the wrong candidates."""
        rows = np.concatenate([[*answer, *wrong, -1] for answer in answers]).astype(np.intp)
        right = np.concatenate([[*answer.values(), *np.zeros(len(wrong)), not answer] for answer in answers])
        real = rows[:, None] >= 0
        signs = view.signs[rows] * real
        sizes = np.array([len(answer) + len(wrong) + 1 for answer in answers])
        return cls(view.features.of(rows) * real, view.features.scales, signs, signs @ view.prior, right, sizes, wrong)


@dataclass
class Model:
    ids: Ints = field(default_factory=lambda: np.zeros(0, dtype=np.intp))
    weights: Floats = field(default_factory=lambda: np.zeros(0))
    """One for each of `ids`, then one for each sign."""

    def table(self) -> Weights:
        table = np.zeros(1 << BITS, dtype=np.float32)
        table[self.ids] = self.weights[: len(self.ids)]
        return table

    def scores(self, view: View) -> Floats:
        if not len(self.weights):
            return view.signs @ view.prior
        signs = view.signs @ (view.prior + _SIGN_SCALE * self.weights[len(self.ids) :])
        return signs + _WORD_SCALE * view.features.scores(self.table())

    def refitted(self, exercises: Sequence[Exercise], steps: int) -> "Model":
        """Fitted to the exercises, starting from this model's weights."""
        if not exercises:
            return Model()
        features = np.concatenate([exercise.features for exercise in exercises])
        right = np.concatenate([exercise.right for exercise in exercises])
        signs = np.concatenate([exercise.signs for exercise in exercises])
        # What was seen once or twice, and only beside a wrong candidate, will hardly be seen again.
        used = np.bincount(features.ravel(), minlength=1 << BITS) > _RARE
        used[features[right > 0]], used[0] = True, False
        ids = np.flatnonzero(used)
        columns = np.full(1 << BITS, -1, dtype=np.int32)
        columns[ids] = np.arange(len(ids))

        indices = np.hstack(
            [columns[features], np.where(signs, np.arange(signs.shape[1], dtype=np.int32) + len(ids), -1)]
        )
        data = np.hstack([np.broadcast_to(_WORD_SCALE * exercises[0].scales, features.shape), _SIGN_SCALE * signs])
        kept = indices >= 0
        starts = np.append(0, np.cumsum(kept.sum(axis=1))).astype(np.int32)
        matrix = csr_array(
            (data[kept].astype(np.float64), indices[kept], starts), (len(right), len(ids) + signs.shape[1])
        )
        offsets = np.concatenate([exercise.offsets for exercise in exercises])
        sizes = np.concatenate([exercise.sizes for exercise in exercises])
        start = (
            np.hstack([self.table()[ids], self.weights[len(self.ids) :]], dtype=float) if len(self.weights) else None
        )
        return Model(ids, fit(Choices(matrix, offsets, sizes, right), start, steps, _SLIPS))
