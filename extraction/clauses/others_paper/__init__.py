"""Checks a contract against others of its kind, each in words of its own."""
