"""The document on screen: what stands in each spot, how it is marked, and where Enter stops."""

import zlib
from collections.abc import Iterable
from itertools import chain
from typing import Literal, NamedTuple

from fieldmark.extraction import rules
from fieldmark.extraction.answers import SURE, Answer, Prediction, Value
from fieldmark.extraction.fields import Field, Schema
from fieldmark.extraction.geometry import Place
from fieldmark.review.decisions.doubts import trusted
from fieldmark.review.decisions.settling import LOOKED_AT
from fieldmark.review.desk.implied import implied
from fieldmark.review.desk.printed import Print
from fieldmark.review.records import FIELDS_CHANGED, Cell, Record, Settled

SPOT_CHECKS = 0.04
"""The share of sure fields that Enter stops on all the same, so that confidence is tested and not only trusted."""
MOST_PREPARED = 60

Mark = Literal["doubtful", "sure", "confirmed", "accepted", "failing"]
_WORST_FIRST: tuple[Mark, ...] = ("failing", "doubtful", "sure", "accepted", "confirmed")


class Spot(NamedTuple):
    """A field, or a table's cell. The row after a table's last is where a new row is begun."""

    name: str
    row: int = -1
    column: str = ""

    @property
    def in_table(self) -> bool:
        return self.row >= 0

    @property
    def key(self) -> str:
        return f"{self.name}/{self.row}/{self.column}" if self.in_table else self.name


def _passed_on_the_way(record: Record) -> set[Spot]:
    """An edit stores all rows above its own. In a table that was left unfinished, nobody has looked at those."""
    # Deleting the last row ends the table, though she has not been through it.
    in_hand = record.entry.state in ("to review", "set aside") and record.entry.note != FIELDS_CHANGED
    return {
        Spot(name, row, column)
        for name, table in record.tables.items()
        if not table.whole or (in_hand and table.how == "fixed")
        for row, cells in enumerate(table.rows)
        for column, cell in cells.items()
        if cell.how == "passed"
    }


