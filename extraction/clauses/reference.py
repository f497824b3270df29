"""The contracts that others are checked against. What a check reads of them is bounded, however many there are."""

import heapq
import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property, lru_cache

from rapidfuzz import fuzz, process

from fieldmark.extraction.clauses.contract import Contract
from fieldmark.extraction.clauses.kinds import Kinds, Vector, keywords, vector
from fieldmark.extraction.clauses.others_paper.stock import Stock
from fieldmark.extraction.clauses.others_paper.subjects import Subject, subjects
from fieldmark.extraction.clauses.papers import Papers, likeness
from fieldmark.extraction.clauses.peers import Peer
from fieldmark.extraction.clauses.wording import Count, Wording

FEWEST_SENTENCES = 3
FAMILY, STOCK, DESCRIBED = 40, 256, 12
"""At most so many contracts make a paper's template, a kind's stock of sentences, and a kind's keywords."""
RELATED = 0.36
"""The share of their phrases that a contract and those of its family have in common."""
OLDER_VERSION = 0.25
"""Contracts that are so much less alike than its nearest are on another version of the paper."""

_Known = tuple[tuple[int, Contract, bool], ...]
"""Contracts with their numbers and whether they are approved: all that work done on them depends on."""


class ContractKind:
    """One contract for each of its papers. What takes long is worked out when first asked for."""

    def __init__(self, peers: list[Peer]) -> None:
        self.peers = peers

    @cached_property
    def stock(self) -> Stock:
        return Stock(self.peers)

    @cached_property
    def subjects(self) -> list[Subject]:
        return list(subjects(self.stock))


