"""A small project file of each released format. Once its format is released, a file is never made again."""

from pathlib import Path

from fieldmark.extraction.clauses.findings import Kind
from fieldmark.extraction.geometry import Box, Place
from fieldmark.review.records import Ruling

FLAG = Ruling("flagged", Kind.UNUSUAL, 0.75, "ab", "Order aside", (Place(0, Box(0.1, 0.1, 0.3, 0.125)),), note="Why?")


def kept_file(format):
    return Path(__file__).with_name(f"format-{format}.fieldmark")
