"""Tells a document that states its values in sentences from one that sets them out in a layout."""

from itertools import groupby
from weakref import WeakKeyDictionary

from fieldmark.extraction.document import TICKED, UNTICKED, Document, Word

_FEWEST_WORDS = 30
_FULL_LINE = 6
_FIGURES = 0.4
"""A line with more figures than this among its words is a table's row."""
_RUNNING = 0.6
_THROUGHOUT = 0.93
_OPENING = 300
"""An invoice may have pages of small print, but it does not open with them. So these first words count apart."""
_WORDS_TO_A_TICK = 500
"""With more tick boxes than that it is a form, however long its instructions."""

_known: WeakKeyDictionary[Document, bool] = WeakKeyDictionary()


def is_prose(document: Document) -> bool:
    """True of a contract, a deed or a certificate."""
    if document not in _known:
        _known[document] = _is_prose(document)
    return _known[document]


def _is_prose(document: Document) -> bool:
    words = document.words
    ticks = sum(word.text in (TICKED, UNTICKED) for word in words)
    if len(words) < _FEWEST_WORDS or (ticks > 1 and ticks * _WORDS_TO_A_TICK > len(words)):
        return False
    lines = (list(line) for page in document.pages for _, line in groupby(page.words, lambda word: word.line))
    running = [runs for line in lines for runs in [_runs(line)] * len(line)]
    # A long contract may open with a cover and a table of contents.
    parts = [running] if sum(running) > _THROUGHOUT * len(running) else [running, running[:_OPENING]]
    return all(sum(part) >= _RUNNING * len(part) for part in parts)


def _runs(line: list[Word]) -> bool:
    figures = sum(any(map(str.isdigit, word.text)) for word in line)
    labels = sum(word.text.endswith(":") for word in line)
    return len(line) >= _FULL_LINE and figures <= _FIGURES * len(line) and labels <= 1 + len(line) // 12
