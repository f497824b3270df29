"""The contracts that one is compared with, and the wordings in which they hold a sentence."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

from rapidfuzz.distance import Indel

from fieldmark.extraction.clauses.findings import EXAMPLES, Source, Usual
from fieldmark.extraction.clauses.wording import Stretch, Wording

APPROVED = 3
"""An approved contract counts as so many."""
alike = Indel.normalized_similarity


@dataclass(frozen=True, eq=False)
class Peer:
    """A contract that another is compared with."""

    number: int
    wording: Wording
    approved: bool

    @property
    def weight(self) -> int:
        return APPROVED if self.approved else 1


class Holder(NamedTuple):
    peer: Peer
    stretch: Stretch

    @property
    def said(self) -> str:
        return self.peer.wording.said(self.stretch)

    @property
    def words(self) -> list[str]:
        return self.peer.wording.words_of(self.stretch)


def weight_of(holders: Sequence[Holder]) -> int:
    return sum(holder.peer.weight for holder in holders)


def usual_of(text: str, holders: Sequence[Holder], count: int) -> Usual:
    """`count` is of the whole pile, which may hold more than were compared."""
    first = sorted(holders, key=lambda holder: not holder.peer.approved)[:EXAMPLES]
    sources = (Source(peer.number, peer.wording.shown(stretch)[1], peer.approved) for peer, stretch in first)
    return Usual(text, max(count, len(holders)), tuple(sources))


@dataclass(eq=False)
class Slot:
    """One sentence of the paper, in all its wordings."""

    wordings: dict[str, list[Holder]] = field(default_factory=dict)
    """The commonest first."""
    held: dict[Peer, Stretch] = field(default_factory=dict)
    weight: int = 0

    def add(self, said: str, holders: list[Holder]) -> None:
        self.wordings.setdefault(said, []).extend(holders)
        self.held.update(holders)
        self.weight += weight_of(holders)

    @cached_property
    def said(self) -> str:
        """The wording nearest to all the others. The commonest may be a chance, where each fills in a blank."""
        weights = {said: weight_of(holders) for said, holders in self.wordings.items()}
        return min(weights, key=lambda said: sum(Indel.distance(said, other) * weights[other] for other in weights))

    @property
    def holders(self) -> list[Holder]:
        return [Holder(*held) for held in self.held.items()]

    @property
    def example(self) -> Holder:
        return max(self.wordings[self.said], key=lambda holder: holder.peer.approved)

    @cached_property
    def place(self) -> float:
        return fmean(stretch.start / len(peer.wording.words) for peer, stretch in self.held.items())
