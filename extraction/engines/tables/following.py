"""Lets the rows that a clerk has marked or fixed on a document show how to read the rest of it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fieldmark.extraction.answers import Row
from fieldmark.extraction.engines.tables.assembly import Habits
from fieldmark.extraction.engines.tables.clues import Clues
from fieldmark.extraction.engines.tables.marks import BEFORE, marks_of
from fieldmark.extraction.engines.tables.model import IMPOSSIBLE, Model
from fieldmark.extraction.engines.tables.tagger import Sample, Tagger, Weights, chances
from fieldmark.extraction.layout import Ints
from fieldmark.extraction.study.tokens import Flags
from fieldmark.extraction.values.characters import bare

PENALTIES = (3.0, 0.5, 0.05)
"""Tried in turn until her rows come out, since a slight change spoils less of what was right."""
ENOUGH = 0.8
STEPS = 20
MOST_TOKENS = 1500
"""The nearest to her last row are learned from, so that a long document answers as quickly as a short one."""
NUDGE = 2.0


def follow(model: Model, clues: Clues, scores: Weights, settled: Sequence[Row]) -> tuple[Model, Weights, int]:
    """The model for this document, the scores of each token's tags, and the last printed row that is settled."""
    if not settled:
        return model, scores, -1
    marks = marks_of(clues, settled)
    marked = np.array([token for item in marks.items for cell in item.values() for token in cell], dtype=np.intp)
    if not len(marked):
        return model, scores, -1
    allowed = marks.allowed.copy()
    allowed[:, BEFORE:] = allowed[:, BEFORE:].any(1, keepdims=True)
    # A wrapped line that she took may have been tied to the next row, which is not hers for that.
    rows = clues.sheet.row[marked]
    homes = np.where(np.isin(clues.home[marked], rows), clues.home[marked], rows)
    last = int(homes.max())
    hers = np.union1d(np.flatnonzero((clues.home >= homes.min()) & (clues.home <= last)), marked)
    taught = scores.copy()
    if np.mean(clues.guess[marked] == allowed[marked].argmax(1)) < 0.5:
        # A first guess that missed her rows is no better on the others.
        guessed = np.flatnonzero(clues.guess >= 0)
        taught[guessed, clues.guess[guessed]] -= NUDGE
    taught = _taught(clues, taught, allowed, marked, hers)
    _repeat_fixes(clues, scores, taught, allowed, hers)
    _ask_for_keys(clues, taught, allowed, marked)
    _leave_out_remarks(clues, taught, allowed, marked)
    taught[marked, :BEFORE] = IMPOSSIBLE
    return replace(model, habits=Habits.joined([model.habits, Habits.of(clues.home, marks.items)])), taught, last


def _taught(clues: Clues, scores: Weights, allowed: Flags, marked: Ints, hers: Ints) -> Weights:
    """The scores after learning from her rows, from what is above them, and from what is far below the table."""
    likely = (scores.argmax(1) < scores.shape[1] + BEFORE) | np.isin(clues.peers, clues.peers[marked])
    beyond = clues.home > clues.home[likely].max() + 1
    weight = np.where(beyond, 0.3, np.arange(len(scores)) < hers[0]).astype(np.float32)
    weight[hers] = 3
    tokens = np.flatnonzero(weight)
    tokens = tokens[np.argsort(np.abs(tokens - hers[-1]))[:MOST_TOKENS]]
    sample, tagger = Sample(clues.ids[tokens], scores[tokens], allowed[tokens], weight[tokens]), Tagger()
    near = np.intersect1d(hers, tokens)
    for penalty in PENALTIES:
        tagger = tagger.refitted(sample, clues.strengths, penalty, STEPS)
        odds = chances(scores[near] + tagger.scores(clues.ids[near], clues.strengths)[0])
        if (odds * allowed[near]).sum(1).min() > ENOUGH:
            break
    return scores + tagger.scores(clues.ids, clues.strengths)[0]


def _repeat_fixes(clues: Clues, scores: Weights, taught: Weights, allowed: Flags, hers: Ints) -> None:
    """Where she has moved a value to another column, moves those that stand in line with it too."""
    tags, width = scores.argmax(1), scores.shape[1] + BEFORE
    moves: dict[tuple[int, int], set[int]] = {}
    for token in hers[tags[hers] < width].tolist():
        moves.setdefault((int(clues.lanes[token]), int(tags[token])), set()).add(int(allowed[token].argmax()))
    for (lane, old), (new, *others) in moves.items():
        if not others and old != new < width:
            alike = (clues.lanes == lane) & (tags == old) & clues.possible[:, new]
            taught[alike, new] = taught[alike].max(1) + NUDGE


def _ask_for_keys(clues: Clues, taught: Weights, allowed: Flags, marked: Ints) -> None:
    """Where her values follow a printed key, those of the same column are to follow it too."""
    outline, phrase = clues.outline, clues.wrapping.home[clues.sheet.phrase]
    names = np.array([bare(text) for text in outline.texts])
    key, tags = outline.key[phrase], allowed[marked].argmax(1)
    for column in np.unique(tags).tolist():
        keys = key[marked[tags == column]]
        if (keys >= 0).all() and outline.is_key[keys].all() and not np.isin(keys, phrase[marked]).any():
            taught[:, column] += np.where((key >= 0) & np.isin(names[key], names[keys]), NUDGE, -2 * NUDGE)


def _leave_out_remarks(clues: Clues, taught: Weights, allowed: Flags, marked: Ints) -> None:
    """Where she took only the first line of a text that goes on, and never more, the same is done below."""
    phrase, wrapping = clues.sheet.phrase, clues.wrapping
    further, tags = wrapping.depth[phrase] > 0, allowed[marked].argmax(1)
    for column in np.unique(tags).tolist():
        own = marked[tags == column]
        left_out = further & np.isin(wrapping.home[phrase], phrase[own]) & ~allowed[:, :BEFORE].any(1)
        if not further[own].any() and (left_out & ~clues.outline.is_key[phrase] & (wrapping.depth[phrase] == 1)).any():
            taught[further, column] -= 2 * NUDGE
