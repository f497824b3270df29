"""Splitting a file into several documents, and joining them again."""
