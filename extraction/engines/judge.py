"""From a document's case to each field's verdict and confidence, as the trials have taught."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from fieldmark.extraction.engines.advisers import Adviser
from fieldmark.extraction.engines.combiner import Combiner, Trial, Verdict
from fieldmark.extraction.engines.confidence import Confidence
from fieldmark.extraction.engines.grade import Grade
from fieldmark.extraction.engines.second_opinion import SecondOpinion
from fieldmark.extraction.engines.tally import Case
from fieldmark.extraction.fields import Field


class Judge:
    """`without` is always a fold whose trials are not to be drawn on."""

    def __init__(self, fields: Sequence[Field], trust: Mapping[str, float]) -> None:
        self._fields = fields
        self._combiner = Combiner(fields, trust, ["ranked"])
        self._confidence, self._advised_confidence = Confidence(fields, trust), Confidence(fields, trust)
        self.use([])

    def use(self, advisers: Sequence[Adviser]) -> None:
        self.second = SecondOpinion(self._fields, self._combiner, advisers)

    def learn(self, trials: Sequence[Trial]) -> None:
        """From the quick engines alone."""
        self._combiner.learn(trials)
        self._confidence.learn(self._verdicts(trials))

    def learn_advised(self, trials: Sequence[Trial]) -> None:
        """From the same trials, of which some now have the slow engines' opinions."""
        self.second.learn(trials)
        self._advised_confidence.learn(self._verdicts(trials))

    def verdict(self, field: Field, case: Case, without: int | None = None) -> Verdict:
        tally = case.tallies[field.name]
        if field.name in case.opinions:
            return self.second.choose(field, tally, case.opinions[field.name], without)
        return self._combiner.choose(field, tally, without)

    def confidence(self, field: Field, case: Case, verdict: Verdict) -> float:
        return (self._advised_confidence if field.name in case.opinions else self._confidence).of(field, case, verdict)

    def unsure(self, field: Field, case: Case, without: int | None = None) -> bool:
        return self.confidence(field, case, self.verdict(field, case, without)) < field.threshold

    def grade(self, trials: Iterable[Trial]) -> Grade:
        found = list(self._verdicts(trials))
        right = [trial.bears_out(field, verdict) for trial, field, verdict in found]
        return Grade.of(right, [self.confidence(field, trial.case, verdict) for trial, field, verdict in found])

    def _verdicts(self, trials: Iterable[Trial]) -> Iterator[tuple[Trial, Field, Verdict]]:
        for trial in trials:
            for field in self._fields:
                if field.name in trial.truth:
                    yield trial, field, self.verdict(field, trial.case, trial.fold)
