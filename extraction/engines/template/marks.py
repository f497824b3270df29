"""Where a confirmed value stands among a form's keys, and what stands there on another copy."""

import math
from dataclasses import dataclass, field

import numpy as np

from fieldmark.extraction.document import TICKED
from fieldmark.extraction.engines.ranker.signs.text import name_links
from fieldmark.extraction.engines.template.clusters import Diff, Sheet
from fieldmark.extraction.fields import WORDED
from fieldmark.extraction.layout import Floats, Ints
from fieldmark.extraction.study.candidates import Candidates, cuts_a_code
from fieldmark.extraction.study.study import Study
from fieldmark.extraction.study.tokens import LOWER, Flags

_KEYS = 8
_MISLED = 0.15
"""What is left of a place's weight after it has pointed at a wrong value."""
_OPTIONS = 8
"""How many text heights a list of options may reach."""
_SENTENCE = 8
_LINE_GAP = 1.0
"""A line further below than this many text heights does not continue a value."""


@dataclass(frozen=True)
class Outline:
    """How some candidates sit among the form's own words."""

    opens: Ints
    closes: Ints
    """2 at the end of a line, 1 before one of the form's own words, and otherwise 0."""
    ends: Flags
    """No line of a value follows under it."""
    rows: Ints
    strays: Flags
    """Its last line is in another block, or has a key of its own."""
    ticked: Flags
    printed: Floats
    """How many of the form's own words it holds."""
    partial: Flags
    """It is only a part of a code, as "42" is of "42/7"."""
    halves: Flags
    """It begins or ends inside a name, as "Ana" does in "Ana dos Reis"."""

    @classmethod
    def of(cls, study: Study, candidates: Candidates, chosen: Ints, printed: Flags) -> "Outline":
        tokens, near = study.tokens, study.neighbours
        first, last = candidates.first[chosen], candidates.last[chosen]
        before, after = near.word_left[first], near.word_right[last]
        left, right = near.left[first], near.right[last]
        stop = tokens.among(frozenset(",;."))[last + 1]
        opens = np.where(first == tokens.line_first[first], 2, printed[before] & (left <= before + 1))
        closes = np.where(last + stop >= tokens.line_last[last], 2, printed[after] & (right == after))
        start = np.where(tokens.line[first] == tokens.line[last], first, tokens.line_first[last])
        below = near.below[start]
        height = np.maximum(tokens.y1[last] - tokens.y0[last], study.layout.text_height)
        apart = (tokens.y0[below] - tokens.y1[last] > _LINE_GAP * height) | (tokens.block[below] != tokens.block[last])
        words = np.bincount(tokens.line, tokens.lettered[:-1])[tokens.line[below]]
        own = np.bincount(tokens.line, printed[:-1])[tokens.line[below]] > words / 2
        rows, ticked = tokens.row[last] - tokens.row[first], tokens.among(frozenset(TICKED))[left]
        strays = (rows > 0) & ((tokens.block[first] != tokens.block[last]) | printed[near.word_left[start]])
        bounds = np.stack([candidates.start[chosen], candidates.end[chosen]], axis=1).tolist()
        partial = np.array([cuts_a_code(study.document.text, start, end) for start, end in bounds], dtype=bool)
        capital = (tokens.kind > LOWER) | name_links(tokens)
        halves = (capital[first - 1] & capital[first]) | (capital[last] & capital[last + 1])
        ends, held = (below < 0) | apart | own, candidates.total(printed)[chosen]
        return cls(opens, closes, ends, rows, strays, ticked, held, partial, halves)


