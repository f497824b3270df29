"""One contract against the reference: against its own paper if there is enough of that, or else against its kind."""

from collections.abc import Callable, Collection, Iterable, Sequence

from fieldmark.extraction.clauses.contract import Contract
from fieldmark.extraction.clauses.departures import Departures
from fieldmark.extraction.clauses.findings import Checked, Finding, Sentence
from fieldmark.extraction.clauses.papers import likeness
from fieldmark.extraction.clauses.reference import FEWEST_SENTENCES, RELATED, Reference
from fieldmark.extraction.clauses.strangers import Strangers
from fieldmark.extraction.clauses.template import APPROVED, Template
from fieldmark.extraction.clauses.wording import Stretch, Wording, key_of

FEWEST_ON_PAPER, FEWEST_PAPERS = APPROVED, 5


def check(contract: Contract, reference: Reference, accepted: Collection[str] = ()) -> Checked:
    """It may be in the reference or not. `accepted` are the keys of findings that are not to be raised again."""
    wording = Wording(contract)
    if len(wording.sentences) < FEWEST_SENTENCES:
        return Checked((), 0, True, "It has too few sentences to be checked as a contract.", (), ())
    family, twins = reference.family(wording)
    kind, keywords = reference.kind(wording)
    count = reference.counter(twins)
    # Copies have one vote. Still, terms that are word for word the same in many files are the usual ones.
    if sum(max(peer.weight, reference.copies(peer)) for peer in family) >= FEWEST_ON_PAPER:
        departures = Departures(wording, Template(family), count)
        approved = sum(peer.approved for peer in family)
        summary = f"Compared with {_contracts(len(family))} on the same paper" + f", {approved} approved" * bool(
            approved
        )
        found = _gathered(wording, departures.stretches, departures.findings(), count, accepted)
        return Checked(keywords, len(family), False, summary + ".", *found)
    alikes = likeness(contract.sketch, [peer.wording.contract.sketch for peer in kind.peers])
    apart = [index for index, alike in enumerate(alikes) if alike >= RELATED]
    others = len(kind.peers) - len(apart)
    if others > 1 and sum(peer.weight for index, peer in enumerate(kind.peers) if index not in apart) >= FEWEST_PAPERS:
        strangers = Strangers(wording, kind.stock, kind.subjects, apart, count)
        if strangers.fits:
            summary = f"Compared with {_contracts(others)} of its kind, on other papers."
            found = _gathered(wording, wording.stretches, strangers.findings(), count, accepted)
            return Checked(keywords, others, False, summary, *found)
        others = 0
    alike = others + len(family)
    summary = (
        f"Too few contracts are like this one to tell what is usual ({alike or 'none'} so far). Add {FEWEST_ON_PAPER} on "
        f"the same paper, an approved one, or {FEWEST_PAPERS} of its kind on other papers."
    )
    return Checked(keywords, alike, True, summary, *_gathered(wording, wording.stretches, (), count, accepted))


def _contracts(count: int) -> str:
    return f"{count} other contract{'s' * (count != 1)}"


def _gathered(
    wording: Wording,
    stretches: Sequence[Stretch],
    found: Iterable[tuple[Stretch | None, Finding]],
    count: Callable[[str], int],
    accepted: Collection[str],
) -> tuple[tuple[Sentence, ...], tuple[Finding, ...]]:
    pairs = list(found)
    finding_of, sentences = dict(pairs), []
    for stretch in stretches:
        others = count(wording.said(stretch))
        if finding := finding_of.get(stretch):
            score = 0 if finding.key in accepted else finding.score
            sentences.append(Sentence(finding.text, finding.places, score, others, finding.key))
        elif wording.is_sentence(stretch):
            sentences.append(Sentence(*wording.shown(stretch), 0, others, key_of(wording.words_of(stretch))))
    findings = sorted((finding for _, finding in pairs if finding.key not in accepted), key=lambda each: -each.score)
    return tuple(sentences), tuple(findings)
