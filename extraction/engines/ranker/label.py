"""A field's label and question as terms to look for on the page."""

from functools import cached_property, lru_cache
from itertools import permutations

import numpy as np
from rapidfuzz.distance import Levenshtein

from fieldmark.extraction.engines.ranker import vocabulary
from fieldmark.extraction.fields import Field
from fieldmark.extraction.layout import Floats, Ints
from fieldmark.extraction.study.tokens import Tokens, split
from fieldmark.extraction.values.characters import fold

_PLAIN = vocabulary.NUMBER | vocabulary.DATE | vocabulary.AMOUNT | vocabulary.NAME | vocabulary.START | vocabulary.END
"""These say what kind of value it is, but not which."""
_LONGEST_WORD, _LONGEST_TOKEN = 40, 200
_MOST_SEEN = 20_000
_USUAL_RIVALS = {
    "text": vocabulary.NUMBER | vocabulary.DATE | vocabulary.ADDRESS | vocabulary.CONTACT | {"code"},
    "amount": vocabulary.OTHER_AMOUNTS,
    "date": vocabulary.OTHER_DATES,
    "code": vocabulary.OTHER_CODES,
}


@lru_cache(maxsize=20_000)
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


@lru_cache(maxsize=10_000)
def _meanings(token: str) -> frozenset[frozenset[str]]:
    own = frozenset(group for group in vocabulary.SYNONYMS if token in group)
    if own and token < "\u2e80":
        return own
    return own | {group for group in vocabulary.SYNONYMS if _compound_of(token, group)}


def _compound_of(token: str, words: frozenset[str]) -> bool:
    return (len(token) > 7 or token > "\u2e80") and any(_likeness(word, token) for word in words & _parts(token))


@lru_cache(maxsize=512)
def _parts(token: str) -> frozenset[str]:
    """A token has far fewer parts than the vocabulary has words to look for in it."""
    ends = range(1, min(len(token), _LONGEST_TOKEN) + 1)
    return frozenset(token[start:end] for end in ends for start in range(max(0, end - _LONGEST_WORD), end))


def best_of(matches: Floats, words: Ints) -> Floats:
    """For rows of words, the best of their `Label.matches`. NumPy is much quicker along the first axis."""
    best: Floats = matches.take(words.T, axis=0).max(axis=0)
    return best


def _terms(text: str) -> list[str]:
    words = (fold(token) for token in split(text))
    return list(
        dict.fromkeys(
            word for word in words if word not in vocabulary.FILLERS and (word.isalpha() or word in vocabulary.NUMBER)
        )
    )


class _Matcher:
    """Remembers how each word matches a label. Few of the rows differ, and most are all 0."""

    def __init__(self, terms: tuple[str, ...], asked: tuple[str, ...], rivals: frozenset[str]) -> None:
        self._terms, self._rivals = len(terms), rivals
        self._wanted = [(word, _meanings(word)) for word in (*terms, *asked)]
        self._rows: dict[tuple[float, ...], int] = {}
        self._seen: dict[str, int] = {}

    def rows(self, words: list[str]) -> Floats:
        if len(self._seen) > _MOST_SEEN:
            self._seen.clear()
        for word in set(words).difference(self._seen):
            row = self.row("" if word[:1].isdigit() else word)
            self._seen[word] = self._rows.setdefault(tuple(row), len(self._rows))
        return np.array(list(self._rows), dtype=np.float64).take(list(map(self._seen.__getitem__, words)), axis=0)

    def row(self, token: str) -> list[float]:
        meant = _meanings(token)
        found = [
            max(_likeness(word, token), 0.8 * len(meanings & meant) / max(len(meanings), 1))
            for word, meanings in self._wanted
        ]
        terms, asked = found[: self._terms], max(found[self._terms :], default=0.0)
        rival = token in self._rivals or _compound_of(token, self._rivals)
        return [0.0] * (len(terms) + 1) + [1.0] if rival and max([*terms, asked]) < 0.9 else [*terms, asked, 0.0]


_matcher = lru_cache(maxsize=256)(_Matcher)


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
        asked = tuple(word for word in self._asked if word == "name" or word not in _PLAIN)
        self._matcher = _matcher(tuple(self.terms), asked, self._rivals)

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
            tokens.among(group).take(words.T).any(axis=0) for group in (vocabulary.INCLUDING, vocabulary.EXCLUDING)
        )
        return np.where(including, self.is_a_part, best[:, -1] * ~(excluding & self.means(vocabulary.NET)))

    def means(self, meaning: frozenset[str]) -> bool:
        return meaning in self._meanings

    def matches(self, tokens: Tokens) -> Floats:
        """For each token, how well it matches each term, then the question, and whether it names something else."""
        return self._matcher.rows([*tokens.spellings, ""]).take(tokens.spelling, axis=0)

    def match(self, token: str) -> list[float]:
        """A row of `matches`, for one folded word."""
        return self._matcher.row(token)
