"""Fits the model to confirmed documents, and tries it on each of them as if it had not seen that one."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from fieldmark.extraction.answers import Example, Row
from fieldmark.extraction.engines.tables.assembly import Habits
from fieldmark.extraction.engines.tables.clues import Clues, S
from fieldmark.extraction.engines.tables.context import surroundings
from fieldmark.extraction.engines.tables.doubts import Outcome, Trust
from fieldmark.extraction.engines.tables.marks import BEFORE, marks_of
from fieldmark.extraction.engines.tables.model import Model, untaught
from fieldmark.extraction.engines.tables.tagger import Sample, Tagger, Weights, fit
from fieldmark.extraction.fields import Field, Schema
from fieldmark.extraction.layout import Ints

FOLDS = 4
MOST_LESSONS = 400
MOST_TOKENS = 14_000
"""Learned from, over all documents. This bounds the time that learning takes."""
PENALTY = S.get("pen", 0.3)
SECOND_PENALTY = S.get("pen2", 3.0)
COLD_STEPS, WARM_STEPS = 40, 10
STALE = 1.3
"""A fold is tried again once there are this many times the lessons that it was last tried with."""
RETRIED = 12
"""How many of a fold's earlier lessons are graded again then."""


class Lesson:
    """One confirmed table."""

    def __init__(self, clues: Clues, columns: Sequence[Field], rows: Sequence[Row], fold: int) -> None:
        self.clues, self.rows, self.fold = clues, rows, fold
        self.marks = marks_of(clues, columns, rows)
        self.habits = Habits.of(clues.sheet, self.marks.items)
        self._base = untaught(clues)
        sheet, in_cell = clues.sheet, self.marks.allowed[:, :BEFORE].any(1)
        marked = sheet.row[in_cell]
        near = (sheet.row >= marked.min(initial=len(sheet)) - 3) & (sheet.row <= marked.max(initial=-9) + 4)
        self._need = 1.0 + 2 * near + 3 * in_cell + 3 * (in_cell != (clues.guess >= 0))
        self._priority = self._need / np.random.default_rng(zlib.crc32(sheet.text.encode(errors="replace"))).random(
            len(sheet)
        )
        self._order = np.argsort(-self._priority)
        self.unseen: Sample | None = None
        """The input of the second look, from a tagger that had not learned from this lesson."""
        self.outcome: Outcome | None = None

    def _drawn(self, most: int) -> tuple[Ints, Weights]:
        """A priority sample: the telling tokens are likelier to be in it, and the others weigh more for that."""
        tokens = self._order[:most]
        bar = self._priority[self._order[most]] if most < len(self._order) else 0.0
        return tokens, np.clip(bar / self._need[tokens], 1, 4).astype(np.float32)

    def sample(self, most: int) -> Sample:
        tokens, weight = self._drawn(most)
        return Sample(self.clues.ids[tokens], self._base[tokens], self.marks.allowed[tokens], weight)

    def sit(self, scores: Weights, most: int) -> None:
        tokens, weight = self._drawn(most)
        around, base = surroundings(self.clues, scores)
        self.unseen = Sample(around[tokens], base[tokens], self.marks.allowed[tokens], weight)


def _quota(lessons: Sequence[Lesson]) -> int:
    """The most tokens that one lesson may give, so that short ones give all theirs."""
    left = MOST_TOKENS
    sizes = sorted(len(lesson.clues.sheet) for lesson in lessons)
    for index, size in enumerate(sizes):
        if size * (len(sizes) - index) > left:
            return left // (len(sizes) - index)
        left -= size
    return MOST_TOKENS


def _second_look(lessons: Sequence[Lesson], start: Weights | None, most: int, steps: int) -> Weights | None:
    samples = [lesson.unseen.first(most) for lesson in lessons if lesson.unseen]
    if len(samples) < S.get("least2", 3):
        return None
    sample = Sample.joined(samples)
    if start is None:
        start, steps = np.zeros((sample.clues.shape[1], sample.base.shape[1]), dtype=np.float32), COLD_STEPS
    return fit(sample.clues.astype(np.float32, copy=False), sample, start, SECOND_PENALTY, steps)


@dataclass
class _Fold:
    """A model that never meets the lessons of its own number."""

    model: Model
    tried_at: int = 0


