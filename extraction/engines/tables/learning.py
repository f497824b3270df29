"""Fits the model to confirmed documents, and tries it on each of them as if it had not seen that one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from fieldmark.extraction.answers import Example, Row
from fieldmark.extraction.engines.tables.assembly import Habits
from fieldmark.extraction.engines.tables.clues import Clues
from fieldmark.extraction.engines.tables.marks import BEFORE, marks_of
from fieldmark.extraction.engines.tables.model import Model, Scored, untaught
from fieldmark.extraction.engines.tables.reconciling import Reconciling
from fieldmark.extraction.engines.tables.tagger import Sample, Tagger
from fieldmark.extraction.engines.tables.trust import Outcome, Trust
from fieldmark.extraction.fields import Schema
from fieldmark.extraction.study.tokens import hashed

FOLDS = 4
MOST_LESSONS, MOST_WORDS = 400, 200_000
"""Only the latest documents are kept, which bounds the memory that learning takes."""
MOST_TOKENS = 14_000
"""Learned from, over all documents. This bounds the time that learning takes."""
PENALTY = 0.3
COLD_STEPS, FOLD_STEPS, WARM_STEPS = 40, 25, 10
STALE = 1.3
"""A fold is tried again once there are this many times the lessons that it was last tried with."""
RETRIED = 12
"""How many of a fold's earlier lessons are graded again then."""


class Lesson:
    """One confirmed table."""

    def __init__(self, clues: Clues, rows: Sequence[Row], fold: int) -> None:
        self.clues, self.rows, self.fold = clues, rows, fold
        self.marks = marks_of(clues, rows)
        self.habits = Habits.of(clues.home, self.marks.items)
        self._base = untaught(clues)
        sheet, in_cell = clues.sheet, self.marks.allowed[:, :BEFORE].any(1)
        marked = sheet.row[in_cell]
        near = (sheet.row >= marked.min(initial=len(sheet)) - 3) & (sheet.row <= marked.max(initial=-9) + 4)
        amounts = [column.name for column in clues.columns if column.type == "amount"]
        self.adds_up = clues.arithmetic.prints_sum(rows, amounts, int(np.flatnonzero(in_cell).max(initial=0)))
        self._need = 1.0 + 2 * near + 3 * in_cell + 3 * (in_cell != (clues.guess >= 0))
        self._priority = self._need / np.random.default_rng(hashed(sheet.text)).random(len(sheet))
        self._order = np.argsort(-self._priority)
        self.scored: Scored | None = None
        """By a model that had not learned from this lesson, as is the outcome."""
        self.outcome: Outcome | None = None

    def sample(self, most: int) -> Sample:
        """A priority sample: the telling tokens are likelier to be in it, and the others weigh more for that."""
        tokens = self._order[:most]
        bar = self._priority[self._order[most]] if most < len(self._order) else 0.0
        weight = np.clip(bar / self._need[tokens], 1, 4).astype(np.float32)
        return Sample(self.clues.ids[tokens], self._base[tokens], self.marks.allowed[tokens], weight)

    def try_out(self, model: Model, reconciling: Reconciling) -> None:
        """Grades a model that has not learned from this lesson."""
        # Without its tagger, since the lessons would otherwise keep hundreds of those alive.
        self.scored = model.score(self.clues)._replace(model=replace(model, tagger=Tagger()))
        self.outcome = self.graded(self.scored, reconciling)

    def graded(self, scored: Scored, reconciling: Reconciling) -> Outcome:
        finding = reconciling.best(scored.model, self.clues, scored.scores)
        return Outcome.of(finding, scored.strangeness, self.rows, self.marks.items)


def _quota(lessons: Sequence[Lesson]) -> int:
    """The most tokens that one lesson may give, so that short ones give all theirs."""
    left = MOST_TOKENS
    sizes = sorted(len(lesson.clues.sheet) for lesson in lessons)
    for index, size in enumerate(sizes):
        if size * (len(sizes) - index) > left:
            return left // (len(sizes) - index)
        left -= size
    return MOST_TOKENS


def _fitted(model: Model, lessons: Sequence[Lesson], steps: int) -> Model:
    quota = _quota(lessons)
    sample = Sample.joined([lesson.sample(quota) for lesson in lessons])
    tagger = model.tagger.refitted(sample, lessons[0].clues.strengths, PENALTY, steps)
    adds_up = 2 * sum(lesson.adds_up for lesson in lessons) >= len(lessons)
    return Model(Habits.joined(lesson.habits for lesson in lessons), tagger, adds_up)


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
        self.model, self.trust = Model(), Trust.fit([])
        self._lessons: dict[str, Lesson] = {}
        self._passed: set[str] = set()
        self._folds = [_Fold(Model()) for _ in range(FOLDS)]
        self._reconciling = Reconciling(schema, table)
        self._taken = 0

    def learn(self, examples: Sequence[Example]) -> None:
        examples = [one for one in examples if self._table in one.tables and one.document.words][-MOST_LESSONS:]
        sizes = np.cumsum([len(one.document.words) for one in reversed(examples)])
        examples = examples[-max(FOLDS, int(np.searchsorted(sizes, MOST_WORDS))) :]
        earlier, passed = self._lessons, {one.document.key for one in examples if self._table in one.passed}
        self._lessons = {example.document.key: self._lesson(example) for example in examples}
        if self._lessons == earlier and passed == self._passed:
            return
        self._passed = passed
        lessons = list(self._lessons.values())
        if not lessons:
            self.model, self.trust = Model(), Trust.fit([])
            return
        new = [lesson for key, lesson in self._lessons.items() if key not in earlier]
        # A few new lessons among many are graded by the model as it stands, which spares fitting their folds.
        few = sum(lesson.outcome is None for lesson in lessons) * 8 < len(lessons)
        for lesson in new if few else ():
            lesson.try_out(self.model, self._reconciling)
        self._cross_validate(lessons)
        self.model = _fitted(self.model, lessons, WARM_STEPS if few else COLD_STEPS)
        self.trust = Trust.fit([one.outcome for key, one in self._lessons.items() if one.outcome and key not in passed])

    @property
    def lessons(self) -> dict[Lesson, bool]:
        """The oldest first, each with whether a person checked it."""
        return {lesson: key not in self._passed for key, lesson in self._lessons.items()}

    def _lesson(self, example: Example) -> Lesson:
        rows = example.tables[self._table]
        if earlier := self._lessons.get(example.document.key):
            return earlier if earlier.rows == rows else Lesson(earlier.clues, rows, earlier.fold)
        self._taken += 1
        return Lesson(Clues(example.document, self._schema, self._columns), rows, self._taken % FOLDS)

    def _cross_validate(self, lessons: list[Lesson]) -> None:
        """Tries the folds that hold an untried lesson, and the one that is most out of date."""
        due = {lesson.fold for lesson in lessons if lesson.outcome is None}
        oldest = min(range(FOLDS), key=lambda number: self._folds[number].tried_at)
        if len(lessons) > STALE * self._folds[oldest].tried_at:
            due.add(oldest)
        for number in sorted(due):
            fold, held = self._folds[number], [lesson for lesson in lessons if lesson.fold == number]
            if others := [lesson for lesson in lessons if lesson.fold != number]:
                fold.model = _fitted(
                    fold.model, others, WARM_STEPS if len(lessons) < 1.5 * fold.tried_at else FOLD_STEPS
                )
                for index, lesson in enumerate(held):
                    if lesson.outcome is None or index < RETRIED:
                        lesson.try_out(fold.model, self._reconciling)
            fold.tried_at = len(lessons)
