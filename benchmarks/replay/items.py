"""What she does with line items. On a row she reads the row, and on the line marked + she counts the rows."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from rapidfuzz import fuzz

from fieldmark.app.window.workbench import Workbench
from fieldmark.review.desk import picking
from fieldmark.review.desk.dividing import divide
from fieldmark.review.desk.sheet import Sheet, Spot
from replay.eyes import Eyes
from replay.fixes import Way
from replay.hands import CLICK, DRAG, Hands
from replay.truth import Cells, is_right, letters

Mend = Callable[[Spot, tuple[str, ...], list[range] | None], Way | None]
RECOGNISED = 0.75
"""A shown row stands for a true one if they share about one cell."""
MOST_STEPS_A_CELL = 4


class Items:
    def __init__(
        self, bench: Workbench, hands: Hands, eyes: Eyes, sheet: Sheet, name: str, true: list[Cells], mend: Mend
    ) -> None:
        self._bench, self._hands, self._eyes, self._sheet = bench, hands, eyes, sheet
        self._name, self._true, self._mend = name, true, mend
        self._columns = sheet.schema.tables[name]
        self._read: set[int] = set()
        """The true rows on which she has stood."""
        self._hopeless: set[tuple[int, str]] = set()
        self._added: Counter[int] = Counter()
        self._steps_left = MOST_STEPS_A_CELL * len(self._columns) * (len(true) + len(sheet.grids[name]) + 1)

    def next_step(self) -> Way | None:
        """None when she is elsewhere and has seen nothing wrong here, or is here and has lost patience."""
        spot, pairs = self._bench.desk.spot, self._pairs()
        here = spot if spot and spot.name == self._name else None
        self._steps_left -= bool(here)
        if self._steps_left < 0:
            return None
        if here and here.row in pairs:
            self._read.add(pairs[here.row])
        for row in sorted(row for row in pairs if pairs[row] in self._read):
            if way := self._fix_row(row, pairs[row]):
                return way
        if not here:
            return None
        surplus = [row for row in range(len(self._sheet.grids[self._name])) if row not in pairs]
        missing = [n for n in range(len(self._true)) if n not in pairs.values() and self._added[n] < 2]
        if here.row in surplus:
            return self._key("Shift+F5", "deleting a row")
        if self._sheet.is_end(here) and surplus:
            return self._move(here._replace(row=surplus[-1]))
        if self._sheet.is_end(here) and missing and (way := self._add(here, missing[0])):
            return way
        stops = {stop.row for stop in self._sheet.stops() if stop.name == self._name} - {here.row}
        end = self._sheet.end_of(self._name).row
        fine = (
            not (surplus or missing) if row == end else row in pairs and not self._wrong(row, pairs[row])
            for row in stops
        )
        return self._key("Shift+Return" if stops and all(fine) else "Return", "confirming")

    def _key(self, keys: str, name: str) -> Way:
        return Way(1, name, partial(self._hands.press, keys))

    def _likeness(self, row: int, true: int) -> float:
        total = 0.0
        for name, column in self._columns.items():
            answer, wanted = self._sheet.answer(Spot(self._name, row, name)), self._true[true][name]
            if answer and wanted and column.type == "text":
                texts = letters(answer[0].canonical), letters(wanted[0])
                total += 1.5 * ((fuzz.ratio(*texts) + fuzz.partial_ratio(*texts)) / 200) ** 2
            elif answer and wanted and is_right(column, answer, wanted):
                total += 0.4 if column.type == "number" else 0.8
        return total

    def _pairs(self) -> dict[int, int]:
        """The true row that each shown row stands for."""
        rows, pairs = range(len(self._sheet.grids[self._name])), {}
        ranked = ((-self._likeness(row, n), abs(row - n), row, n) for row in rows for n in range(len(self._true)))
        for unlikeness, _, row, true in sorted(ranked):
            whole = -unlikeness >= RECOGNISED or (unlikeness and self._added[true])
            if whole and row not in pairs and true not in pairs.values():
                pairs[row] = true
        return pairs

    def _wrong(self, row: int, true: int) -> list[Spot]:
        cells = (Spot(self._name, row, name) for name in self._columns if (true, name) not in self._hopeless)
        sheet = self._sheet
        return [
            cell for cell in cells if not is_right(sheet.field(cell), sheet.answer(cell), self._true[true][cell.column])
        ]

    def _fix_row(self, row: int, true: int) -> Way | None:
        """The last stop would confirm the document, so a wrong cell that is no stop goes before it."""
        here, stops, wrong = self._bench.desk.spot, self._sheet.stops(), self._wrong(row, true)
        last = len(stops) == 1
        for cell in sorted(wrong, key=lambda cell: (last and cell in stops, cell != here)):
            if cell != here:
                return self._move(cell)
            wanted = self._true[true][cell.column] or ()
            if way := self._mend(cell, wanted, self._prints(true, row).get(cell.column, [])):
                return way
            self._hopeless.add((true, cell.column))
        return None

    def _prints(self, true: int, row: int) -> dict[str, list[range]]:
        """Where each of a true row's values is printed: nearest to the row, and not in another one."""
        eyes, sheet = self._eyes, self._sheet
        cells = [spot for spot in sheet.spots if spot.name == self._name]
        taken = {
            w
            for cell in cells
            if cell.row != row
            for place in sheet.places(cell)
            for w in eyes.printed.words_under(place)
        }
        level = [eyes.middle(place).y() for cell in cells if cell.row == row for place in sheet.places(cell)][:1]
        prints = {}
        for name, wanted in sorted(self._true[true].items(), key=lambda item: self._columns[item[0]].type != "text"):
            runs = eyes.prints_of(self._columns[name], wanted[0]) if wanted else []
            runs.sort(key=lambda run: (abs(eyes.point(run[0]).y() - level[0]) // 8 if level else 0, run[0] in taken))
            if runs:
                prints[name], level = runs[:1], level or [eyes.point(runs[0][0]).y()]
                taken.update(runs[0])
        return prints

    def _add(self, end: Spot, true: int) -> Way | None:
        """One stroke across the row if that fills in three cells or more, else its first cell."""
        self._added[true] += 1
        self._read.add(true)
        eyes, wanted, prints = self._eyes, self._true[true], self._prints(true, end.row)
        words = sorted((word for [run] in prints.values() for word in run), key=lambda word: eyes.point(word).x())
        if (
            words
            and (screens := self._hands.screens_to(*(ends := (eyes.point(words[0]), eyes.point(words[-1])))))
            is not None
        ):
            cells = divide(eyes.printed, self._columns, picking.words_between(eyes.printed, words[0], words[-1]))
            gain = sum(1 if is_right(self._columns[name], cells[name], wanted[name]) else -1 for name in cells)
            if len(cells) > 1 and CLICK * gain >= DRAG + abs(screens):
                return Way(DRAG + abs(screens), "marking a row", partial(self._hands.drag, *ends))
        first = next((name for name in self._columns if wanted[name]), end.column)
        if end.column != first:
            self._added[true] -= 1
            return self._move(end._replace(column=first))
        return self._mend(end, wanted[first] or (), prints.get(first, []))

    def _move(self, cell: Spot) -> Way:
        here, hands, names = self._bench.desk.spot, self._hands, list(self._columns)
        assert self._bench.grid
        grid = self._bench.grid.table
        point = grid.visualRect(grid.model().index(cell.row, names.index(cell.column))).center()
        in_view = self._bench.grid.rows.table == self._name and grid.viewport().rect().contains(point)
        click = Way(CLICK, "moving", partial(hands.click, grid.viewport(), point))
        if not here or here.name != self._name:
            return click if in_view else self._key("Tab", "moving")
        down, right = cell.row - here.row, names.index(cell.column) - names.index(here.column)

        def arrows() -> None:
            hands.press("Down" if down > 0 else "Up", abs(down))
            hands.press("Right" if right > 0 else "Left", abs(right))

        return click if in_view and abs(down) + abs(right) > CLICK else Way(abs(down) + abs(right), "moving", arrows)
