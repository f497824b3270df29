"""Signs that a candidate is what a field asks for, which hold on any document and so work with nothing confirmed.

Each comes with the weight that it starts from. The ranker adjusts these as it learns.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fieldmark.extraction.document import TICKED, UNTICKED
from fieldmark.extraction.engines.ranker import vocabulary
from fieldmark.extraction.engines.ranker.label import Label
from fieldmark.extraction.fields import Field
from fieldmark.extraction.layout import Floats, Ints
from fieldmark.extraction.study.candidates import Candidates
from fieldmark.extraction.study.neighbours import chain
from fieldmark.extraction.study.study import Study
from fieldmark.extraction.study.tokens import LOWER, NUMBER

Signs = dict[str, tuple[float, NDArray[np.generic]]]

_COLON = frozenset(":：")


@dataclass(frozen=True)
class _Scene:
    study: Study
    field: Field
    label: Label
    candidates: Candidates
    matches: Floats


def signs(study: Study, field: Field, label: Label) -> tuple[Floats, NDArray[np.float32]]:
    """The starting weights, and a row of signs for each candidate."""

    def build() -> tuple[Floats, NDArray[np.float32]]:
        scene = _Scene(study, field, label, study.candidates(field), label.matches(study.tokens))
        found = _labelled(scene) | _placed(scene) | _BY_TYPE.get(field.type, _ticked)(scene)
        weights, columns = zip(*found.values(), strict=True)
        return np.array(weights), np.stack(columns, axis=1, dtype=np.float32, casting="unsafe")

    return study.keep((signs, field.name), build)


def _named(scene: _Scene, words: Ints) -> tuple[Floats, Floats, Floats]:
    """Of rows of words: how much of the label they hold, how exactly they are it, and whether they name a rival."""
    found = scene.matches[words]
    best = found.max(axis=1)
    cover = best[:, :-2] @ scene.label.weights
    cover = np.maximum(cover, np.minimum(0.9, cover + 0.5 * best[:, -2]))
    counted = (words >= 0) & ~scene.study.tokens.among(vocabulary.FILLERS)[words]
    stray = (counted & (found[:, :, :-1].max(axis=2) < 0.3)).sum(axis=1)
    including = scene.study.tokens.among(vocabulary.INCLUDING)[words].any(axis=1)
    return cover, cover**2 / (1 + stray), np.where(including, scene.label.is_a_part, best[:, -1])


def _labelled(scene: _Scene) -> Signs:
    tokens, near, height = scene.study.tokens, scene.study.neighbours, scene.study.layout.text_height
    first, rows = np.unique(scene.candidates.first, return_inverse=True)
    last, last_rows = np.unique(scene.candidates.last, return_inverse=True)

    left = chain(near.word_left[first], near.word_left, 5)
    # A currency or a lone word may stand between a label and its value.
    tiny = np.array([len(word) <= 3 for word in tokens.folded] + [False])[left[:, 0]]
    anchor = np.where(tiny & (tokens.line[left[:, 0]] != tokens.line[left[:, 1]]), left[:, 1], left[:, 0])
    anchor = anchor if scene.field.type == "amount" else left[:, 0]
    left = np.where((tokens.line[left] == tokens.line[anchor][:, None]) & (left >= 0), left, -1)
    numbers = np.cumsum(np.append(0, (tokens.kind[:-1] == NUMBER)[tokens.by_rows]))[np.argsort(tokens.by_rows)]
    passed = np.maximum(numbers[first] - numbers[left[:, 0]], 0)
    reach = np.array([1, 0.9, 0.5, 0.3] if scene.field.type in ("date", "amount") else [1, 0.4, 0.2, 0.1])
    reach = reach[np.minimum(passed, 3)]
    if scene.field.type == "text":
        nearest = scene.matches[left[:, 0], :-1].max(axis=1) > 0
        parted = (tokens.line[left[:, 0]] != tokens.line[first]) | tokens.among(_COLON)[near.left[first]]
        reach = reach * np.where(parted, 1, np.where(nearest, 0.6, 0.1))
    cover, exact, rival = _named(scene, left)

    header = near.word_above[first]
    over = np.hstack([chain(header, near.word_left, 4), chain(near.word_right[header], near.word_right, 3)])
    over = np.where((tokens.line[over] == tokens.line[header][:, None]) & (over >= 0), over, -1)
    gap = (tokens.y0[first] - tokens.y1[header]) / height
    direct = tokens.line[near.above[first]] == tokens.line[header]
    close = np.where(direct, np.exp(-np.maximum(gap - 2, 0) / 3), 0.3) * np.maximum(tokens.opening[first], 0.2)
    if scene.field.type == "date":
        close = np.where(direct & (left[:, 0] < 0) | (passed > 0), np.maximum(close, 0.9 * direct), close)
    over_cover, over_exact, over_rival = _named(scene, over)

    right = chain(near.word_right[last], near.word_right, 5)
    right = np.where((tokens.line[right] == tokens.line[right[:, :1]]) & (right >= 0), right, -1)
    right_cover, right_exact, right_rival = _named(scene, right)
    read_cover = _named(scene, chain(near.word_before[first], near.word_before, 10))[0]
    next_cover = _named(scene, chain(near.word_after[last], near.word_after, 4))[0]
    title = np.column_stack([chain(near.heading[first], near.word_right, 3), near.row_head[first]])
    titled = _named(scene, np.hstack([left, title]))[0] - cover
    ticked = scene.field.type == "checkbox"
    return {
        "label left": (2.0 if ticked else 4.0, (cover * reach)[rows]),
        "just the label left": (3.0, (exact * reach)[rows]),
        "rival left": (0.0 if ticked else -2.5, rival[rows]),
        "label above": (3.0, (over_cover * close)[rows]),
        "just the label above": (2.5, (over_exact * close)[rows]),
        "rival above": (-3.0 if scene.field.type == "text" else -1.0, (over_rival * close)[rows]),
        "label in the heading": (2.0, titled[rows]),
        "rest of the label in the heading": (3.0, (titled * (cover > 0))[rows]),
        "rival in the heading": (-1.0, _named(scene, title[:, :1])[2][rows]),
        "label right": (4.0 if ticked else 0.0, right_cover[last_rows]),
        "just the label right": (4.0 if ticked else 0.0, right_exact[last_rows]),
        "rival right": (-4.0 if ticked else 0.0, right_rival[last_rows]),
        "label read before": (1.5, read_cover[rows]),
        "label read after": (0.5, next_cover[last_rows]),
    }


def _placed(scene: _Scene) -> Signs:
    tokens, first = scene.study.tokens, scene.candidates.first
    late = scene.field.type == "amount"
    size = (tokens.y1[first] - tokens.y0[first]) / scene.study.layout.text_height
    return {
        "later page": (0.0 if late else -1.0, np.log1p(tokens.page[first])),
        "far down": (0.0 if late else -1.5, np.log1p(tokens.row[first]) / 3),
        "large": (
            1.8 if scene.label.means(vocabulary.SELLER) else 0.7,
            np.clip(np.log2(np.maximum(size, 0.1)), -0.5, 1),
        ),
        # A value's chance is the sum over its sightings, which would favour what every row of a table repeats.
        "repeated": (-0.5 if scene.field.type == "amount" else -0.8, np.log(scene.candidates.repeats) / 2),
        "crowded": (-1.0, np.full(len(first), np.log(max(len(first), 1)) / 2)),
    }


def _text(scene: _Scene) -> Signs:
    tokens, candidates, label = scene.study.tokens, scene.candidates, scene.label
    first, last = candidates.first, candidates.last
    colon = tokens.among(_COLON)
    words, numbers = candidates.total(tokens.lettered), candidates.total(tokens.kind == NUMBER)
    stop = tokens.among(frozenset(",;."))[last + 1]
    opens, closes = tokens.opening[first], tokens.closing[last + stop]
    rest = np.cumsum(np.append(0, [len(word) > 3 and word.isalpha() for word in tokens.folded]))
    bracket = tokens.among(frozenset("(（"))
    numbered = (bracket[last + 1] | (tokens.kind[last + 1] == NUMBER)) & (
        rest[tokens.line_last[last] + 1] == rest[last + 1]
    )
    lines = 1 + candidates.total(tokens.closing) - tokens.closing[last]
    address = label.means(vocabulary.ADDRESS)
    issuer = not address and label.means(vocabulary.SELLER)
    party = not address and (label.means(vocabulary.PARTY) or label.means(vocabulary.BUYER))
    firm = tokens.among(vocabulary.ORGANISATION)
    firms, streets = candidates.total(firm), candidates.total(tokens.among(vocabulary.STREET))
    postal = np.array([word.isdigit() and 4 <= len(word) <= 6 for word in tokens.folded] + [False])
    ends_firm = firm[last] | (firm[last - 1] & ~tokens.lettered[last] & (last > first))
    capital = tokens.kind > LOWER
    comma = tokens.among(frozenset(","))
    lower = candidates.total(tokens.kind == LOWER)
    proper = (
        capital[first] & (tokens.kind[first - 1] == LOWER) & ~capital[last + 1] & (lower <= 1) & (opens * closes < 0.5)
    )
    territory, before = tokens.among(vocabulary.TERRITORY), scene.study.neighbours.word_before
    named_place = proper & (territory[before[first]] | territory[before[before[first]]]) & (words <= 3) & (lower == 0)
    introduced = tokens.among(vocabulary.PARTY | vocabulary.AND)[first - 1]
    return {
        "proper name in prose": (2.0, proper),
        "names a territory": (7.0 if label.means(vocabulary.LAW) else 0.0, named_place & ~territory[first]),
        "introduced as a party": (2.0 if label.means(vocabulary.PARTY) else 0.0, proper & introduced & (words > 1)),
        "bias": (-1.5, np.ones(len(first))),
        "opens": (1.5, np.maximum(opens, colon[first - 1])),
        "closes": (2.0, closes),
        "splits a name": (-1.0, (capital[first - 1] & capital[first]) * (1 - opens) + capital[last + 1] * (1 - closes)),
        "closes but for a number": (1.5 if issuer or party else 0.5, numbered * (1 - closes)),
        "leaves a bracket open": (-2.5, candidates.total(bracket) != candidates.total(tokens.among(frozenset(")）")))),
        "holds a quote": (-3.0, candidates.total(tokens.among(frozenset('“”"«»'))) > 0),
        "runs past a comma": (-2.0 if issuer or party else 0.0, candidates.total(comma[:-1] & ~firm[1:]) > 0),
        "holds a date": (-3.0, candidates.total(_dated(scene)) > 0),
        "stops short of a firm": (-1.5, (firm[last + 1] | comma[last + 1] & firm[np.minimum(last + 2, tokens.count)])),
        "lines": (0.9 if address else -2.0, np.minimum(lines - 1, 3)),
        "many lines": (-1.0, np.maximum(lines - 4, 0)),
        "crosses blocks": (-1.0, (tokens.block[first] != tokens.block[last]) & (tokens.row[first] != tokens.row[last])),
        "holds a colon": (-3.0, np.minimum(candidates.total(colon), 2)),
        "is a label": (-3.0, colon[last + 1]),
        "holds the label": (
            -1.0 if issuer or address else -2.5,
            np.minimum(candidates.total(scene.matches[:, :-2].max(axis=1, initial=0) > 0.85), 1),
        ),
        "lower case": (-1.5, np.minimum(lower, 4) / 2),
        "few letters": (-2.5, np.array([len(key) < 4 for key in candidates.keys])),
        "no letters": (-4.0, words == 0),
        "numbers": (0.0 if address else -2.0 if issuer or party else -0.7, np.minimum(numbers, 3) / 2),
        "names a firm": (3.0 if issuer or party else -3.0 if address else 0.5, (firms > 0) & (words > firms)),
        "ends as a firm": (1.5 if issuer or party else 0.0, ends_firm & (words > firms)),
        "heads the page": (4.0 if issuer else 2.0 if address else 0.0, np.exp(-tokens.row[first] / 4)),
        "names a street": (2.5 if address else -2.0, np.minimum(streets, 2) ** 0.5),
        "has a postcode": (3.0 if address else 0.0, np.minimum(candidates.total(postal), 1) * (words > 1)),
        "ends after the postcode": (1.0 if address else 0.0, _line_has(scene, postal)[last]),
        "opens with a street": (2.0 if address else 0.0, _line_has(scene, tokens.among(vocabulary.STREET))[first]),
        "contact": (-3.5, np.minimum(candidates.total(tokens.among(vocabulary.CONTACT)), 1)),
        "heading": (-2.5, np.minimum(candidates.total(tokens.among(vocabulary.HEADING)), 1)),
    }


def _dated(scene: _Scene) -> NDArray[np.bool_]:
    """The tokens at which a date begins or ends."""
    dates, flags = scene.study.candidates(Field("date", "date")), np.zeros(scene.study.tokens.count, dtype=bool)
    flags[dates.first] = flags[dates.last] = True
    return flags


def _line_has(scene: _Scene, flags: NDArray[np.bool_]) -> NDArray[np.bool_]:
    line = scene.study.tokens.line
    return np.bincount(line, flags[:-1])[line] > 0


def _code(scene: _Scene) -> Signs:
    keys, tokens = scene.candidates.keys, scene.study.tokens
    dated = _dated(scene)
    printed, text = scene.candidates.canonicals or [], scene.study.document.text
    bounds = np.stack([scene.candidates.start, scene.candidates.end], axis=1).tolist()
    return {
        "part of a word": (-1.5, np.array([text[end] in "-/" or text[start - 1] in "-/" for start, end in bounds])),
        "short": (-3.0, np.array([max(0, 5 - len(key)) / 2 for key in keys])),
        "is a date": (-4.0, dated[scene.candidates.first] | dated[scene.candidates.last]),
        "is an amount or a time": (-2.0, np.array([len(code) > 2 and code[-3] in ".,:" for code in printed])),
        "closes": (0.7, scene.candidates.last == tokens.line_last[scene.candidates.last]),
    }


def _date(scene: _Scene) -> Signs:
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
    return {
        "opens a period": (3.5 if start else -3.0 if end else -1.0, opens),
        "closes a period": (3.5 if end else -3.0 if start else -1.0, closes),
        "far from the others": (-1.0, np.abs(days - middle) > 700),
        "earliest": (0.0, days == days.min(initial=1 << 40)),
        "latest": (0.0, days == days.max(initial=-(1 << 40))),
        "bias": (3.5 if scene.label.plain else 2.0, np.ones(len(days))),
    }


def _amount(scene: _Scene) -> Signs:
    candidates, tokens, text = scene.candidates, scene.study.tokens, scene.study.document.text
    sizes = np.array([float(key.split()[0]) for key in candidates.keys])
    bounds = np.stack([candidates.start, candidates.end], axis=1).tolist()
    marked = np.array([not text[start:end].isdigit() for start, end in bounds], dtype=bool)
    money = scene.field.type == "amount"
    total = money and scene.label.means(vocabulary.TOTAL) and not scene.label.means(vocabulary.NET)
    largest = np.unique(sizes[marked])[::-1]
    rank = np.searchsorted(-largest, -sizes)
    return {
        "written as money": (3.0 if money else 0.0, marked),
        "largest": (1.5 if total else 0.0, marked & (rank == 0)),
        "small": (-1.5 if total else 0.0, np.log1p(rank) / 2),
        "zero": (-3.0 if total else -0.5, sizes == 0),
        "negative": (-1.0, sizes < 0),
        "percent": (-3.0 if money else 0.0, tokens.among(frozenset("%"))[candidates.last + 1]),
        "closes its row": (0.7, scene.study.neighbours.right[candidates.last] < 0),
        "bias": (-2.0 if total else -4.0 if money else -1.0, np.ones(len(sizes))),
        **_sums(sizes * marked, tokens.row[candidates.first], total),
    }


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


def _ticked(scene: _Scene) -> Signs:
    tokens, near, candidates = scene.study.tokens, scene.study.neighbours, scene.candidates
    before = near.left[candidates.first]
    return {
        "ticked": (5.0, tokens.among(frozenset(TICKED))[before]),
        "not ticked": (-3.0, tokens.among(frozenset(UNTICKED))[before]),
        "bias": (2.0 if scene.field.type == "choice" else -1.0, np.ones(len(candidates))),
    }


_BY_TYPE = {"text": _text, "code": _code, "date": _date, "amount": _amount, "number": _amount, "measure": _amount}
