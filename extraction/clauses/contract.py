"""A contract's structure and wording, as it is kept. Light enough for any process to import."""

import json
import struct
import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby
from typing import NamedTuple, Self

from fieldmark.extraction.geometry import Box, Place, around

VERSION = 2
"""Goes up whenever the same document would give another `Contract`."""

_WORD = struct.Struct("<I6H")
_STEPS = 65535


class Part(StrEnum):
    PREAMBLE = "preamble"
    BODY = "body"
    ANNEX = "annex"


class Role(StrEnum):
    SENTENCE = "sentence"
    HEADING = "heading"
    LABEL = "label"
    """An address, a signature line, a cell or any other text that is not prose."""


class Chapter(NamedTuple):
    part: Part
    number: str
    heading: str


class Clause(NamedTuple):
    """A paragraph, with its number if it has one."""

    chapter: int
    number: str
    heading: str
    """Its own, or else that of the nearest clause or chapter that it is part of."""


class Passage(NamedTuple):
    """A sentence, a heading or a label, without its number."""

    role: Role
    clause: int
    text: str
    masked: str
    """Its words, as `masking.mask` gives them, joined by spaces."""
    boxes: bytes
    """As `pack` gives them: 5,000 contracts must fit in memory."""

    def places(self, start: int = 0, end: int | None = None) -> tuple[Place, ...]:
        """One box for each line that a stretch of the text touches."""
        words, begins = [], 0
        for ends, page, line, *box in _WORD.iter_unpack(self.boxes):
            if ends > start and (end is None or begins < end):
                words.append((page, line, Box(*(side / _STEPS for side in box))))
            begins = ends + (self.text[ends : ends + 1] == " ")
        lines = groupby(words, lambda word: word[:2])
        return tuple(Place(page, around(word[2] for word in line)) for (page, _), line in lines)


def pack(words: Iterable[tuple[int, int, int, Box]]) -> bytes:
    """For each word: where it ends in the passage's text, its page, its line and its box."""
    return b"".join(
        _WORD.pack(
            end, page, line & _STEPS, *[int(side * _STEPS) if 0 <= side <= 1 else _STEPS * (side > 1) for side in box]
        )
        for end, page, line, box in words
    )


@dataclass(frozen=True, eq=False)
class Contract:
    chapters: tuple[Chapter, ...]
    clauses: tuple[Clause, ...]
    passages: tuple[Passage, ...]
    names: tuple[str, ...]
    """Of the companies and people in it."""
    scanned: bool
    digest: str
    """Of its words, names and dates included, whatever their layout."""
    sketch: bytes
    """The MinHash of its masked wording."""

    def heading_of(self, passage: Passage) -> str:
        return self.clauses[passage.clause].heading

    def to_bytes(self) -> bytes:
        return zlib.compress(json.dumps(vars(self), default=lambda data: b64encode(data).decode()).encode(), 1)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        kept = json.loads(zlib.decompress(data))
        return cls(
            tuple(Chapter(Part(part), number, heading) for part, number, heading in kept["chapters"]),
            tuple(Clause(*clause) for clause in kept["clauses"]),
            tuple(
                Passage(Role(role), clause, text, masked, b64decode(boxes))
                for role, clause, text, masked, boxes in kept["passages"]
            ),
            tuple(kept["names"]),
            kept["scanned"],
            kept["digest"],
            b64decode(kept["sketch"]),
        )
