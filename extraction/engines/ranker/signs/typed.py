"""What tells the wanted code, date, number or tick from the others of its type."""

import re

import numpy as np

from fieldmark.extraction.document import TICKED, UNTICKED
from fieldmark.extraction.engines.ranker import vocabulary
from fieldmark.extraction.engines.ranker.signs.scene import Scene, Signs
from fieldmark.extraction.layout import Floats, Ints
from fieldmark.extraction.study.candidates import cuts_a_code
from fieldmark.extraction.study.prose import is_prose
from fieldmark.extraction.study.tokens import UPPER, Flags

_ENDING = vocabulary.END | {"expire", "terminate", "terminates", "termination", "valid", "endet", "termina"}
_CREDITED = 3
_CENTS = re.compile(r"\d[.,]\d\d(?!\d)")
"""Without them, what looks like a negative amount is often a reference number after a dash or in brackets."""


def code_signs(scene: Scene) -> Signs:
    keys, tokens = scene.candidates.keys, scene.study.tokens
    dated = scene.dated()
    printed, text = scene.candidates.canonicals or [], scene.study.document.text
    bounds = np.stack([scene.candidates.start, scene.candidates.end], axis=1).tolist()
    return {
        "part of a word": (
            -1.5,
            np.array([cuts_a_code(text, start, end) for start, end in bounds]),
        ),
        "short": (-3.0, np.array([max(0, 5 - len(key)) / 2 for key in keys])),
        "no digits": (-3.0, np.array([key.isalpha() for key in keys])),
        "is a date": (-4.0, dated[scene.candidates.first] | dated[scene.candidates.last]),
        "is an amount or a time": (-2.0, np.array([len(code) > 2 and code[-3] in ".,:" for code in printed])),
        "closes": (0.7, scene.candidates.last == tokens.line_last[scene.candidates.last]),
    }


def date_signs(scene: Scene) -> Signs:
    tokens, candidates = scene.study.tokens, scene.candidates
    days = np.array(candidates.keys, dtype="datetime64[D]").astype(np.int64)
    first, last = candidates.first, candidates.last
    joined = tokens.among(frozenset("-–—~") | {"to", "bis", "au", "al", "a", "ate", "tot", "through", "thru"})
    ranged = (
        (first[1:] - last[:-1] <= 2) & (joined[first[1:] - 1] | (first[1:] <= last[:-1] + 1)) & (days[1:] >= days[:-1])
    )
    ranged &= tokens.row[first[1:]] == tokens.row[last[:-1]]
    opens, closes = np.append(ranged, False)[: len(days)], np.append(False, ranged)[: len(days)]
    start, end = scene.label.means(vocabulary.START), scene.label.means(vocabulary.END)
    middle = np.median(days) if len(days) else 0
    near = scene.study.neighbours
    dateline = (np.arange(len(days)) == 0) & (near.left[first] < 0) & (last == tokens.line_last[last])
    own = (vocabulary.DATE | vocabulary.DOCUMENT).issuperset(scene.label.terms)
    return {
        "first, and on a line of its own": (4.0 if own else 0.0, dateline & (tokens.row[first] < 12)),
        "opens a period": (3.5 if start else -3.0 if end else -1.0, opens),
        "closes a period": (3.5 if end else -3.0 if start else -1.0, closes),
        "in prose that speaks of no end": (-9.0 if end else 0.0, _in_prose_without(scene, _ENDING)),
        "far from the others": (-1.0, np.abs(days - middle) > 700),
        "earliest": (0.0, days == days.min(initial=1 << 40)),
        "latest": (0.0, days == days.max(initial=-(1 << 40))),
        "bias": (3.5 if scene.label.plain else 2.0, np.ones(len(days))),
    }


def _in_prose_without(scene: Scene, words: frozenset[str]) -> Flags:
    """Whether a value stands in running text, with none of the words shortly before or after it."""
    around = (scene.candidates.first[:, None] + np.arange(-12, 10)).clip(-1, scene.study.tokens.count)
    lacking: Flags = ~scene.study.tokens.among(words)[around].any(axis=1)
    return lacking & is_prose(scene.study.document)


