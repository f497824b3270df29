"""All the engines for fields, with the combiner that hears them and the trials that it learns from."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from fieldmark.extraction.answers import Answer, Prediction, Value
from fieldmark.extraction.document import Document
from fieldmark.extraction.engines.advisers import MOST_HEARD, Adviser
from fieldmark.extraction.engines.combiner import Combiner, Trial, Verdict
from fieldmark.extraction.engines.confidence import Confidence
from fieldmark.extraction.engines.consensus import Consensus
from fieldmark.extraction.engines.conventions import Conventions
from fieldmark.extraction.engines.grade import Grade
from fieldmark.extraction.engines.interface import ABSENT, Ballot, Engine, Lesson, Option
from fieldmark.extraction.engines.likeness import Likeness
from fieldmark.extraction.engines.memory import Memory
from fieldmark.extraction.engines.ranker.engine import Ranker
from fieldmark.extraction.engines.reasons import reasons
from fieldmark.extraction.engines.second_opinion import Opinions, SecondOpinion
from fieldmark.extraction.engines.tally import Case, Tallies
from fieldmark.extraction.engines.template.engine import TemplateEngine
from fieldmark.extraction.fields import Field, Schema
from fieldmark.extraction.layout import Floats
from fieldmark.extraction.rules.rule import Tables
from fieldmark.extraction.study.candidates import key_of
from fieldmark.extraction.study.study import Studies, Study

_OTHERS = 5
_RETRIED = 3
"""How many older trials are made again with each new lesson, so that they keep up with the engines."""
_FEW = 12
"""Up to this many lessons, each new one changes the engines so much that every trial is made again."""


class Panel:
    def __init__(self, schema: Schema, studies: Studies, likeness: Likeness, without: Sequence[str] = ()) -> None:
        """`without` names engines to leave out, to measure what each adds."""
        self._fields = [field for field in schema.fields.values() if not field.keyed]
        self._studies, self._likeness = studies, likeness
        engines: dict[str, Engine] = {
            "template": TemplateEngine(self._fields, self._studies, likeness),
            "ranker": Ranker(self._fields, self._studies, likeness),
            "consensus": Consensus(likeness),
            "conventions": Conventions(self._fields),
            "memory": Memory(likeness),
        }
        self._engines = [engine for name, engine in engines.items() if name not in without]
        trust = {name: weight for engine in self._engines for name, weight in engine.trust.items()}
        self._tallies = Tallies(schema, self._fields, trust)
        self._combiner = Combiner(self._fields, self._tallies.trust, ["ranked"])
        self._confidence = Confidence(self._fields, self._tallies.trust)
        self._trials: dict[Lesson, Trial] = {}
        """The oldest first."""
        self._confirmed: set[str] = set()
        self._second = SecondOpinion(self._fields, self._combiner, [])
        self._second_confidence = Confidence(self._fields, self._tallies.trust)
        self._heard: dict[Lesson, tuple[Trial, Opinions]] = {}
        """Trials with the options and opinions of the slow engines."""

    def learn(self, lessons: Sequence[Lesson], pile: Sequence[Document], advisers: Sequence[Adviser]) -> None:
        for engine in (*self._engines, *(adviser.engine for adviser in advisers)):
            engine.learn(lessons, pile)
        self._confirmed = {lesson.key for lesson in lessons}
        if news := set(lessons) != self._trials.keys():
            self._try(lessons)
        if advisers != self._second.advisers:
            self._second, self._heard, news = SecondOpinion(self._fields, self._combiner, advisers), {}, True
        if news and advisers:
            self._try_advisers(lessons)

    def _try(self, lessons: Sequence[Lesson]) -> None:
        wanted = set(lessons)
        self._trials = {lesson: trial for lesson, trial in self._trials.items() if lesson in wanted}
        due = [lesson for lesson in lessons if lesson not in self._trials]
        folds = {lesson.fold for lesson in due}
        older = [lesson for lesson in self._trials if lesson.fold in folds][: _RETRIED * len(due)]
        # A lone lesson has no other to be predicted from, and would only teach the combiner to doubt the engines.
        due = [] if len(lessons) == 1 else list(lessons) if len(lessons) <= _FEW else older + due
        # Documents of one layout guide each other, so taken together they are studied once.
        for lesson in sorted(due, key=lambda lesson: self._likeness.layout(lesson.example.document)):
            self._trials.pop(lesson, None)
            self._heard.pop(lesson, None)
            self._trials[lesson] = self._trial(lesson, [])[0]
        self._combiner.learn(list(self._trials.values()))
        self._confidence.learn(
            (trial, field, self._combiner.choose(field, trial.case.tallies[field.name], trial.fold))
            for trial in self._trials.values()
            for field in self._fields
            if field.name in trial.truth
        )

    def _try_advisers(self, lessons: Sequence[Lesson]) -> None:
        advisers = self._second.advisers
        new = [
            one for one in lessons if one in self._trials and any(by.is_new_to(one.example.document) for by in advisers)
        ]
        self._heard = {one: self._heard.get(one) or self._trial(one, self._fields) for one in new[-MOST_HEARD:]}
        self._second.learn(list(self._heard.values()))
        self._second_confidence.learn(self._verdicts(self._trials))

    def predict(self, document: Document, settled: Mapping[str, Answer], tables: Tables) -> dict[str, Prediction]:
        study = self._studies(document)
        ballots = self._ballots(study)
        case = self._case(study, ballots, settled, tables)
        unsure = [field for field in self._fields if field.name not in settled and self._unsure(field, case)]
        if opinions := self._second.hear(study, ballots, unsure):
            case = self._case(study, ballots, settled, tables)
        return {
            field.name: self._prediction(study, field, ballots[field.name], case, opinions.get(field.name))
            for field in self._fields
        }

    def likeness(self, document: Document) -> float:
        """To the confirmed document that is most like it."""
        return max(self._likeness.nearest(document, self._confirmed, 1).values(), default=0.0)

    def grade(self, keys: Collection[str]) -> Grade:
        found = list(self._verdicts([lesson for lesson in self._trials if lesson.key in keys]))
        confidence = self._second_confidence if self._second.advisers else self._confidence
        right = [trial.bears_out(field, verdict) for trial, field, verdict in found]
        return Grade.of(right, [confidence.of(field, trial.case, verdict) for trial, field, verdict in found])

    def _verdicts(self, lessons: Iterable[Lesson]) -> Iterator[tuple[Trial, Field, Verdict]]:
        """As they would have been predicted."""
        for lesson in lessons:
            trial, opinions = self._heard.get(lesson, (self._trials[lesson], {}))
            for field in self._fields:
                if field.name in trial.truth:
                    unsure = field.name in opinions and self._unsure(field, trial.case, trial.fold)
                    yield (
                        trial,
                        field,
                        self._verdict(field, trial.case, opinions[field.name] if unsure else None, trial.fold),
                    )

    def _unsure(self, field: Field, case: Case, without: int | None = None) -> bool:
        """False without slow engines, for whom alone it is asked."""
        if not self._second.advisers:
            return False
        return self._confidence.of(field, case, self._verdict(field, case, None, without)) < field.threshold

    def _verdict(self, field: Field, case: Case, opinions: Floats | None, without: int | None = None) -> Verdict:
        tally = case.tallies[field.name]
        if opinions is None:
            return self._combiner.choose(field, tally, without)
        return self._second.choose(field, tally, opinions, without)

    def _ballots(self, study: Study) -> dict[str, Ballot]:
        ballots = {field.name: {ABSENT: Option()} for field in self._fields}
        for engine in self._engines:
            for field in self._fields:
                engine.propose(study, field, ballots[field.name])
        return ballots

    def _case(self, study: Study, ballots: Mapping[str, Ballot], settled: Mapping[str, Answer], tables: Tables) -> Case:
        scanned = any(page.scanned for page in study.document.pages)
        return Case(self._tallies.of(study, ballots, settled, tables), self.likeness(study.document), scanned)

    def _trial(self, lesson: Lesson, asked: Sequence[Field]) -> tuple[Trial, Opinions]:
        """`asked` are the fields on which the slow engines are heard."""
        example, study = lesson.example, self._studies(lesson.example.document)
        truth = {
            field.name: frozenset(key_of(field, value.canonical) for value in example.fields[field.name])
            for field in self._fields
            if field.name in example.fields
        }
        ballots = self._ballots(study)
        opinions = self._second.hear(study, ballots, [field for field in asked if field.name in truth])
        # Its tables stay out, since they are known and not predicted. So their evidence keeps its starting weight.
        return Trial(self._case(study, ballots, {}, {}), truth, example.passed, lesson.fold), opinions

    def _prediction(
        self, study: Study, field: Field, ballot: Ballot, case: Case, opinions: Floats | None
    ) -> Prediction:
        verdict, options = self._verdict(field, case, opinions), list(ballot.values())
        confidence = self._confidence if opinions is None else self._second_confidence

        def values(rows: list[int]) -> list[Value]:
            found = (options[row] for row in rows)
            return [study.value(field, one.candidate, one.spelling) for one in found if one.candidate is not None]

        answer = sorted(values(verdict.chosen), key=lambda value: (value.places[0].page, value.places[0].box.y0))
        row = (verdict.chosen or [0])[0]
        evidence = dict(zip(self._tallies.trust, case.tallies[field.name].evidence[row].tolist(), strict=True))
        why = reasons(
            study, field, options[row], evidence | {"sway": verdict.sway}, case.likeness if self._confirmed else None
        )
        others = tuple(values(verdict.others[:_OTHERS]))
        return Prediction(tuple(answer), confidence.of(field, case, verdict), others, why, options[row].guide)