class Reference:
    def __init__(self) -> None:
        self._contracts: dict[int, Contract] = {}
        self._approved: set[int] = set()
        self._copies: dict[str, set[int]] = {}
        """The contracts with each digest."""
        self._papers = Papers()
        self._holding: Counter[int] = Counter()
        self._vectors: dict[str, Vector] = {}
        self._clustered: tuple[list[int], Kinds] | None = None
        self._wordings = lru_cache(2 * STOCK + FAMILY)(Wording)
        self._kinds = lru_cache(8)(self._kind)
        self._keywords = lru_cache(64)(self._described)

    def __len__(self) -> int:
        return len(self._contracts)

    def __contains__(self, number: int) -> bool:
        return number in self._contracts

    def add(self, number: int, contract: Contract, approved: bool = False) -> None:
        """Takes the place of any that has the same number."""
        self.remove(number)
        self._contracts[number] = contract
        self._approved.update([number] * approved)
        self._copies.setdefault(contract.digest, set()).add(number)
        wording = Wording(contract)
        if len(wording.sentences) < FEWEST_SENTENCES:
            return
        self._papers.add(number, contract.sketch)
        self._clustered = None
        if contract.digest not in self._vectors:
            self._holding.update(_held(wording))
            self._vectors[contract.digest] = vector(wording)

    def remove(self, number: int) -> None:
        if (contract := self._contracts.pop(number, None)) is None:
            return
        self._approved.discard(number)
        self._copies[contract.digest].remove(number)
        if number in self._papers:
            self._papers.remove(number)
            self._clustered = None
            if not self._copies[contract.digest]:
                self._holding.subtract(_held(Wording(contract)))
        if not self._copies[contract.digest]:
            del self._copies[contract.digest]
            self._vectors.pop(contract.digest, None)

    def family(self, wording: Wording) -> tuple[list[Peer], list[Peer]]:
        """Contracts on the same paper, each text once, and then those of them that are this very contract."""
        contract = wording.contract
        papers = [paper for alike, paper in self._papers.near(contract.sketch) if alike >= RELATED - 0.1]
        numbers = self._first((number for paper in papers for number in self._papers.contracts[paper]), 5 * FAMILY)
        numbers += self._first(set(self._copies.get(contract.digest, ())) - set(numbers), 1)
        alikes = likeness(contract.sketch, [self._contracts[number].sketch for number in numbers])
        floor = max(RELATED, min(heapq.nlargest(5, alikes), default=0) - OLDER_VERSION)
        family: list[Peer] = []
        twins: list[Peer] = []
        for number, alike in zip(numbers, alikes, strict=True):
            other = self._contracts[number]
            wanted = len(family) < FAMILY and alike >= (RELATED if number in self._approved else floor)
            if other.digest == contract.digest or (wanted and _is_rescan(contract, other)):
                twins.append(self._peer(number))
            elif wanted:
                family.append(self._peer(number))
        return family, list({twin.wording.contract.digest: twin for twin in twins}.values())

    def copies(self, peer: Peer) -> int:
        return len(self._copies[peer.wording.contract.digest])

    def counter(self, twins: list[Peer]) -> Count:
        """Tells how many contracts hold a wording, but for the twins."""
        own = Counter(each for twin in twins for each in _held(twin.wording))
        return lambda said: max(0, self._holding[hash(said)] - own[hash(said)])

    def kind(self, wording: Wording) -> tuple[ContractKind, tuple[str, ...]]:
        """With its keywords."""
        numbers, kinds = self._clustered = self._clustered or self._cluster()
        nearest = kinds.nearest(vector(wording))
        if nearest is None:
            return ContractKind([]), keywords([wording], [])
        members = [numbers[index] for index in kinds.members[nearest][:STOCK]]
        others = [numbers[each[0]] for index, each in enumerate(kinds.members) if index != nearest]
        described = self._keywords(self._known(members[:DESCRIBED]), self._known(others[:DESCRIBED]))
        return self._kinds(self._known(members)), described

    def _first(self, numbers: Iterable[int], most: int) -> list[int]:
        """Each text once: the approved, and then a sample that stays much the same as the pile grows."""
        ranked = heapq.nsmallest(2 * most, ((n not in self._approved, self._contracts[n].digest, n) for n in numbers))
        distinct: dict[str, int] = {}
        for _, digest, number in ranked:
            distinct.setdefault(digest, number)
        return list(distinct.values())[:most]

    def _cluster(self) -> tuple[list[int], Kinds]:
        leaders = [self._first(numbers, 1)[0] for numbers in self._papers.contracts.values()]
        numbers = self._first(leaders, len(leaders))
        return numbers, Kinds([self._vectors[self._contracts[number].digest] for number in numbers])

    def _known(self, numbers: list[int]) -> _Known:
        return tuple((number, self._contracts[number], number in self._approved) for number in numbers)

    def _peer(self, number: int) -> Peer:
        return Peer(number, self._wordings(self._contracts[number]), number in self._approved)

    def _kind(self, members: _Known) -> ContractKind:
        return ContractKind([self._peer(number) for number, *_ in members])

    def _described(self, members: _Known, others: _Known) -> tuple[str, ...]:
        return keywords(*([self._wordings(contract) for _, contract, _ in each] for each in (members, others)))


def _held(wording: Wording) -> set[int]:
    return {hash(wording.said(stretch)) for stretch in wording.stretches}


def _is_rescan(one: Contract, other: Contract) -> bool:
    """Its names and numbers are the same but for slips of OCR. Those of another contract on the paper are not."""
    if not (one.scanned or other.scanned):
        return False
    ours, theirs = _particulars(one), _particulars(other)
    return min(_unexplained(ours - theirs, theirs), _unexplained(theirs - ours, ours)) <= 1


@lru_cache(4 * FAMILY)
def _particulars(contract: Contract) -> frozenset[str]:
    words = re.findall(r"\w+", " ".join(passage.text for passage in contract.passages))
    return frozenset(word.casefold() for word in words if not word.islower() and (len(word) > 2 or word.isdigit()))


def _unexplained(words: frozenset[str], among: frozenset[str]) -> int:
    known = list(among)
    return sum(
        word.isdigit() or not process.extractOne(word, known, scorer=fuzz.ratio, score_cutoff=75) for word in words
    )
