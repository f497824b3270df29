"""Tells a text layer that may not say what the page shows: a font with no map to Unicode, or a poor earlier OCR."""

import re
from collections.abc import Sequence

from fieldmark.extraction.reading.marks import Mark

MOST_UNKNOWN = 0.1
LEAST_WORDLIKE = 0.5
LEAST_WORDLIKE_IN_OCR = 0.9
LEAST_COMMON = 0.42
"""Eight letters make up over half of any text in Latin letters, and a third when letters are swapped at random."""
AGREEMENT = 0.7

_UNKNOWN = re.compile("[\x00-\x1f\x7f-\x9f\ufffd\ue000-\uf8ff]")
_WORDLIKE = re.compile(r"\W{0,2}(?:[^\W_]++[-./:,'@&#]{0,3})++\W{0,2}")
_MIXED_CASE = re.compile(r"[a-z][A-Z]|[a-z]\d+[a-z]|\d[a-z]+\d")
_LATIN_WORD = re.compile(r"\b[a-zA-Z]{4,}\b")
_ACCENTED = re.compile("[\xa1-\u024f]")
_COMMON = re.compile("[aeinorst]", re.IGNORECASE)


def looks_like_junk(marks: Sequence[Mark], *, from_ocr: bool) -> bool:
    """A suspicion, which `agrees` settles."""
    text = " ".join([mark.text for mark in marks])
    if len(_UNKNOWN.findall(text)) > max(MOST_UNKNOWN * len(text), 8):
        return True
    if len(text) < 40:
        return False
    if len(_ACCENTED.findall(text)) > 0.4 * len(text):
        return True
    letters = "".join(set(_LATIN_WORD.findall(text)))
    if len(letters) > 30 and len(_COMMON.findall(letters)) < LEAST_COMMON * len(letters):
        return True
    words = [word for word in text.split() if word.isascii() and (from_ocr or len(set(word)) > 2)]
    good = sum(len(word) for word in words if _is_wordlike(word))
    total = sum(map(len, words))
    return total > 0.4 * len(text) and good < (LEAST_WORDLIKE_IN_OCR if from_ocr else LEAST_WORDLIKE) * total


def _is_wordlike(word: str) -> bool:
    return (word.isalnum() or bool(_WORDLIKE.fullmatch(word))) and not _MIXED_CASE.search(word)


def agrees(layer: Sequence[Mark], seen: Sequence[Mark]) -> bool:
    """Whether the text layer holds most of what OCR sees on the page."""
    text = "".join([mark.text for mark in layer]).lower()
    words = [mark.text.lower() for mark in seen if len(mark.text) > 2]
    return sum(len(word) for word in words if word in text) >= AGREEMENT * sum(map(len, words))
