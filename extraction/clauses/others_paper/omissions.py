"""The clauses that a contract on other people's paper lacks, though its kind nearly always has them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from fieldmark.extraction.clauses.chapters import same_heading
from fieldmark.extraction.clauses.findings import SHOWN, Finding, Kind
from fieldmark.extraction.clauses.masking import BLANK
from fieldmark.extraction.clauses.others_paper.stock import Stock
from fieldmark.extraction.clauses.others_paper.subjects import PRESENT, Subject, scored
from fieldmark.extraction.clauses.peers import Holder, usual_of
from fieldmark.extraction.clauses.rewording.fillings import UNKNOWN, without_names
from fieldmark.extraction.clauses.terms import terms_of
from fieldmark.extraction.clauses.wording import Count, Wording, key_of

FEWEST_HAVING, FEWEST_PARTS = 5, 5
TYPICAL = 12
"""The suggested wording is one of so many that are most on the subject."""
UNDER_ITS_HEADING = 0.32
"""What a sentence need score there, in place of `Subject.absent`."""
MOST_BLANKS = 2
"""With more names than this, a sentence says who the parties are, and is no clause."""
_LEANS_BACK = frozenset({"also", "such", "therefore", "accordingly", "thus"})


class Omissions:
    def __init__(self, wording: Wording, stock: Stock, apart: list[int], count: Count) -> None:
        """`apart` are the stock's contracts on its own paper, which have no say."""
        self._wording, self._stock, self._count = wording, stock, count
        self._weights = np.array([peer.weight for peer in stock.peers])
        self._weights[apart] = 0

    def findings(self, subjects: Sequence[Subject]) -> Iterator[Finding]:
        rows = self._stock.rows(list(self._wording.terms.values()))
        for subject in subjects:
            told = np.isin(subject.telltales, rows.indices).any()
            if not told and (finding := self._missing(subject, float(scored(rows, subject.weights).max()))):
                yield finding

    def _missing(self, subject: Subject, own: float) -> Finding | None:
        """`own` is what the contract's best sentence scores on the subject."""
        having = (subject.scores >= PRESENT) & (self._weights > 0)
        share = float(self._weights[having].sum() / self._weights.sum())
        if own >= subject.absent or share < subject.needed or having.sum() < FEWEST_HAVING:
            return None
        stock, best_first = self._stock, np.argsort(-subject.typical, kind="stable")
        holders = [stock.holders[subject.sentences[index]] for index in best_first if having[index]]
        groups = Counter(stock.group_of[subject.sentences[having]].tolist())
        group = max(groups, key=lambda group: (group >= 0, groups[group]))
        heading = stock.chapters.names[group] if group >= 0 else ""
        chief = [stock.names[column] for column in np.argsort(-subject.weights * stock.is_stem)[:2]]
        if 2 * sum(map(_is_formula, holders)) > len(holders) or self._has_under(heading, chief[0], subject):
            return None
        example = max(holders, key=lambda one: (one.peer.approved, one in holders[:TYPICAL], *self._fitness(one)))
        text = without_names(example, holders, stock.proper_names)
        if text[0].islower() or text.count(UNKNOWN) > MOST_BLANKS:
            return None
        return Finding(
            Kind.MISSING,
            min(0.88, max(SHOWN, share - 0.1 - own / 3)),
            key_of(["subject:", *sorted(chief)]),
            text,
            (self._wording.gap_before(self._spot(group, holders)),),
            f"{len(holders)} of the {np.count_nonzero(self._weights)} compared have such a clause, in their own words.",
            heading,
            text,
            usual_of(text, [one for one in holders if one.said == example.said], self._count(example.said)),
        )

    def _fitness(self, holder: Holder) -> tuple[bool, bool, bool]:
        """For another contract: it is not shouted, does not lean on the sentence before, and has no party or slip."""
        stems = holder.peer.wording.terms[holder.stretch].stems
        ordinary = BLANK not in holder.words and all(self._stock.spread[stem] > 1 for stem in stems)
        text = holder.peer.wording.passage_at(holder.stretch).text
        return not text.isupper(), _LEANS_BACK.isdisjoint(map(str.lower, holder.words)), ordinary

    def _has_under(self, heading: str, chief: str, subject: Subject) -> bool:
        """Under its heading, or one such as "Governing Law; Courts", a sentence near the subject is the clause."""
        usual = set(terms_of(heading.split()).stems)
        for stretch, terms in self._wording.terms.items() if usual else ():
            own = self._wording.heading(stretch)
            if same_heading(own, heading) or usual.issubset(terms_of(re.findall(r"\w+", own)).stems):
                near = scored(self._stock.rows([terms]), subject.weights)[0] >= UNDER_ITS_HEADING
                if near or chief in terms.stems:
                    return True
        return False

    def _spot(self, group: int, holders: list[Holder]) -> int:
        """At the end of its chapter if the contract has that, or else between others, as far in as is usual."""
        wording, chapters = self._wording, self._stock.chapters
        if group >= 0 and (
            under := [one for one in wording.stretches if chapters.group(wording.heading(one)) == group]
        ):
            return under[-1].end
        usual = float(np.median([stretch.start / len(peer.wording.words) for peer, stretch in holders]))
        sentence_ends = dict(wording.sentences)
        clause_ends = {wording.passage_at(stretch).clause: stretch.end for stretch in wording.sentences}
        chapter_ends = {wording.contract.clauses[clause].chapter: end for clause, end in clause_ends.items()}
        # Where all clauses run on in one chapter or paragraph, that ends only among the signatures.
        ends = next((ends for ends in (chapter_ends, clause_ends) if len(ends) >= FEWEST_PARTS), sentence_ends)
        return min(ends.values(), key=lambda end: abs(end / len(wording.words) - usual))


def _is_formula(holder: Holder) -> bool:
    """It leads in to the terms or to the signatures, and binds nobody to anything."""
    leads_in = holder.peer.wording.passage_at(holder.stretch).text.endswith(":")
    return leads_in or "whereof" in map(str.lower, holder.words)
