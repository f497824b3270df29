"""Where a contract departs from the template of its own paper."""

from collections.abc import Iterator
from itertools import groupby

from rapidfuzz import process

from fieldmark.extraction.clauses.chapters import same_heading
from fieldmark.extraction.clauses.findings import Finding, Kind
from fieldmark.extraction.clauses.own_paper.template import SAME_SENTENCE, Template
from fieldmark.extraction.clauses.peers import Slot, alike, usual_of
from fieldmark.extraction.clauses.rewording.blanks import Blanks
from fieldmark.extraction.clauses.rewording.edits import diff
from fieldmark.extraction.clauses.rewording.fillings import Fillings
from fieldmark.extraction.clauses.rewording.weighing import SLIGHT, is_rare, reworded
from fieldmark.extraction.clauses.wording import Count, Stretch, Wording, key_of

NEARLY_ALWAYS = 0.84
CERTAIN = 0.85
REWRITTEN = 0.36
"""A sentence that stands where one is lacking need have only this much of its words."""
WORTH_A_LOOK = 0.4
REACH = 3
"""In sentences."""


class Departures:
    def __init__(self, wording: Wording, template: Template, count: Count) -> None:
        self._wording, self._template, self._count = wording, template, count
        self.stretches = template.cut(wording)
        self._usual = [slot for slot in template.slots if not self._is_rare(slot)]
        self.slots: list[Slot | None] = [None] * len(self.stretches)
        """Of each stretch."""
        self._match()
        self._fillings = Fillings(
            wording, {slot: each for slot, each in zip(self.slots, self.stretches, strict=True) if slot}
        )

    def _is_rare(self, slot: Slot) -> bool:
        return is_rare(slot.weight, self._template.weight) and not any(peer.approved for peer in slot.held)

    def _match(self) -> None:
        said = [self._wording.said(stretch) for stretch in self.stretches]
        if not self._usual:
            return
        heads = [slot.said for slot in self._usual]
        scores = process.cdist(said, heads, scorer=alike, score_cutoff=REWRITTEN)
        pairs = list(zip(*(axis.tolist() for axis in scores.nonzero()), strict=True))
        for index, head in pairs:
            if len(self._usual[head].wordings.get(said[index], ())) >= 3:
                scores[index, head] = max(scores[index, head], 0.99)
        pairs.sort(key=lambda pair: (-scores[pair], -self._usual[pair[1]].weight))
        free = set(self._usual)
        # What is certain goes first, and then tells which of two like sentences stands where one should.
        for least, placed in (CERTAIN, False), (SAME_SENTENCE, True), (SAME_SENTENCE, False), (REWRITTEN, True):
            for index, head in pairs[: int((scores >= least).sum())]:
                slot = self._usual[head]
                if not self.slots[index] and slot in free and (not placed or self._in_place(index, slot)):
                    self.slots[index] = slot
                    free.remove(slot)
        for index, head in pairs:
            slot = self._usual[head]
            if not self.slots[index] and slot not in free and scores[index, head] >= SAME_SENTENCE:
                rival = self.slots.index(slot)
                if self._in_place(index, slot) > self._in_place(rival, slot):
                    self.slots[index], self.slots[rival] = slot, None

    def _around(self, index: int) -> tuple[Slot | None, Slot | None]:
        before = next(filter(None, reversed(self.slots[:index])), None)
        return before, next(filter(None, self.slots[index + 1 :]), None)

    def _in_place(self, index: int, slot: Slot) -> int:
        """On how many sides it has its usual neighbour."""
        before, after = self._around(index)
        return ((before, slot) in self._template.pairs) + ((slot, after) in self._template.pairs)

    def findings(self) -> Iterator[tuple[Stretch | None, Finding]]:
        for index, (stretch, slot) in enumerate(zip(self.stretches, self.slots, strict=True)):
            finding = None
            if slot and (self._wording.is_sentence(stretch) or _is_sentence(slot)):
                finding = self._moved(index, slot)
                if not finding and slot.weight >= min(2, self._template.weight):
                    finding = reworded(
                        self._wording, stretch, slot, self._template.vocabulary, self._count, self._fillings
                    )
            elif self._wording.is_sentence(stretch) or (not slot and self._is_curt(index)):
                finding = self._unusual(index)
            if finding:
                yield stretch, finding
        yield from ((None, finding) for finding in self._missing())

    def _is_curt(self, index: int) -> bool:
        """Such as "No refunds.": too short to tell from a label, but it follows a usual sentence in its paragraph."""
        wording, stretch = self._wording, self.stretches[index]
        words, passage = wording.words_of(stretch), wording.passage_at(stretch)
        if not (index and self.slots[index - 1] and len(words) in (2, 3)) or wording.contract.scanned:
            return False
        before, text = self.stretches[index - 1], wording.shown(stretch)[0]
        follows = wording.is_sentence(before) and wording.passage_at(before).clause == passage.clause
        return follows and text[0].isupper() and text[-1] == "." and all(map(str.islower, words[1:]))

    def _unusual(self, index: int) -> Finding | None:
        stretch, template = self.stretches[index], self._template
        said = self._wording.said(stretch)
        times = self._wording.spelled.count(said)
        holding = [peer for peer in template.peers if peer.wording.spelled.count(said) >= times]
        if any(peer.approved for peer in holding) or not is_rare(len(holding), template.weight):
            return None
        here = self._wording.printed(stretch)
        near = process.extractOne(said, [slot.said for slot in self._usual], scorer=alike, score_cutoff=WORTH_A_LOOK)
        score = 0.85 - 0.2 * (near[1] if near else 0) - 0.05 * len(holding)
        reason = f"{'Hardly any' if holding else 'No'} other contract made from this template says this."
        if times > 1 and near and near[1] > 0.95:
            reason = "It repeats a sentence that the others have only once."
        if self._is_own_spot(index):
            score, reason = SLIGHT, "Each contract has words of its own here."
        usual = None
        if near:
            slot = self._usual[near[2]]
            text = slot.example.peer.wording.printed(slot.example.stretch).text
            usual = usual_of(text, slot.wordings[slot.said], self._count(slot.said))
        changes = diff(here, usual.text) if usual else ()
        key, heading = key_of(self._wording.words_of(stretch)), self._wording.heading(stretch)
        return Finding(Kind.UNUSUAL, score, key, here.text, here.places(), reason, heading, "", usual, changes)

    def _is_own_spot(self, index: int) -> bool:
        """Whole sentences are filled in here, such as what is let or supplied."""
        before, _ = self._around(index)
        if before is None:
            return False
        following = [
            order[at + 1]
            for peer, order in self._template.orders.items()
            if peer in before.held and (at := order.index(before)) + 1 < len(order)
        ]
        own = sum(len(slot.held) == 1 or self._is_rare(slot) for slot in following)
        return own >= max(2, 0.4 * len(before.held))

    def _moved(self, index: int, slot: Slot) -> Finding | None:
        """A usual sentence, in a chapter that has never held it."""
        stretch, (before, after) = self.stretches[index], self._around(index)
        if (
            self._in_place(index, slot)
            or not before
            or not after
            or slot.weight < NEARLY_ALWAYS * self._template.weight
        ):
            return None
        befores, afters = self._template.neighbours(slot, REACH)
        if not is_rare(befores[before] + afters[after], len(slot.held)):
            return None
        # On a paper whose clauses come in any order, no place is the wrong one.
        if all(max(side.values(), default=0) < NEARLY_ALWAYS * len(slot.held) for side in (befores, afters)):
            return None
        heading, (peer, there) = self._wording.heading(stretch), slot.example
        if heading and same_heading(heading, peer.wording.heading(there)):
            return None
        here, where = self._wording.printed(stretch), peer.wording.heading(there)
        reason = f"The others have it under “{where}”." if where else "The others have it in another place."
        usual = usual_of(here.text, slot.wordings[slot.said], self._count(slot.said))
        key = key_of(["moved:", *self._wording.words_of(stretch)])
        score = 0.6 if self._wording.said(stretch) == slot.said else 0.7
        return Finding(
            Kind.UNUSUAL, score, key, here.text, here.places(), reason, heading, "", usual, diff(here, here.text)
        )

    def _missing(self) -> Iterator[Finding]:
        held = set(self.slots)
        spare = "".join(
            self._wording.said(each) for each, slot in zip(self.stretches, self.slots, strict=True) if not slot
        )
        lacking = [
            slot
            for slot in self._usual
            if slot not in held and slot.weight >= NEARLY_ALWAYS * self._template.weight and _is_sentence(slot)
        ]
        lacking = [slot for slot in lacking if slot.said not in spare and not self._is_inside(slot)]
        spots = {slot: self._spot(slot) for slot in lacking}
        lacking.sort(key=lambda slot: (spots[slot], slot.place))
        for (spot, _), group in groupby(lacking, lambda slot: (spots[slot], _heading(slot))):
            slots = list(group)
            text = " ".join(self._fillings.adapted(slot.example, slot.holders).text for slot in slots)
            words = [word for slot in slots for word in Blanks(slot, slot.example).fixed([])]
            first, share = slots[0], min(slot.weight for slot in slots) / self._template.weight
            approved = any(peer.approved for peer in first.held)
            others = len(self._template.peers)
            reason = (
                f"{len(first.held)} of the {others} compared have it" if others > 1 else "The other contract has it"
            )
            yield Finding(
                Kind.MISSING,
                min(0.88, share - 0.18 + 0.01 * min(len(words) // 10, 6)),
                key_of(["missing:", *words]),
                text,
                (self._wording.gap_before(spot),),
                reason + (", an approved one among them." if approved and others > 1 else "."),
                _heading(first),
                text,
                usual_of(text, first.wordings[first.said], self._count(first.said)),
            )

    def _is_inside(self, slot: Slot) -> bool:
        """It is there, as part of another sentence."""
        peer = slot.example.peer
        return self._wording.spelled.count(slot.said) >= peer.wording.spelled.count(slot.said)

    def _spot(self, slot: Slot) -> int:
        """The word that it would stand before."""
        ends = {each: stretch.end for each, stretch in zip(self.slots, self.stretches, strict=True)}
        order = self._template.orders[slot.example.peer]
        return next((ends[each] for each in reversed(order[: order.index(slot)]) if each in ends), 0)


def _is_sentence(slot: Slot) -> bool:
    peer, stretch = slot.example
    return peer.wording.is_sentence(stretch)


def _heading(slot: Slot) -> str:
    peer, stretch = slot.example
    return peer.wording.heading(stretch)
