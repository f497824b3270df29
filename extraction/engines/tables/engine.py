"""Predicts one table of a project's documents."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType

from fieldmark.extraction.answers import Answer, Example, Prediction, Row, TablePrediction
from fieldmark.extraction.document import Document
from fieldmark.extraction.engines.tables.clues import Clues
from fieldmark.extraction.engines.tables.doubts import evidence, reasons
from fieldmark.extraction.engines.tables.following import follow
from fieldmark.extraction.engines.tables.learning import Learning
from fieldmark.extraction.engines.tables.model import in_company
from fieldmark.extraction.engines.tables.reconciling import Reconciling
from fieldmark.extraction.fields import Field, Schema
from fieldmark.extraction.layout import Floats

RULE_BROKEN = 0.9
"""The most confidence that a cell keeps when it is in a rule that fails."""


class TableEngine:
    def __init__(self, schema: Schema, table_name: str) -> None:
        self._schema, self._table = schema, table_name
        self._columns = list(schema.tables[table_name].values())
        self._learning = Learning(schema, table_name)
        self._model, self._trust = self._learning.model, self._learning.trust

    def learn(self, examples: Sequence[Example]) -> None:
        self._learning.learn(examples)
        self._model, self._trust = self._learning.model, self._learning.trust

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
        scores, strangeness = self._model.scores(clues)
        model, taught, below = follow(self._model, clues, scores, settled)
        finding = Reconciling(self._schema, self._table, fields, settled).best(model, clues, taught, below)
        if settled:
            # Only the model as it was has been checked, so a cell is no surer than it was before her rows.
            finding = replace(finding, odds=in_company(clues, scores))
        cells, table = evidence(finding, self._columns, strangeness, below)
        by_row = cells.reshape(-1, len(self._columns), cells.shape[1])
        confidences = self._trust.cells.confidence(by_row).tolist()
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
        whole = float(self._trust.table.confidence(table))
        return TablePrediction((*given, *rows), min(whole, RULE_BROKEN) if finding.failures else whole)


def _prediction(column: Field, answer: Answer, confidence: float, complaints: list[str], signs: Floats) -> Prediction:
    if column.keyed:
        return Prediction((), 0.0)
    return Prediction(
        answer, min(confidence, RULE_BROKEN) if complaints else confidence, reasons=(*complaints, *reasons(signs))
    )
