"""Mends the words of joined-up scripts, such as Arabic, that a PDF has crammed into one glyph.

Some PDF writers give a whole word's text to one of its glyphs and none to the others. Wherever that glyph is used
again, the word then seems to stand there too: an echo.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby

from fieldmark.extraction.reading.marks import Mark

UNMAPPED = "\ufffd"
CRAMMED = 0.15
"""No word has letters as narrow as this share of its height."""


def uncrammed(marks: Sequence[Mark]) -> Iterator[Mark]:
    """Such a word goes where its unmapped glyphs are. Its echoes on other glyphs are left out."""
    for _, group in groupby(marks, lambda mark: mark.run):
        run = list(group)
        unmapped = [mark for mark in run if mark.text.endswith(2 * UNMAPPED)]
        crammed = [mark for mark in run if unmapped and len(mark.text) > 2 and _is_crammed(mark)]
        if len(unmapped) != 1 or len({mark.text for mark in crammed}) != 1:
            yield from run
            continue
        [host], word = unmapped, crammed[0].text
        rest = host.text.rstrip(UNMAPPED)
        # An echo that touches the host is the host's own first glyph.
        starts = [host.offset_of(mark)[0] / host.length + 0.5 - mark.length / host.length / 2 for mark in crammed]
        start = min([0, *(each for each in starts if -each * host.length < host.height)])
        split = len(rest) / len(host.text)
        for mark in run:
            if mark is host:
                yield from [host.part(rest, start, split, tight=False)] * bool(rest)
                yield host.part(word, split, 1, tight=False)
            elif mark not in crammed:
                yield mark


def _is_crammed(mark: Mark) -> bool:
    return mark.length < CRAMMED * mark.height * len(mark.text)
