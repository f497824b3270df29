"""Predicts one table of a project's documents."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType

from fieldmark.extraction.answers import SURE, Answer, Example, Prediction, Row, TablePrediction
from fieldmark.extraction.document import Document
from fieldmark.extraction.engines.advisers import Adviser
from fieldmark.extraction.engines.grade import Grade
from fieldmark.extraction.engines.tables.advice import Advised
from fieldmark.extraction.engines.tables.clues import Clues
from fieldmark.extraction.engines.tables.doubts import evidence, reasons
from fieldmark.extraction.engines.tables.following import follow
from fieldmark.extraction.engines.tables.learning import Learning
from fieldmark.extraction.engines.tables.model import Scored, in_company
from fieldmark.extraction.engines.tables.reconciling import Reconciling
from fieldmark.extraction.engines.tables.trust import Trust
from fieldmark.extraction.fields import Field, Schema
from fieldmark.extraction.layout import Floats

RULE_BROKEN = 0.9
"""The most confidence that a cell keeps when it is in a rule that fails."""


class TableEngine:
    def __init__(self, schema: Schema, table_name: str) -> None:
        self._schema, self._table = schema, table_name
        self._columns = list(schema.tables[table_name].values())
        self._learning = Learning(schema, table_name)
        self._advised = Advised(schema, table_name, [])

    def learn(self, examples: Sequence[Example], advisers: Sequence[Adviser] = ()) -> None:
        self._learning.learn(examples)
        if list(advisers) != self._advised.advisers:
            self._advised = Advised(self._schema, self._table, list(advisers))
        if advisers:
            self._advised.learn(self._learning.lessons)

    def grade(self, keys: Collection[str]) -> Grade:
        grade, trust = Grade(), (self._advised if self._advised.outcomes else self._learning).trust
        for lesson in self._learning.lessons:
            outcome = self._advised.outcomes.get(lesson, lesson.outcome)
            if outcome and lesson.clues.sheet.document.key in keys:
                grade = grade.plus(Grade.of(outcome.cells_right, trust.cells.confidence(outcome.cells), outcome.missed))
        return grade

    def predict(
        self, document: Document, settled: Sequence[Row] = (), fields: Mapping[str, Answer] = MappingProxyType({})
    ) -> TablePrediction:
        """`settled` are the table's first rows. They come back unchanged, and the rows below follow their example."""
        given = [
            {column.name: Prediction(row.get(column.name, ()), float(column.name in row)) for column in self._columns}
            for row in settled
        ]
        if not document.words:
            return TablePrediction(tuple(given), 0.0)
        clues = Clues(document, self._schema, self._columns)
        reconciling = Reconciling(self._schema, self._table, fields, settled)
        quick = self._learning.model.score(clues)
        table = self._read(clues, quick, reconciling, self._learning.trust)
        if (blend := self._advised.blend) and not self._sure(table) and (advice := self._advised.advice(clues)):
            table = self._read(clues, blend.of(quick, advice), reconciling, self._advised.trust)
        return replace(table, rows=(*given, *table.rows))

    def _sure(self, table: TablePrediction) -> bool:
        cells = (
            row[one.name].confidence >= one.threshold for row in table.rows for one in self._columns if not one.keyed
        )
        return table.confidence >= SURE and all(cells)

    def _read(self, clues: Clues, scored: Scored, reconciling: Reconciling, trust: Trust) -> TablePrediction:
        """The rows below those that are settled."""
        settled = reconciling.settled
        model, taught, below = follow(scored.model, clues, scored.scores, settled)
        finding = reconciling.best(model, clues, taught, below)
        if settled:
            # Only the model as it was has been checked, so a cell is no surer than it was before her rows.
            finding = replace(finding, odds=in_company(clues, scored.scores))
        cells, table = evidence(finding, scored.strangeness, below)
        by_row = cells.reshape(-1, len(self._columns), cells.shape[1])
        confidences = trust.cells.confidence(by_row).tolist()
        complaints: dict[tuple[int, str], list[str]] = defaultdict(list)
        for failure in finding.failures:
            for _, number, name in failure.cells:
                complaints[number, name].append(failure.message)
        rows = [
            {
                column.name: _prediction(column, row[column.name], confidence, complaints[number, column.name], seen)
                for column, confidence, seen in zip(self._columns, sure, signs, strict=True)
            }
            for number, (row, sure, signs) in enumerate(
                zip(finding.rows, confidences, by_row, strict=True), len(settled)
            )
        ]
        whole = float(trust.table.confidence(table))
        return TablePrediction(tuple(rows), min(whole, RULE_BROKEN) if finding.failures else whole)


def _prediction(column: Field, answer: Answer, confidence: float, complaints: list[str], signs: Floats) -> Prediction:
    if column.keyed:
        return Prediction((), 0.0)
    return Prediction(
        answer, min(confidence, RULE_BROKEN) if complaints else confidence, reasons=(*complaints, *reasons(signs))
    )
