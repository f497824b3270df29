"""Finds values on a form that has been confirmed before, by diffing the words that such forms share."""
