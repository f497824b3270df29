"""Unusual, reworded and missing clauses. The other contracts of a project are the reference."""
