"""What the ranker sees of a candidate: the words around it, its form and its place, each hashed to a number."""

import re
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from fieldmark.extraction.fields import Field
from fieldmark.extraction.layout import Floats, Ints
from fieldmark.extraction.study.candidates import Candidates
from fieldmark.extraction.study.neighbours import chain
from fieldmark.extraction.study.study import Study, kind_of
from fieldmark.extraction.study.tokens import NUMBER, Hashes, hashed

BITS = 19
"""Features are numbers below 2 to this power. 0 stands for a blank, and never has a weight."""

Weights = NDArray[np.float32]
Columns = dict[str, tuple[float, NDArray[np.generic]]]
"""By name: how far a feature is trusted, and its value for each row. Several columns under one name are a bag."""


@dataclass(frozen=True)
class Features:
    """Many candidates begin or end at the same token, so what is known of their two ends is kept once a token."""

    parts: tuple[tuple[Hashes, Weights, Ints], ...]
    """For each part: its features, the scale of each of their columns, and each candidate's row."""

    def scores(self, weights: Weights) -> Floats:
        scores: Floats = np.sum([(weights.take(ids) @ scales)[rows] for ids, scales, rows in self.parts], 0, np.float64)
        return scores

    def of(self, candidates: Ints) -> Hashes:
        return np.hstack([ids[rows[candidates]] for ids, _, rows in self.parts])

    @property
    def scales(self) -> Weights:
        return np.concatenate([scales for _, scales, _ in self.parts])


def features(study: Study, field: Field) -> Features:
    def build() -> Features:
        candidates = study.candidates(field)
        firsts, first_rows = np.unique(candidates.first, return_inverse=True)
        lasts, last_rows = np.unique(candidates.last, return_inverse=True)
        own = _form(study, candidates) | (_wording if field.type == "text" else _value)(study, candidates)
        return Features(
            (
                (*_hash(_before(study, firsts) | _place(study, firsts)), first_rows),
                (*_hash(_after(study, lasts)), last_rows),
                (*_hash(own), np.arange(len(candidates))),
            )
        )

    return study.keep((features, kind_of(field)), build)


def _hash(columns: Columns) -> tuple[Hashes, Weights]:
    bags = [(name, scale, bag if bag.ndim == 2 else bag[:, None]) for name, (scale, bag) in columns.items()]
    widths = [bag.shape[1] for _, _, bag in bags]
    values = np.hstack([bag for _, _, bag in bags], dtype=np.uint32, casting="unsafe")
    salts = np.repeat(np.array([hashed(name) for name, _, _ in bags], dtype=np.uint32), widths)
    ids = ((values ^ salts) * np.uint32(0x9E3779B1)) >> np.uint32(32 - BITS)
    ids[(values == 0) & np.repeat(np.array(widths) > 1, widths)] = 0
    return ids, np.repeat(np.array([scale for _, scale, _ in bags], dtype=np.float32), widths)


def _both(*parts: NDArray[np.generic]) -> Hashes:
    joined = parts[0].astype(np.uint32)
    for part in parts[1:]:
        joined = joined * np.uint32(0x01000193) + part.astype(np.uint32) + np.uint32(1)
    return joined


def _steps(values: Floats | Ints, *limits: float) -> Ints:
    return np.searchsorted(limits, values)


