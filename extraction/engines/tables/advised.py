"""A table as it is read with a slow engine's advice, and how far that reading can be trusted."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from fieldmark.extraction.document import Span
from fieldmark.extraction.engines.advisers import MOST_HEARD, Adviser
from fieldmark.extraction.engines.tables.advice import Advice, Blend, TableAdviser
from fieldmark.extraction.engines.tables.clues import Clues
from fieldmark.extraction.engines.tables.doubts import Outcome, Trust
from fieldmark.extraction.engines.tables.learning import STALE, Lesson, Sat
from fieldmark.extraction.engines.tables.reconciling import Reconciling
from fieldmark.extraction.fields import Schema

MOST_WORDS = 5000
"""A longer document is left to the table engine, since a processor would need minutes to read it whole."""

_Heard = list[tuple[Lesson, Sat, Advice]]


class Advised:
    def __init__(self, schema: Schema, table: str, advisers: Sequence[Adviser]) -> None:
        self._table, self._columns, self.advisers = table, list(schema.tables[table].values()), advisers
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
                    return adviser.engine.advise(sheet.document, self._table, self._columns, spans)
        return None

    def learn(self, lessons: Mapping[Lesson, bool]) -> None:
        """`lessons` are the oldest first, each with whether a person checked it."""
        unseen = (one for one in lessons if any(by.is_new_to(one.clues.sheet.document) for by in self.advisers))
        new = [one for one in unseen if one.sat][-MOST_HEARD:]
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
        return [(one, one.sat, advice) for one in lessons if one.sat and (advice := self.advice(one.clues))]

    def _refit(self, heard: _Heard) -> None:
        """A model may well help with the fields and not with a table. So advice is taken only where it mends cells."""
        fitted = Blend.fit([(sat.scores, advice, lesson.marks) for lesson, sat, advice in heard])
        self.blend, self.outcomes, self._changes = None, {}, 0
        fewest = sum(lesson.outcome.wrong for lesson, *_ in heard if lesson.outcome)
        for blend in (fitted, replace(fitted, links=False)):
            outcomes = self._outcomes(blend, heard)
            if (wrong := sum(outcome.wrong for outcome in outcomes.values())) < fewest:
                self.blend, self.outcomes, fewest = blend, outcomes, wrong

    def _outcomes(self, blend: Blend, heard: _Heard) -> dict[Lesson, Outcome]:
        return {
            lesson: lesson.graded(Sat(*blend.of(sat.model, sat.scores, advice), sat.strangeness), self._reconciling)
            for lesson, sat, advice in heard
        }
