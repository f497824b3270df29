"""What becomes of decisions when a document is split or documents are joined: values go with their pages."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise, takewhile

from fieldmark.extraction.answers import Answer
from fieldmark.extraction.fields import Schema
from fieldmark.extraction.geometry import Place
from fieldmark.review.decisions.settling import LOOKED_AT, same
from fieldmark.review.records import Settled, SettledTable, Standing

Decision = Settled | SettledTable
Rows = tuple[Mapping[str, Settled], ...]
TO_REVIEW = Standing("to review")
REFERENCE = Standing("reference")


@dataclass(frozen=True)
class Shelved:
    """A decision as it stood on a document that was joined to another. It comes back when they are split again."""

    name: str
    first: int
    end: int
    decision: Decision


@dataclass(frozen=True)
class Piece:
    """The pages of a document, and what people decided on it. Here all pages count from the start of the file."""

    first: int
    end: int
    standing: Standing = TO_REVIEW
    decisions: Mapping[str, Decision] = field(default_factory=dict)
    shelved: tuple[Shelved, ...] = ()


def moved(decision: Decision, by: int, within: range | None = None) -> Decision:
    """With `by` added to each page, and without the places that are not `within`."""

    def cell(settled: Settled) -> Settled:
        values = (
            replace(one, places=tuple(Place(p + by, box) for p, box in one.places if within is None or p in within))
            for one in settled.answer
        )
        return replace(settled, answer=tuple(values))

    if isinstance(decision, Settled):
        return cell(decision)
    rows = tuple({column: cell(settled) for column, settled in row.items()} for row in decision.rows)
    return replace(decision, rows=rows, below=())


def pages_of(decision: Decision) -> list[int]:
    cells = [decision] if isinstance(decision, Settled) else [one for row in decision.rows for one in row.values()]
    return [place.page for cell in cells for value in cell.answer for place in value.places]


def split(whole: Piece, starts: Sequence[int]) -> list[Piece]:
    """`starts` are the first pages of the second and later parts."""
    parts = [_part(whole, range(first, end)) for first, end in pairwise([whole.first, *starts, whole.end])]
    if whole.standing.state == "confirmed" and parts[0].decisions == whole.decisions:
        parts[0] = replace(parts[0], standing=whole.standing)
    return [replace(part, standing=REFERENCE) for part in parts] if whole.standing == REFERENCE else parts


def _part(whole: Piece, pages: range) -> Piece:
    decisions: dict[str, Decision] = {}
    for name, decision in whole.decisions.items():
        has_a_home = not pages_of(decision) and any(
            one.name == name and one.decision == decision for one in whole.shelved
        )
        share = _share(decision, pages, whole.first)
        if share is not None and not has_a_home:
            decisions[name] = moved(share, 0, pages)
    shelved = []
    for one in (one for one in whole.shelved if one.first in pages):
        fits = all(page in pages for page in pages_of(one.decision))
        # That something is absent from some pages says nothing about more of them.
        absent = isinstance(one.decision, Settled) and not one.decision.answer
        comes_back = fits and not (absent and pages != range(one.first, one.end))
        if not comes_back or decisions.setdefault(one.name, one.decision) != one.decision:
            shelved.append(one)
    return Piece(pages.start, pages.stop, TO_REVIEW, decisions, tuple(shelved))


def _share(decision: Decision, pages: range, first: int) -> Decision | None:
    """A value goes where it begins. One on no page stays with the first part, and such a row with the row above."""
    if isinstance(decision, Settled):
        mine = tuple(one for one in decision.answer if (one.places[0].page if one.places else first) in pages)
        return replace(decision, answer=mine) if mine or (first in pages and not decision.answer) else None
    homes = [first]
    for row in decision.rows:
        homes.append(min(pages_of(SettledTable((row,))), default=homes[-1]))
    rows = tuple(row for row, home in zip(decision.rows, homes[1:], strict=True) if home in pages)
    if not rows and (decision.rows or first not in pages):
        return None
    return replace(decision, rows=rows, whole=decision.whole or max(homes) >= pages.stop)


def join(parts: Sequence[Piece], schema: Schema) -> Piece:
    decisions: dict[str, Decision] = {}
    shelved = [one for part in parts for one in part.shelved]
    for name in dict.fromkeys(name for part in parts for name in part.decisions):
        given = [part.decisions.get(name) for part in parts]
        if any(isinstance(one, SettledTable) for one in given):
            joined, taken = _joined_table(given)
        else:
            joined, taken = _joined_field(given, many=name in schema.fields and schema.fields[name].many)
        if joined:
            decisions[name] = joined
        shelved += [
            Shelved(name, part.first, part.end, one)
            for index, (part, one) in enumerate(zip(parts, given, strict=True))
            if one and (index not in taken or not pages_of(one))
        ]
    standing = REFERENCE if all(part.standing == REFERENCE for part in parts) else TO_REVIEW
    return Piece(parts[0].first, parts[-1].end, standing, decisions, tuple(shelved))


def _joined_field(given: Sequence[Decision | None], many: bool) -> tuple[Decision | None, Sequence[int]]:
    """Gives the decision that stands, and the parts that it was taken from."""
    filled = {index: one for index, one in enumerate(given) if isinstance(one, Settled) and one.answer}
    if not filled:
        return given[0] if all(given) else None, ()
    best = min(filled, key=lambda index: filled[index].how not in LOOKED_AT)
    if not many:
        return filled[best], [best]
    answer: Answer = ()
    taken = []
    for index, one in filled.items():
        new = tuple(value for value in one.answer if not any(same((value,), (old,)) for old in answer))
        answer += new
        taken += [index] * (new == one.answer)
    return replace(filled[best], answer=answer), taken


def _joined_table(given: Sequence[Decision | None]) -> tuple[Decision | None, Sequence[int]]:
    """Settled rows are a table's first, so those of a later part can stand only after whole tables."""
    count = len(list(takewhile(lambda one: isinstance(one, SettledTable) and one.whole, given)))
    tables = [one for one in given[: count + 1] if isinstance(one, SettledTable)]
    rows: Rows = tuple(row for table in tables for row in table.rows)
    if not rows and count < len(given):
        return None, ()
    how = "fixed" if any(table.how == "fixed" for table in tables) else tables[0].how
    return SettledTable(rows, whole=count == len(given), how=how), range(len(tables))


def displaced(joined: Piece) -> list[Shelved]:
    """The values that gave way to another part's."""
    return [
        one
        for one in joined.shelved
        if isinstance(one.decision, Settled)
        and isinstance(stands := joined.decisions.get(one.name), Settled)
        and not {value.canonical for value in one.decision.answer} <= {value.canonical for value in stands.answer}
    ]
