"""The ranker: one log-linear model for each field, over every candidate of the field's type."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType

import numpy as np

from fieldmark.extraction.answers import Answer
from fieldmark.extraction.document import Document
from fieldmark.extraction.engines.interface import ABSENT, Ballot, Lesson, Option
from fieldmark.extraction.engines.likeness import Likeness
from fieldmark.extraction.engines.ranker import vocabulary
from fieldmark.extraction.engines.ranker.features import features
from fieldmark.extraction.engines.ranker.label import Label
from fieldmark.extraction.engines.ranker.model import Exercise, Model, View
from fieldmark.extraction.engines.ranker.signs import signs
from fieldmark.extraction.fields import Field
from fieldmark.extraction.layout import Floats
from fieldmark.extraction.study.study import Studies, Study

_PROPOSED = 8
_WRONG = 16
"""How many of the best wrong candidates join a document's exercise each time that it is ranked."""
_MOST_RIGHT = 3
FLOOR = -12.0
_ABSENT_FLOOR = -7.0
_LEAD = 3.0
"""For a `many` field, "absent" is never further behind the best value than this, so that weak values drop out."""
_SUMMED = 0.25
"""How far a value gains from its other sightings, beside its best one."""


class Ranker:
    trust: Mapping[str, float] = MappingProxyType({"ranked": 1.0, "ranked first": 0.0})

    def __init__(self, fields: Sequence[Field], studies: Studies, likeness: Likeness) -> None:
        self._fields = {
            field.name: _FieldRanker(field, Label(field, [f for f in fields if f != field]), likeness)
            for field in fields
        }
        self._studies = studies
        self._lessons: dict[str, Lesson] = {}

    def learn(self, lessons: Sequence[Lesson], pile: Sequence[Document]) -> None:
        fresh = [lesson for lesson in lessons if self._lessons.get(lesson.key) is not lesson]
        if not fresh and len(lessons) == len(self._lessons):
            return
        self._lessons = {lesson.key: lesson for lesson in lessons}
        for ranker in self._fields.values():
            ranker.keep_only(set(lessons))
        # Wrong candidates are picked by the model so far, so a large batch is taken in growing helpings.
        done = 0
        while True:
            helping = fresh[done : done + max(4, 2 * (len(lessons) - len(fresh) + done))]
            done += len(helping)
            for lesson in helping:
                study = self._studies(lesson.example.document)
                for ranker in self._fields.values():
                    ranker.practise(study, lesson)
            for ranker in self._fields.values():
                ranker.refit(steps=12 if len(fresh) == 1 and len(lessons) > 30 else 40)
            if done == len(fresh):
                return

    def propose(self, study: Study, field: Field, ballot: Ballot) -> None:
        candidates = study.candidates(field)
        if not len(candidates):
            return
        scores = self._fields[field.name].rank(study, self._lessons.get(study.document.key))
        top = max(scores.max(), 0)
        odds: Floats = np.bincount(candidates.group, np.exp(scores - top)).astype(np.float64)
        best = np.zeros(len(odds))
        np.maximum.at(best, candidates.group, np.exp(scores - top))
        odds = best if field.type == "checkbox" else odds**_SUMMED * best ** (1 - _SUMMED)
        # Each value of a `many` field stands against "absent" alone; otherwise they all share one chance.
        whole = 0 if field.many else top + np.log(odds.sum() + np.exp(-top))
        logs = np.maximum(np.log(odds + 1e-300) + top - whole, FLOOR)
        keys = list(candidates.by_key)
        for group in np.argsort(-odds)[: _PROPOSED * (3 if field.many else 1)].tolist():
            if keys[group] != ABSENT:
                ballot.setdefault(keys[group], Option())
        for key, option in ballot.items():
            if key == ABSENT:
                option.evidence["ranked"] = max(-whole, _ABSENT_FLOOR)
                continue
            sightings = candidates.by_key[key]
            if option.candidate is None:
                option.candidate = sightings[int(scores[sightings].argmax())]
            option.evidence["ranked"] = logs[candidates.group[sightings[0]]]
            if field.many:
                option.evidence["ranked"] -= max(logs.max() - _LEAD, 0)
        max(ballot.values(), key=lambda option: option.evidence["ranked"]).evidence["ranked first"] = 1.0


class _FieldRanker:
    def __init__(self, field: Field, label: Label, likeness: Likeness) -> None:
        self._field, self._label, self._likeness = field, label, likeness
        self._exercises: dict[Lesson, Exercise] = {}
        self._model = Model()
        self._without: dict[int, Model] = {}
        """By fold, a model that has never seen that fold's lessons."""
        self._current: set[int] = set()

    def keep_only(self, lessons: set[Lesson]) -> None:
        self._exercises = {lesson: exercise for lesson, exercise in self._exercises.items() if lesson in lessons}

    def practise(self, study: Study, lesson: Lesson) -> None:
        if self._field.name in lesson.example.fields and len(study.candidates(self._field)):
            self._set_exercise(study, lesson, self._model.scores(self._view(study)))

    def refit(self, steps: int) -> None:
        self._model = self._model.refitted(list(self._exercises.values()), steps)
        self._current, self._steps = set(), steps

    def rank(self, study: Study, lesson: Lesson | None) -> Floats:
        if lesson is None or lesson not in self._exercises:
            return self._model.scores(self._view(study))
        if lesson.fold not in self._current:
            others = [exercise for other, exercise in self._exercises.items() if other.fold != lesson.fold]
            before = self._without.get(lesson.fold)
            self._without[lesson.fold] = (before or Model()).refitted(others, self._steps if before else 40)
            self._current.add(lesson.fold)
        scores = self._without[lesson.fold].scores(self._view(study))
        self._set_exercise(study, lesson, scores)
        return scores

    def _view(self, study: Study) -> View:
        prior, found = signs(study, self._field, self._label)
        if self._field.type == "text":
            # A line that the whole layout prints is a label, unless it names a party to all those documents.
            printed = self._likeness.printed(study)[study.tokens.line[study.candidates(self._field).first]]
            # A name on documents of every layout is the clerk's own firm, to which they were all sent.
            everywhere = (
                3.0 if self._label.means(vocabulary.BUYER) else -2.0 if self._label.means(vocabulary.SELLER) else 0.0
            )
            prior = np.append(prior, [0.0 if self._label.names_a_party else -4.0, everywhere])
            found = np.column_stack([found, printed.astype(np.float32)])
        return View(features(study, self._field), found, prior)

    def _set_exercise(self, study: Study, lesson: Lesson, scores: Floats) -> None:
        answer: Answer = lesson.example.fields[self._field.name]
        sightings = [found for value in answer if (found := study.sightings(self._field, value))]
        if answer and not sightings:
            return
        allowed = np.ones(len(scores), dtype=bool)
        allowed[[index for found in sightings for index in found]] = False
        wrong = np.argsort(-scores)
        wrong = wrong[allowed[wrong]][:_WRONG]
        if earlier := self._exercises.get(lesson):
            wrong = np.union1d(wrong, earlier.wrong[np.argsort(-scores[earlier.wrong])[:_WRONG]])
        answers = [
            dict(sorted(found.items(), key=lambda item: (-item[1], -scores[item[0]]))[:_MOST_RIGHT])
            for found in sightings
        ]
        if not answer or (self._field.many and len(sightings) == len(answer)):
            answers.append({})
        self._exercises[lesson] = Exercise.make(self._view(study), wrong, answers)
