"""Piles of contracts with planted anomalies."""
