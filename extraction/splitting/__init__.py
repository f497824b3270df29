"""Finds where the documents begin in a file that holds several."""
