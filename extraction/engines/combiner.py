"""Chooses among all engines' options, and says how likely its choice is to be right."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import block_diag, csr_array, hstack
from scipy.special import logit

from fieldmark.extraction.engines.calibration import Calibration
from fieldmark.extraction.engines.choice import Choices, fit
from fieldmark.extraction.engines.tally import Tally, chances
from fieldmark.extraction.fields import Field
from fieldmark.extraction.layout import Floats
from fieldmark.extraction.study.candidates import WORDED

_SHARED = 1.5
_OWN = 1.2
_RELATED = 1.0
"""How far a weight may be expected to move for all fields, for one, and for a pair of them."""
_RANKED = 0.15
_SLIPS = 0.05

_SIGNS = {
    "bias": (-0.7, 1.0),
    "odds": (0.6, 0.3),
    "likeness": (0.0, 1.0),
    "scanned": (-0.3, 0.7),
    "unchecked spelling": (-0.7, 0.7),
    "ranked first": (0.0, 0.7),
    "ranked": (0.0, 0.2),
    "guided": (0.0, 0.7),
    "known": (0.0, 0.7),
    "respelled": (-0.5, 0.7),
    "absent": (-0.5, 1.0),
    "repeats": (0.3, 0.7),
    "misread": (-3.0, 2.0),
    "fits a rule": (0.5, 0.7),
    "breaks a rule": (-1.0, 0.7),
}
"""What confidence is made from: each sign's starting weight, and how far that may be expected to move."""
_FIELD_SPREAD = 0.7


@dataclass(frozen=True)
class Case:
    """A document's tallies, and how familiar and legible it is."""

    tallies: Mapping[str, Tally]
    likeness: float
    scanned: bool


@dataclass(frozen=True)
class Trial:
    """A confirmed document's case, made as if it had not been confirmed."""

    case: Case
    truth: Mapping[str, frozenset[str]]
    passed: frozenset[str]


@dataclass(frozen=True)
class Verdict:
    chosen: list[int]
    """Rows of the tally. None means "absent"."""
    others: list[int]
    confidence: float


class Combiner:
    def __init__(self, fields: Sequence[Field], trust: Mapping[str, float]) -> None:
        self._fields = fields
        self._columns = {name: column for column, name in enumerate(trust)}
        self._prior = np.array(list(trust.values()))
        # The ranker's evidence is a logarithm, and spans ten times the range of the rest.
        self._scale = np.array([_RANKED if name == "ranked" else 1.0 for name in trust])
        self._weights: dict[str, Floats] = {}
        self._fitted: Floats | None = None
        signs = np.array([*_SIGNS.values(), *[(0.0, _FIELD_SPREAD)] * len(fields)])
        self._sign_prior, self._sign_spread = signs.T
        self._calibration = Calibration(self._sign_prior)

    def learn(self, trials: Sequence[Trial]) -> None:
        self._fit_choice(trials)
        signs, right = [], []
        for trial in trials:
            for field in self._fields:
                if field.name in trial.truth and field.name not in trial.passed:
                    chosen, _, chance = self._choose(field, tally := trial.case.tallies[field.name])
                    signs.append(self._signs(field, trial.case, chosen, chance))
                    right.append({tally.keys[row] for row in chosen} == trial.truth[field.name])
        evidence = np.array(signs).reshape(-1, len(self._sign_prior))
        self._calibration = Calibration.fit(evidence, np.array(right, bool), self._sign_prior, self._sign_spread)

    def judge(self, field: Field, case: Case) -> Verdict:
        chosen, others, chance = self._choose(field, case.tallies[field.name])
        confidence = self._calibration.confidence(self._signs(field, case, chosen, chance))
        return Verdict(chosen, others, float(confidence))

    def _fit_choice(self, trials: Sequence[Trial]) -> None:
        groups = {field.name: found for field in self._fields if (found := _groups(field, trials))}
        self._weights = {}
        if not groups:
            return
        shared, own = [], []
        for found in groups.values():
            shared.append(np.concatenate([tally.evidence[rows] for tally, rows in found]))
            relations = np.concatenate([tally.relations[rows] for tally, rows in found])
            own.append(csr_array(np.hstack([shared[-1] * self._scale * _OWN, relations * _RELATED])))
        evidence = np.concatenate(shared)
        matrix = hstack([csr_array(evidence * self._scale * _SHARED), block_diag(own)], format="csr")
        sizes = np.array([len(rows) for found in groups.values() for _, rows in found])
        right = np.zeros(len(evidence))
        right[np.cumsum(sizes) - sizes] = 1
        start = self._fitted if self._fitted is not None and len(self._fitted) == matrix.shape[1] else None
        self._fitted = fit(Choices(matrix, evidence @ self._prior, sizes, right), start, 60, _SLIPS)
        count = len(self._prior)
        common, *parts = np.split(self._fitted, np.cumsum([count, *(block.shape[1] for block in own)])[:-1])
        self._common = self._prior + self._scale * _SHARED * common
        for name, part in zip(groups, parts, strict=True):
            self._weights[name] = np.append(self._common + self._scale * _OWN * part[:count], _RELATED * part[count:])

    def _choose(self, field: Field, tally: Tally) -> tuple[list[int], list[int], float]:
        """The chosen rows, the others from the likeliest down, and the model's own chance of being right."""
        if field.name in self._weights:
            scores = np.hstack([tally.evidence, tally.relations]) @ self._weights[field.name]
        else:
            scores = tally.evidence @ self._prior
        odds = chances(field, scores)
        order = [row for row in np.argsort(-scores).tolist() if row]
        if not field.many:
            best = int(scores.argmax())
            return [best] if best else [], [row for row in order if row != best], float(odds[best])
        chosen: list[int] = []
        chance = 1.0
        for row in order:
            if not tally.clashes[row].intersection(chosen):
                chance *= max(odds[row], 1 - odds[row])
                if odds[row] > 0.5:
                    chosen.append(row)
        return chosen, [row for row in order if row not in chosen], chance

    def _signs(self, field: Field, case: Case, chosen: list[int], chance: float) -> Floats:
        evidence = case.tallies[field.name].evidence[chosen or [0]].mean(axis=0)
        odds = float(logit(min(max(chance, 1e-3), 1 - 1e-4)))
        general = {"bias": 1.0, "odds": odds, "likeness": case.likeness, "scanned": case.scanned}
        known = "known" in self._columns and evidence[self._columns["known"]] > 0
        general["unchecked spelling"] = case.scanned and field.type in WORDED and not known
        signs = [
            general[name] if name in general else evidence[self._columns[name]] if name in self._columns else 0
            for name in _SIGNS
        ]
        return np.array([*signs, *(other is field for other in self._fields)], dtype=np.float64)


def _groups(field: Field, trials: Sequence[Trial]) -> list[tuple[Tally, list[int]]]:
    """The choices that the trials pose, each as rows of a tally with the right one first."""
    groups = []
    for trial in trials:
        if (truth := trial.truth.get(field.name)) is None:
            continue
        tally = trial.case.tallies[field.name]
        right = [row for row, key in enumerate(tally.keys) if key in truth]
        wrong = [row for row, key in enumerate(tally.keys) if row and key not in truth]
        groups += [(tally, [row, 0, *wrong]) for row in right]
        if not truth or (field.many and len(right) == len(truth)):
            groups.append((tally, [0, *wrong]))
    return groups
