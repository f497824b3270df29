"""Checking a project's contracts against each other, and writing the findings as a spreadsheet or into copies."""
