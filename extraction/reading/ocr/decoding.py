"""From the recogniser's scores to characters, with what is known about words settling its close calls."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fieldmark.extraction.reading.ocr import networks

# The least chance at which a runner-up is taken.
PLAIN_LETTER = 0.02
"""For a letter without the accent, in a language that has none. Dust makes many."""
PLAIN_SIGN = 0.1
SAME_KIND = 0.01

_LOOKALIKES = ("0ODQo", "1Ili", "5S", "8B", "3B", "6G", "2Z")
_PLAIN_WORD = re.compile(r"[A-Za-z\d]{3,}")
_CENTS = re.compile(r"(?:\d[A-Za-z\d]?|(?<![Nn])O)[.,][A-Za-z\d]{2}\b")
"""Not "NO.12"."""


class Character(NamedTuple):
    text: str
    x: float
    """Where it is in the line, in the line's heights."""
    chance: float
    space: float
    """How near a space came to being read before it, from 0 to 1."""
    chances: NDArray[np.float32]
    """Of each ASCII character."""


def decode(scores: NDArray[np.float32], step: float) -> list[Character]:
    """`scores` has a row for each `step` along the line, and may lack the alphabet's end. Spaces are not listed."""
    alphabet, best = networks.alphabet(), scores.argmax(axis=1)
    highest = scores[np.arange(len(best)), best]
    spaces = np.exp(scores[:, networks.SPACE] - highest).tolist()
    edges = [0, *(np.flatnonzero(np.diff(best)) + 1).tolist(), len(best)]
    stretches = [(first, end) for first, end in pairwise(edges) if alphabet[best[first]].strip()]
    peaks = [first + int((highest - scores[:, 0])[first:end].argmax()) for first, end in stretches]
    chances = np.exp(scores[peaks] - highest[peaks, None])
    chances /= chances.sum(axis=1, keepdims=True)
    plain = chances[:, _ascii()[1]]
    characters, passed = [], 0
    for (first, end), row, runners_up in zip(stretches, chances, plain, strict=True):
        space = max(spaces[max(0, passed - 1) : first + 1])
        characters.append(
            Character(alphabet[best[first]], (first + end) / 2 * step, float(row[best[first]]), space, runners_up)
        )
        passed = end
    return characters


def settled(word: Sequence[Character], *, english: bool) -> list[Character]:
    # The recogniser mixes full-width digits and plain ones at random.
    characters = [each._replace(text=str(int(each.text))) if each.text.isdecimal() else each for each in word]
    if 2 * sum(character.text.isascii() for character in word) >= len(word):
        characters = [each if each.text.isascii() else _plain(each, english) for each in characters]
    text = "".join(character.text[0] for character in characters)
    for found in (*_PLAIN_WORD.finditer(text), *_CENTS.finditer(text)):
        for index in range(*found.span()):
            rest = text[found.start() : index] + text[index + 1 : found.end()]
            kind = _kind(rest.replace(".", "").replace(",", ""), is_first=index == found.start())
            if kind and text[index].isalnum() and not kind(text[index]):
                options = [each for group in _LOOKALIKES if text[index] in group for each in group if kind(each)]
                characters[index] = _runner_up(characters[index], options, SAME_KIND)
    return characters


def _plain(character: Character, english: bool) -> Character:
    base = unicodedata.normalize("NFKD", character.text)[0]
    if base.isascii() and not base.isalnum():
        return character._replace(text=unicodedata.normalize("NFKC", character.text))
    if english and base.isascii() and base.isalpha():
        character = _runner_up(character, [base], PLAIN_LETTER)
    if not character.text.isascii() and (english or not base.isascii()) and character.text.isalpha():
        return _runner_up(character, [each for each in _ascii()[0] if each.isalnum()], PLAIN_SIGN)
    return character


def _kind(rest: str, *, is_first: bool) -> Callable[[str], bool] | None:
    """What the other characters of a word lead one to expect."""
    if rest.isdigit():
        return str.isdigit
    if rest.isalpha() and rest.isupper():
        return str.isupper
    if rest.isalpha() and rest[1:].islower():
        return str.isalpha if is_first else str.islower
    return None


def _runner_up(character: Character, options: Sequence[str], least: float) -> Character:
    chance, text = max(
        ((float(character.chances[_ascii()[0].index(each)]), each) for each in options), default=(0.0, "")
    )
    # It stays a close call.
    return (
        character._replace(text=text, chance=min(0.8, max(chance, character.chance))) if chance > least else character
    )


@cache
def _ascii() -> tuple[str, list[int]]:
    """The ASCII characters, and their places in the alphabet."""
    places = {text: index for index, text in enumerate(networks.alphabet()) if len(text) == 1 and text.isascii()}
    return "".join(places), list(places.values())
