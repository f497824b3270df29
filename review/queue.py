"""The queue: which documents there are and where they stand, without loading any of them."""

import sqlite3
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from fieldmark.review import search
from fieldmark.review.records import Entry, State
from fieldmark.review.store import ConflictError, Store, listed

CHUNK = 4000
"""Documents that one query goes through. While it runs, no decision can be written."""
ROUNDS = 2
"""So many documents of a layout teach most of what it has to teach."""
UNSEEN = 0.6
"""From this novelty on, no confirmed document has the layout."""

_DUPLICATE_OF = """coalesce(
    (SELECT min(id) FROM documents WHERE file_id = this.file_id AND first_page = this.first_page
     AND (id < this.id OR id > this.id AND state IN ('accepted', 'confirmed')
                          AND this.state NOT IN ('accepted', 'confirmed'))),
    (SELECT id FROM documents WHERE identity = this.identity AND id != this.id
     AND (id < this.id OR state IN ('accepted', 'confirmed') AND this.state NOT IN ('accepted', 'confirmed'))
     ORDER BY id LIMIT 1))"""
_ENTRIES = (
    f"SELECT id, name, state, note, page_count, doubts, failures, sampled, {_DUPLICATE_OF} FROM documents AS this"
)

_SORTED_BY = "id, name, state, layout, novelty, coalesce(whole_id, id) AS whole, first_page"
_ORDERS = {
    "added": "SELECT id FROM found ORDER BY whole, first_page",
    "name": "SELECT id FROM found ORDER BY name COLLATE NOCASE, id",
    # A layout's confirmed documents take its first places, so confirming one leaves the others' places as they were.
    "teaching": f"""
        WITH placed AS (
            SELECT *, sum(novelty) FILTER (WHERE state = 'to review') OVER (PARTITION BY layout) AS unknown,
                   row_number() OVER (PARTITION BY layout ORDER BY state != 'confirmed', whole, first_page) AS place
            FROM found WHERE layout IS NOT NULL AND state IN ('to review', 'confirmed'))
        SELECT id FROM placed WHERE state = 'to review' AND place <= {ROUNDS}
        ORDER BY place, novelty < {UNSEEN}, unknown DESC, whole, first_page""",
}
_REST = """SELECT id FROM found ORDER BY CASE state WHEN 'to review' THEN 0 WHEN 'unread' THEN 0 WHEN 'accepted' THEN 2
           WHEN 'confirmed' THEN 2 ELSE 1 END, whole, first_page"""
"""After those that teach: the others to review, then those that are held up, then those that are done."""

Order = Literal["added", "name", "teaching"]


@dataclass(frozen=True)
class Selection:
    states: tuple[State, ...] = ()
    """When empty, any state but that of a reference contract."""
    doubtful: bool = False
    failing: bool = False
    duplicate: bool = False
    search: str = ""
    order: Order = "added"


EVERYTHING = Selection()


@dataclass(frozen=True)
class Listing:
    selection: Selection
    ids: list[int]
    waiting: frozenset[int]
    """Those of them that are to review."""


class Twin(NamedTuple):
    entry: Entry
    same_file: bool
    """Otherwise it has the same key fields."""


def gone() -> ConflictError:
    return ConflictError("That document has been removed from the project. Go on with another one.")


