"""From a document's words to a contract's chapters, clauses and sentences."""
