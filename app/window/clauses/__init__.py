"""The Clauses view: tints on the pages, and the findings beside them."""
