"""The sentences of a contract on other people's paper that depart from its kind."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from fieldmark.extraction.clauses.findings import SHOWN, Finding, Kind
from fieldmark.extraction.clauses.others_paper.stock import SAME_WORDING, Stock
from fieldmark.extraction.clauses.peers import Holder, Slot, alike, usual_of
from fieldmark.extraction.clauses.rewording.edits import diff
from fieldmark.extraction.clauses.rewording.fillings import Fillings
from fieldmark.extraction.clauses.rewording.weighing import OPPOSED, reworded
from fieldmark.extraction.clauses.vocabulary import NEGATIONS, PAGES, RECITALS
from fieldmark.extraction.clauses.wording import Count, Stretch, Wording, key_of

FAR = 2.5
"""By so much a sentence must outscore what is ordinary for its kind."""
MOST_UNUSUAL = 4
FAINT = 0.15
"""Below this score there is not even a weak finding."""
OF_ANOTHER_KIND = 0.3
"""The share of far sentences at which it is the contract that is unusual."""
CLOSE, WORTH_A_LOOK = 0.8, 0.3


class Strangers:
    def __init__(self, wording: Wording, stock: Stock, apart: list[int], count: Count) -> None:
        """`apart` are the stock's contracts on its own paper, which have no say."""
        self._wording, self._stock, self._count = wording, stock, count
        self._fillings = Fillings(wording, {})
        excess, self._nearest, self._nearness = stock.foreignness(wording, apart)
        self._excess = excess - stock.ordinary - FAR
        self.fits = float(np.mean(self._excess > 0)) < OF_ANOTHER_KIND or len(excess) < 8

    def findings(self) -> Iterator[tuple[Stretch, Finding]]:
        unusual = []
        for row, stretch in enumerate(self._wording.terms):
            if finding := self._reworded(row, stretch):
                yield stretch, finding
            elif finding := self._unusual(row, stretch):
                unusual.append((stretch, finding))
        for rank, (stretch, finding) in enumerate(sorted(unusual, key=lambda pair: -pair[1].score)):
            yield stretch, finding if rank < MOST_UNUSUAL else replace(finding, score=min(finding.score, SHOWN - 0.01))

    def _near(self, row: int, least: float) -> list[Holder]:
        """The nearest first."""
        order = np.argsort(-self._nearness[row], kind="stable")
        return [self._stock.holders[index] for index in self._nearest[row, order[self._nearness[row, order] >= least]]]

    def _reworded(self, row: int, stretch: Stretch) -> Finding | None:
        """Everyone words boilerplate a little differently, so only saying its opposite is shown."""
        said, slot = self._wording.said(stretch), Slot()
        for holder in self._near(row, 0.6)[:20]:
            if alike(said, holder.said) >= CLOSE:
                slot.add(holder.said, [holder])
        if slot.weight < 3 or said in slot.wordings:
            return None
        known = self._wording.vocabulary | slot.example.peer.wording.vocabulary
        finding = reworded(self._wording, stretch, slot, known, self._count, self._fillings)
        if not finding:
            return None
        changed = sum(len(change.here.split() + change.usual.split()) for change in finding.diff if change.differs)
        opposed = finding.score >= OPPOSED and self._opposes_all(stretch, slot) and changed <= 8
        return finding if opposed else replace(finding, score=FAINT + finding.score / 8, turns_meaning=False)

    def _opposes_all(self, stretch: Stretch, slot: Slot) -> bool:
        """Where one says "shall not make any", another says "shall make no"."""
        own = _mood(self._wording.words_of(stretch))
        return all(_mood(holders[0].words) != own for holders in slot.wordings.values())

    def _unusual(self, row: int, stretch: Stretch) -> Finding | None:
        excess = self._excess[row] - _expected(self._wording.passage_at(stretch).text)
        score = 0.9 / (1 + 0.8 * math.exp(-excess / 2.5))
        same = self._near(row, SAME_WORDING)
        if score < FAINT or any(holder.peer.approved for holder in same):
            return None
        here, said = self._wording.printed(stretch), self._wording.said(stretch)
        usual = None
        for holder in self._near(row, WORTH_A_LOOK)[:1]:
            usual = usual_of(holder.peer.wording.printed(holder.stretch).text, [holder], self._count(holder.said))
        others = self._count(said)
        what = "words it like this" if usual else "says anything like it"
        reason = f"{'Hardly any' if others or same else 'No'} other contract of this kind {what}."
        key, heading = key_of(self._wording.words_of(stretch)), self._wording.heading(stretch)
        changes = diff(here, usual.text) if usual else ()
        return Finding(Kind.UNUSUAL, score, key, here.text, here.places(), reason, heading, "", usual, changes)


def _expected(text: str) -> float:
    """By how much a text is foreign because it describes this very deal, or is not a whole sentence."""
    words = text.split()
    defines = any(word[0] in '“"„«' for word in words[:3]) or words[0].strip(",").casefold() in RECITALS
    lists = text.count(",") + text.count(";") >= max(6, len(words) / 7)
    fragment = text[0].islower() or text.rstrip('”"’)')[-1:] not in ".!?。"
    aside = len(words) < 12 and not PAGES.isdisjoint(words)
    return 3 * defines + 3 * lists + 2.5 * fragment + 6 * aside


def _mood(words: Sequence[str]) -> tuple[bool, bool]:
    plain = [word.casefold() for word in words]
    return any(word in NEGATIONS for word in plain), "may" in plain
