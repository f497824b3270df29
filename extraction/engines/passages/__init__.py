"""Finds the few passages that a language model should read for a field, and the values that it points at."""
