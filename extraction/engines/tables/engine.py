"""Predicts one table of a project's documents."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType

from fieldmark.extraction.answers import Answer, Example, Prediction, Row, TablePrediction
from fieldmark.extraction.document import Document
from fieldmark.extraction.engines.tables.clues import Clues
from fieldmark.extraction.engines.tables.doubts import evidence
from fieldmark.extraction.engines.tables.following import follow
from fieldmark.extraction.engines.tables.learning import Learning
from fieldmark.extraction.fields import Schema


class TableEngine:
    def __init__(self, schema: Schema, table_name: str) -> None:
        self._schema, self._table = schema, table_name
        self._columns = list(schema.tables[table_name].values())
        self._learning = Learning(schema, table_name)
        self._model, self._trust = self._learning.model, self._learning.trust

    def __getstate__(self) -> dict[str, object]:
        """A copy in another process only predicts, and so needs none of the confirmed documents."""
        return self.__dict__ | {"_learning": Learning(self._schema, self._table)}

    def learn(self, examples: Sequence[Example], pile: Sequence[Document] = ()) -> None:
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
        model, odds, below = follow(self._model, clues, settled)
        finding = model.find(clues, odds, below)
        cells, table = evidence(finding, self._columns, self._model.strangeness(finding), below)
        confidences = self._trust.cells.confidence(cells).reshape(-1, len(self._columns)).tolist()
        rows = [
            {
                column.name: Prediction(row[column.name], 0.0 if column.keyed else confidence)
                for column, confidence in zip(self._columns, sure, strict=True)
            }
            for row, sure in zip(finding.rows, confidences, strict=True)
        ]
        return TablePrediction((*given, *rows), float(self._trust.table.confidence(table)))
