"""Splitting a scan that holds several documents."""