def _before(study: Study, first: Ints) -> Columns:
    tokens, near = study.tokens, study.neighbours
    text, stem = tokens.text, tokens.stem
    left, above = near.left[first], near.above[first]
    words = chain(near.word_left[first], near.word_left, 5)
    read = chain(near.word_before[first], near.word_before, 12)
    header = near.word_above[first]
    beside = np.stack([near.word_left[header], header, near.word_right[header]], axis=1)
    opens_line = first == tokens.line_first[first]
    gap = np.where(above < 0, 99, (tokens.y0[first] - tokens.y1[above]) / study.layout.text_height)
    return {
        "left token": (0.5, _both(text[left], opens_line)),
        "left shapes": (0.4, _both(stem[left] * ~tokens.lettered[left], tokens.kind[left], tokens.kind[left - 1])),
        "left word": (0.8, stem[words[:, 0]]),
        "left pair": (0.8, _both(stem[words[:, 0]], stem[words[:, 1]])),
        "left three": (0.5, _both(*stem[words[:, :3]].T)),
        "left word and token": (0.6, _both(stem[words[:, 0]], stem[left])),
        "left near": (0.6, stem[words[:, :3]]),
        "left all": (0.4, stem[words]),
        "row head": (0.5, stem[near.row_head[first]]),
        "read pair": (0.5, _both(stem[read[:, 0]], stem[read[:, 1]])),
        "read near": (0.35, stem[read[:, :4]]),
        "read all": (0.3, stem[read]),
        "above": (0.4, stem[above]),
        "above gap": (0.3, _steps(gap, 0.3, 0.8, 1.5, 3, 98)),
        "above line": (0.4, stem[np.where(above < 0, -1, tokens.line_first[above])]),
        "header": (0.5, stem[header]),
        "header pair": (0.5, _both(*stem[beside[:, 1:]].T)),
        "headers": (0.35, stem[beside]),
        "second header": (0.3, stem[near.word_above[header]]),
        "heading": (0.3, stem[near.heading[first]]),
        "heading and left word": (0.5, _both(stem[near.heading[first]], stem[words[:, 0]])),
        "head above": (0.4, stem[near.head_above[first]]),
        "opens": (0.6, _both(opens_line, left < 0, tokens.block[first] != tokens.block[first - 1])),
    }


def _after(study: Study, last: Ints) -> Columns:
    tokens, near = study.tokens, study.neighbours
    text, stem = tokens.text, tokens.stem
    right, below = near.right[last], near.below[last]
    words = chain(near.word_right[last], near.word_right, 3)
    read = chain(near.word_after[last], near.word_after, 8)
    closes_line, following = last == tokens.line_last[last], np.minimum(last + 1, tokens.count - 1)
    gap = np.where(below < 0, 99, (tokens.y0[below] - tokens.y1[last]) / study.layout.text_height)
    return {
        "right token": (0.5, _both(text[right], closes_line)),
        "next token": (0.5, stem[last + 1]),
        "next kinds": (0.4, _both(tokens.shape[last + 1], tokens.kind[np.minimum(last + 2, tokens.count)])),
        "right word": (0.5, stem[words[:, 0]]),
        "right all": (0.3, stem[words]),
        "next word": (0.4, stem[read[:, 0]]),
        "next pair": (0.4, _both(stem[read[:, 0]], stem[read[:, 1]])),
        "next all": (0.3, stem[read]),
        "below": (0.3, stem[below]),
        "below gap": (0.3, _steps(gap, 0.3, 0.8, 1.5, 3, 98)),
        "word below": (0.3, stem[near.word_below[last]]),
        "head below": (0.5, stem[near.head_below[last]]),
        "second head below": (0.3, stem[near.head_below[near.head_below[last]]]),
        "closes": (0.6, _both(closes_line, right < 0, tokens.block[last] != tokens.block[following])),
        "right edge": (0.25, _steps(tokens.x1[last], *np.arange(0.1, 1, 0.1))),
    }


