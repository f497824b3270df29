"""What her keys do to line items."""

from collections.abc import Sequence
from typing import Literal

from fieldmark.extraction.answers import Answer, Row
from fieldmark.extraction.geometry import Place, upright
from fieldmark.review.decisions.table_edits import Grid
from fieldmark.review.desk.desk import Desk
from fieldmark.review.desk.reasons import shown
from fieldmark.review.desk.sheet import Sheet, Spot
from fieldmark.review.desk.storing import next_stop, store
from fieldmark.review.events import RowsFollowed
from fieldmark.review.records import SettledTable
from fieldmark.review.translation import _

Reshaping = Literal["add", "delete", "split", "merge"]


def _grid(sheet: Sheet, table: str) -> Grid:
    return Grid(sheet.record, table, sheet.schema.tables[table])


def _edit(
    desk: Desk, table: str, edited: SettledTable, seen: Sequence[Spot], owed: Sequence[Spot] = (), stay: bool = False
) -> None:
    """Stores a table, and has the rows below found anew if the edit was not foreseen."""
    sheet = desk.sheet
    store(desk, seen, tables={table: edited}, owed=[spot for spot in owed if spot not in seen], stay=stay)
    if sheet and desk.sheet is sheet and not edited.whole and not any(spot.name == table for spot in sheet.owed):
        guess = sheet.record.predicted_table(table)
        if not (guess and edited.agrees_with(guess)):
            desk.background.follow_rows(sheet.record, table)


def _unchecked(sheet: Sheet, spot: Spot) -> list[Spot]:
    """The doubtful cells that an edit at a spot settles along with it, as it does all rows down to its own."""
    cells = (other for other in sheet.spots if other.name == spot.name and other.row <= spot.row)
    return [cell for cell in cells if not sheet.is_end(cell) and sheet.mark(cell) == "doubtful"]


def set_cell(desk: Desk, answer: Answer, *, stay: bool = False) -> None:
    sheet, spot = desk.sheet, desk.spot
    if not (sheet and spot):
        return
    if sheet.is_end(spot) and not answer:
        confirm_table(desk)
        return
    if sheet.is_end(spot) and (cell := _put_between(desk, {spot.column: answer})):
        desk.go_to(cell if stay else next_stop(sheet, cell))
        return
    owed = _unchecked(sheet, spot) + (sheet.row_of(spot) if sheet.is_end(spot) else [])
    _edit(desk, spot.name, _grid(sheet, spot.name).set_cell(spot.row, spot.column, answer), [spot], owed, stay)


def add_row(desk: Desk, cells: Row) -> None:
    """A row that she has marked on the page in one stroke. She stays on it, to see how it was divided."""
    sheet, spot = desk.sheet, desk.spot
    if sheet and spot and (cell := _put_between(desk, cells, seen=True)):
        desk.go_to(cell)
    elif sheet and spot:
        edited = _grid(sheet, spot.name).insert_row(spot.row, cells)
        _edit(desk, spot.name, edited, sheet.row_of(spot), _unchecked(sheet, spot), stay=True)


def _put_between(desk: Desk, cells: Row, *, seen: bool = False) -> Spot | None:
    """A new row that is printed above others goes in among them, unless text typed in those would lose its row."""
    sheet, end = desk.sheet, desk.spot
    places = [place for answer in cells.values() for value in answer for place in value.places]
    if not (sheet and end and places) or any(key.startswith(f"{end.name}/") for key in sheet.drafts.keys() - {end.key}):
        return None

    def depth(place: Place) -> tuple[int, float]:
        return place.page, upright(place.box, sheet.document.pages[place.page].quarter_turns).centre[1]

    def below(row: int) -> bool:
        tops = [depth(place) for cell in sheet.row_of(end._replace(row=row)) for place in sheet.places(cell)]
        return bool(tops) and min(tops) > max(map(depth, places))

    at = next(filter(below, range(end.row)), None)
    if at is None:
        return None
    cell = end._replace(row=at)
    owed = [other for other in _unchecked(sheet, cell) if other.row < at]
    owed += [] if seen else [other for other in sheet.row_of(cell) if other != cell]
    moved = {other for other in sheet.owed if other.name == end.name and other.row >= at}
    sheet.owed -= moved
    desk.set_draft(end, "")
    owed += [other._replace(row=other.row + 1) for other in moved]
    _edit(desk, end.name, _grid(sheet, end.name).insert_row(at, cells), [], owed, stay=True)
    return cell


