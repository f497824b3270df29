"""The Clauses view: where she is among a contract's findings, and what her keys do there."""