@dataclass(frozen=True, eq=False)
class Mark:
    weight: float
    x0: float
    x1: float
    keys: Ints
    """Words of the confirmed sheet, the most telling first."""
    key_weights: Floats
    offsets: Floats
    """From each key to the value, in x and y."""
    outline: Outline
    heading: Ints
    """Where its key occurs twice, the words of the heading that tells this one from the other."""
    form: Ints
    """The form's own words on the confirmed sheet, less any within this value."""
    flows: bool
    """It stands in a sentence, where a longer word before it is enough to move it."""
    own_key: bool
    """Its own words are among its keys, so that their absence means another value, and not none."""
    record: dict[str, bool] = field(default_factory=dict)
    """Whether it pointed at the right value, on each other confirmed document where it pointed at any."""

    @classmethod
    def of(
        cls, study: Study, sheet: Sheet, printed: Flags, candidates: Candidates, index: int, weight: float
    ) -> "Mark":
        tokens = study.tokens
        first, last = candidates.first[index], min(candidates.last[index], tokens.line_last[candidates.first[index]])
        x0, x1, y = tokens.x0[first], tokens.x1[last], (tokens.y0[first] + tokens.y1[first]) / 2
        own = np.zeros(len(printed), dtype=bool)
        for low, high in candidates.pieces(index):
            own |= (low <= sheet.token) & (sheet.token <= high)
        labelled = printed[sheet.token == study.neighbours.word_left[first]].any()
        # A letterhead's name is its own best key, but a common word within a value is no key at all.
        words = np.flatnonzero(
            printed & (sheet.page == tokens.page[first]) & (~own | (printed[own].all() and not labelled))
        )
        across = np.maximum(x0 - tokens.x1[sheet.token[words]], sheet.x[words] - x1).clip(0)
        down = (y - sheet.y[words]) / study.layout.text_height
        # A key stands left of its value or over it. What stands below moves when the value grows.
        beside = tokens.row[sheet.token[words]] == tokens.row[first]
        far = np.where(
            beside,
            across * np.where(sheet.x[words] < x1, 4, 10),
            across * 10 + np.abs(down) * np.where(down > 0, 0.5, 1.5) + 0.5,
        )
        best = np.argsort(far)[:_KEYS]
        keys, weights = words[best], 1 / (0.5 + far[best]) ** 2
        offsets = np.stack([x0 - sheet.x[keys], y - sheet.y[keys]], axis=1)
        outline = Outline.of(study, candidates, np.array([index]), by_token(study, sheet.token[printed & ~own]))
        doubled = len(keys) > 0 and (sheet.spelling[printed] == sheet.spelling[keys[0]]).sum() > 1
        heading = np.zeros(0, dtype=np.intp)
        if doubled:
            heading = _heading(study, sheet, printed, first)
        return cls(
            weight,
            x0,
            x1,
            keys,
            weights / max(weights.sum(), 1e-9),
            offsets,
            outline,
            heading,
            np.flatnonzero(printed & ~own),
            len(study.layout.lines[tokens.line[first]]) - (last - first + 1) >= _SENTENCE,
            bool(own[keys].any()),
        )

    def standing(self, document: str) -> float:
        """Its weight beside the other places of the same value, going by its record on other documents."""
        outcomes = [right for key, right in self.record.items() if key != document]
        return self.weight * math.pow(_MISLED, min(max(outcomes.count(False) - outcomes.count(True) / 4, -3), 6))

    def find(
        self, study: Study, sheet: Sheet, diff: Diff, candidates: Candidates, kind: str
    ) -> tuple[float, int, float]:
        """How much of the key the other sheet has, the candidate at the value's offset, and how well that fits."""
        found = diff.partner[self.keys] >= 0
        if not found.any() or (len(self.heading) and (diff.partner[self.heading] < 0).all()):
            return 0.0, -1, 0.0
        tokens, height = study.tokens, study.layout.text_height
        keys = diff.partner[self.keys[found]]
        x, y = (np.stack([sheet.x[keys], sheet.y[keys]], axis=1) + diff.scale * self.offsets[found]).T
        agreeing = (np.abs(y - y[:, None]) < 0.7 * height) & (sheet.page[keys] == sheet.page[keys, None])
        support = agreeing @ self.key_weights[found]
        key = int(support.argmax())
        quality = float(support[key] + self.key_weights[found].sum()) / 2

        first = candidates.first
        down = np.abs((tokens.y0[first] + tokens.y1[first]) / 2 - y[key]) / height
        if self.outline.ticked[0] and kind == "choice":
            # The answer is whichever of the form's options has the tick this time.
            ticked = tokens.among(frozenset(TICKED))[study.neighbours.left[first]]
            fit = ticked * (tokens.page[first] == sheet.page[keys[key]]) / (1 + (down / _OPTIONS) ** 4)
            return (quality, int(fit.argmax()), float(fit.max())) if ticked.any() else (quality, -1, 0.0)
        near = np.flatnonzero((tokens.page[first] == sheet.page[keys[key]]) & (down < 1.5))
        if not len(near):
            return quality, -1, 0.0
        first = first[near]
        left = tokens.x0[first] - x[key]
        right = (
            tokens.x1[np.minimum(candidates.last[near], tokens.line_last[first])]
            - x[key]
            - diff.scale * (self.x1 - self.x0)
        )
        across = np.min([np.abs(left), np.abs(right) + 0.003, np.abs(left + right) / 2 + 0.006], axis=0)
        fit = 1 / (1 + (down[near] / 0.7) ** 4) / (1 + (across / 0.04) ** 2)
        if kind in WORDED:
            matched = diff.partner[self.form]
            ours, theirs = (
                self.outline,
                Outline.of(study, candidates, near, by_token(study, sheet.token[matched[matched >= 0]])),
            )
            fit *= _same_edge(ours.opens, theirs.opens) * _same_edge(ours.closes, theirs.closes)
            fit *= np.where(theirs.ends | ~ours.ends, 1, 0.4) * np.where(
                theirs.rows == ours.rows, 1, np.where(ours.ends, 0.85, 0.4)
            )
            fit *= np.where((theirs.printed > 0) & (ours.printed == 0), 0.5, 1)
            fit *= np.where(theirs.partial == ours.partial, 1, 0.4)
            if self.flows and not ours.halves[0]:
                fit *= np.where(theirs.halves, 0.2, 1)
            fit *= np.where(theirs.strays & (~ours.strays | (theirs.rows > ours.rows)), 0.3, 1)
        return quality, int(near[fit.argmax()]), float(fit.max())


def _heading(study: Study, sheet: Sheet, printed: Flags, token: int) -> Ints:
    heading = study.neighbours.heading[token]
    words = np.flatnonzero((study.tokens.line[sheet.token] == study.tokens.line[heading]) & (heading >= 0))
    # "Spouse details" and "Personal details" are told apart by the word that only one of them has.
    once = words[np.bincount(sheet.spelling)[sheet.spelling[words]] == 1]
    return (once if len(once) else words) if printed[words].all() else words[:0]


def _same_edge(ours: Ints, theirs: Ints) -> Floats:
    # A value that was cut out of its line says little of where the next one will end.
    return np.where(ours == theirs, 1, np.where(ours == 0, 0.6, np.where(theirs > 0, 0.4, 0.25)))


def by_token(study: Study, tokens: Ints) -> Flags:
    flags = np.zeros(study.tokens.count + 1, dtype=bool)
    flags[tokens] = True
    return flags
