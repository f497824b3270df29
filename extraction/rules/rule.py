"""What every rule can tell about a document's values."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from fieldmark.extraction.answers import Answer, Row

Fields = Mapping[str, Answer]
Tables = Mapping[str, Sequence[Row]]


class RuleError(ValueError):
    """A rule cannot be understood. The message says where, and what to write instead."""


class Failure(NamedTuple):
    rule: "Rule"
    message: str
    """In a clerk's words, such as "Net total + Tax is 1243.50, but Total is 1234.50"."""
    fields: tuple[str, ...]
    cells: tuple[tuple[str, int, str], ...]
    """Table, row from 0, and column."""


@dataclass(frozen=True)
class Rule(ABC):
    text: str
    fields: tuple[str, ...]
    columns: tuple[tuple[str, str], ...]
    """Table and column."""
    each_row_of: str | None
    """The table on each of whose rows the rule is checked, or None when it is checked once for the document."""

    @abstractmethod
    def verdict(self, fields: Fields, tables: Tables, row: Row) -> bool | None:
        """For the document, or for one row. None when an operand is absent."""

    @abstractmethod
    def complaint(self, fields: Fields, tables: Tables, row: Row) -> str:
        """Why the verdict is False."""

    def holds(self, fields: Fields, tables: Tables) -> bool | None:
        """None when there is nothing to check, because an operand is absent."""
        if self.each_row_of is None:
            return self.verdict(fields, tables, {})
        verdicts = {self.verdict(fields, tables, row) for row in tables.get(self.each_row_of, ())} - {None}
        return all(verdicts) if verdicts else None

    def failures(self, fields: Fields, tables: Tables) -> Iterator[Failure]:
        if self.each_row_of is not None:
            for number, row in enumerate(tables.get(self.each_row_of, ())):
                if self.verdict(fields, tables, row) is False:
                    cells = tuple((table, number, name) for table, name in self.columns if table == self.each_row_of)
                    yield Failure(self, f"Row {number + 1}: {self.complaint(fields, tables, row)}", self.fields, cells)
        elif self.verdict(fields, tables, {}) is False:
            cells = tuple(
                (table, row, name) for table, name in self.columns for row in range(len(tables.get(table, ())))
            )
            yield Failure(self, self.complaint(fields, tables, {}), self.fields, cells)
