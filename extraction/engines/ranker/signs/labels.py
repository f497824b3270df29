"""Where the field's label stands, as seen from each candidate."""

import numpy as np

from fieldmark.extraction.engines.ranker import vocabulary
from fieldmark.extraction.engines.ranker.captions import COLON
from fieldmark.extraction.engines.ranker.label import best_of
from fieldmark.extraction.engines.ranker.signs.scene import Scene, Signs
from fieldmark.extraction.layout import Floats, Ints
from fieldmark.extraction.study.neighbours import chain
from fieldmark.extraction.study.prose import is_prose
from fieldmark.extraction.study.tokens import NUMBER, Flags

_BESIDE = 4
"""In text heights."""
_FULL_LINE = 8
"""In words."""


def label_signs(scene: Scene) -> Signs:
    near = scene.study.neighbours
    first, rows = np.unique(scene.candidates.first, return_inverse=True)
    last, last_rows = np.unique(scene.candidates.last, return_inverse=True)
    left, reach, passed = _left(scene, first)
    above, close = _above(scene, first, left[:, 0] < 0, passed)
    right = _on_one_line(scene, chain(near.word_right[last], near.word_right, 5), near.word_right[last])
    # A box belongs to the words straight after it, and not to those in the next column.
    tokens = scene.study.tokens
    right[tokens.x0[right[:, 0]] - tokens.x1[last] > _BESIDE * scene.study.layout.text_height] = -1
    title = np.column_stack([chain(near.heading[first], near.word_right, 3), near.row_head[first]])

    cover, exact, rival = _named(scene, left)
    over_cover, over_exact, over_rival = _named(scene, above)
    right_cover, right_exact, right_rival = _named(scene, right)
    read_cover = _cover(scene, chain(near.word_before[first], near.word_before, 10))
    next_cover = _cover(scene, chain(near.word_after[last], near.word_after, 4))
    follows = scene.closeness[near.word_after[last]] * (tokens.closing[last] < 0.3)
    follows *= ~tokens.among(vocabulary.DURATION)[near.word_after[last]]
    titled = _cover(scene, np.hstack([left, title])) - cover
    ticked = scene.field.type == "checkbox"
    return {
        "label left": (2.0 if ticked else 4.0, (cover * reach)[rows]),
        "just the label left": (3.0, (exact * reach)[rows]),
        "rival left": (0.0 if ticked else -4.0 if scene.field.type == "text" else -2.5, rival[rows]),
        "label above": (3.0, (over_cover * close)[rows]),
        "just the label above": (2.5, (over_exact * close)[rows]),
        "rival above": (-1.5, (over_rival * close)[rows]),
        "label in the heading": (2.0, titled[rows]),
        "rest of the label in the heading": (3.0, (titled * (cover > 0))[rows]),
        "rival in the heading": (-1.0, _named(scene, title[:, :1])[2][rows]),
        "label right": (4.0 if ticked else 0.0, right_cover[last_rows]),
        "just the label right": (4.0 if ticked else 0.0, right_exact[last_rows]),
        "rival right": (-4.0 if ticked else 0.0, right_rival[last_rows]),
        "label read before": (1.5, read_cover[rows]),
        "label is the next word": (4.0 if scene.field.type == "measure" else 0.0, follows[last_rows]),
        "label read after": (0.5, next_cover[last_rows]),
    }


