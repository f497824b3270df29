"""Finds imported rows on the page, all together, since the same count or price stands there many times."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz, process
from scipy.optimize import linear_sum_assignment

from fieldmark.extraction.answers import Answer, Row, Value
from fieldmark.extraction.document import Document
from fieldmark.extraction.engines.tables.outline import Outline
from fieldmark.extraction.engines.tables.sheet import Reading, Sheet, bare, is_free
from fieldmark.extraction.fields import Field, Schema
from fieldmark.extraction.values import same

LEAST_LIKENESS = 0.7
REACH = 8
"""In printed rows: how far a cell may stand from the one that its row is found by."""
WRAP_REACH = 3
ALIGNED = 1.2
"""In text heights."""


class Spot(NamedTuple):
    """Where a value might be printed."""

    tokens: Sequence[int]
    row: int
    worth: float
    reading: Reading | None = None


Slot = tuple[str, int]
"""A column, and which of a cell's values."""
Placing = dict[Slot, Spot]


def locate_rows(document: Document, schema: Schema, table_name: str, rows: Sequence[Row]) -> tuple[Row, ...]:
    """The same rows, with printed text and places. A value that is not found keeps none, and counts as typed."""
    columns = schema.tables[table_name]
    sheet = Sheet(document, schema.locale)
    placings: list[Placing] = [{} for _ in rows]
    if len(sheet) and rows:
        search = _Search(sheet, columns)
        spots = [
            {
                (name, index): search.spots(name, value.canonical)
                for name in columns
                for index, value in enumerate(row.get(name, ()))
            }
            for row in rows
        ]
        placings = _Seating(sheet, spots).placings()

    def located(name: str, answer: Answer, placing: Placing) -> Answer:
        return tuple(
            _located(sheet, columns[name], value, placing.get((name, index))) for index, value in enumerate(answer)
        )

    return tuple(
        {name: located(name, answer, placing) for name, answer in row.items()}
        for row, placing in zip(rows, placings, strict=True)
    )


def _located(sheet: Sheet, column: Field, value: Value, spot: Spot | None) -> Value:
    if spot:
        found = sheet.value_of(spot.reading) if spot.reading else sheet.words_as_value(Field("", "text"), spot.tokens)
        if found:
            return replace(found, canonical=value.canonical)
    return Value(value.canonical, source="typed")


def _figures(text: str) -> str:
    return bare(text).strip("0")


