"""The stretches of a document that could be a text value: parts of lines, stacks of lines and phrases in prose."""

from collections.abc import Iterator

import numpy as np

from fieldmark.extraction.layout import Ints, Layout
from fieldmark.extraction.study.neighbours import Neighbours
from fieldmark.extraction.study.tokens import LOWER, MARK, NUMBER, Flags, Tokens

Pieces = tuple[tuple[int, int], ...]
"""The first and last token of each part of a phrase."""

_SHORT_LINE = 9
"""Up to this many words, any run of a line's words may be a value."""
_LONGEST = 18
_LONGEST_PLAIN = 5
"""Tokens in a phrase of prose that begins or ends without a capital or a mark."""
_LONGEST_SENTENCE = 150
_TALLEST = 7
_STACK_GAP = 1.6
_HEAD, _TAIL = 40_000, 10_000
"""In a longer document, every phrase of so many tokens at its start and at its end may be a value."""
_MOST_BETWEEN = 20_000
"""From between them come so many names, at most."""

_ABBREVIATIONS = frozenset(("assn", "avda", "bldg", "blvd", "bros", "corp", "dept", "intl", "ltda", "prof"))
_SEPARATORS = frozenset(":：,，;、|")
_OPENERS = frozenset('(（[“‘«"')
_CLOSERS = frozenset(')）]”’»"')


def phrases(layout: Layout, tokens: Tokens, neighbours: Neighbours) -> tuple[Ints, Ints, list[Pieces]]:
    """First and last tokens of the phrases that are whole in reading order, and the pieces of those that are not."""
    if not tokens.count:
        return tokens.line, tokens.line, []
    edges = _Edges(layout, tokens)
    stacks = list(_stacks(layout, tokens, neighbours, edges))
    whole = np.array([stack[0] for stack in stacks if len(stack) == 1], dtype=np.intp).reshape(-1, 2)
    pairs = np.concatenate([edges.runs(), edges.sentences(), whole])
    first, last = np.divmod(np.unique(pairs[:, 0] * tokens.count + pairs[:, 1]), tokens.count)
    wanted = (first < _HEAD) | (first >= tokens.count - _TAIL)
    between = np.flatnonzero(~wanted)
    wanted[between[_names(tokens, edges, first[between], last[between])]] = True
    return first[wanted], last[wanted], list(dict.fromkeys(stack for stack in stacks if len(stack) > 1))


class _Edges:
    """Where a phrase may begin and end, as flags by token.

    `starts` and `ends` are all the places that are possible. In prose an edge must also be `marked` by punctuation,
    `clear` by a change of capitals or by that, or at least `plain`: next to a small word or at the end of a line.
    """

    def __init__(self, layout: Layout, tokens: Tokens) -> None:
        self._tokens = tokens
        index, kind = np.arange(tokens.count), tokens.kind[:-1]
        text = layout.document.text
        spaced = np.array([text[end : end + 1].isspace() for end in tokens.end.tolist()])
        separator, opener, closer = (tokens.among(marks)[:-1] for marks in (_SEPARATORS, _OPENERS, _CLOSERS))
        stop, dash = tokens.among(frozenset(".。"))[:-1], tokens.among(frozenset("-–—/"))[:-1]
        self.colon: Flags = tokens.among(frozenset(":："))[:-1]
        self.line_start: Flags = index == tokens.line_first
        self.line_end: Flags = index == tokens.line_last
        lengths = tokens.length[:-1]
        small = (kind == LOWER) & (lengths <= 3)
        cut = spaced | self.line_end | (np.append(np.diff(tokens.word), 1) > 0)
        cut |= separator | _next(separator) | opener | _next(opener) | closer | (_next(closer) & ~_next(cut))
        # A full stop stays with an abbreviation, and is left off the word that ends a sentence.
        sizes = np.array([len(line) for line in layout.lines])[tokens.line]
        self.short: Flags = sizes <= _SHORT_LINE
        written_out = (lengths > 4) | ((lengths == 4) & ~self.short & ~tokens.among(_ABBREVIATIONS)[:-1])
        sentence_end = _next(stop & cut) & (written_out | (kind == NUMBER) | closer)
        cut |= sentence_end
        mark = (kind == MARK) & (separator | opener | closer | stop | (dash & spaced))
        block_end = np.append(np.diff(tokens.block), 1) != 0
        capital = kind > LOWER
        self.marked_start = _previous(mark | block_end, True)
        self.marked_end = _next(mark, True) | block_end | stop | closer
        self.clear_start = self.marked_start | (capital & ~_previous(capital)) | ((kind == NUMBER) & _previous(small))
        self.clear_end = self.marked_end | ((kind != LOWER) & ~_next(capital))
        self.starts = _previous(cut, True) & ((kind != MARK) | (opener & (self.line_start | _previous(self.colon))))
        self.ends = cut & ~separator & ~opener & ~(dash & spaced) & ~_previous(sentence_end)
        upper = capital & _previous(capital)
        self.plain_start = _previous(small) | self.line_start | upper
        self.plain_end = _next(small) | self.line_end | (capital & _next(capital))
        self._small = small
        self._sentences = np.cumsum(_previous(_previous(sentence_end)))
        self._depth = np.cumsum(tokens.among(frozenset("(（"))[:-1].astype(int) - tokens.among(frozenset(")）"))[:-1])

    def sentences(self) -> Ints:
        first = np.flatnonzero(
            (np.diff(self._sentences, prepend=-1) != 0) | (np.diff(self._tokens.block, prepend=-1) != 0)
        )
        last = np.append(first[1:], self._tokens.count) - 1
        wanted = (last - first >= _LONGEST_PLAIN) & (last - first < _LONGEST_SENTENCE)
        return np.stack([first[wanted], last[wanted]], axis=1)

    def runs(self) -> Ints:
        """Pairs of a first and a last token, within a line or running on within a paragraph."""
        tokens = self._tokens
        starts = np.flatnonzero(self.starts)
        first = np.repeat(starts, _LONGEST)
        last = first + np.tile(np.arange(_LONGEST), len(starts))
        inside = np.append(self.ends, np.zeros(_LONGEST, dtype=bool))[last]
        first, last = first[inside], last[inside]
        one_line = tokens.line[first] == tokens.line[last]
        letters = np.cumsum(np.append(0, tokens.lettered))
        start, end = self.clear_start[first], self.clear_end[last]
        plain = (start | self.plain_start[first]) & (end | self.plain_end[last]) & (last - first < _LONGEST_PLAIN)
        lower = np.cumsum(np.append(0, (tokens.kind[:-1] == LOWER) & ~self._small))
        named = (lower[last + 1] - lower[first] <= 1) | (self.marked_start[first] & self.marked_end[last])
        prose = (tokens.block[first] == tokens.block[last]) & (self._sentences[first] == self._sentences[last])
        prose &= ((start & end & named) | plain) & ~self._small[first] & ~self._small[last]
        prose &= (one_line | ~self.short[first]) & (self._depth[last] == np.append(0, self._depth)[first])
        wanted = (letters[last + 1] > letters[first]) & ((one_line & self.short[first]) | prose)
        return np.stack([first[wanted], last[wanted]], axis=1)


