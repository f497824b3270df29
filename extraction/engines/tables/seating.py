"""Gives each imported row a printed row of its own, with its cells in line with the other rows' cells."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from fieldmark.extraction.engines.tables.sheet import Reading, Sheet

REACH = 8
"""In printed rows: how far a cell may stand from the one that its row is found by."""
ALIGNED = 1.2
"""In text heights."""
MOST_LEADS = 24
"""Where a value is printed more often, its nth row is looked for around its nth printing."""


class Spot(NamedTuple):
    """Where a value might be printed."""

    tokens: Sequence[int]
    row: int
    worth: float
    reading: Reading | None = None


Slot = tuple[str, int]
"""A column, and which of a cell's values."""
Placing = dict[Slot, Spot]
Stance = tuple[Slot, int, int, int]


class _Option(NamedTuple):
    """One spot of a row's leading value, and the spots of all its values within reach of that."""

    lead: Spot
    spots: dict[Slot, list[Spot]]


class Seating:
    def __init__(self, sheet: Sheet, rows: list[dict[Slot, list[Spot]]], names: list[str]) -> None:
        """Each value's spots come from top to bottom, and `names` gives the order of the columns."""
        self._sheet, self._names = sheet, names
        slots = {slot for row in rows for slot in row}
        found = {slot: sum(bool(row.get(slot)) for row in rows) for slot in slots}
        counts = {slot: sum(len(row.get(slot, ())) for row in rows) for slot in slots}
        # Rows are found by the column that most of them have, and that tells them apart best.
        self._leaders = sorted(slots, key=lambda slot: (-found[slot], counts[slot], slot))
        self._met: Counter[tuple[int, ...]] = Counter()
        self._options = [self._options_of(row) for row in rows]
        self._votes = self._voted()

    def _options_of(self, row: dict[Slot, list[Spot]]) -> list[_Option]:
        leader = next((slot for slot in self._leaders if row.get(slot)), None)
        if leader is None:
            return []
        value = tuple(row[leader][0].tokens)
        first = max(0, min(self._met[value] - MOST_LEADS // 2, len(row[leader]) - MOST_LEADS))
        self._met[value] += 1
        return [
            _Option(lead, {slot: [lead] if slot == leader else _near(spots, lead) for slot, spots in row.items()})
            for lead in row[leader][first : first + MOST_LEADS]
        ]

    def _stances(self, slot: Slot, spot: Spot, lead: Spot) -> list[Stance]:
        """How a cell stands to its row: whether above or below the leader, and where either of its edges is."""
        unit = ALIGNED * self._sheet.height
        edges = self._sheet.x0[spot.tokens[0]] / unit, self._sheet.x1[spot.tokens[-1]] / unit
        side = (spot.row > lead.row) - (spot.row < lead.row)
        return [(slot, side, end, int(edge + shift)) for end, edge in enumerate(edges) for shift in (-0.5, 0.5)]

    def _voted(self) -> dict[Stance, float]:
        """The share of the rows that could have a cell in each stance."""
        votes: dict[Stance, float] = defaultdict(float)
        for options in self._options:
            best: dict[Stance, float] = defaultdict(float)
            for lead, by_slot in options:
                for slot, spots in by_slot.items():
                    for spot in spots:
                        for stance in self._stances(slot, spot, lead):
                            best[stance] = max(best[stance], 1 / (1 + abs(spot.row - lead.row)))
            for stance, vote in best.items():
                votes[stance] += vote / len(self._options)
        return votes

    def _score(self, slot: Slot, spot: Spot, lead: Spot) -> float:
        vote = max(self._votes[stance] for stance in self._stances(slot, spot, lead))
        away = abs(spot.row - lead.row) + 0.3 * (spot.row < lead.row)
        # Of two equal values in a row, the later column chooses first, and takes the one on the right.
        rightward = 0.002 * self._names.index(slot[0]) * (1 + self._sheet.x0[spot.tokens[0]])
        return float(spot.worth + vote - 0.3 * away**0.6 + rightward)

    def _placed(self, option: _Option, taken: set[int]) -> tuple[float, Placing]:
        lead = option.lead
        scored = [(self._score(slot, spot, lead), slot, spot) for slot, spots in option.spots.items() for spot in spots]
        placing: Placing = {}
        used: set[int] = set()
        total = 0.0
        for score, slot, spot in sorted(scored, key=lambda one: (one[2] is not lead, -one[0])):
            if slot not in placing and used.isdisjoint(spot.tokens) and taken.isdisjoint(spot.tokens):
                twin = _twin(placing, option.spots[slot])
                placing[slot], total = twin if twin and self._echoes(spot, twin) else spot, total + score
                used.update(spot.tokens)
        for slot, spots in option.spots.items():
            if slot not in placing and (twin := _twin(placing, spots)):
                placing[slot] = twin
        return total, placing

    def _echoes(self, spot: Spot, twin: Spot) -> bool:
        """The same figure straight below is a sum or another row's, and not this row's second printing."""
        apart = abs(self._sheet.x1[spot.tokens[-1]] - self._sheet.x1[twin.tokens[-1]])
        return spot.row > twin.row and bool(apart < ALIGNED * self._sheet.height)

    def placings(self) -> list[Placing]:
        shape = len(self._options), len(self._sheet.rows)
        worth = np.zeros(shape)
        chosen: dict[tuple[int, int], _Option] = {}
        for index, options in enumerate(self._options):
            for option in options:
                seat = index, option.lead.row
                # The small term keeps rows that are alike in the order of the page.
                score = 10 + self._placed(option, set())[0] - 0.001 * (seat[1] / shape[1] - index / shape[0] + 1) ** 2
                if score > worth[seat]:
                    worth[seat], chosen[seat] = score, option
        seats = [seat for seat in zip(*linear_sum_assignment(worth, maximize=True), strict=True) if seat in chosen]
        placings: list[Placing] = [{} for _ in self._options]
        taken: set[int] = set()
        for seat in sorted(seats, key=lambda seat: (10 - worth[seat]) / len(chosen[seat].spots)):
            placings[seat[0]] = self._placed(chosen[seat], taken)[1]
            taken.update(token for spot in placings[seat[0]].values() for token in spot.tokens)
        return placings


def _near(spots: list[Spot], lead: Spot) -> list[Spot]:
    reach, row = REACH + len(lead.tokens) // 2, attrgetter("row")
    return spots[bisect_left(spots, lead.row - reach, key=row) : bisect_right(spots, lead.row + reach, key=row)]


def _twin(placing: Placing, spots: list[Spot]) -> Spot | None:
    """A figure that another column has taken already. One that is printed once may serve both."""
    readings = {spot.reading for spot in spots}
    return next((spot for spot in placing.values() if spot.reading and spot.reading in readings), None)
