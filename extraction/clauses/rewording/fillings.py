"""A sentence of another contract, with this contract's own names and dates in its blanks."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import pairwise

from fieldmark.extraction.clauses.masking import BLANK
from fieldmark.extraction.clauses.peers import Holder, Peer, Slot
from fieldmark.extraction.clauses.rewording.edits import edits, is_particular
from fieldmark.extraction.clauses.wording import Printed, Stretch, Wording

UNKNOWN = "[…]"
CONSTANT = 0.85
"""What this share of the contracts have in a blank is part of the paper."""


class Fillings:
    def __init__(self, wording: Wording, matched: Mapping[Slot, Stretch]) -> None:
        """`matched` are the sentences of its paper that the contract has."""
        self._wording, self._matched = wording, matched

    def adapted(self, example: Holder, holders: Sequence[Holder], wanted: range | None = None) -> Printed:
        """No other party's particulars get into a suggestion, unless the `holders` all have them.

        Only the `wanted` words are looked at, if given.
        """
        text, spans, _ = printed = example.peer.wording.printed(example.stretch)
        others = [holder for holder in holders if holder.peer is not example.peer]
        for first, end in reversed(list(_blanks(example.words, others))):
            start, stop = printed.spans[first][0], printed.spans[end - 1][1]
            if wanted is not None and not (first < wanted.stop and wanted.start < end):
                continue
            value = printed.text[start:stop]
            same = sum(value in other.peer.wording.passage_at(other.stretch).text for other in others)
            if not (others and same >= CONSTANT * len(others)):
                own = self._own(example.peer, value)
                shift = len(own) - len(value)
                text = text[:start] + own + text[stop:]
                inside = [(start, stop + shift)] * (end - first)
                spans = [*spans[:first], *inside, *((low + shift, high + shift) for low, high in spans[end:])]
        return Printed(text, spans, [])

    def _own(self, peer: Peer, value: str) -> str:
        """What this contract has where the other has that value in another sentence."""
        for slot, stretch in self._matched.items():
            if peer not in slot.held or value not in peer.wording.passage_at(slot.held[peer]).text:
                continue
            theirs, ours = peer.wording.printed(slot.held[peer]), self._wording.printed(stretch)
            made = edits(peer.wording.words_of(slot.held[peer]), self._wording.words_of(stretch))
            for edit in made:
                if edit.usual and edit.here and _text(theirs, edit.at, len(edit.usual)) == value:
                    return _text(ours, edit.here_at, len(edit.here))
            for at in range(len(theirs.spans)):
                edited = any(edit.at <= at < edit.at + len(edit.usual) for edit in made)
                if not edited and _text(theirs, at, 1) == value:
                    return _text(ours, at + sum(len(edit.here) - len(edit.usual) for edit in made if edit.at <= at), 1)
        return UNKNOWN


def without_names(example: Holder, holders: Sequence[Holder], names: Set[str]) -> str:
    """A sentence from other people's paper, with a blank for each of the `names` that not all `holders` have."""
    words, (text, spans, _) = example.words, example.peer.wording.printed(example.stretch)
    having = Counter(word for holder in holders for word in set(holder.words))
    capitalised = [words[0].capitalize(), *words[1:]]
    named = [word == BLANK or (word in names and having[word] < CONSTANT * len(holders)) for word in capitalised]
    for index in reversed(range(len(words) - 1)):
        # The "New" of "New York" is an everyday word.
        named[index] |= named[index + 1] and words[index][0].isupper() and words[index + 1] != BLANK and index > 0
    for first, end in reversed(list(_runs(named))):
        text = text[: spans[first][0]] + UNKNOWN + text[spans[end - 1][1] :]
    return text


def _text(printed: Printed, at: int, count: int) -> str:
    return printed.text[printed.spans[at][0] : printed.spans[at + count - 1][1]]


def _blanks(words: list[str], others: Sequence[Holder]) -> Iterator[tuple[int, int]]:
    """Runs of masked words, and of names and numbers that vary."""
    theirs = [{word.casefold() for word in other.words} for other in others]
    filled = [
        word == BLANK
        or (is_particular(word) and sum(word.casefold() in each for each in theirs) < CONSTANT * len(theirs))
        for word in words
    ]
    return _runs(filled)


def _runs(flags: list[bool]) -> Iterator[tuple[int, int]]:
    """Where each run of true ones begins and ends."""
    edges = [index for index, (before, flag) in enumerate(pairwise([False, *flags, False])) if before != flag]
    return zip(edges[::2], edges[1::2], strict=True)
