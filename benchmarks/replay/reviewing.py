"""What she does with one document: she looks where Enter stops, and nowhere else."""

from collections import Counter

from fieldmark.app.window.workbench import Workbench
from fieldmark.review.desk.sheet import Sheet, Spot
from replay.eyes import Eyes
from replay.fixes import Fix, Way
from replay.hands import CLICK, Hands
from replay.items import Items
from replay.truth import Values, Wanted, alike, is_right

MOST_TRIES = 3
"""A value that will not go in, such as a true value that is no date, is left as it is."""


class Review:
    def __init__(self, bench: Workbench, hands: Hands, sheet: Sheet, true: Values) -> None:
        self._bench, self._hands, self._sheet, self._true = bench, hands, sheet, true
        self._eyes = Eyes(bench, sheet)
        self._tries: Counter[tuple[Spot, Wanted]] = Counter()
        self._tables = {
            name: Items(bench, hands, self._eyes, sheet, name, rows, self._mend)
            for name, rows in true.tables.items()
            if rows is not None
        }

    def next_step(self) -> tuple[str, Way]:
        """With the name of the field or table that it is spent on."""
        spot = self._bench.desk.spot
        for name, items in self._tables.items():
            if way := items.next_step():
                return name, way
        if not spot:
            return "", self._key("Return", "confirming the document")
        if spot.in_table:
            return spot.name, self._key("Shift+Return", "confirming")
        wanted, field = self._true.fields[spot.name], self._sheet.field(spot)
        if not is_right(field, self._sheet.answer(spot), wanted) and (way := self._mend(spot, wanted or (), None)):
            return spot.name, way
        return spot.name, self._key("Return", "confirming")

    def _key(self, keys: str, name: str) -> Way:
        return Way(1, name, lambda: self._hands.press(keys))

    def _mend(self, spot: Spot, wanted: tuple[str, ...], prints: list[range] | None) -> Way | None:
        """For the spot that she is on. In a table, `prints` keeps her to the row."""
        field, shown = self._sheet.field(spot), [value.canonical for value in self._sheet.answer(spot)]
        self._tries[spot, wanted] += 1
        if self._tries[spot, wanted] > MOST_TRIES * max(1, len(wanted)) + len(shown):
            return None
        if not wanted:
            return self._key("F4", "absent")
        surplus = [n for n, text in enumerate(shown) if not any(alike(field, [text], [one]) for one in wanted)]
        if field.many and surplus:
            return self._key("Backspace", "absent") if surplus[-1] == len(shown) - 1 else self._removal(surplus[-1])
        missing = next(one for one in wanted if not any(alike(field, [text], [one]) for text in shown))
        if prints is None:
            prints = self._eyes.prints_of(field, missing)
        return Fix(self._bench.desk, self._hands, self._eyes, spot, missing, prints).cheapest()

    def _removal(self, index: int) -> Way:
        values = self._bench.fields.card.values
        point = values.visualItemRect(values.item(index)).center()
        return Way(CLICK, "absent", lambda: self._hands.click(values.viewport(), point))
