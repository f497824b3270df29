"""Finds imported rows on the page, all together, since the same count or price stands there many times."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from rapidfuzz import fuzz, process

from fieldmark.extraction.answers import Answer, Row, Value
from fieldmark.extraction.document import Document
from fieldmark.extraction.engines.tables.outline import Outline
from fieldmark.extraction.engines.tables.seating import Placing, Seating, Spot
from fieldmark.extraction.engines.tables.sheet import Reading, Sheet, is_free, runs_leftward
from fieldmark.extraction.fields import Field, Schema
from fieldmark.extraction.values import same
from fieldmark.extraction.values.characters import bare

LEAST_LIKENESS = 0.7
WRAP_REACH = 3
"""In printed rows: how far below its last line a text may go on."""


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
        placings = Seating(sheet, spots, list(columns)).placings()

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
                spot._replace(worth=spot.worth + 0.3 * self.captioned[name][spot.tokens[0]])
                for spot in sorted(spots, key=lambda spot: spot.row)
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
                worth = (0.5 if exact else 0.1) + 0.5 * whole + 0.001 * len(printed)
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
        tokens, read, way = [token], sheet.bares[token], -1 if runs_leftward(wanted) else 1
        while read != wanted:
            last, row = tokens[-1], int(sheet.row[tokens[-1]])
            onward = [other for other in range(last + way, last + 4 * way, way) if other in sheet.rows[row]]
            for below in sheet.rows[row + 1 : row + 1 + WRAP_REACH]:
                onward += sorted(below, key=lambda other: abs(sheet.x0[other] - sheet.x0[token]))[:3]
            onward = [other for other in onward if sheet.bares[other]]
            exact = [other for other in onward if wanted.startswith(read + sheet.bares[other])]
            step = min(
                exact,
                key=lambda other: (other != last + way or sheet.gap[other] > 3, -len(sheet.bares[other])),
                default=None,
            )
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
