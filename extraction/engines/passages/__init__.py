"""Finds the few passages of a long document that a language model should read for a field."""
