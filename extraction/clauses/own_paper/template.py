"""The template of a paper: the sentences that the contracts made from it hold, and how each of them words each."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

from rapidfuzz import process
from rapidfuzz.distance import LCSseq

from fieldmark.extraction.clauses.peers import APPROVED, Holder, Peer, Slot, alike, weight_of
from fieldmark.extraction.clauses.wording import Stretch, Wording

SAME_SENTENCE = 0.55
"""The share of their words that two wordings of one sentence have in common."""
MOST_PIECES = 8


class Template:
    def __init__(self, peers: Sequence[Peer]) -> None:
        self.peers = peers
        self.weight = sum(peer.weight for peer in peers)
        cuts = {peer: peer.wording.stretches for peer in peers}
        self.slots = _slots(cuts)
        firm = sorted((slot for slot in self.slots if 2 * slot.weight > self.weight), key=lambda slot: slot.place)
        self._firm = [slot.said for slot in firm]
        self._known = set(self._firm)
        if (again := {peer: self.cut(peer.wording) for peer in peers}) != cuts:
            self.slots = _slots(again)

    @cached_property
    def orders(self) -> dict[Peer, list[Slot]]:
        """The slots of each contract, in reading order."""
        return {
            peer: sorted((slot for slot in self.slots if peer in slot.held), key=lambda slot: slot.held[peer])
            for peer in self.peers
        }

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        """The words of the paper itself, as against those filled in."""
        counts = Counter(word for peer in self.peers for word in peer.wording.vocabulary)
        return frozenset(word for word, count in counts.items() if 2 * count > len(self.peers))

    def cut(self, wording: Wording) -> list[Stretch]:
        """Its sentences, cut where most cut them. A page break or a lost full stop is no change of wording."""
        present = self._known.intersection(map(wording.said, wording.stretches))
        if len(present) == len(self._known):
            return wording.stretches
        wanted = {index: said for index, said in enumerate(self._firm) if said not in present}
        pieces = [piece for stretch in wording.stretches for piece in self._split(wording, stretch, wanted)]
        joined, index = [], 0
        while index < len(pieces):
            count = self._join(wording, pieces[index : index + MOST_PIECES], wanted)
            joined.append(Stretch(pieces[index].start, pieces[index + count - 1].end))
            index += count
        return [piece for stretch in joined for piece in self._split(wording, stretch, wanted)]

    def _split(self, wording: Wording, stretch: Stretch, wanted: dict[int, str]) -> list[Stretch]:
        said = wording.said(stretch)
        if said in self._known or len(said) < 2:
            return [stretch]
        own, likeness, index = process.extractOne(said, wanted, scorer=alike)
        common = LCSseq.similarity(said, own)
        for other in index + 1, index - 1:
            if other not in wanted:
                continue
            first, second = (own, wanted[other]) if other > index else (wanted[other], own)
            gain = LCSseq.similarity(said, first + second) - common
            if gain >= 0.6 * len(wanted[other]) and common >= 0.6 * len(own) and alike(said, first + second) > likeness:
                cut = stretch.start + max(
                    range(1, len(said)),
                    key=lambda at: LCSseq.similarity(said[:at], first) + LCSseq.similarity(said[at:], second),
                )
                halves = Stretch(stretch.start, cut), Stretch(cut, stretch.end)
                return [piece for half in halves for piece in self._split(wording, half, wanted)]
        return [stretch]

    def _join(self, wording: Wording, pieces: list[Stretch], wanted: dict[int, str]) -> int:
        """How many of the pieces are one sentence."""
        parts: list[str] = []
        for said in map(wording.said, pieces):
            if said in self._known and len(said) > 2:
                break
            parts.append(said)
        if len(parts) < 2:
            return 1
        best, count = max(process.extractOne(parts[0], wanted, scorer=alike)[1], 0.7), 1
        for size in range(2, len(parts) + 1):
            whole, likeness, _ = process.extractOne("".join(parts[:size]), wanted, scorer=alike)
            if likeness > best:
                common = LCSseq.similarity("".join(parts[:size]), whole)
                head = common - LCSseq.similarity("".join(parts[1:size]), whole)
                tail = common - LCSseq.similarity("".join(parts[: size - 1]), whole)
                if 2 * head >= len(parts[0]) and 2 * tail >= len(parts[size - 1]):
                    best, count = likeness, size
        return count

    def neighbours(self, slot: Slot, reach: int) -> tuple[Counter[Slot], Counter[Slot]]:
        """How many contracts have each other slot just before it, and just after it."""
        before: Counter[Slot] = Counter()
        after: Counter[Slot] = Counter()
        for peer in slot.held:
            order = self.orders[peer]
            index = order.index(slot)
            before.update(order[max(0, index - reach) : index])
            after.update(order[index + 1 : index + 1 + reach])
        return before, after

    @cached_property
    def pairs(self) -> set[tuple[Slot, Slot]]:
        """Slots that follow each other in several contracts."""
        counts = Counter(pair for order in self.orders.values() for pair in pairwise(order))
        return {pair for pair, count in counts.items() if count > len(self.peers) // 8}


def _slots(cuts: dict[Peer, list[Stretch]]) -> list[Slot]:
    """Two wordings that one contract holds are two sentences, however alike: a mutual clause says it both ways."""
    holders: dict[tuple[str, int], list[Holder]] = defaultdict(list)
    for peer, stretches in cuts.items():
        seen: dict[str, int] = {}
        for stretch in stretches:
            said = peer.wording.said(stretch)
            seen[said] = seen.get(said, 0) + 1
            holders[said, seen[said]].append(Holder(peer, stretch))
    slots: list[Slot] = []
    heads: list[str] = []
    for (said, _), group in sorted(holders.items(), key=lambda item: -weight_of(item[1])):
        # Most of the contracts hold it, so it shares one with every wording before it.
        common = 2 * len(group) > len(cuts) + APPROVED
        near = [] if common else process.extract(said, heads, scorer=alike, score_cutoff=SAME_SENTENCE, limit=4)
        slot = next(
            (slots[index] for *_, index in near if not any(peer in slots[index].held for peer, _ in group)), None
        )
        if slot is None:
            slots.append(slot := Slot())
            heads.append(said)
        slot.add(said, group)
    return slots
