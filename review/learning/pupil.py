"""An extractor in a worker process, which learns from records and predicts with a project's lists."""

from collections.abc import Sequence

from fieldmark.extraction.answers import Extraction
from fieldmark.extraction.document import Document
from fieldmark.extraction.fields import Schema
from fieldmark.extraction.neural.kinds import Models
from fieldmark.review.documents.lessons import example, known
from fieldmark.review.lists.catalogue import Lists
from fieldmark.review.lists.predicting import with_lists
from fieldmark.review.records import Record
from fieldmark.review.storage.packing import pack, unpack
from fieldmark.review.workers.processes import time_limit

SECONDS_A_DOCUMENT = 600
"""After that, predicting is taken to hang."""


class Pupil:
    def __init__(self, schema: Schema, lists: Lists) -> None:
        from fieldmark.extraction.extractor import Extractor

        self._schema, self._lists = schema, lists
        self._extractor = Extractor(schema)
        self._missing: Sequence[str] = ()

    def learn(
        self,
        teachers: Sequence[tuple[Record, Document]],
        pile: Sequence[Document],
        models: Models,
        device: str,
        missing: Sequence[str],
    ) -> None:
        """`missing` says why models that should be in use are not."""
        self._missing = missing
        self._extractor.use(models, device)
        self._extractor.learn([example(record, document) for record, document in teachers], pile)

    def predict(self, record: Record, document: Document) -> Extraction:
        with time_limit(SECONDS_A_DOCUMENT):
            extraction = self._extractor.predict(document, known(record, document))
        settled = {name: one.answer for name, one in record.fields.items()}
        extraction = with_lists(self._lists, self._schema, extraction, document, settled)
        # What could not be loaded again, such as a NaN, is to fail here and not in the project file.
        return unpack(Extraction, pack(extraction))

    def warnings(self) -> list[str]:
        """One for each model that has had to be left out so far."""
        return [*self._missing, *map(str, self._extractor.broken.values())]