class Sheet:
    def __init__(self, schema: Schema, record: Record, printed: Print) -> None:
        self.schema, self.printed, self.document = schema, printed, printed.document
        self.drafts = dict(record.drafts)
        self.overridden: set[tuple[str, Spot]] = set()
        """A rule's text with a spot that she has looked at while the rule failed."""
        self.owed = _passed_on_the_way(record)
        """Spots that are stored but still need a look, such as the cells beside one that she fixed."""
        self.update(record)

    def update(self, record: Record) -> None:
        self.record = record
        self.grids = {table: record.grid(table) for table in self.schema.tables}
        self._fields = record.cells()
        self.spots = [Spot(name) for name in self.schema.fields]
        for table, columns in self.schema.tables.items():
            self.spots += [Spot(table, row, column) for row in range(len(self.grids[table])) for column in columns]
            self.spots.append(self.end_of(table))
        self.failures = self.check()
        guesses = {name: cell for name, cell in self._fields.items() if isinstance(cell, Prediction)}
        doubtful = [
            name for name, field in self.schema.fields.items() if name in guesses and not trusted(field, guesses[name])
        ]
        seen = [name for name, cell in record.fields.items() if cell.how in LOOKED_AT]
        self.implied = {Spot(name): others for name, others in implied(self.schema, record.answers(), doubtful, seen)}
        """Doubtful fields that follow by a rule from others, on which Enter stops or has stopped."""

    def awaits_values(self, spot: Spot) -> bool:
        """Nothing stands here only because the document has no prediction yet."""
        return not (self.record.prediction or self.cell(spot) or self.field(spot).keyed)

    def check(self, spot: Spot | None = None, answer: Answer = ()) -> dict[Spot, list[rules.Failure]]:
        """The rules that fail at each spot, as things stand or with one answer changed."""
        fields, tables = self.record.answers(), {name: list(rows) for name, rows in self.record.rows().items()}
        if spot and not spot.in_table:
            fields[spot.name] = answer
        elif spot and not self.is_end(spot):
            tables[spot.name][spot.row] = {**tables[spot.name][spot.row], spot.column: answer}
        failing: dict[Spot, list[rules.Failure]] = {}
        for failure in rules.check(self.schema, fields, tables) if fields or tables else ():
            for where in (*map(Spot, failure.fields), *(Spot(*cell) for cell in failure.cells)):
                failing.setdefault(where, []).append(failure)
        return failing

    def end_of(self, table: str) -> Spot:
        return Spot(table, len(self.grids[table]), next(iter(self.schema.tables[table])))

    def is_end(self, spot: Spot) -> bool:
        return spot.in_table and spot.row >= len(self.grids[spot.name])

    def row_of(self, spot: Spot) -> list[Spot]:
        """The spots that one Enter confirms."""
        return [spot._replace(column=name) for name in self.schema.tables[spot.name]] if spot.in_table else [spot]

    def field(self, spot: Spot) -> Field:
        return self.schema.tables[spot.name][spot.column] if spot.in_table else self.schema.fields[spot.name]

    def cell(self, spot: Spot) -> Cell | None:
        if not spot.in_table:
            return self._fields.get(spot.name)
        return None if self.is_end(spot) else self.grids[spot.name][spot.row].get(spot.column)

    def answer(self, spot: Spot) -> Answer:
        cell = self.cell(spot)
        return cell.answer if cell else ()

    def places(self, spot: Spot) -> tuple[Place, ...]:
        return answer[-1].places if (answer := self.answer(spot)) else ()

    def places_to_show(self, spot: Spot | None) -> tuple[Place, ...]:
        """Where the page should be for a spot: at its value, else at the row above it or its likeliest reading."""
        near = [spot] if spot else self.spots
        if spot and spot.in_table:
            near += self.row_of(spot) + (self.row_of(spot._replace(row=spot.row - 1)) if spot.row else [])
        unchosen = (value.places for value in (self.readings(spot) if spot else ()))
        return next(filter(None, chain(map(self.places, near), unchosen)), ())

    def level(self, spot: Spot) -> Place | None:
        """Where on the page a cell is to be expected: with its row or, if that is empty, under the row above."""
        if not spot.in_table:
            return None
        for row in range(spot.row, -1, -1)[:2]:
            cells = sorted(self.row_of(spot._replace(row=row)), key=lambda cell: self.field(cell).type == "text")
            if places := next(filter(None, map(self.places, cells)), ()):
                return places[0] if row == spot.row else self.printed.under(places[-1])
        return None

    def prepare(self) -> None:
        """Looks up ahead of time what showing the sheet will ask about the print, which remembers it."""
        values = [value for spot in self.spots for value in self.answer(spot)][:MOST_PREPARED]
        for value in values + [value for stop in self.stops()[:1] for value in self.readings(stop)]:
            self.printed.sentence_places(value)
            for place in value.places:
                self.printed.label_words(place)

    def prediction(self, spot: Spot) -> Prediction | None:
        if isinstance(cell := self.cell(spot), Prediction):
            return cell
        return None if spot.in_table or not self.record.prediction else self.record.prediction.fields.get(spot.name)

    def readings(self, spot: Spot) -> list[Value]:
        """What stands in a spot, then all else that was thought of for it."""
        guess = self.prediction(spot)
        values: dict[str, Value] = {}
        for value in (*self.answer(spot), *((*guess.answer, *guess.others) if guess else ())):
            values.setdefault(value.canonical, value)
        return list(values.values())

    def mark(self, spot: Spot) -> Mark:
        cell = self.cell(spot)
        if spot in self.failures:
            return "failing"
        if self.is_end(spot):
            settled, guess = self.record.tables.get(spot.name), self.record.predicted_table(spot.name)
            if settled and settled.whole:
                return "accepted" if self.record.entry.state == "accepted" else "confirmed"
            followed = guess and (not settled or settled.agrees_with(guess))
            return "sure" if guess and followed and guess.confidence >= SURE else "doubtful"
        if isinstance(cell, Settled) and spot not in self.owed:
            return "accepted" if cell.how == "accepted" else "confirmed"
        field = self.field(spot)
        known = isinstance(cell, Prediction) and (spot in self.implied or trusted(field, cell))
        sure = known and spot not in self.owed
        return "sure" if sure else "doubtful"

    def table_mark(self, table: str) -> Mark:
        """The worst of its cells'."""
        return min((self.mark(spot) for spot in self.spots if spot.name == table), key=_WORST_FIRST.index)

    def spot_checked(self, spot: Spot) -> bool:
        """Drawn by a hash, so that leaving a document and coming back does not draw again."""
        if self.mark(spot) != "sure" or (spot.in_table and not self.is_end(spot)):
            return False
        draw = zlib.crc32(f"{self.record.entry.name}/{spot.name}".encode()) % 1000 / 1000
        return self.record.entry.sampled or draw < SPOT_CHECKS

    def override(self, spots: Iterable[Spot]) -> None:
        """Lets the rules that fail at the spots stand."""
        seen = {(failure.rule.text, spot) for spot in spots for failure in self.failures.get(spot, ())}
        self.overridden = self.overridden | seen

    def unheeded(self, spot: Spot) -> bool:
        """A rule fails here, and she has not yet let it stand."""
        return any((failure.rule.text, spot) not in self.overridden for failure in self.failures.get(spot, ()))

    def stops(self) -> list[Spot]:
        if self.record.entry.state in ("confirmed", "accepted"):
            return [spot for spot in self.spots if spot.key in self.drafts]
        return [
            spot
            for spot in self.spots
            if spot.key in self.drafts
            or self.unheeded(spot)
            or self.mark(spot) == "doubtful"
            or self.spot_checked(spot)
        ]
