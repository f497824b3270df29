"""How the engines together fare on confirmed documents that they had not learned from."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike


class Grade(NamedTuple):
    values: int = 0
    wrong: int = 0
    doubt: float = 0.0
    """The log loss of the confidences. It falls as right values get surer, and wrong ones less so."""

    @classmethod
    def of(cls, right: ArrayLike, confidences: ArrayLike, missed: int = 0) -> "Grade":
        """`missed` counts the true values for which there was no prediction at all."""
        flags, chances = np.asarray(right, dtype=bool), np.clip(confidences, 0.01, 0.99)
        doubt = -np.log(np.where(flags, chances, 1 - chances)).sum()
        return cls(len(flags) + missed, int((~flags).sum()) + missed, float(doubt))

    def plus(self, other: "Grade") -> "Grade":
        return Grade(self.values + other.values, self.wrong + other.wrong, self.doubt + other.doubt)
