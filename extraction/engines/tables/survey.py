"""What the print itself shows about a table, before anything is guessed or learned."""

from collections.abc import Sequence

import numpy as np

from fieldmark.extraction.document import Document
from fieldmark.extraction.engines.tables.arithmetic import Arithmetic
from fieldmark.extraction.engines.tables.outline import Outline
from fieldmark.extraction.engines.tables.sheet import Sheet
from fieldmark.extraction.engines.tables.wrapping import Wrapping
from fieldmark.extraction.fields import Field, Schema
from fieldmark.extraction.layout import Floats, Ints
from fieldmark.extraction.study.tokens import Flags

TOTALS = (Field("total", "amount"), Field("subtotal", "amount"))


class Survey:
    def __init__(self, document: Document, schema: Schema, columns: Sequence[Field]) -> None:
        self.columns = columns
        self.sheet = sheet = Sheet(document, schema.locale)
        self.outline = outline = Outline(sheet)
        self.arithmetic, self.wrapping = Arithmetic(outline), Wrapping(outline)
        self.home: Ints = outline.row[self.wrapping.home][sheet.phrase]
        """The printed row of each token, or the full row that its line has wrapped out of."""
        self.possible: Flags = np.stack([sheet.could_be(column) for column in columns], 1)
        """By token and column: the token reads as the column's type."""
        totals = [*TOTALS, *(field for field in schema.fields.values() if field.type == "amount")]
        self.footed: Floats = np.maximum.reduceat(outline.keyed(totals).max(1)[sheet.phrase], sheet.row_starts)
        """By printed row: how much its label reads like that of a total, which stands at a table's foot."""
