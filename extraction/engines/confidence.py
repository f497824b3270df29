"""How likely the combiner's choice for a field is to be right."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from fieldmark.extraction.engines.calibration import Calibration
from fieldmark.extraction.engines.combiner import Trial, Verdict, log_odds
from fieldmark.extraction.engines.tally import Case
from fieldmark.extraction.fields import WORDED, Field
from fieldmark.extraction.layout import Floats

_SIGNS = {
    "bias": (-0.4, 0.7),
    "odds": (0.55, 0.15),
    "seconded": (0.35, 0.15),
    "contested": (0.55, 0.15),
    "likeness": (0.0, 1.0),
    "scanned": (-0.3, 0.7),
    "unchecked spelling": (-1.0, 0.7),
    "ranked first": (0.0, 0.7),
    "ranked": (0.15, 0.2),
    "guided": (0.3, 0.7),
    "known": (0.5, 0.7),
    "respelled": (-0.5, 0.7),
    "unusual form": (-2.0, 0.5),
    "absent": (-0.5, 1.0),
    "repeats": (0.6, 0.5),
    "misread": (-5.0, 2.0),
    "fits a rule": (0.5, 0.7),
    "breaks a rule": (-1.0, 0.7),
}
"""Each sign's starting weight, and how far that may be expected to move."""
_FIELD = (0.0, 0.6)


class Confidence:
    def __init__(self, fields: Sequence[Field], trust: Mapping[str, float]) -> None:
        self._fields, self._names = fields, list(trust)
        self._prior, self._spread = np.array([*_SIGNS.values(), *[_FIELD] * len(fields)]).T
        self._calibration = Calibration(self._prior)

    def learn(self, verdicts: Iterable[tuple[Trial, Field, Verdict]]) -> None:
        """Each was reached without the trial's fold."""
        signs, apart, right = [], [], []
        for trial, field, verdict in verdicts:
            if field.name not in trial.passed:
                found, new_text = self._signs(field, trial.case, verdict)
                signs.append(found)
                apart.append(new_text)
                right.append(trial.bears_out(field, verdict))
        evidence = np.array(signs).reshape(-1, len(self._prior))
        self._calibration = Calibration.fit(
            evidence, np.array(right, dtype=bool), self._prior, self._spread, np.array(apart, dtype=bool)
        )

    def of(self, field: Field, case: Case, verdict: Verdict) -> float:
        return float(self._calibration.confidence(*self._signs(field, case, verdict)))

    def _signs(self, field: Field, case: Case, verdict: Verdict) -> tuple[Floats, bool]:
        """Also whether it is a text never confirmed before, which she may well write in another way."""
        evidence = case.tallies[field.name].evidence[verdict.chosen or [0]].mean(axis=0)
        found = dict(zip(self._names, evidence.tolist(), strict=True))
        new = bool(verdict.chosen) and found.get("known", 0) < 1
        found |= {
            "bias": 1.0,
            "odds": log_odds(verdict.chance),
            "seconded": max(verdict.sway, 0),
            "contested": min(verdict.sway, 0),
            "likeness": case.likeness,
            "scanned": case.scanned,
            "unchecked spelling": case.scanned and new and field.type in WORDED,
            "ranked": min(found.get("ranked", 0), 0),
        }
        signs = [*(found.get(name, 0) for name in _SIGNS), *(other is field for other in self._fields)]
        return np.array(signs, dtype=np.float64), new and field.type == "text"