class _Search:
    """Every spot of one value, whatever the rest of its row."""

    def __init__(self, sheet: Sheet, columns: dict[str, Field]) -> None:
        self.sheet, self.columns = sheet, columns
        self.captioned = dict(zip(columns, Outline(sheet).named(list(columns.values())).T, strict=True))
        self.tokens_of: dict[str, list[int]] = defaultdict(list)
        for token, text in enumerate(sheet.bares):
            self.tokens_of[text].append(token)
        self.by_figures: dict[str, dict[str, list[Reading]]] = {name: defaultdict(list) for name in columns}
        for name, column in columns.items():
            for reading in () if is_free(column) else sheet.readings(column):
                self.by_figures[name][_figures(reading.canonical)].append(reading)
        self.found: dict[tuple[str, str], list[Spot]] = {}

    def spots(self, name: str, canonical: str) -> list[Spot]:
        if (name, canonical) not in self.found:
            column = self.columns[name]
            spots = [] if is_free(column) else self._typed(column, canonical)
            if not spots and not column.keyed and (is_free(column) or len(bare(canonical)) > 3):
                spots = self._worded(canonical)
            self.found[name, canonical] = [
                spot._replace(worth=spot.worth + 0.3 * self.captioned[name][spot.tokens[0]]) for spot in spots
            ]
        return self.found[name, canonical]

    def _typed(self, column: Field, canonical: str) -> list[Spot]:
        """Readings with the same figures count for less: a sign or a separator may be read otherwise."""
        spots = []
        for reading in () if column.keyed else self.by_figures[column.name].get(_figures(canonical), ()):
            printed = self.sheet.text[slice(*reading.span)]
            exact = same(column, reading.canonical, canonical)
            if exact or same(column, reading.canonical.lstrip("-"), canonical.lstrip("-")) or len(bare(printed)) > 3:
                whole = len(bare(printed)) / max(1, sum(len(self.sheet.bares[token]) for token in reading.tokens))
                worth = (0.8 if exact else 0.4) + 0.2 * whole + 0.001 * len(printed)
                spots.append(Spot(reading.tokens, int(self.sheet.row[reading.tokens[0]]), worth, reading))
        return spots

    def _worded(self, canonical: str) -> list[Spot]:
        words = [bare(word) for word in canonical.split() if bare(word)]
        wanted = "".join(words)
        openings = {wanted[:size] for size in range(1, len(wanted) + 1)} & self.tokens_of.keys()
        for word in {wanted, *words[:2]}:
            matches = process.extract(word, self.tokens_of.keys(), scorer=fuzz.ratio, score_cutoff=65, limit=8)
            openings |= {match[0] for match in matches}
        spots = []
        for token in sorted(token for opening in openings - {""} for token in self.tokens_of[opening]):
            tokens, likeness = self._followed(token, wanted)
            if likeness >= LEAST_LIKENESS:
                tokens = self._with_marks(tokens, canonical)
                phrases = {int(self.sheet.phrase[token]) for token in tokens}
                whole = len(tokens) / sum(len(self.sheet.phrases[phrase]) for phrase in phrases)
                spots.append(Spot(tokens, int(self.sheet.row[token]), 3 * likeness - 1.8 + 0.3 * whole))
        return spots

    def _followed(self, token: int, wanted: str) -> tuple[list[int], float]:
        """Reads on from a token, along its row and into the rows below, for as long as the likeness grows."""
        sheet = self.sheet
        tokens, read = [token], sheet.bares[token]
        while read != wanted:
            last, row = tokens[-1], int(sheet.row[tokens[-1]])
            onward = [*range(last + 1, min(last + 4, sheet.rows[row].stop))]
            for below in sheet.rows[row + 1 : row + 1 + WRAP_REACH]:
                onward += sorted(below, key=lambda other: abs(sheet.x0[other] - sheet.x0[token]))[:3]
            onward = [other for other in onward if sheet.bares[other]]
            step = next((other for other in onward if wanted.startswith(read + sheet.bares[other])), None)
            if step is None:
                rest = wanted[max(0, len(read) - 2) :]
                likely = (other for other in onward if fuzz.partial_ratio(sheet.bares[other], rest) >= 70)
                now = fuzz.ratio(read, wanted)
                step = next((other for other in likely if fuzz.ratio(read + sheet.bares[other], wanted) > now), None)
            if step is None:
                break
            tokens.append(step)
            read += sheet.bares[step]
        return tokens, fuzz.ratio(read, wanted) / 100

    def _with_marks(self, tokens: list[int], canonical: str) -> list[int]:
        """Adds the dashes and brackets that stand alone among and beside the words, if the value has them too."""
        sheet, marks = self.sheet, set(canonical.split())
        beside = {
            other
            for token in tokens
            for other in (token - 1, token + 1)
            if other in sheet.rows[sheet.row[token]] and not sheet.bares[other] and sheet.texts[other] in marks
        }
        return sorted({*tokens, *beside})


