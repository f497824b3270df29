"""A second look at each token, in the light of the tags around it."""

import numpy as np
from scipy.sparse import csr_array

from fieldmark.extraction.engines.tables.clues import Clues, S
from fieldmark.extraction.engines.tables.marks import AFTER, BEFORE
from fieldmark.extraction.engines.tables.tagger import Weights, chances
from fieldmark.extraction.layout import Floats, Ints


def _others_mean(odds: Weights, groups: Ints, weight: float = 0.5) -> Floats:
    """The mean over the rest of each token's group, shrunk towards zero where the group is small."""
    _, groups = np.unique(groups, return_inverse=True)
    members = csr_array((np.ones(len(groups)), groups, np.arange(len(groups) + 1)))
    return np.asarray(((members.T @ odds)[groups] - odds) / (np.bincount(groups)[groups, None] - 1 + weight))


def _zones(odds: Weights, starts: Ints) -> Floats:
    """For each printed row, the chances of being above, in and below the table, given that these come in order."""
    logs = np.log(np.stack([odds[:, BEFORE], 1 - odds[:, BEFORE] - odds[:, AFTER], odds[:, AFTER]], 1).clip(0.003))
    rows = np.add.reduceat(logs, starts) / np.diff(starts, append=len(odds))[:, None]
    before, inside, after = np.cumsum(np.vstack([np.zeros(3), rows]), 0).T
    opens, closes = before - inside, inside - after
    tops = opens + np.logaddexp.accumulate(closes[::-1])[::-1]
    bottoms = closes + np.logaddexp.accumulate(opens)
    begun, ended = (np.cumsum(np.exp(ends - np.logaddexp.reduce(ends)))[:-1] for ends in (tops, bottoms))
    return np.stack([1 - begun, (begun - ended).clip(0), ended], 1)


def surroundings(clues: Clues, scores: Weights) -> tuple[Weights, Weights]:
    """What the first scores say around each token, and those scores as they stand once the table is one piece."""
    sheet, outline = clues.sheet, clues.outline
    odds = chances(scores)
    row, phrase = sheet.row, sheet.phrase
    nothing = np.zeros((1, odds.shape[1]))
    zones = _zones(odds, sheet.row_starts)[row]
    in_row = np.maximum.reduceat(odds, sheet.row_starts)
    in_phrase = np.vstack([np.add.reduceat(odds, sheet.phrase_starts) / np.bincount(phrase)[:, None], nothing])
    joined = np.isfinite(sheet.gap)[:, None]
    running = np.cumsum(odds, 0) - odds
    on_left = running - running[sheet.row_starts][row]
    on_right = np.add.reduceat(odds, sheet.row_starts)[row] - on_left - odds
    peers = _others_mean(odds, clues.peers)
    mates = _others_mean(odds, phrase * 2 + clues.arithmetic.is_figure)
    parts = [
        odds,
        np.log(odds.clip(1e-3)) / 4,
        np.roll(odds, 1, 0) * joined,
        np.roll(odds * joined, -1, 0),
        on_left.clip(max=1),
        on_right.clip(max=1),
        np.vstack([nothing, in_row[:-1]])[row],
        np.vstack([in_row[1:], nothing])[row],
        in_phrase[outline.above][phrase],
        in_phrase[outline.below][phrase],
        peers,
        mates,
        _others_mean(odds, clues.form[row]),
        zones,
        np.ones((len(odds), 1)),
    ]
    inside = np.log(zones[:, [1]] + 0.02)
    base = scores + S.get("peers", 1.0) * peers + S.get("mates", 2.0) * mates
    base[:, :BEFORE] += S.get("zone", 0.5) * inside
    return np.hstack(parts, dtype=np.float32), base.astype(np.float32)
