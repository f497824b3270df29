"""Has an extractor learn from a project and predict for it, in other processes."""
