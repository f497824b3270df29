"""Weighs what a slow engine says about a table's tokens against the table engine's own scores."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np
from scipy.special import logsumexp

from fieldmark.extraction.document import Document, Span
from fieldmark.extraction.engines.choice import Choices, fit
from fieldmark.extraction.engines.tables.assembly import Together
from fieldmark.extraction.engines.tables.clues import Clues
from fieldmark.extraction.engines.tables.marks import BEFORE, Marks
from fieldmark.extraction.engines.tables.model import IMPOSSIBLE, Model
from fieldmark.extraction.engines.tables.tagger import Weights
from fieldmark.extraction.fields import Field
from fieldmark.extraction.layout import Floats

_PRIOR, _SPREAD = np.array([0.6, 0.6, 0.0]), np.array([0.1, 0.1, 0.2])
"""Of the table engine's own log odds, of the slow engine's, and of being in any cell."""
_REACH = 9.0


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
    weights: tuple[float, ...] = tuple(_PRIOR)

    @classmethod
    def fit(cls, heard: Sequence[tuple[Clues, Weights, Advice, Marks]]) -> "Blend":
        """From tables that neither engine had learned from."""
        if not heard:
            return cls()
        evidence = np.concatenate([_evidence(scores, advice) for _, scores, advice, _ in heard])
        evidence = np.pad(evidence, ((0, 0), (0, 1), (0, 0)))
        possible = np.pad(np.concatenate([one[0].possible for one in heard]), ((0, 0), (0, 1)), constant_values=True)
        allowed = np.concatenate([marks.allowed for *_, marks in heard])
        right = np.column_stack([allowed[:, :BEFORE], allowed[:, BEFORE:].any(1)])
        rows = evidence[possible]
        choices = Choices(rows * _SPREAD, rows @ _PRIOR, possible.sum(1), right[possible].astype(np.float64))
        return cls(tuple(_PRIOR + _SPREAD * fit(choices)))

    def of(self, model: Model, clues: Clues, scores: Weights, advice: Advice) -> tuple[Model, Weights]:
        blended = scores - logsumexp(scores[:, BEFORE:], axis=1, keepdims=True)
        blended[:, :BEFORE] = np.where(clues.possible, _evidence(scores, advice) @ self.weights, IMPOSSIBLE)
        return replace(model, together=advice.together), blended


def _evidence(scores: Weights, advice: Advice) -> Floats:
    own = scores[:, :BEFORE] - logsumexp(scores[:, BEFORE:], axis=1, keepdims=True)
    return np.stack([own, advice.odds, np.ones(own.shape)], -1).clip(-_REACH, _REACH)
