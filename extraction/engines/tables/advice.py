"""Weighs what a slow engine says about a table's tokens against the table engine's own scores."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np

from fieldmark.extraction.document import Document, Span
from fieldmark.extraction.engines.advisers import MOST_HEARD, Adviser
from fieldmark.extraction.engines.choice import Choices, fit
from fieldmark.extraction.engines.tables.assembly import Together
from fieldmark.extraction.engines.tables.clues import Clues
from fieldmark.extraction.engines.tables.learning import STALE, Lesson
from fieldmark.extraction.engines.tables.marks import BEFORE, Marks
from fieldmark.extraction.engines.tables.model import Scored
from fieldmark.extraction.engines.tables.reconciling import Reconciling
from fieldmark.extraction.engines.tables.tagger import Weights
from fieldmark.extraction.engines.tables.trust import Outcome, Trust
from fieldmark.extraction.fields import Field, Schema
from fieldmark.extraction.layout import Floats

MOST_WORDS = 5000
"""A longer document is left to the table engine, since a processor would need minutes to read it whole."""
_WEIGHT, _SPREAD = 0.3, 0.05
_REACH = 4.0
"""A model is far too sure of itself, so it may tip only the tokens that are in doubt."""


class Advice(NamedTuple):
    odds: Floats
    """By token and column, the log odds of being in it."""
    together: Together


@runtime_checkable
class TableAdviser(Protocol):
    def advise(self, document: Document, table: str, columns: Sequence[Field], spans: Sequence[Span]) -> Advice | None:
        """`spans` are the tokens. None if it has not learned this table."""


@dataclass(frozen=True)
class Blend:
    """The table engine's own scores keep their weight, since the costs by which rows are assembled are set for it."""

    weight: float = _WEIGHT
    links: bool = True
    """Whether the advice on which tokens share a row is taken too."""

    @classmethod
    def fit(cls, heard: Sequence[tuple[Weights, Advice, Marks]]) -> "Blend":
        """From tables that neither engine had learned from."""
        if not heard:
            return cls()
        scores, right = np.concatenate([one[0] for one in heard]), np.concatenate([one[2].allowed for one in heard])
        evidence = np.concatenate([_evidence(advice) for _, advice, _ in heard]).reshape(-1, 1)
        offsets = scores.ravel() + _WEIGHT * evidence[:, 0]
        choices = Choices(evidence * _SPREAD, offsets, np.full(len(right), right.shape[1]), right.ravel() * 1.0)
        return cls(max(0.0, _WEIGHT + _SPREAD * float(fit(choices)[0])))

    def of(self, scored: Scored, advice: Advice) -> Scored:
        model = replace(scored.model, together=advice.together if self.links else None)
        return Scored(model, (scored.scores + self.weight * _evidence(advice)).astype(np.float32), scored.strangeness)


def _evidence(advice: Advice) -> Floats:
    """By token and tag."""
    return np.pad(advice.odds.clip(-_REACH, _REACH), ((0, 0), (0, -BEFORE)))


_Heard = list[tuple[Lesson, Scored, Advice]]


class Advised:
    """Whether a table is read better with the advice, and how far that reading can be trusted."""

    def __init__(self, schema: Schema, table: str, advisers: Sequence[Adviser]) -> None:
        self._table, self.advisers = table, advisers
        self._reconciling = Reconciling(schema, table)
        self.blend: Blend | None = None
        """None while the advice has not shown its worth."""
        self.trust = Trust.fit([])
        self.outcomes: dict[Lesson, Outcome] = {}
        """Of the lessons on which advice was heard."""
        self._met: set[Lesson] = set()
        self._changes = 0

    def advice(self, clues: Clues) -> Advice | None:
        sheet = clues.sheet
        for adviser in self.advisers if len(sheet) <= MOST_WORDS else ():
            if isinstance(adviser.engine, TableAdviser) and adviser.is_new_to(sheet.document):
                spans = [Span(start, start + len(text)) for start, text in zip(sheet.origins, sheet.texts, strict=True)]
                with adviser.excused():
                    return adviser.engine.advise(sheet.document, self._table, clues.columns, spans)
        return None

    def learn(self, lessons: Mapping[Lesson, bool]) -> None:
        """`lessons` are the oldest first, each with whether a person checked it."""
        unseen = (one for one in lessons if any(by.is_new_to(one.clues.sheet.document) for by in self.advisers))
        new = [one for one in unseen if one.scored][-MOST_HEARD:]
        self._changes += len(set(new) - self._met)
        due, self._met = [one for one in new if one not in self._met], set(new)
        if self._changes > (STALE - 1) * (len(new) - self._changes):
            self._refit(self._heard(new))
        elif self.blend:
            kept = {one: outcome for one, outcome in self.outcomes.items() if one in self._met}
            self.outcomes = kept | self._outcomes(self.blend, self._heard(due))
        if self.blend:
            outcomes = (self.outcomes.get(one, one.outcome) for one, checked in lessons.items() if checked)
            self.trust = Trust.fit([outcome for outcome in outcomes if outcome])

    def _heard(self, lessons: Sequence[Lesson]) -> _Heard:
        return [(one, one.scored, advice) for one in lessons if one.scored and (advice := self.advice(one.clues))]

    def _refit(self, heard: _Heard) -> None:
        """A model may well help with the fields and not with a table. So advice is taken only where it mends cells."""
        fitted = Blend.fit([(scored.scores, advice, lesson.marks) for lesson, scored, advice in heard])
        self.blend, self.outcomes, self._changes = None, {}, 0
        fewest = sum(lesson.outcome.wrong for lesson, *_ in heard if lesson.outcome)
        for blend in (fitted, replace(fitted, links=False)):
            outcomes = self._outcomes(blend, heard)
            if (wrong := sum(outcome.wrong for outcome in outcomes.values())) < fewest:
                self.blend, self.outcomes, fewest = blend, outcomes, wrong

    def _outcomes(self, blend: Blend, heard: _Heard) -> dict[Lesson, Outcome]:
        return {lesson: lesson.graded(blend.of(scored, advice), self._reconciling) for lesson, scored, advice in heard}
