"""A table as it is read with a slow engine's advice, and how far that reading can be trusted."""

from collections.abc import Mapping, Sequence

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


class Advised:
    def __init__(self, schema: Schema, table: str, advisers: Sequence[Adviser]) -> None:
        self._table, self._columns, self.advisers = table, list(schema.tables[table].values()), advisers
        self._reconciling = Reconciling(schema, table)
        self.blend, self.trust = Blend(), Trust.fit([])
        self.outcomes: dict[Lesson, Outcome] = {}
        """Of the lessons on which advice was heard."""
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
        new = [
            one for one in lessons if one.sat and any(by.is_new_to(one.clues.sheet.document) for by in self.advisers)
        ]
        self.outcomes = {one: self.outcomes[one] for one in new[-MOST_HEARD:] if one in self.outcomes}
        due = [one for one in new[-MOST_HEARD:] if one not in self.outcomes]
        self._changes += len(due)
        refit = self._changes > (STALE - 1) * len(self.outcomes)
        heard = {
            one: advice for one in ([*self.outcomes, *due] if refit else due) if (advice := self.advice(one.clues))
        }
        if refit:
            self.blend = Blend.fit([(one.sat.scores, heard[one], one.marks) for one in heard if one.sat])
            self._changes = 0
        for one, advice in heard.items():
            assert one.sat
            blended = self.blend.of(one.sat.model, one.sat.scores, advice)
            self.outcomes[one] = one.graded(Sat(*blended, one.sat.strangeness), self._reconciling)
        outcomes = (self.outcomes.get(one, one.outcome) for one, checked in lessons.items() if checked)
        self.trust = Trust.fit([outcome for outcome in outcomes if outcome])
