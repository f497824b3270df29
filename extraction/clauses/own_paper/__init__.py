"""Checks a contract against others made from the same template, word by word."""
