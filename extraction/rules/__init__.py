"""The checks that a document's values must pass."""

from functools import lru_cache

from fieldmark.extraction.fields import Field, Schema
from fieldmark.extraction.rules.demands import demands
from fieldmark.extraction.rules.parser import parse_formula
from fieldmark.extraction.rules.rule import Failure, Fields, Rule, Tables

__all__ = ["Failure", "Rule", "check", "parse_rules"]


def parse_rules(schema: Schema) -> tuple[Rule, ...]:
    """The schema's `rules`, then what each field and column asks of its own value."""
    tables = tuple((name, tuple(columns.values())) for name, columns in schema.tables.items())
    return _parsed(schema.locale, schema.rules, tuple(schema.fields.values()), tables)


@lru_cache(maxsize=8)
def _parsed(
    locale: str, rules: tuple[str, ...], fields: tuple[Field, ...], tables: tuple[tuple[str, tuple[Field, ...]], ...]
) -> tuple[Rule, ...]:
    named = {table: {column.name: column for column in columns} for table, columns in tables}
    schema = Schema("", locale, rules, {field.name: field for field in fields}, named)
    return (
        *(parse_formula(text, schema) for text in rules),
        *(demand for field in fields for demand in demands(field, None)),
        *(demand for table, columns in tables for column in columns for demand in demands(column, table)),
    )


def check(schema: Schema, fields: Fields, tables: Tables) -> list[Failure]:
    """A field, table or cell that is left out is not known, and fails nothing."""
    return [failure for rule in parse_rules(schema) for failure in rule.failures(fields, tables)]
