"""Weighs what the slow engines say against the quick engines' verdict, for the fields that those are unsure of."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import log_softmax

from fieldmark.extraction.engines.advisers import Adviser
from fieldmark.extraction.engines.combiner import Combiner, Trial, Verdict, log_odds, verdict_of
from fieldmark.extraction.engines.interface import ABSENT, Ballot
from fieldmark.extraction.engines.ranker.engine import FLOOR
from fieldmark.extraction.engines.tally import Tally
from fieldmark.extraction.fields import Field
from fieldmark.extraction.layout import Floats
from fieldmark.extraction.study.study import Study

_TRUST = {"quick": 0.8, "absent": 0.0}
_REACH = 7.0
"""The quick engines rule nothing out by more than this, so that a value which they overlooked can still win."""
_MOST_SWAY = 4.0


class SecondOpinion:
    """A combiner of its own, since the few documents that the slow engines have not seen can fit only a few weights."""

    def __init__(self, fields: Sequence[Field], first: Combiner, advisers: Sequence[Adviser]) -> None:
        self._fields, self._first, self.advisers = fields, first, advisers
        trust = {name: weight for adviser in advisers for name, weight in adviser.engine.trust.items()}
        self._names = list(trust)
        self._combiner = Combiner(fields, _TRUST | trust, ["quick", *trust])

    def hear(self, study: Study, ballots: Mapping[str, Ballot], fields: Iterable[Field]) -> dict[str, Floats]:
        """The ballots may gain options. A field on which no engine has anything to say is left out."""
        advisers = [one for one in self.advisers if one.is_new_to(study.document)]
        opinions = {}
        for field in fields if advisers else ():
            ballot = ballots[field.name]
            for adviser in advisers:
                with adviser.excused():
                    adviser.engine.propose(study, field, ballot)
                for option in ballot.values() if "ranked" in ballot[ABSENT].evidence else ():
                    option.evidence.setdefault("ranked", FLOOR)
            said = np.array([[one.evidence.pop(name, np.nan) for name in self._names] for one in ballot.values()])
            if not np.isnan(said).all():
                opinions[field.name] = np.nan_to_num(said)
        return opinions

    def learn(self, trials: Sequence[Trial]) -> None:
        self._combiner.learn([self._trial(trial) for trial in trials if trial.case.opinions])

    def choose(self, field: Field, tally: Tally, opinions: Floats, without: int | None = None) -> Verdict:
        quick = self._first.scores(field, tally, without)
        verdict = self._combiner.choose(field, self._tally(field, tally, opinions, quick), without)
        own = verdict_of(field, tally, quick, verdict.chosen).chance
        sway = float(np.clip(log_odds(verdict.chance) - log_odds(own), -_MOST_SWAY, _MOST_SWAY))
        return replace(verdict, chance=own, sway=sway)

    def _trial(self, trial: Trial) -> Trial:
        case, tallies = trial.case, {}
        for field in self._fields:
            if field.name in case.opinions:
                quick = self._first.scores(field, case.tallies[field.name], trial.fold)
                tallies[field.name] = self._tally(field, case.tallies[field.name], case.opinions[field.name], quick)
        return replace(trial, case=replace(case, tallies=tallies), truth={name: trial.truth[name] for name in tallies})

    @staticmethod
    def _tally(field: Field, tally: Tally, opinions: Floats, quick: Floats) -> Tally:
        logs = np.clip(quick - quick[0] if field.many else log_softmax(quick), -_REACH, _REACH)
        evidence = np.column_stack([logs, np.arange(len(logs)) == 0, opinions])
        return replace(tally, evidence=evidence, relations=np.empty((len(logs), 0)))
