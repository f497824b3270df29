"""Weighs what a slow engine says about a table's tokens against the table engine's own scores."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np

from fieldmark.extraction.document import Document, Span
from fieldmark.extraction.engines.choice import Choices, fit
from fieldmark.extraction.engines.tables.assembly import Together
from fieldmark.extraction.engines.tables.marks import BEFORE, Marks
from fieldmark.extraction.engines.tables.model import Model
from fieldmark.extraction.engines.tables.tagger import Weights
from fieldmark.extraction.fields import Field
from fieldmark.extraction.layout import Floats

_WEIGHT, _SPREAD = 0.3, 0.05
_REACH = 4.0
"""A model is far too sure of itself, so it may tip only the tokens that are in doubt."""


class Advice(NamedTuple):
    odds: Floats
    """By token and column, the log odds of being in it."""
    together: Together


@runtime_checkable
class TableAdviser(Protocol):
    def advise(self, document: Document, table: str, columns: Sequence[Field], spans: Sequence[Span]) -> Advice | None:
        """`spans` are the tokens. None if it has not learned this table."""


@dataclass(frozen=True)
class Blend:
    """The table engine's own scores keep their weight, since the costs by which rows are assembled are set for it."""

    weight: float = _WEIGHT
    links: bool = True
    """Whether the advice on which tokens share a row is taken too."""

    @classmethod
    def fit(cls, heard: Sequence[tuple[Weights, Advice, Marks]]) -> "Blend":
        """From tables that neither engine had learned from."""
        if not heard:
            return cls()
        scores, right = np.concatenate([one[0] for one in heard]), np.concatenate([one[2].allowed for one in heard])
        evidence = np.concatenate([_evidence(advice) for _, advice, _ in heard]).reshape(-1, 1)
        offsets = scores.ravel() + _WEIGHT * evidence[:, 0]
        choices = Choices(evidence * _SPREAD, offsets, np.full(len(right), right.shape[1]), right.ravel() * 1.0)
        return cls(max(0.0, _WEIGHT + _SPREAD * float(fit(choices)[0])))

    def of(self, model: Model, scores: Weights, advice: Advice) -> tuple[Model, Weights]:
        advised = replace(model, together=advice.together if self.links else None)
        return advised, (scores + self.weight * _evidence(advice)).astype(np.float32)


def _evidence(advice: Advice) -> Floats:
    """By token and tag."""
    return np.pad(advice.odds.clip(-_REACH, _REACH), ((0, 0), (0, -BEFORE)))