def _names(tokens: Tokens, edges: _Edges, first: Ints, last: Ints) -> Ints:
    """Which of the phrases are whole runs of capitalised words: all, or those that begin with the rarest words."""
    named = (
        (tokens.kind[first] > LOWER) & (tokens.kind[last] != LOWER) & edges.clear_start[first] & edges.clear_end[last]
    )
    found = np.flatnonzero(named)
    repeats = np.bincount(tokens.spelling[:-1])[tokens.spelling[first[found]]]
    return found[np.argsort(repeats, kind="stable")[:_MOST_BETWEEN]]


def _stacks(layout: Layout, tokens: Tokens, neighbours: Neighbours, edges: _Edges) -> Iterator[Pieces]:
    """Whole lines or what follows their label, alone, with the lines under them, or with those that are read next."""
    firsts = np.flatnonzero(edges.line_start)
    lasts = tokens.line_last[firsts]
    trimmed = np.where(edges.ends[lasts] | (lasts == firsts), lasts, lasts - 1).tolist()
    letters = np.add.reduceat(tokens.lettered[:-1].astype(int), firsts).tolist()
    count = len(firsts)

    def near(other: Ints) -> list[int]:
        gap = tokens.y0[firsts[other]] - tokens.y1[firsts]
        height = np.maximum(tokens.y1[firsts] - tokens.y0[firsts], layout.text_height)
        close = (other >= 0) & (gap < _STACK_GAP * height) & (tokens.page[firsts[other]] == tokens.page[firsts])
        return list(np.where(close & (tokens.row[firsts[other]] >= tokens.row[firsts]), other, -1).tolist())

    under = neighbours.below[np.stack([firsts, (firsts + lasts) // 2, lasts])]
    under = under[np.where(under < 0, 1 << 30, tokens.row[under]).argmin(axis=0), np.arange(count)]
    below = near(np.where(under < 0, -1, tokens.line[under]))
    after = near(np.append(np.arange(1, count), -1))
    rows, first_of, last_of = tokens.row[firsts].tolist(), firsts.tolist(), lasts.tolist()
    for start in np.flatnonzero(edges.line_start | (_previous(edges.colon) & edges.starts)).tolist():
        line = int(tokens.line[start])
        yield ((start, max(start, trimmed[line])),)
        for step in (below, after) if letters[line] or last_of[line] > first_of[line] else ():
            above: Pieces = ()
            first, current, beside = start, line, 0
            for _ in range(_TALLEST - 1):
                if (following := step[current]) < 0:
                    break
                # Several cells side by side are a table's row, and no single value.
                if (beside := beside + (rows[following] == rows[current])) > 1:
                    break
                if first_of[following] != last_of[current] + 1:
                    above, first = (*above, (first, last_of[current])), first_of[following]
                current = following
                yield (*above, (first, trimmed[current]))


def _next(flags: Flags, beyond: bool = False) -> Flags:
    return np.append(flags[1:], beyond)


def _previous(flags: Flags, beyond: bool = False) -> Flags:
    return np.append(beyond, flags[:-1])
