"""A rendered page as plain data. Light enough for the window's process to import."""

from typing import NamedTuple


class Picture(NamedTuple):
    width: int
    height: int
    stride: int
    samples: bytes
    """Red, green and blue, row by row."""
