"""Ranks all of a document's passages for a field, as the confirmed sentences have taught."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, hstack, vstack

from fieldmark.extraction.engines.choice import Choices, fit, softmax
from fieldmark.extraction.engines.interface import Lesson
from fieldmark.extraction.engines.passages.cutting import passages_of
from fieldmark.extraction.engines.passages.signs import SIGNS, WORDS, signs_of, words_in
from fieldmark.extraction.engines.ranker.label import Label
from fieldmark.extraction.fields import Field
from fieldmark.extraction.layout import Floats, Ints
from fieldmark.extraction.study.study import Studies, Study

_PRIOR = np.array(list(SIGNS.values()))
_WORD_SCALE = 4.0
_GROWTH = 0.1
"""The ranking is fitted again when this share of the lessons has changed. Each change makes models read anew."""
_MOST_WRONG = 100
_MOST_LESSONS = 200
_MOST_PASSAGES = 6
_ALL_BUT_SURE = 0.98


@dataclass(frozen=True)
class _Exercise:
    """The passages of a confirmed document that could have held a field."""

    words: csr_array
    signs: Floats
    right: list[Floats]
    """For each value, how surely each passage is where it was read."""


class Ranking:
    def __init__(self, fields: Sequence[Field], studies: Studies) -> None:
        self._labels = {field.name: Label(field, [other for other in fields if other != field]) for field in fields}
        self._studies = studies
        self._lessons: dict[str, Lesson] = {}
        self._exercises: dict[Lesson, Mapping[str, _Exercise]] = {}
        self._weights: dict[tuple[str, int | None], Floats] = {}
        """By field, and by the fold that was left out."""

    def learn(self, lessons: Sequence[Lesson]) -> None:
        """The work is put off until a ranking is asked for."""
        latest = {lesson.key: lesson for lesson in lessons[-_MOST_LESSONS:]}
        if len(set(latest.values()) ^ set(self._lessons.values())) > _GROWTH * len(self._lessons):
            self._lessons, self._weights = latest, {}
            self._exercises = {one: found for one, found in self._exercises.items() if latest.get(one.key) is one}

    def chances(self, study: Study, field: Field) -> Floats:
        """Of each passage, given that the document has the field. A confirmed one is ranked as if it were unseen."""
        chances, possible = np.zeros(len(passages_of(study))), _possible(study, field)
        if len(possible):
            own = self._lessons.get(study.document.key)
            weights = self._fitted(field.name, own.fold if own else None)
            scores = words_in(study) @ weights[:WORDS] + self._signs(study, field) @ weights[WORDS:]
            chances[possible] = softmax(scores[possible])
        return chances

    def _signs(self, study: Study, field: Field) -> Floats:
        return study.keep(("signs of passages", field), lambda: signs_of(study, self._labels[field.name]))

    def _fitted(self, name: str, without: int | None) -> Floats:
        if (name, without) not in self._weights:
            found = (self._exercises_of(one).get(name) for one in self._lessons.values() if one.fold != without)
            self._weights[name, without] = _fit([exercise for exercise in found if exercise])
        return self._weights[name, without]

    def _exercises_of(self, lesson: Lesson) -> Mapping[str, _Exercise]:
        if lesson not in self._exercises:
            study = self._studies(lesson.example.document)
            made = {name: self._exercise(study, label.field, lesson) for name, label in self._labels.items()}
            self._exercises[lesson] = {name: exercise for name, exercise in made.items() if exercise}
        return self._exercises[lesson]

    def _exercise(self, study: Study, field: Field, lesson: Lesson) -> _Exercise | None:
        passages, right = passages_of(study), []
        for value in lesson.example.fields.get(field.name, ()):
            if sightings := study.sightings(field, value):
                right.append(np.zeros(len(passages)))
                starts = study.candidates(field).start[list(sightings)]
                np.maximum.at(right[-1], passages.holding(starts), list(sightings.values()))
        if not right:
            return None
        signs, possible = self._signs(study, field), _possible(study, field)
        rivals = possible[np.argsort(-signs[possible] @ _PRIOR)[:_MOST_WRONG]]
        rows = np.union1d(rivals, np.flatnonzero(sum(right)))
        return _Exercise(words_in(study)[rows], signs[rows], [one[rows] for one in right])


def _possible(study: Study, field: Field) -> Ints:
    """A passage with nothing of the field's type in it is never worth reading."""
    return np.unique(passages_of(study).holding(study.candidates(field).start))


def _fit(exercises: Sequence[_Exercise]) -> Floats:
    """The weights of the words, then of the signs."""
    weights = np.append(np.zeros(WORDS), _PRIOR)
    if groups := [(exercise, right) for exercise in exercises for right in exercise.right]:
        words = vstack([exercise.words for exercise, _ in groups], format="csr")
        signs, right = np.vstack([one.signs for one, _ in groups]), np.concatenate([right for _, right in groups])
        used = np.unique(words[right > 0].indices)
        matrix = hstack([words[:, used] * _WORD_SCALE, csr_array(signs)], format="csr")
        fitted = fit(Choices(matrix, signs @ _PRIOR, np.array([len(right) for _, right in groups]), right), steps=25)
        weights[used] = fitted[: len(used)] * _WORD_SCALE
        weights[WORDS:] += fitted[len(used) :]
    return weights


def best_few(chances: Floats, words: Ints, most_words: int) -> list[int]:
    """The likeliest passages, until they are all but sure to hold the value or fill `most_words`."""
    chosen: list[int] = []
    for passage in np.argsort(-chances, kind="stable")[:_MOST_PASSAGES].tolist():
        if not chances[passage] or (len(chosen) > 1 and chances[chosen].sum() > _ALL_BUT_SURE):
            break
        if not chosen or words[[*chosen, passage]].sum() <= most_words:
            chosen.append(passage)
    return chosen