def _left(scene: Scene, first: Ints) -> tuple[Ints, Floats, Ints]:
    """The words of the label to the left, how surely it is meant for this value, and the numbers in between."""
    tokens, near = scene.study.tokens, scene.study.neighbours
    left = chain(near.word_left[first], near.word_left, 5)
    # A currency may stand between a label and its amount.
    currency = (scene.field.type == "amount") & (tokens.length[left[:, 0]] <= 3)
    left = _on_one_line(scene, left, np.where(currency & (left[:, 1] >= 0), left[:, 1], left[:, 0]))
    numbers = np.cumsum(np.append(0, (tokens.kind[:-1] == NUMBER)[tokens.by_rows]))[np.argsort(tokens.by_rows)]
    passed = np.maximum(numbers[first] - numbers[near.word_left[first]], 0)
    wrapped, before = _wrapped(scene, first)
    left, passed = np.where(wrapped[:, None], before, left), np.where(wrapped & (left[:, 0] < 0), 0, passed)
    if scene.field.type in ("text", "measure"):
        # In a sentence that lists several things, the words before a comma belong to an earlier one.
        commas = np.cumsum(tokens.among(frozenset(",;")))
        left = np.where(commas[left] == commas[left[:, :1]], left, -1)
    reach = np.array([1, 0.9, 0.5, 0.3] if scene.field.type in ("date", "amount") else [1, 0.4, 0.2, 0.1])
    reach = reach[np.minimum(passed, 3)]
    if scene.field.type == "text":
        nearest = scene.closeness[left[:, 0]] > 0
        parted = ((tokens.line[left[:, 0]] != tokens.line[first]) & ~wrapped) | tokens.among(COLON)[near.left[first]]
        reach = reach * np.where(parted, 1, np.where(nearest, 0.6, 0.1))
    return left, reach, passed


def _wrapped(scene: Scene, first: Ints) -> tuple[Flags, Ints]:
    """Whether a value stands so early in a line of prose that its label is in the line before, and those words."""
    study, tokens, near = scene.study, scene.study.tokens, scene.study.neighbours
    before = chain(near.word_before[first], near.word_before, 5)
    if not is_prose(study.document):
        return np.zeros(len(first), dtype=bool), before
    stops = np.cumsum(tokens.among(frozenset(".;")))
    together = (tokens.block[before] == tokens.block[first][:, None]) & (stops[before] == stops[first][:, None])
    before = np.where(together, before, -1)
    full = np.array([len(line) >= _FULL_LINE for line in study.layout.lines] + [False])[tokens.line[before]]
    return (full & (before >= 0) & (tokens.line[before] != tokens.line[first][:, None])).any(axis=1), before


def _above(scene: Scene, first: Ints, unlabelled: Flags, passed: Ints) -> tuple[Ints, Floats]:
    """The words of the label above, and how surely it is meant for this value."""
    tokens, near = scene.study.tokens, scene.study.neighbours
    header = near.word_above[first]
    words = np.hstack([chain(header, near.word_left, 4), chain(near.word_right[header], near.word_right, 3)])
    gap = (tokens.y0[first] - tokens.y1[header]) / scene.study.layout.text_height
    direct = tokens.line[near.above[first]] == tokens.line[header]
    close = np.where(direct, np.exp(-np.maximum(gap - 2, 0) / 3), 0.3) * np.maximum(tokens.opening[first], 0.2)
    if scene.field.type == "date":
        # Both dates of a period stand under one label.
        close = np.where(direct & (unlabelled | (passed > 0)), np.maximum(close, 0.9), close)
    if scene.field.type == "text":
        # A line with a number in it is itself a value, or has its own value beside it.
        close = close * np.where(scene.line_has((tokens.kind == NUMBER) & (tokens.length > 1))[header], 0.3, 1)
    return _on_one_line(scene, words, header), close


def _on_one_line(scene: Scene, words: Ints, anchor: Ints) -> Ints:
    line = scene.study.tokens.line
    return np.where(line[words] == line[anchor][:, None], words, -1)


def _cover(scene: Scene, words: Ints) -> Floats:
    return scene.label.cover(best_of(scene.matches, words))


def _named(scene: Scene, words: Ints) -> tuple[Floats, Floats, Floats]:
    """Of rows of words: how much of the label they hold, how exactly they are it, and whether they name a rival."""
    best = best_of(scene.matches, words)
    cover, stray = scene.label.cover(best), scene.strays.take(words.T).sum(axis=0)
    return cover, cover**2 / (1 + stray), scene.label.rivalled(scene.study.tokens, words, best)
