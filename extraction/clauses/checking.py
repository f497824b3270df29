"""One contract against the reference: against its own paper if there is enough of that, or else against its kind."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from fieldmark.extraction.clauses.contract import Contract
from fieldmark.extraction.clauses.findings import SHOWN, Checked, Finding, Kind, Sentence
from fieldmark.extraction.clauses.others_paper.omissions import Omissions
from fieldmark.extraction.clauses.others_paper.strangers import Strangers
from fieldmark.extraction.clauses.own_paper.departures import Departures
from fieldmark.extraction.clauses.own_paper.template import Template
from fieldmark.extraction.clauses.papers import likeness
from fieldmark.extraction.clauses.peers import APPROVED, Peer
from fieldmark.extraction.clauses.reference import FEWEST_SENTENCES, RELATED, ContractKind, Reference
from fieldmark.extraction.clauses.wording import Count, Stretch, Wording, key_of

FEWEST_ON_PAPER, FEWEST_PAPERS = APPROVED, 5
REDRAFTED, REDRAFTED_SHARE = 10, 0.25
"""With more findings than both allow, a contract is not on that paper but on a new draft of it."""
THROUGHOUT = 3


class _Compared(NamedTuple):
    alike: int
    summary: str
    stretches: Sequence[Stretch]
    found: list[tuple[Stretch | None, Finding]]


def check(contract: Contract, reference: Reference) -> Checked:
    """It may be in the reference or not."""
    wording = Wording(contract)
    if len(wording.sentences) < FEWEST_SENTENCES:
        return Checked((), 0, True, "It has too few sentences to be checked as a contract.", (), ())
    family, twins = reference.family(wording)
    kind, keywords = reference.kind(wording)
    count = reference.counter(twins)
    compared = None
    # Copies have one vote. Still, terms that are word for word the same in many files are the usual ones.
    if sum(max(peer.weight, reference.copies(peer)) for peer in family) >= FEWEST_ON_PAPER:
        compared = _with_paper(wording, family, count)
    if not compared or (_is_redrafted(wording, compared) and not any(peer.approved for peer in family)):
        compared = _with_kind(wording, kind, count) or compared
    too_few = compared is None
    summary = (
        f"Too few contracts are like this one to tell what is usual. It takes an approved one or {FEWEST_ON_PAPER} "
        f"others made from the same template, or {FEWEST_PAPERS} different ones of its kind."
    )
    compared = compared or _Compared(len(family), summary, wording.stretches, [])
    findings = sorted((finding for _, finding in compared.found), key=lambda finding: -finding.score)
    sentences = _sentences(wording, compared, count)
    return Checked(keywords, compared.alike, too_few, compared.summary, sentences, tuple(findings))


def _with_paper(wording: Wording, family: list[Peer], count: Count) -> _Compared:
    departures = Departures(wording, Template(family), count)
    approved = sum(peer.approved for peer in family)
    others = f"{len(family)} other contract{'s' * (len(family) > 1)}"
    summary = f"Compared with {others} made from the same template{f', {approved} approved' * bool(approved)}."
    return _Compared(len(family), summary, departures.stretches, _once(list(departures.findings())))


def _is_redrafted(wording: Wording, compared: _Compared) -> bool:
    return sum(finding.shown for _, finding in compared.found) > max(
        REDRAFTED, REDRAFTED_SHARE * len(wording.sentences)
    )


def _with_kind(wording: Wording, kind: ContractKind, count: Count) -> _Compared | None:
    alikes = likeness(wording.contract.sketch, [peer.wording.contract.sketch for peer in kind.peers])
    apart = [index for index, alike in enumerate(alikes) if alike >= RELATED]
    weights = [peer.weight for index, peer in enumerate(kind.peers) if index not in apart]
    if len(weights) < 2 or sum(weights) < FEWEST_PAPERS:
        return None
    if not (strangers := Strangers(wording, kind.stock, apart, count)).fits:
        return None
    missing = Omissions(wording, kind.stock, apart, count).findings(kind.subjects)
    summary = f"Compared with {len(weights)} other contracts of its kind, each in its own words."
    found = [*strangers.findings(), *((None, finding) for finding in missing)]
    return _Compared(len(weights), summary, wording.stretches, found)


def _once(found: list[tuple[Stretch | None, Finding]]) -> list[tuple[Stretch | None, Finding]]:
    """A term that is changed all through a contract is shown where it first comes."""
    same: dict[frozenset[tuple[str, str]], list[int]] = defaultdict(list)
    for index, (_, finding) in enumerate(found):
        if finding.kind == Kind.REWORDED and finding.shown and not finding.turns_meaning:
            same[frozenset((change.here, change.usual) for change in finding.diff if change.differs)].append(index)
    for first, *rest in (indexes for indexes in same.values() if len(indexes) >= THROUGHOUT):
        stretch, finding = found[first]
        found[first] = stretch, replace(finding, reason=f"{finding.reason} So do {len(rest)} more sentences.")
        for index in rest:
            found[index] = found[index][0], replace(found[index][1], score=SHOWN - 0.1)
    return found


def _sentences(wording: Wording, compared: _Compared, count: Count) -> tuple[Sentence, ...]:
    finding_of, sentences = dict(compared.found), []
    for stretch in compared.stretches:
        others = count(wording.said(stretch))
        if finding := finding_of.get(stretch):
            sentences.append(Sentence(finding.text, finding.places, finding.score, others, finding.key))
        elif wording.is_sentence(stretch):
            sentences.append(Sentence(*wording.shown(stretch), 0, others, key_of(wording.words_of(stretch))))
    return tuple(sentences)
