"""Proposes the pages on which a new document begins, by weighing signs on each page and on the one before it."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from fieldmark.extraction.document import Page
from fieldmark.extraction.splitting.leaf import Leaf

Sign = Literal[
    "any page",
    "numbered first",
    "numbered later",
    "numbered on",
    "after the last",
    "before the last",
    "before a second",
    "after a blank",
    "like a first page",
    "like a later page",
    "another reference",
    "same reference",
    "same numbers",
    "another date",
    "another letterhead",
    "another paper",
    "title",
    "greeting",
    "no heading",
    "after a total",
    "after a signature",
    "whole in itself",
    "continued",
]

WEIGHTS: dict[Sign, float] = {
    "any page": -2.3,
    "numbered first": 4.5,
    "numbered later": -4.0,
    "numbered on": -4.0,
    "after the last": 1.5,
    "before the last": -4.0,
    "before a second": 3.5,
    "after a blank": 5.0,
    "like a first page": 3.5,
    "like a later page": -3.0,
    "another reference": 1.5,
    "same reference": -2.5,
    "same numbers": -2.0,
    "another date": 1.0,
    "another letterhead": 0.5,
    "another paper": 1.0,
    "title": 1.5,
    "greeting": 1.5,
    "no heading": -1.5,
    "after a total": 0.4,
    "after a signature": 1.2,
    "whole in itself": 1.2,
    "continued": -4.0,
}
"""What a sign at full strength adds to the log odds that its page is a first page."""

MOST_KNOWN = 150
"""Pages that a page is compared with, of each kind."""
SURE = 3.0
"""A page that is so far to one side shows what first or later pages look like."""
OFFER = 1.0
SAME_HEAD = 0.6
PAPER_SLACK = 0.04


class Proposal(NamedTuple):
    page: int
    odds: float
    signs: tuple[Sign, ...]
    """Those that speak for it, the weightiest first."""


def propose(pages: Sequence[Page], first_pages: Iterable[Leaf] = ()) -> list[Proposal]:
    """`first_pages` are those of other documents. A blank page stays with the document before it."""
    signs = weigh(pages, first_pages)
    return [Proposal(page, odds, _reasons(found)) for page, found in signs.items() if (odds := _odds(found)) > 0]


def worth_offering(proposals: Iterable[Proposal]) -> bool:
    """Unasked, that is. One weak proposal is more often an annex than a document of its own."""
    return sum(proposal.odds for proposal in proposals) >= OFFER


def weigh(pages: Sequence[Page], first_pages: Iterable[Leaf] = ()) -> dict[int, dict[Sign, float]]:
    """The signs on each printed page but the first, each with its strength from 0 to 1."""
    leaves = dict(enumerate(map(Leaf, pages)))
    printed = [number for number, leaf in leaves.items() if not leaf.blank]
    if not printed:
        return {}
    usual = _usual_numbers([leaves[number] for number in printed])
    signs = {page: dict(_signs(leaves[before], leaves[page], usual)) for before, page in pairwise(printed)}
    for page in _after_separators(printed):
        signs[page]["after a blank"] = 1
    for page, after in pairwise(printed[1:]):
        second = leaves[after].numbering
        if second and second.number == 2 and not leaves[page].numbering:
            signs[page]["before a second"] = 1
    firsts = [*first_pages, leaves[printed[0]]]
    firsts += [leaves[page] for page in signs if _odds(signs[page]) > SURE][:MOST_KNOWN]
    laters = [leaves[page] for page in signs if _odds(signs[page]) < -2 * SURE][:MOST_KNOWN]
    for page, found in signs.items():
        first, later = _likeness(leaves[page], firsts), _likeness(leaves[page], laters)
        found["like a first page" if first >= later else "like a later page"] = abs(first - later)
    return signs


def _odds(signs: dict[Sign, float]) -> float:
    return sum(WEIGHTS[sign] * strength for sign, strength in signs.items())


def _reasons(signs: dict[Sign, float]) -> tuple[Sign, ...]:
    telling = (sign for sign, strength in signs.items() if WEIGHTS[sign] > 0 and strength >= 0.5)
    return tuple(sorted(telling, key=lambda sign: -WEIGHTS[sign] * signs[sign]))


def _usual_numbers(leaves: Sequence[Leaf]) -> frozenset[str]:
    """Those that return after pages without them, or stand on very many, are a sender's or the reader's own."""
    runs = Counter(leaves[0].numbers)
    runs.update(number for before, leaf in pairwise(leaves) for number in leaf.numbers - before.numbers)
    return frozenset(number for number, count in runs.items() if count > 1)


def _after_separators(printed: Sequence[int]) -> list[int]:
    """Where no sheet has print on both sides, blank pages are the backs of sheets, unless a whole sheet is blank."""
    gaps = {page: page - before - 1 for before, page in pairwise(printed)}
    backs = sum(map(bool, gaps.values())) > 0.6 * len(gaps) and all(gap % 2 or not gap for gap in gaps.values())
    return [page for page, gap in gaps.items() if gap > backs]


def _signs(before: Leaf, leaf: Leaf, usual: frozenset[str]) -> Iterator[tuple[Sign, float]]:
    yield "any page", 1
    yield from _numbering_signs(before, leaf)
    same_head = _alike(before.head, leaf.head)
    new, gone = leaf.labelled - before.numbers, before.labelled - leaf.numbers
    renumbered = bool(new and gone) or (same_head > SAME_HEAD and _replaced(before, leaf))
    if renumbered:
        yield "another reference", 1
    elif (leaf.labelled & before.numbers) - usual and not new:
        yield "same reference", 1
    if shared := (leaf.numbers & before.numbers) - usual:
        yield "same numbers", min(1, len(shared) / 3) * (not renumbered)
    yield "another date", bool(leaf.dates - before.dates and before.dates - leaf.dates)
    yield "another letterhead", same_head < 0.2 and bool(leaf.references) and not shared
    yield "another paper", any(abs(a / b - 1) > PAPER_SLACK for a, b in zip(before.shape, leaf.shape, strict=True))
    yield "title", leaf.titled
    yield "greeting", leaf.greets
    yield "no heading", not (leaf.references or leaf.dates or leaf.titled)
    yield "after a total", before.ends
    yield "after a signature", before.signed and not before.ends
    yield "whole in itself", before.ends and leaf.titled and leaf.ends and bool(leaf.dates)
    yield (
        "continued",
        before.goes_on or leaf.went_on or leaf.opens_mid_sentence or leaf.opens_a_part or before.is_a_cover,
    )


def _replaced(before: Leaf, leaf: Leaf) -> bool:
    """A number in the head has given way to another of its form."""
    new, gone = leaf.references - before.numbers, before.references - leaf.numbers
    return not {re.sub(r"\d", "0", one) for one in new}.isdisjoint(re.sub(r"\d", "0", one) for one in gone)


def _numbering_signs(before: Leaf, leaf: Leaf) -> Iterator[tuple[Sign, float]]:
    earlier, own = before.numbering, leaf.numbering
    if own:
        yield "numbered first" if own.number == 1 else "numbered later", 1
        if earlier and own == (earlier.number + 1, earlier.total):
            yield "numbered on", 1
    if earlier and earlier.total:
        yield "after the last" if earlier.number == earlier.total else "before the last", 1 if not own else 0.5


def _alike(one: frozenset[str], other: frozenset[str]) -> float:
    return len(one & other) / math.sqrt(len(one) * len(other) or 1)


def _likeness(leaf: Leaf, known: Sequence[Leaf]) -> float:
    """0 for pages that share only everyday words, and 1 for the same form."""
    alike = (_alike(leaf.head, one.head) + _alike(leaf.words, one.words) for one in known if one is not leaf)
    return min(1, max(0, (max(alike, default=0) / 2 - 0.3) / 0.4))
