"""Checking the clauses of contracts against each other, and what people decide about the findings."""
