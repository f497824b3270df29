"""Ways to simplify a text so that its spellings can be compared. From the lightest to the strongest:

plain("Größe № ５")   "größe № 5"    every character stays at its index
fold("Größe № ５")    "grosse no 5"
bare("Größe № ５")    "grosseno5"
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

LETTER = r"[^\W\d_]"
UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
"""Scripts in which a word may touch its neighbours, as a character class's contents."""
WORD_START = rf"(?<![^\W\d_{UNSPACED}])"
WORD_END = rf"(?![^\W\d_{UNSPACED}])"

_ALIKE = {
    **dict.fromkeys("−–—‐‑‒―﹣", "-"),
    **dict.fromkeys("’‘ʼ`´′", "'"),
    **dict.fromkeys("▲△", "-"),  # Japanese accounts mark negative amounts so.
    **dict.fromkeys("\u200b\u200e\u200f\u061c\u2060\ufeff", " "),
    "٫": ".",
    "٬": "'",
    # Turkish capitals do not come back as the letters that they were.
    **dict.fromkeys("İı", "i"),
    "ᵉ": "e",
    "ʳ": "r",
}
_UNUSUAL = re.compile(r"[^\x00-\x7f]")


@lru_cache(maxsize=4096)
def _plain_character(character: str) -> str:
    if character.isdecimal():
        return str(int(character))
    if character.isspace():
        return " "
    if unicodedata.east_asian_width(character) == "F":
        character = unicodedata.normalize("NFKC", character)[0]
    return _ALIKE.get(character, character)


@lru_cache(maxsize=16)
def plain(text: str) -> str:
    """In lower case, with ASCII digits, spaces, dashes and apostrophes. It is as long as the text."""
    return _UNUSUAL.sub(lambda match: _plain_character(match[0]), text).lower()


def fold(text: str) -> str:
    """Without case, accents or special forms of letters."""
    return unicodedata.normalize("NFC", unaccented(unicodedata.normalize("NFKD", text).casefold()))


@lru_cache(maxsize=10_000)
def bare(text: str) -> str:
    """Letters and digits alone, without case or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def unaccented(text: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))


def any_of(words: Iterable[str]) -> str:
    """A pattern for the longest of the words. Shared beginnings are tried once, which makes it quick to search for."""
    distinct = sorted(set(words), reverse=True)
    if len(distinct) == 1:
        return r"\s".join(map(re.escape, distinct[0].split(" ")))
    endings: dict[str, list[str]] = {}
    for word in distinct:
        endings.setdefault(word[:1], []).append(word[1:])
    branches = [
        (r"\s" if first == " " else re.escape(first)) + any_of(rest) for first, rest in endings.items() if first
    ]
    if not branches:
        return "(?!)"
    if "" in endings:
        return f"(?:{'|'.join(branches)})?"
    return branches[0] if len(branches) == 1 else f"(?:{'|'.join(branches)})"
