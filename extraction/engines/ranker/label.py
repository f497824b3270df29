"""A field's label and question as terms to look for on the page."""

from functools import cached_property, lru_cache
from itertools import permutations

import numpy as np
from rapidfuzz.distance import Levenshtein

from fieldmark.extraction.engines.ranker import vocabulary
from fieldmark.extraction.fields import Field
from fieldmark.extraction.layout import Floats, Ints
from fieldmark.extraction.study.tokens import Tokens, fold, split

_PLAIN = vocabulary.NUMBER | vocabulary.DATE | vocabulary.AMOUNT | vocabulary.NAME | vocabulary.START | vocabulary.END
"""These say what kind of value it is, but not which."""
_USUAL_RIVALS = {
    "text": vocabulary.NUMBER | vocabulary.DATE | vocabulary.ADDRESS | vocabulary.CONTACT | {"code"},
    "amount": vocabulary.OTHER_AMOUNTS,
    "date": vocabulary.OTHER_DATES,
    "code": vocabulary.OTHER_CODES,
}


@lru_cache(maxsize=200_000)
def _likeness(word: str, token: str) -> float:
    if word == token:
        return 1.0
    short, long = sorted((word, token), key=len)
    if len(short) >= 4 and long.startswith(short[:6]) and len(long) - len(short) <= 3:
        return 0.9
    if len(short) >= 7 and token not in vocabulary.LABELS and Levenshtein.distance(word, token, score_cutoff=1) == 1:
        return 0.85
    # Compounds, words that OCR ran together, and scripts without spaces.
    return 0.8 if word in token and (len(word) >= 5 or (len(word) >= 2 and word[0] > "\u2e80")) else 0.0


@lru_cache(maxsize=100_000)
def _meanings(token: str) -> frozenset[frozenset[str]]:
    own = frozenset(group for group in vocabulary.SYNONYMS if token in group)
    if own and token < "\u2e80":
        return own
    return own | {group for group in vocabulary.SYNONYMS if _compound_of(token, group)}


def _compound_of(token: str, words: frozenset[str]) -> bool:
    return (len(token) > 7 or token > "\u2e80") and any(word in token and _likeness(word, token) for word in words)


def _terms(text: str) -> list[str]:
    words = (fold(token) for token in split(text))
    return list(
        dict.fromkeys(
            word for word in words if word not in vocabulary.FILLERS and (word.isalpha() or word in vocabulary.NUMBER)
        )
    )


class Label:
    def __init__(self, field: Field, others: list[Field]) -> None:
        self.field, self._others = field, others
        self.terms = _terms(field.label) or _terms(field.name)
        self._asked = [word for word in _terms(f"{field.question or ''} {field.name}") if word not in self.terms]
        self._meanings = {meaning for word in self.terms for meaning in _meanings(word)}
        self._all_meanings = self._meanings | {meaning for word in self._asked for meaning in _meanings(word)}
        self.is_a_part = self.means(vocabulary.NET) or self.means(vocabulary.TAX)
        """It is a part of the total, and so is not an amount that includes another."""
        plain = _PLAIN | vocabulary.TOTAL if self.is_a_part else _PLAIN
        weights = np.array([0.5 if word in plain else 1.0 for word in self.terms])
        self.weights: Floats = weights / max(weights.sum(), 0.5)
        self._rivals = _USUAL_RIVALS.get(field.type, frozenset()) | {
            word for other in others if other.type == field.type for word in _terms(other.label) if word not in _PLAIN
        }
        if field.type == "checkbox":
            self._rivals |= {word for other in others for choice in other.choices for word in _terms(choice)}
        for one, other in permutations((vocabulary.SELLER, vocabulary.BUYER)):
            if self.means(one):
                self._rivals |= other
        self._rivals = self._rivals.difference(self.terms, self._asked, *self._all_meanings)
        self.plain = all(word in _PLAIN for word in self.terms)
        """It is just "Date" or the like, so any value of its type may do."""
        if self.is_a_part:
            self._rivals |= vocabulary.GROSS
        parties = (vocabulary.SELLER, vocabulary.BUYER, vocabulary.PARTY, vocabulary.ADDRESS)
        self.names_a_party = any(self.means(meaning) for meaning in parties)
        if self.names_a_party and not self.means(vocabulary.ADDRESS):
            self._asked.append("name")
        self._seen: dict[str, list[float]] = {}

    @cached_property
    def with_others(self) -> list["Label"]:
        """Its own, and those of the other fields."""
        fields = [self.field, *self._others]
        return [self, *(Label(field, [other for other in fields if other != field]) for field in self._others)]

    def cover(self, best: Floats) -> Floats:
        """How much of the label some words hold, given rows of their best `matches`."""
        cover = best[:, :-2] @ self.weights
        return np.asarray(np.maximum(cover, np.minimum(0.9, cover + 0.5 * best[:, -2])))

    def rivalled(self, tokens: Tokens, words: Ints, best: Floats) -> Floats:
        """Whether rows of words name something else. "With tax" and "without tax" do not name the tax."""
        including, excluding = (
            tokens.among(group)[words].any(axis=1) for group in (vocabulary.INCLUDING, vocabulary.EXCLUDING)
        )
        return np.where(including, self.is_a_part, best[:, -1] * ~(excluding & self.means(vocabulary.NET)))

    def means(self, meaning: frozenset[str]) -> bool:
        return meaning in self._meanings

    def matches(self, tokens: Tokens) -> Floats:
        """For each token, how well it matches each term, then the question, and whether it names something else."""
        if len(self._seen) > 50_000:
            self._seen.clear()
        words = ["" if word[:1].isdigit() else word for word in (*tokens.spellings, "")]
        for word in set(words) - self._seen.keys():
            self._seen[word] = self.match(word)
        return np.array([self._seen[word] for word in words], dtype=np.float64)[tokens.spelling]

    def match(self, token: str) -> list[float]:
        """A row of `matches`, for one folded word."""

        def match(word: str) -> float:
            shared = _meanings(word) & _meanings(token)
            return max(_likeness(word, token), 0.8 * len(shared) / max(len(_meanings(word)), 1))

        terms = [match(word) for word in self.terms]
        asked = max((match(word) for word in self._asked if word not in _PLAIN - {"name"}), default=0.0)
        rival = token in self._rivals or _compound_of(token, self._rivals)
        return [0.0] * (len(terms) + 1) + [1.0] if rival and max([*terms, asked]) < 0.9 else [*terms, asked, 0.0]
