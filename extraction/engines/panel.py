"""All the engines for fields, with the trials from which the judge learns to weigh them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from fieldmark.extraction.answers import Answer, Prediction, Value
from fieldmark.extraction.document import Document
from fieldmark.extraction.engines.advisers import MOST_HEARD, Adviser
from fieldmark.extraction.engines.combiner import Trial
from fieldmark.extraction.engines.consensus import Consensus
from fieldmark.extraction.engines.conventions import Conventions
from fieldmark.extraction.engines.grade import Grade
from fieldmark.extraction.engines.interface import ABSENT, Ballot, Engine, Lesson, Option
from fieldmark.extraction.engines.judge import Judge
from fieldmark.extraction.engines.likeness import Likeness
from fieldmark.extraction.engines.memory import Memory
from fieldmark.extraction.engines.ranker.engine import Ranker
from fieldmark.extraction.engines.reasons import reasons
from fieldmark.extraction.engines.tally import Case, Tallies
from fieldmark.extraction.engines.template.engine import TemplateEngine
from fieldmark.extraction.fields import Field, Schema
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
        self._judge = Judge(self._fields, self._tallies.trust)
        self._trials: dict[Lesson, Trial] = {}
        """The oldest first."""
        self._advised: dict[Lesson, Trial] = {}
        """Some of them again, with the slow engines heard."""
        self._confirmed: set[str] = set()

    def learn(self, lessons: Sequence[Lesson], pile: Sequence[Document], advisers: Sequence[Adviser]) -> None:
        for engine in self._engines:
            engine.learn(lessons, pile)
        for adviser in advisers:
            with adviser.excused():
                adviser.engine.learn(lessons, pile)
        self._confirmed = {lesson.key for lesson in lessons}
        if news := set(lessons) != self._trials.keys():
            self._try(lessons)
        if advisers != self._judge.second.advisers:
            self._judge.use(advisers)
            self._advised, news = {}, True
        if news and advisers:
            self._try_advised([lesson for lesson in lessons if lesson in self._trials], advisers)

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
            self._advised.pop(lesson, None)
            self._trials[lesson] = self._trial(lesson, advised=False)
        self._judge.learn(list(self._trials.values()))

    def _try_advised(self, lessons: Sequence[Lesson], advisers: Sequence[Adviser]) -> None:
        """Each has its own, since all are new to a pretrained model, and would crowd out a trained one's few."""
        new = ([one for one in lessons if adviser.is_new_to(one.example.document)] for adviser in advisers)
        heard = dict.fromkeys(one for own in new for one in own[-MOST_HEARD:])
        self._advised = {one: self._advised.get(one) or self._trial(one, advised=True) for one in heard}
        self._judge.learn_advised(list((self._trials | self._advised).values()))

    def predict(self, document: Document, settled: Mapping[str, Answer], tables: Tables) -> dict[str, Prediction]:
        study = self._studies(document)
        ballots, case = self._hear(study, settled, tables, [one for one in self._fields if one.name not in settled])
        return {field.name: self._prediction(study, field, ballots[field.name], case) for field in self._fields}

    def likeness(self, document: Document) -> float:
        """To the confirmed document that is most like it."""
        return max(self._likeness.nearest(document, self._confirmed, 1).values(), default=0.0)

    def grade(self, keys: Collection[str]) -> Grade:
        return self._judge.grade(one for lesson, one in (self._trials | self._advised).items() if lesson.key in keys)

    def _hear(
        self,
        study: Study,
        settled: Mapping[str, Answer],
        tables: Tables,
        open: Sequence[Field],
        fold: int | None = None,
    ) -> tuple[dict[str, Ballot], Case]:
        """The slow engines are heard on those of the `open` fields that the quick ones are unsure of."""
        ballots = {field.name: {ABSENT: Option()} for field in self._fields}
        for engine in self._engines:
            for field in self._fields:
                engine.propose(study, field, ballots[field.name])
        scanned = any(page.scanned for page in study.document.pages)
        case = Case(self._tallies.of(study, ballots, settled, tables), self.likeness(study.document), scanned)
        unsure = (field for field in open if self._judge.unsure(field, case, fold))
        if opinions := self._judge.second.hear(study, ballots, unsure):
            case = replace(case, tallies=self._tallies.of(study, ballots, settled, tables), opinions=opinions)
        return ballots, case

    def _trial(self, lesson: Lesson, advised: bool) -> Trial:
        example = lesson.example
        known = [field for field in self._fields if field.name in example.fields]
        truth = {
            one.name: frozenset(key_of(one, value.canonical) for value in example.fields[one.name]) for one in known
        }
        # Its tables stay out, since they are known and not predicted. So their evidence keeps its starting weight.
        _, case = self._hear(self._studies(example.document), {}, {}, known if advised else [], lesson.fold)
        return Trial(case, truth, example.passed, lesson.fold)

    def _prediction(self, study: Study, field: Field, ballot: Ballot, case: Case) -> Prediction:
        verdict, options = self._judge.verdict(field, case), list(ballot.values())

        def values(rows: list[int]) -> list[Value]:
            found = (options[row] for row in rows)
            return [study.value(field, one.candidate, one.spelling) for one in found if one.candidate is not None]

        def start(row: int) -> int:
            return 0 if (candidate := options[row].candidate) is None else study.candidates(field).start.item(candidate)

        answer = values(sorted(verdict.chosen, key=start))
        row = (verdict.chosen or [0])[0]
        evidence = dict(zip(self._tallies.trust, case.tallies[field.name].evidence[row].tolist(), strict=True))
        evidence["sway"] = verdict.sway
        why = reasons(study, field, options[row], evidence, case.likeness if self._confirmed else None)
        others = tuple(sorted(values(verdict.others[: 2 * _OTHERS]), key=_is_cut_in_brackets)[:_OTHERS])
        return Prediction(tuple(answer), self._judge.confidence(field, case, verdict), others, why, options[row].guide)


def _is_cut_in_brackets(value: Value) -> bool:
    return value.canonical.count("(") != value.canonical.count(")")