class Learning:
    """Keeps its work between calls, so that one more document takes little time."""

    def __init__(self, schema: Schema, table: str) -> None:
        self._schema, self._table = schema, table
        self._columns = list(schema.tables[table].values())
        self._blank = Model(self._columns, Habits.joined([]))
        self.model, self.trust = self._blank, Trust()
        self._lessons: dict[str, Lesson] = {}
        self._passed: set[str] = set()
        self._folds = [_Fold(self._blank) for _ in range(FOLDS)]
        self._taken = 0

    def learn(self, examples: Sequence[Example]) -> None:
        examples = [one for one in examples if self._table in one.tables and one.document.words][-MOST_LESSONS:]
        earlier, passed = self._lessons, {one.document.key for one in examples if self._table in one.passed}
        self._lessons = {example.document.key: self._lesson(example) for example in examples}
        if self._lessons == earlier and passed == self._passed:
            return
        self._passed = passed
        lessons = list(self._lessons.values())
        if not lessons:
            self.model, self.trust = self._blank, Trust()
            return
        new = [lesson for key, lesson in self._lessons.items() if lesson is not earlier.get(key)]
        quota = _quota(lessons)
        few = len(new) * 8 < len(lessons)
        if few and self._taken - len(new) > 0 and all(self._is_new(lesson, earlier) for lesson in new):
            self._try(self.model, new, quota)
        self._cross_validate(lessons, quota)
        steps = WARM_STEPS if few else COLD_STEPS
        self.model = self._fitted(self.model, lessons, quota, steps)
        self.model = replace(self.model, second_look=_second_look(lessons, self.model.second_look, quota, steps))
        self.trust = Trust.fit([one.outcome for key, one in self._lessons.items() if one.outcome and key not in passed])

    @staticmethod
    def _is_new(lesson: Lesson, earlier: dict[str, Lesson]) -> bool:
        return lesson.clues.sheet.document.key not in earlier

    def _lesson(self, example: Example) -> Lesson:
        rows = example.tables[self._table]
        if earlier := self._lessons.get(example.document.key):
            return earlier if earlier.rows == rows else Lesson(earlier.clues, self._columns, rows, earlier.fold)
        self._taken += 1
        return Lesson(Clues(example.document, self._schema, self._columns), self._columns, rows, self._taken % FOLDS)

    def _fitted(self, model: Model, lessons: Sequence[Lesson], quota: int, steps: int) -> Model:
        sample = Sample.joined([lesson.sample(quota) for lesson in lessons])
        tagger = model.tagger.refitted(sample, lessons[0].clues.strengths, PENALTY, steps)
        return replace(model, tagger=tagger, habits=Habits.joined(lesson.habits for lesson in lessons))

    def _try(self, model: Model, lessons: Sequence[Lesson], quota: int) -> None:
        for lesson in lessons:
            scores = model.first_scores(lesson.clues)
            lesson.sit(scores, quota)
            self._grade(model, lesson, scores)

    def _grade(self, model: Model, lesson: Lesson, scores: Weights) -> None:
        finding = model.find(lesson.clues, model.odds(lesson.clues, scores))
        strangeness = model.strangeness(finding)
        lesson.outcome = Outcome.of(finding, self._columns, strangeness, lesson.rows, lesson.marks.items)

    def _cross_validate(self, lessons: list[Lesson], quota: int) -> None:
        """Tries the folds that hold an untried lesson, or else the one that is most out of date."""
        due = {lesson.fold for lesson in lessons if lesson.unseen is None}
        oldest = min(range(FOLDS), key=lambda number: self._folds[number].tried_at)
        if len(lessons) > STALE * self._folds[oldest].tried_at:
            due.add(oldest)
        scored: dict[int, list[tuple[Lesson, Weights]]] = {}
        for number in sorted(due):
            fold = self._folds[number]
            held = [lesson for lesson in lessons if lesson.fold == number]
            if held and (others := [lesson for lesson in lessons if lesson.fold != number]):
                steps = WARM_STEPS + 5 if len(lessons) < 2 * fold.tried_at else COLD_STEPS
                fold.model = self._fitted(fold.model, others, quota, steps)
                scored[number] = [(lesson, fold.model.first_scores(lesson.clues)) for lesson in held]
                for lesson, scores in scored[number]:
                    lesson.sit(scores, quota)
            fold.tried_at = len(lessons)
        for number, pairs in scored.items():
            fold, others = self._folds[number], [lesson for lesson in lessons if lesson.fold != number]
            fold.model = replace(
                fold.model, second_look=_second_look(others, fold.model.second_look, quota, WARM_STEPS)
            )
            for index, (lesson, scores) in enumerate(pairs):
                if lesson.outcome is None or index < RETRIED:
                    self._grade(fold.model, lesson, scores)