def _place(study: Study, first: Ints) -> Columns:
    tokens = study.tokens
    page, x, y = tokens.page[first], np.clip(tokens.x0[first], 0, 1), np.maximum(tokens.y0[first], 0)
    early, size = np.minimum(page, 2), (tokens.y1[first] - tokens.y0[first]) / study.layout.text_height
    bold = np.array([study.document.words[word].bold for word in tokens.word[first].tolist()])
    return {
        "page": (0.5, _both(early, page == len(study.document.pages) - 1)),
        "column": (0.3, x * 6),
        "height": (0.3, _both(early, y * 6)),
        "area": (0.4, _both(early, x * 5, y * 8)),
        "spot": (0.4, _both(early, x * 20, y * 30)),
        "row": (0.4, _steps(tokens.row[first], 0, 1, 2, 3, 5, 8, 12, 20, 40, 80)),
        "progress": (0.3, first * 8 // max(tokens.count, 1)),
        "type": (0.4, _both(_steps(size, 0.85, 1.15, 1.5), bold)),
    }


def _form(study: Study, candidates: Candidates) -> Columns:
    tokens, first, last = study.tokens, candidates.first, candidates.last
    earliest = np.full(len(candidates), tokens.count)
    np.minimum.at(earliest, candidates.group, first)
    repeats = _steps(candidates.repeats, 1, 2, 3, 5, 9, 20)
    return {
        "any": (0.7, np.ones(len(candidates))),
        "repeats": (0.4, repeats),
        "first sighting": (0.4, _both(first == earliest[candidates.group], repeats > 0)),
        "whole line": (0.5, _both(first == tokens.line_first[first], last == tokens.line_last[last])),
        "shapes": (0.4, _both(tokens.shape[first], tokens.shape[last], np.minimum(last - first, 3))),
    }


def _wording(study: Study, candidates: Candidates) -> Columns:
    tokens, first, last = study.tokens, candidates.first, candidates.last
    count = candidates.total(np.ones(tokens.count))
    lines = candidates.total(np.arange(tokens.count) == tokens.line_first) + (first != tokens.line_first[first])
    kinds = [_steps(candidates.total(tokens.kind == kind), 0, 1) for kind in range(1, 6)]
    return {
        "tokens": (0.4, _steps(count, 1, 2, 3, 4, 6, 8, 12, 18, 26)),
        "lines": (0.6, lines),
        "kinds": (0.4, _both(*kinds)),
        "numbers": (0.4, _steps(candidates.total(tokens.kind == NUMBER), 0, 1, 2, 4)),
        "first": (0.6, tokens.stem[first]),
        "last": (0.6, tokens.stem[last]),
        "first shape": (0.4, tokens.shape[first]),
        "last shape": (0.4, tokens.shape[last]),
        "last line": (0.5, np.where(lines > 1, tokens.stem[tokens.line_first[last]], 0)),
        "inside": (0.3, tokens.stem[candidates.inside(12)]),
    }


@lru_cache(maxsize=10_000)
def _shapes(printed: str) -> tuple[int, int]:
    shape = re.sub(r"\d", "0", re.sub(r"[^\W\d]", "a", printed))
    return hashed(shape), hashed(re.sub(r"(.)\1+", r"\1", shape))


def _value(study: Study, candidates: Candidates) -> Columns:
    tokens, text, first = study.tokens, study.document.text, candidates.first
    bounds = np.stack([candidates.start, candidates.end], axis=1).tolist()
    shapes = np.array([_shapes(text[start:end]) for start, end in bounds], dtype=np.uint32).reshape(-1, 2)
    order = np.arange(len(candidates))
    lines = tokens.line[first]
    in_line = order - np.searchsorted(lines, lines), np.searchsorted(lines, lines, "right") - order
    turn = _both(*(np.minimum(count, 3) for count in in_line))
    return {
        "shape": (0.5, shapes[:, 0]),
        "rough shape": (0.5, shapes[:, 1]),
        "length": (0.3, np.array([len(key) for key in candidates.keys])),
        "value": (0.4, np.array([hashed(key) for key in candidates.keys])),
        "beginning": (0.25, np.array([hashed(key[:2]) for key in candidates.keys])),
        "between": (0.4, np.array([hashed(text[start - 1 : start] + text[end : end + 1]) for start, end in bounds])),
        "turn in line": (0.6, turn),
        "turn after word": (0.5, _both(turn, tokens.stem[study.neighbours.word_left[first]])),
        "turn": (0.4, _steps(order, 0, 1, 2, 4, 8)),
        "turn from end": (0.3, _steps(order[::-1], 0, 1, 2, 4, 8)),
    }
