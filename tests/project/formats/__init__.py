"""A small project file of each released format. Once its format is released, a file is never made again."""

from pathlib import Path


def kept_file(format):
    return Path(__file__).with_name(f"format-{format}.fieldmark")