def confirm_row(desk: Desk) -> None:
    sheet, spot = desk.sheet, desk.spot
    if sheet and spot and sheet.is_end(spot):
        edited = _grid(sheet, spot.name).check_all()
        _edit(desk, spot.name, edited, [sheet.end_of(spot.name)], _unchecked(sheet, spot))
    elif sheet and spot:
        edited = _grid(sheet, spot.name).check_row(spot.row)
        _edit(desk, spot.name, edited, sheet.row_of(spot), _unchecked(sheet, spot))


def confirm_table(desk: Desk) -> None:
    """All rows are right as they are shown, and none is missing."""
    sheet, typing = desk.sheet, desk.typing
    if not (sheet and typing and typing.spot.in_table) or typing.answer is None:
        return
    table = typing.spot.name
    if typing.touched and (typing.answer or not sheet.is_end(typing.spot)):
        set_cell(desk, typing.answer, stay=True)
    _edit(desk, table, _grid(sheet, table).check_all(), [spot for spot in sheet.spots if spot.name == table])


def reshape(desk: Desk, how: Reshaping) -> None:
    """Adds a row below hers, or deletes, splits or merges hers."""
    sheet, spot = desk.sheet, desk.spot
    if not (sheet and spot and spot.in_table) or sheet.is_end(spot):
        return
    grid, below = _grid(sheet, spot.name), sheet.end_of(spot.name)._replace(row=spot.row + 1)
    if how == "merge" and sheet.is_end(below):
        desk.say(_("There is no row below to merge with."))
        return
    edited = {
        "add": lambda: grid.insert_row(below.row),
        "delete": lambda: grid.delete_row(spot.row),
        "split": lambda: grid.split_row(spot.row, sheet.document),
        "merge": lambda: grid.merge_rows(spot.row, sheet.document),
    }[how]()
    # Rows from hers down are renumbered, so what was noted about them by number no longer holds.
    moved = [other for other in sheet.spots if other.name == spot.name and other.row >= spot.row]
    owed = [cell for cell in _unchecked(sheet, spot) if cell.row < spot.row]
    # Her own row and the one that takes a deleted row's place are stored too, without her having confirmed them.
    shift = len(edited.rows) + len(edited.below) - len(sheet.grids[spot.name])
    gone = {"delete": [spot.row], "merge": [spot.row, below.row]}.get(how, [])
    for cell in _unchecked(sheet, sheet.end_of(spot.name)):
        row = cell.row + shift * (cell.row > spot.row)
        if cell.row >= spot.row and cell.row not in gone and row < len(edited.rows):
            owed.append(cell._replace(row=row))
    owed += sheet.row_of(below) if shift > 0 else []
    sheet.owed -= set(moved)
    for other in moved:
        desk.set_draft(other, "")
    _edit(desk, spot.name, edited, [], owed, stay=True)
    if how == "add":
        desk.go_to(below)


def move(desk: Desk, rows: int = 0, columns: int = 0) -> None:
    sheet, spot = desk.sheet, desk.spot
    if sheet and spot and spot.in_table:
        names = list(sheet.schema.tables[spot.name])
        column = names[max(0, min(len(names) - 1, names.index(spot.column) + columns))]
        desk.go_to(Spot(spot.name, max(0, spot.row + rows), column))


def _texts(sheet: Sheet, table: str) -> list[list[str]]:
    return [[shown(cell.answer) for cell in row.values()] for row in sheet.grids[table]]


def rows_followed(desk: Desk, event: RowsFollowed) -> None:
    sheet, typing = desk.sheet, desk.typing
    if not sheet or sheet.record.entry.id != event.document:
        return
    settled = sheet.record.tables.get(event.table)
    if not settled or settled.whole:
        return
    if not settled.agrees_with(event.prediction) or sheet.record.revision != event.revision:
        desk.background.follow_rows(sheet.record, event.table)
        return
    below = typing and typing.spot.name == event.table and typing.spot.row >= len(settled.rows)
    if typing and typing.touched and below:
        return  # The rows must not shift under what she is typing.
    # The news may come when she has gone on. She is fetched back only if a row down to hers has changed.
    end = typing.spot.row + 1 if typing else 0
    before = _texts(sheet, event.table)[:end]
    sheet.update(sheet.record.with_table(event.table, event.prediction))
    if below and before != _texts(sheet, event.table)[:end]:
        desk.go_to(next_stop(sheet, sheet.end_of(event.table)._replace(row=len(settled.rows))))
    else:
        desk.changed.send()