class _Seating:
    """Gives each imported row a printed row of its own, with its cells in line with the other rows' cells."""

    def __init__(self, sheet: Sheet, spots: list[dict[Slot, list[Spot]]]) -> None:
        self.sheet = sheet
        slots = {slot for row in spots for slot in row}
        found = {slot: sum(bool(row.get(slot)) for row in spots) for slot in slots}
        counts = {slot: sum(len(row.get(slot, ())) for row in spots) for slot in slots}
        # Rows are found by the column that most of them have, and that tells them apart best.
        self.leaders = sorted(slots, key=lambda slot: (-found[slot], counts[slot], slot))
        self.options = [self._options(row) for row in spots]
        self.votes = self._votes()

    def _options(self, row: dict[Slot, list[Spot]]) -> list[dict[Slot, list[Spot]]]:
        """For each spot of the row's leading value, the other values' spots within reach, the leader first."""
        leader = next((slot for slot in self.leaders if row.get(slot)), None)
        if leader is None:
            return []
        return [
            {leader: [lead]}
            | {
                slot: [spot for spot in spots if abs(spot.row - lead.row) <= REACH + len(lead.tokens) // 2]
                for slot, spots in row.items()
                if slot != leader
            }
            for lead in row[leader]
        ]

    def _stances(self, slot: Slot, spot: Spot, lead: Spot) -> list[tuple[Slot, int, int, int]]:
        """How a cell stands to its row: whether above or below the leader, and where either of its edges is."""
        unit = ALIGNED * self.sheet.height
        edges = self.sheet.x0[spot.tokens[0]] / unit, self.sheet.x1[spot.tokens[-1]] / unit
        side = (spot.row > lead.row) - (spot.row < lead.row)
        return [(slot, side, end, int(edge + shift)) for end, edge in enumerate(edges) for shift in (-0.5, 0.5)]

    def _votes(self) -> dict[tuple[Slot, int, int, int], float]:
        votes: dict[tuple[Slot, int, int, int], float] = defaultdict(float)
        for options in self.options:
            best: dict[tuple[Slot, int, int, int], float] = defaultdict(float)
            for option in options:
                lead = next(iter(option.values()))[0]
                for slot, spots in option.items():
                    for spot in spots:
                        for stance in self._stances(slot, spot, lead):
                            best[stance] = max(best[stance], 1 / (1 + abs(spot.row - lead.row)))
            for stance, vote in best.items():
                votes[stance] += vote / len(self.options)
        return votes

    def _placed(self, option: dict[Slot, list[Spot]], taken: set[int]) -> tuple[float, Placing]:
        lead = next(iter(option.values()))[0]
        order = {slot: index for index, slot in enumerate(option)}
        scored = []
        for slot, spots in option.items():
            for spot in spots:
                vote = max(self.votes[stance] for stance in self._stances(slot, spot, lead))
                away = abs(spot.row - lead.row) + 0.3 * (spot.row < lead.row)
                # Of two equal values in a row, the later column takes the one on the right.
                rightward = 0.002 * order[slot] * self.sheet.x0[spot.tokens[0]]
                scored.append((spot.worth + vote - 0.3 * away**0.6 + rightward, slot, spot))
        placing: Placing = {}
        used, total = set(taken), 0.0
        for score, slot, spot in sorted(scored, key=lambda one: (one[2] is not lead, -one[0])):
            if slot not in placing and used.isdisjoint(spot.tokens):
                placing[slot], total = spot, total + score
                used.update(spot.tokens)
        return total, placing

    def placings(self) -> list[Placing]:
        shape = len(self.options), len(self.sheet.rows)
        worth, chosen = np.zeros(shape), {}
        for index, options in enumerate(self.options):
            for option in options:
                seat = next(iter(option.values()))[0].row
                # The small term keeps rows that are alike in the order of the page.
                score = 10 + self._placed(option, set())[0] - 0.001 * (seat / shape[1] - index / shape[0] + 1) ** 2
                if score > worth[index, seat]:
                    worth[index, seat], chosen[index, seat] = score, option
        seats = [seat for seat in zip(*linear_sum_assignment(worth, maximize=True), strict=True) if seat in chosen]
        placings: list[Placing] = [{} for _ in self.options]
        taken: set[int] = set()
        for seat in sorted(seats, key=lambda seat: -worth[seat] / len(chosen[seat])):
            placings[seat[0]] = self._placed(chosen[seat], taken)[1]
            taken.update(token for spot in placings[seat[0]].values() for token in spot.tokens)
        return placings
