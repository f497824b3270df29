"""Where a contract on other people's paper departs from its kind."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from fieldmark.extraction.clauses.edits import diff
from fieldmark.extraction.clauses.fillings import Fillings
from fieldmark.extraction.clauses.findings import SHOWN, Finding, Kind
from fieldmark.extraction.clauses.masking import BLANK
from fieldmark.extraction.clauses.rewording import OPPOSED, reworded
from fieldmark.extraction.clauses.stock import SAME_WORDING, Stock
from fieldmark.extraction.clauses.subjects import PRESENT, Subject, scored
from fieldmark.extraction.clauses.template import Holder, Slot, alike, usual_of
from fieldmark.extraction.clauses.vocabulary import NEGATIONS, PAGES, RECITALS
from fieldmark.extraction.clauses.wording import Stretch, Wording, key_of

FAR = 2.5
"""By so much a sentence must outscore what is ordinary for its kind."""
MOST_UNUSUAL = 4
FEWEST_HAVING, FEWEST_PARAGRAPHS = 5, 5
FAINT = 0.15
"""Below this score there is not even a weak finding."""
OF_ANOTHER_KIND = 0.3
"""The share of far sentences at which it is the contract that is unusual."""
CLOSE, WORTH_A_LOOK = 0.8, 0.3


class Strangers:
    def __init__(
        self, wording: Wording, stock: Stock, subjects: Sequence[Subject], apart: list[int], count: Callable[[str], int]
    ) -> None:
        """`apart` are the stock's contracts on its own paper. `count` tells how many of the pile hold a wording."""
        self._wording, self._stock, self._subjects, self._count = wording, stock, subjects, count
        self._weights = np.array([peer.weight for peer in stock.peers])
        self._weights[apart] = 0
        self._fillings = Fillings(wording, {})
        excess, self._nearest, self._nearness = stock.foreignness(wording, apart)
        self._excess = excess - stock.ordinary - FAR
        self.fits = float(np.mean(self._excess > 0)) < OF_ANOTHER_KIND or len(excess) < 8

    def findings(self) -> Iterator[tuple[Stretch | None, Finding]]:
        unusual = []
        for row, stretch in enumerate(self._wording.terms):
            if finding := self._reworded(row, stretch):
                yield stretch, finding
            elif finding := self._unusual(row, stretch):
                unusual.append((stretch, finding))
        for rank, (stretch, finding) in enumerate(sorted(unusual, key=lambda pair: -pair[1].score)):
            yield stretch, finding if rank < MOST_UNUSUAL else replace(finding, score=min(finding.score, SHOWN - 0.01))
        rows = self._stock.rows(list(self._wording.terms.values()))
        for subject in self._subjects:
            told = np.isin(subject.telltales, rows.indices).any()
            if not told and (finding := self._missing(subject, float(scored(rows, subject.weights).max()))):
                yield None, finding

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

    def _missing(self, subject: Subject, own: float) -> Finding | None:
        having = (subject.scores >= PRESENT) & (self._weights > 0)
        share = float(self._weights[having].sum() / self._weights.sum())
        if own >= subject.absent or share < subject.needed or having.sum() < FEWEST_HAVING:
            return None
        stock, best_first = self._stock, np.argsort(-subject.typical, kind="stable")
        holders = [stock.holders[subject.sentences[index]] for index in best_first if having[index]]
        if 2 * sum(map(_is_formula, holders)) > len(holders):
            return None
        example = max(holders, key=lambda holder: (holder.peer.approved, _stands_alone(holder, holders[:12])))
        text = self._fillings.adapted(example, []).text
        groups = Counter(stock.group_of[subject.sentences[having]].tolist())
        group = max(groups, key=lambda group: (group >= 0, groups[group]))
        chief = [stock.names[column] for column in np.argsort(-subject.weights * stock.is_stem)[:2]]
        if group >= 0 and self._has_under_its_heading(group, chief[0]):
            return None
        same = [holder for holder in holders if holder.said == example.said]
        return Finding(
            Kind.MISSING,
            min(0.88, max(SHOWN, share - 0.1 - own / 3)),
            key_of(["subject:", *sorted(chief)]),
            text,
            (self._wording.gap_before(self._spot(group, holders)),),
            f"{len(holders)} of the {np.count_nonzero(self._weights)} compared have such a clause, in their own words.",
            stock.chapters.names[group] if group >= 0 else "",
            text,
            usual_of(text, same, self._count(example.said)),
        )

    def _has_under_its_heading(self, group: int, stem: str) -> bool:
        """A sentence there with the subject's chief word is the clause, however it goes on."""
        return any(
            stem in terms.stems and self._stock.chapters.group(self._wording.heading(stretch)) == group
            for stretch, terms in self._wording.terms.items()
        )

    def _spot(self, group: int, holders: list[Holder]) -> int:
        """At the end of its chapter if the contract has that, or else between clauses, as far in as is usual."""
        wording, chapters = self._wording, self._stock.chapters
        under = [
            each.end for each in wording.stretches if group >= 0 and chapters.group(wording.heading(each)) == group
        ]
        if under:
            return under[-1]
        usual = float(np.median([stretch.start / len(peer.wording.words) for peer, stretch in holders]))
        ends = {wording.passage_at(stretch).clause: stretch.end for stretch in wording.terms}
        # Where all clauses run on in one paragraph, that ends only among the signatures.
        spots = ends.values() if len(ends) >= FEWEST_PARAGRAPHS else [stretch.end for stretch in wording.terms]
        return min(spots, key=lambda end: abs(end / len(wording.words) - usual))


def _expected(text: str) -> float:
    """By how much a text is foreign because it describes this very deal, or is not a whole sentence."""
    words = text.split()
    defines = any(word[0] in '“"„«' for word in words[:3]) or words[0].strip(",").casefold() in RECITALS
    lists = text.count(",") + text.count(";") >= max(6, len(words) / 7)
    fragment = text[0].islower() or text.rstrip('”"’)')[-1:] not in ".!?。"
    aside = len(words) < 12 and not PAGES.isdisjoint(words)
    return 3 * defines + 3 * lists + 2.5 * fragment + 6 * aside


def _is_formula(holder: Holder) -> bool:
    """It leads in to the terms or to the signatures, and binds nobody to anything."""
    return holder.peer.wording.passage_at(holder.stretch).text.endswith(":") or "whereof" in map(
        str.lower, holder.words
    )


def _stands_alone(holder: Holder, best: list[Holder]) -> bool:
    """It is among the most typical, names no party, and does not lean on the sentence before."""
    return holder in best and not {BLANK, "also", "such", "therefore"}.intersection(holder.words)


def _mood(words: Sequence[str]) -> tuple[bool, bool]:
    plain = [word.casefold() for word in words]
    return any(word in NEGATIONS for word in plain), "may" in plain
