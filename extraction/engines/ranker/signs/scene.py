"""What signs are read from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from fieldmark.extraction.engines.ranker import vocabulary
from fieldmark.extraction.engines.ranker.label import Label
from fieldmark.extraction.fields import Field
from fieldmark.extraction.layout import Floats
from fieldmark.extraction.study.candidates import Candidates
from fieldmark.extraction.study.study import Study
from fieldmark.extraction.study.tokens import Flags

Signs = dict[str, tuple[float, NDArray[np.generic]]]
"""By name: the weight that a sign starts from, and its strength for each candidate."""


@dataclass(frozen=True)
class Scene:
    study: Study
    field: Field
    label: Label
    candidates: Candidates
    matches: Floats
    """See `Label.matches`."""

    @cached_property
    def closeness(self) -> Floats:
        """For each token, its best match with a term or with the question."""
        closeness: Floats = np.maximum.reduce(list(self.matches.T[:-1]))
        return closeness

    @cached_property
    def strays(self) -> Flags:
        """The tokens that have nothing to do with the label."""
        strays = ~self.study.tokens.among(vocabulary.FILLERS) & (self.closeness < 0.3)
        strays[-1] = False
        return strays

    def dated(self) -> Flags:
        """The tokens at which a date begins or ends."""
        dates, flags = self.study.candidates(Field("date", "date")), np.zeros(self.study.tokens.count, dtype=bool)
        flags[dates.first] = flags[dates.last] = True
        return flags

    def line_has(self, flags: Flags) -> Flags:
        """For each token, whether any on its line is flagged."""
        line = self.study.tokens.line
        return np.bincount(line, flags[:-1])[line] > 0