class Queue:
    def __init__(self, store: Store) -> None:
        self._store = store

    def ids(self, selection: Selection = EVERYTHING) -> list[int]:
        return self.listing(selection).ids

    def listing(self, selection: Selection) -> Listing:
        """Sorts a copy of a few columns, so that the project file is not held meanwhile."""
        with closing(sqlite3.connect(":memory:")) as copy:
            copy.execute("CREATE TABLE found (id INTEGER PRIMARY KEY, name, state, layout, novelty, whole, first_page)")
            for rows in self._found(selection):
                copy.executemany("INSERT INTO found VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
            queries = [_ORDERS[selection.order], *[_REST] * (selection.order == "teaching")]
            ids = {id: None for sql in queries for (id,) in copy.execute(sql)}
            waiting = frozenset(id for (id,) in copy.execute("SELECT id FROM found WHERE state = 'to review'"))
        return Listing(selection, list(ids), waiting)

    def _found(self, selection: Selection) -> Iterator[list[Any]]:
        conditions = {
            "id BETWEEN :low AND :high": True,
            "+state IN (SELECT value FROM json_each(:states))": selection.states,
            "+state != 'reference'": not selection.states,
            "doubts > 0": selection.doubtful,
            "failures > 0": selection.failing,
            f"{_DUPLICATE_OF} IS NOT NULL": selection.duplicate,
            "+id IN (SELECT value FROM json_each(:hits))": (query := search.query(selection.search)),
        }
        where = " AND ".join(condition for condition, wanted in conditions.items() if wanted)
        hits = self._hits(query, selection.search) if query else []
        for low in range(1, self.last_id() + 1, CHUNK):
            some = hits[bisect_left(hits, low) : bisect_left(hits, low + CHUNK)]
            given = {"low": low, "high": low + CHUNK - 1, "states": listed(selection.states), "hits": listed(some)}
            if some or not query:
                yield self._store.rows(f"SELECT {_SORTED_BY} FROM documents AS this WHERE {where}", given)

    def _hits(self, query: str, typed: str) -> list[int]:
        """A document enters the index when it is read. Until then it is found by its name."""
        not_read = self._store.rows("SELECT id, name FROM documents WHERE state IN ('unread', 'locked', 'unreadable')")
        words = typed.casefold().split()
        named = (id for id, name in not_read if all(word in name.casefold() for word in words))
        return sorted({*named, *self._store.column("SELECT rowid FROM search WHERE search MATCH ?", [query])})

    def last_id(self) -> int:
        """There are no more documents than this, and it takes no counting."""
        return int(self._store.value("SELECT coalesce(max(id), 0) FROM documents"))

    def twins(self, id: int, most: int) -> list[Twin]:
        """The documents that are likely the same as this one, whichever came first. Finished ones lead."""
        same_file = "other.file_id = this.file_id AND other.first_page = this.first_page"
        found = dict(
            self._store.rows(
                f"""SELECT other.id, {same_file} FROM documents AS this JOIN documents AS other
                    ON other.identity = this.identity OR {same_file} WHERE this.id = ? AND other.id != this.id
                    ORDER BY other.state NOT IN ('accepted', 'confirmed'), other.id LIMIT ?""",
                [id, most],
            )
        )
        return [Twin(entry, bool(found[entry.id])) for entry in self.entries(list(found))]

    def _entries(self, where: str, parameter: object) -> list[Entry]:
        return [
            Entry(id, name, state, note, pages, doubts, failures, bool(sampled), duplicate)
            for id, name, state, note, pages, doubts, failures, sampled, duplicate in self._store.rows(
                f"{_ENTRIES} WHERE {where}", [parameter]
            )
        ]

    def entries(self, ids: Sequence[int]) -> list[Entry]:
        """In the order asked for, less any that have been removed."""
        found = {entry.id: entry for entry in self._entries("id IN (SELECT value FROM json_each(?))", listed(ids))}
        return [found[id] for id in ids if id in found]

    def entry(self, id: int) -> Entry:
        for entry in self._entries("id = ?", id):
            return entry
        raise gone()

    def named(self, name: str) -> Entry | None:
        return next(iter(self._entries("name = ?", name)), None)

    def keyed(self, key: str) -> Entry | None:
        """The document that a `Document.key` stands for."""
        return next(iter(self._entries("id = ?", key.partition("-")[0])), None)

    def counts(self) -> Counter[State]:
        """Without the reference contracts."""
        sql = "SELECT state, count(*) FROM documents WHERE state != 'reference' GROUP BY state"
        return Counter(dict(self._store.rows(sql)))

    def count_references(self) -> int:
        return int(self._store.value("SELECT count(*) FROM documents WHERE state = 'reference'"))

    def next_to_review(self, after: int | None, count: int = 1) -> list[int]:
        """The documents that follow, and then those from the start that were skipped."""
        sql = "SELECT id FROM documents WHERE state = 'to review' AND id {} ? ORDER BY id LIMIT ?"
        following = self._store.column(sql.format(">"), [after or 0, count])
        return following + self._store.column(sql.format("<"), [after or 0, count - len(following)])
