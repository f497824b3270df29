"""The stems and two-word phrases by which contracts on different papers are compared."""

import re
import sys
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from fieldmark.extraction.clauses import vocabulary

_ENDING = re.compile(r"(?<=...)(?:ing|ed|es|en|s|e)$")
LONGEST_STEM = 7


class Terms(NamedTuple):
    """Of one sentence, each once, in the order in which they come."""

    stems: tuple[str, ...]
    capitalised: frozenset[str]
    phrases: tuple[str, ...]
    length: int


@lru_cache(1 << 16)
def stem(word: str) -> tuple[str, bool]:
    """Empty for a number or a blank. With it, whether the word says anything by itself."""
    word = word.casefold()
    if not word[0].isalpha():
        return "", False
    # In Thai and the scripts after it, one or two characters are a whole word.
    tells = word not in vocabulary.STOP_WORDS and (len(word) > 2 or word > "\u0e00")
    return _ENDING.sub("", word)[:LONGEST_STEM], tells


def terms_of(words: Sequence[str]) -> Terms:
    stems = list(map(stem, words))
    telling = {text: word[0].isupper() for (text, tells), word in zip(stems, words, strict=True) if tells}
    phrases = (f"{one} {other}" for (one, tells), (other, too) in pairwise(stems) if one and other and (tells or too))
    capitalised = frozenset(text for text, capital in telling.items() if capital)
    return Terms(tuple(telling), capitalised, tuple(dict.fromkeys(map(sys.intern, phrases))), len(words))