def number_signs(scene: Scene) -> Signs:
    candidates, tokens, text = scene.candidates, scene.study.tokens, scene.study.document.text
    sizes = np.array([float(key.split()[0]) for key in candidates.keys])
    bounds = np.stack([candidates.start, candidates.end], axis=1).tolist()
    marked = np.array([not text[start:end].replace(" ", "").isdigit() for start, end in bounds], dtype=bool)
    money = scene.field.type == "amount"
    total = money and scene.label.means(vocabulary.TOTAL) and not scene.label.means(vocabulary.NET)
    if total and _is_a_credit_note(sizes[[bool(_CENTS.search(text[start:end])) for start, end in bounds]]):
        sizes = -sizes
    largest = np.unique(sizes[marked])[::-1]
    rank = np.searchsorted(-largest, -sizes)
    return {
        "written as money": (3.0 if money else 0.0, marked),
        "numbers a clause": (-6.0 if money else 0.0, (sizes < 100) & _lacks_a_currency_in_prose(scene)),
        "largest": (1.5 if total else 0.0, marked & (rank == 0)),
        "small": (-1.5 if total else 0.0, np.log1p(rank) / 2),
        "zero": (-3.0 if total else -0.5, sizes == 0),
        "negative": (-1.0, sizes < 0),
        "percent": (-3.0 if money else 0.0, tokens.among(frozenset("%"))[candidates.last + 1]),
        "part of a longer one": (-2.0, np.maximum.accumulate(np.append(-1, candidates.end))[:-1] >= candidates.end),
        "in a row of items": (-3.0 if total else 0.0, _in_an_item(scene)),
        "closes its row": (0.7, scene.study.neighbours.right[candidates.last] < 0),
        "bias": (-2.0 if total else -4.0 if money else -1.0, np.ones(len(sizes))),
        **_sums(sizes * marked, tokens.row[candidates.first], total),
    }


def _is_a_credit_note(sizes: Floats) -> bool:
    """Several amounts are negative, the greatest of all among them."""
    return len(np.unique(sizes[sizes < 0])) >= _CREDITED and bool(-sizes.min() > sizes.max())


def _lacks_a_currency_in_prose(scene: Scene) -> Flags:
    tokens, candidates = scene.study.tokens, scene.candidates
    currency = tokens.among(frozenset("$€£¥₹₽") | {"dollars", "euros", "euro", "pounds", "reais"})
    currency = currency | ((tokens.kind == UPPER) & (tokens.length == 3))
    lacking: Flags = ~currency[candidates.first - 1] & ~currency[candidates.last + 1]
    return lacking & is_prose(scene.study.document)


def _in_an_item(scene: Scene) -> Flags:
    """Whether a value ends a row that has a count and a price that multiply to it."""
    candidates, found = scene.candidates, np.zeros(len(scene.candidates), dtype=bool)
    rows, sizes = scene.study.tokens.row[candidates.first], np.array([float(key.split()[0]) for key in candidates.keys])
    for price in (1, 2):
        for count in range(price + 1, price + 3):
            product = (
                np.abs(sizes[:-count] * sizes[count - price : -price] - sizes[count:]) < 0.011
                if len(sizes) > count
                else False
            )
            found[count:] |= product & (rows[:-count] == rows[count:]) & (sizes[count:] != 0)
    return found


def _sums(sizes: Floats, rows: Ints, total: bool) -> Signs:
    """Whether a value is the sum of two printed just above it, or what is left of two just below, as with change."""
    order = np.argsort(rows, kind="stable")
    order = order[sizes[order] != 0]
    padded = np.concatenate([np.full(4, np.nan), np.abs(sizes[order]), np.full(4, np.nan)])
    own, added, left = padded[4:-4], np.zeros(len(sizes)), np.zeros(len(sizes))
    for near in range(1, 4):
        for far in range(near + 1, 5):
            added[order] += np.abs(padded[4 - near : -4 - near] + padded[4 - far : -4 - far] - own) < 0.005
            left[order] += np.abs(padded[4 + near :][: len(own)] - padded[4 + far :][: len(own)] - own) < 0.005
    rounded, unrounded = np.zeros((2, len(sizes)))
    for step in range(1, 7):
        later = padded[4:][step:][: len(own)]
        later = np.append(later, np.full(len(own) - len(later), np.nan))
        near = (np.abs(np.abs(later - own) - 0.025) < 0.02) & (np.round(later * 100) % 5 == 0) & (own > 0.5)
        unrounded[order] += near
        rounded += np.isin(sizes, later[near])
    return {
        "is rounded below": (-2.0 if total else 0.0, np.isin(sizes, sizes[unrounded > 0])),
        "rounds one above": (1.5 if total else 0.0, rounded > 0),
        "sum of two above": (1.0 if total else 0.0, added > 0),
        "difference of two below": (2.0 if total else 0.0, left > 0),
    }


def tick_signs(scene: Scene) -> Signs:
    tokens, near, candidates = scene.study.tokens, scene.study.neighbours, scene.candidates
    before = near.left[candidates.first]
    return {
        "ticked": (5.0, tokens.among(frozenset(TICKED))[before]),
        "not ticked": (-3.0, tokens.among(frozenset(UNTICKED))[before]),
        "bias": (3.5 if scene.field.type == "choice" else -1.0, np.ones(len(candidates))),
    }
