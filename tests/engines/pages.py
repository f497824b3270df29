"""Documents typeset from text: each character is a cell of a grid, and two spaces or more end a line."""

import math
import re
from itertools import count

from fieldmark.extraction.answers import Example, Value
from fieldmark.extraction.document import Document, Page, Word
from fieldmark.extraction.extractor import Extractor
from fieldmark.extraction.fields import Field, Schema
from fieldmark.extraction.geometry import Box
from fieldmark.extraction.locating import locate

COLUMNS, ROWS = 100, 70
_keys = count()


def typeset(text, *, scanned=False, scale=1.0, shift=0.0, angle=0.0, confidence=1.0):
    """Lines that begin in the same column, one under the other, are a block."""
    words, blocks, line = [], {}, 0
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    for row, printed in enumerate(text.splitlines()):
        for run in re.finditer(r"\S+(?: \S+)*", printed):
            line += 1
            block = blocks[row, run.start()] = blocks.get((row - 1, run.start()), line)
            for word in re.finditer(r"\S+", run[0]):
                width = len(word[0]) / COLUMNS * scale
                x = (run.start() + word.start()) / COLUMNS * scale + width / 2 + shift - 0.5
                y = (row + 2) / ROWS * scale + shift - 0.5
                x, y = x * cos - y * sin + 0.5, x * sin + y * cos + 0.5
                height = 0.8 / ROWS * scale + abs(sin) * width
                box = Box(x - width / 2, y - height / 2, x + width / 2, y + height / 2)
                words.append(Word(word[0], box, line, block, confidence))
    return Document(str(next(_keys)), (Page(600, 600, tuple(words), scanned, angle),))


def schema_of(*fields, rules=(), locale="en_GB", **types):
    named = {field.name: field for field in fields} | {name: Field(name, kind) for name, kind in types.items()}
    return Schema("", locale, tuple(rules), named)


def example(schema, document, passed=(), **values):
    """A value is a string, or a list of them for a `many` field. An empty one is absent."""
    lists = {name: value if isinstance(value, list) else [value] * bool(value) for name, value in values.items()}
    answers = {name: tuple(map(Value, found)) for name, found in lists.items()}
    return Example(document, locate(document, schema, answers), passed=frozenset(passed))


def taught(schema, examples=(), pile=(), without=()):
    extractor = Extractor(schema, without)
    extractor.learn(list(examples), list(pile))
    return extractor


def read(extractor, document, known=None):
    fields = extractor.predict(document, known).fields
    return {name: " | ".join(value.canonical for value in found.answer) for name, found in fields.items()}
