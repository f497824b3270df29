"""Learns from confirmed documents, and predicts the fields and tables of others."""

from collections.abc import Collection, Mapping, Sequence
from functools import reduce

from fieldmark.extraction.answers import MOST_EXAMPLES, MOST_PILE, Example, Extraction
from fieldmark.extraction.document import Document
from fieldmark.extraction.engines.advisers import Advisers
from fieldmark.extraction.engines.grade import Grade
from fieldmark.extraction.engines.interface import FOLDS, Lesson
from fieldmark.extraction.engines.likeness import Likeness
from fieldmark.extraction.engines.panel import Panel
from fieldmark.extraction.engines.tables.engine import TableEngine
from fieldmark.extraction.fields import Schema
from fieldmark.extraction.neural.kinds import ModelError, Models
from fieldmark.extraction.study.study import Studies


class Extractor:
    """Keeps its work between calls, so that learning one more example is quick."""

    def __init__(self, schema: Schema, without: Sequence[str] = ()) -> None:
        self._likeness = Likeness()
        self._studies = studies = Studies(schema.locale)
        self._advisers = Advisers(schema, studies)
        self._panel = Panel(schema, studies, self._likeness, without)
        self._tables = {name: TableEngine(schema, name) for name in schema.tables}
        self._lessons: dict[str, Lesson] = {}
        self._taken = 0

    def use(self, models: Models, device: str) -> None:
        """The slow engines to hear from the next `learn` on."""
        self._advisers.use(models, device)

    @property
    def broken(self) -> Mapping[str, ModelError]:
        """By kind, why a model could not be loaded or has failed. The other engines go on without it."""
        return self._advisers.broken

    def learn(self, examples: Sequence[Example], pile: Sequence[Document]) -> None:
        """`examples` are all that are known, the oldest first. `pile` is a sample of the other documents."""
        examples, pile = examples[-MOST_EXAMPLES:], pile[:MOST_PILE]
        self._lessons = {example.document.key: self._lesson(example) for example in examples}
        documents = [*(example.document for example in examples), *pile]
        advisers = self._advisers.among(documents)
        self._studies.need(documents)
        self._likeness.learn(documents)
        self._panel.learn(list(self._lessons.values()), pile, advisers)
        for engine in self._tables.values():
            engine.learn(examples, advisers)

    def grade(self, keys: Collection[str]) -> Grade:
        """Of some of the examples, each predicted as if it had not been confirmed."""
        return reduce(Grade.plus, (engine.grade(keys) for engine in self._tables.values()), self._panel.grade(keys))

    def predict(self, document: Document, known: Example | None = None) -> Extraction:
        """`known` holds what is settled on this document already: fields, and the first rows of tables."""
        known = known or Example(document, {})
        tables = {
            name: engine.predict(document, known.tables.get(name, ()), known.fields)
            for name, engine in self._tables.items()
        }
        rows = {
            name: [{column: cell.answer for column, cell in row.items()} for row in table.rows]
            for name, table in tables.items()
            if table.rows
        }
        fields = self._panel.predict(document, known.fields, rows)
        return Extraction(fields, tables, self._likeness.layout(document), max(0.0, 1 - self._panel.likeness(document)))

    def _lesson(self, example: Example) -> Lesson:
        if earlier := self._lessons.get(example.document.key):
            same = all(getattr(earlier.example, part) == getattr(example, part) for part in ("fields", "passed"))
            return earlier if same else Lesson(example, earlier.fold)
        self._taken += 1
        return Lesson(example, self._taken % FOLDS)
