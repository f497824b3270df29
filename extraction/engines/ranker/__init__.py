"""Scores typed candidates by their neighbourhood, form and place."""
