"""Chooses among all engines' options."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import block_diag, csr_array, hstack
from scipy.special import logit

from fieldmark.extraction.engines.choice import Choices, fit
from fieldmark.extraction.engines.interface import FOLDS
from fieldmark.extraction.engines.tally import Case, Tally, chances
from fieldmark.extraction.fields import Field
from fieldmark.extraction.layout import Floats

_SHARED = 1.5
_OWN = 1.2
_RELATED = 1.0
"""How far a weight may be expected to move for all fields, for one, and for a pair of them."""
_LOGARITHM = 0.15
"""Evidence that is the logarithm of a chance spans many times the range of the rest."""
_SLIPS = 0.05
_STEPS = 40


@dataclass(frozen=True)
class Trial:
    """A confirmed document's case, made as if it had not been confirmed."""

    case: Case
    truth: Mapping[str, frozenset[str]]
    passed: frozenset[str]
    fold: int

    def bears_out(self, field: Field, verdict: "Verdict") -> bool:
        keys = self.case.tallies[field.name].keys
        return {keys[row] for row in verdict.chosen} == self.truth[field.name]


@dataclass(frozen=True)
class Verdict:
    chosen: list[int]
    """Rows of the tally. None at all means "absent"."""
    others: list[int]
    """From the likeliest down."""
    chance: float
    """By the quick engines' combiner's own reckoning, which is not yet calibrated."""
    sway: float = 0.0
    """What the slow engines add to the log odds of that."""


class Combiner:
    def __init__(self, fields: Sequence[Field], trust: Mapping[str, float], logarithms: Collection[str]) -> None:
        self._fields = fields
        self._prior = np.array(list(trust.values()))
        self._scale = np.array([_LOGARITHM if name in logarithms else 1.0 for name in trust])
        self._fitted: dict[int | None, Floats] = {}
        self._weights: dict[tuple[int | None, str], Floats] = {}
        """By the fold that was left out, and by field."""

    def learn(self, trials: Sequence[Trial]) -> None:
        groups = {field.name: found for field in self._fields if (found := _groups(field, trials))}
        self._weights = {}
        if not groups:
            return
        shared = [np.concatenate([tally.evidence[rows] for tally, rows, _ in found]) for found in groups.values()]
        related = [np.concatenate([tally.relations[rows] for tally, rows, _ in found]) for found in groups.values()]
        own = [
            csr_array(np.hstack([a * self._scale * _OWN, b * _RELATED])) for a, b in zip(shared, related, strict=True)
        ]
        evidence = np.concatenate(shared)
        matrix = hstack([csr_array(evidence * self._scale * _SHARED), block_diag(own)], format="csr")
        sizes, folds = np.array([(len(rows), fold) for found in groups.values() for _, rows, fold in found]).T
        right = np.zeros(len(evidence))
        right[np.cumsum(sizes) - sizes] = 1
        offsets, count = evidence @ self._prior, len(self._prior)
        for without in (None, *range(FOLDS)):
            kept = np.repeat(folds != without, sizes)
            start = self._fitted.get(without)
            if not kept.any():
                continue
            choices = Choices(matrix[kept], offsets[kept], sizes[folds != without], right[kept])
            fitted = fit(
                choices, start if start is not None and len(start) == matrix.shape[1] else None, _STEPS, _SLIPS
            )
            self._fitted[without] = fitted
            common, *parts = np.split(fitted, np.cumsum([count, *(block.shape[1] for block in own)])[:-1])
            for name, part in zip(groups, parts, strict=True):
                weights = self._prior + self._scale * (_SHARED * common + _OWN * part[:count])
                self._weights[without, name] = np.append(weights, _RELATED * part[count:])

    def scores(self, field: Field, tally: Tally, without: int | None = None) -> Floats:
        """`without` is a fold whose trials are not to be drawn on."""
        if (weights := self._weights.get((without, field.name))) is None:
            return np.asarray(tally.evidence @ self._prior)
        return np.asarray(np.hstack([tally.evidence, tally.relations]) @ weights)

    def choose(self, field: Field, tally: Tally, without: int | None = None) -> Verdict:
        return verdict_of(field, tally, self.scores(field, tally, without))


def verdict_of(field: Field, tally: Tally, scores: Floats, given: list[int] | None = None) -> Verdict:
    """The best choice by the scores, or the chance that they leave for one that is `given`."""
    odds = chances(field, scores)
    order = [row for row in np.argsort(-scores).tolist() if row]
    if not field.many:
        best = int(scores.argmax()) if given is None else sum(given)
        return Verdict([best] if best else [], [row for row in order if row != best], float(odds[best]))
    chosen = list(given or ())
    chance = float(odds[chosen].prod())
    for row in order:
        if row not in chosen and not tally.clashes[row].intersection(chosen):
            taken = given is None and (odds[row] > 0.5 or (field.required and not chosen))
            chance *= odds[row] if taken else 1 - odds[row]
            chosen += [row] if taken else []
    return Verdict(chosen, [row for row in order if row not in chosen], chance)


def log_odds(chance: float) -> float:
    return float(logit(min(max(chance, 1e-3), 1 - 1e-4)))


def _groups(field: Field, trials: Sequence[Trial]) -> list[tuple[Tally, list[int], int]]:
    """The choices that the trials pose, each as rows of a tally with the right one first, and its fold."""
    groups = []
    for trial in trials:
        if (truth := trial.truth.get(field.name)) is None:
            continue
        tally = trial.case.tallies[field.name]
        right = [row for row, key in enumerate(tally.keys) if row and key in truth]
        wrong = [row for row, key in enumerate(tally.keys) if row and key not in truth]
        groups += [(tally, [row, 0, *wrong], trial.fold) for row in right]
        if not truth or (field.many and len(right) == len(truth)):
            groups.append((tally, [0, *wrong], trial.fold))
    return groups
