"""The queue: which documents there are and where they stand, without loading any of them."""

import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple, get_args

from fieldmark.review.documents import search
from fieldmark.review.records import Entry, State
from fieldmark.review.storage.store import ConflictError, Store, listed

CHUNK = 4000
"""Documents that one query goes through. While it runs, no decision can be written."""
BEGINNING = 60
"""Documents that fill the list until the whole of a long one is made."""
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

_STANDING = """CASE state WHEN 'to review' THEN 0 WHEN 'unread' THEN 1 WHEN 'accepted' THEN 4 WHEN 'confirmed' THEN 5
               ELSE 2 END"""
"""As a number, which is quicker to copy. Halved, it gives those to review, those held up, and those that are done."""
_SORTED_BY = {
    "added": f"id, {_STANDING}, NULL, 0",
    "name": f"id, {_STANDING}, name, 0",
    "teaching": f"id, {_STANDING}, layout, novelty",
}
_ORDERS = {
    "added": ["SELECT id FROM found ORDER BY whole, first_page"],
    "name": ["SELECT id FROM found ORDER BY word COLLATE NOCASE, id"],
    # A layout's confirmed documents take its first places, so confirming one leaves the others' places as they were.
    "teaching": [
        f"""WITH layouts AS (
                SELECT word, sum(novelty) FILTER (WHERE standing = 0) AS unknown, sum(standing = 5) AS confirmed
                FROM found WHERE word IS NOT NULL GROUP BY word HAVING confirmed < {ROUNDS}),
            placed AS (
                SELECT *, confirmed + row_number() OVER (PARTITION BY word ORDER BY whole, first_page) AS place
                FROM found JOIN layouts USING (word) WHERE standing = 0)
            SELECT id FROM placed WHERE place <= {ROUNDS}
            ORDER BY place, novelty < {UNSEEN}, unknown DESC, whole, first_page""",
        "SELECT id FROM found ORDER BY standing / 2, whole, first_page",
    ],
}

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
    whole: bool = True


class Twin(NamedTuple):
    entry: Entry
    same_file: bool
    """Otherwise it has the same key fields."""


def gone() -> ConflictError:
    return ConflictError("That document has been removed from the project. Go on with another one.")


def _sorted(selection: Selection, chunks: Iterable[list[Any]], unwanted: Callable[[], bool] | None = None) -> Listing:
    """Sorts a copy of a few columns, so that the project file is not held meanwhile."""
    with closing(sqlite3.connect(":memory:")) as copy:
        copy.set_progress_handler(unwanted, 20_000)
        copy.execute("CREATE TABLE found (id INTEGER PRIMARY KEY, standing, word, novelty, whole, first_page)")
        for rows in chunks:
            copy.executemany("INSERT INTO found VALUES (?, ?, ?, ?, ?, ?)", rows)
        ids = {id: None for sql in _ORDERS[selection.order] for (id,) in copy.execute(sql)}
        waiting = frozenset(id for (id,) in copy.execute("SELECT id FROM found WHERE standing = 0"))
    return Listing(selection, list(ids), waiting)


class Queue:
    def __init__(self, store: Store) -> None:
        self._store = store

    def ids(self, selection: Selection = EVERYTHING) -> list[int]:
        return self.listing(selection).ids

    def listing(self, selection: Selection, unwanted: Callable[[], bool] | None = None) -> Listing:
        """Once it is `unwanted`, it breaks off with an `OperationalError`."""
        query, last = search.query(selection.search), self.last_id()
        if query:
            hits = self._hits(query, selection.search)
            chunks: Iterable[Sequence[int]] = (hits[first : first + CHUNK] for first in range(0, len(hits), CHUNK))
        else:
            chunks = (range(first, first + CHUNK) for first in range(1, last + 1, CHUNK))
        return _sorted(selection, self._found(selection, chunks), unwanted)

    def beginning(self, selection: Selection) -> Listing:
        """Some of the first documents that fit, in a time that does not grow with the project."""
        if query := search.query(selection.search, whole_words=True):
            ids = self._store.column("SELECT rowid FROM search WHERE search MATCH ? LIMIT ?", [query, BEGINNING])
        else:
            sql = "SELECT id FROM documents WHERE state = ? ORDER BY id LIMIT ?"
            states = selection.states or ("to review",)
            ids = [id for state in states for id in self._store.column(sql, [state, BEGINNING])]
        return replace(_sorted(selection, self._found(selection, [ids])), whole=False)

    def _found(self, selection: Selection, chunks: Iterable[Sequence[int]]) -> Iterator[list[Any]]:
        conditions = {
            "+state IN (SELECT value FROM json_each(:states))": selection.states,
            "+state != 'reference'": not selection.states,
            "doubts > 0": selection.doubtful,
            "failures > 0": selection.failing,
            f"{_DUPLICATE_OF} IS NOT NULL": selection.duplicate,
        }
        where = " AND ".join(condition for condition, wanted in conditions.items() if wanted)
        sql = f"SELECT {_SORTED_BY[selection.order]}, coalesce(whole_id, id), first_page FROM documents AS this"
        for ids in chunks:
            given: dict[str, object] = {"states": listed(selection.states)}
            if isinstance(ids, range):
                among, given = "id BETWEEN :low AND :high", given | {"low": ids[0], "high": ids[-1]}
            else:
                among, given = "id IN (SELECT value FROM json_each(:ids))", given | {"ids": listed(ids)}
            yield self._store.rows(f"{sql} WHERE {among} AND {where}", given)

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

    def names(self) -> dict[str, int]:
        return dict(self._store.rows("SELECT name, id FROM documents ORDER BY id"))

    def named(self, name: str) -> Entry | None:
        return next(iter(self._entries("name = ?", name)), None)

    def keyed(self, key: str) -> Entry | None:
        """The document that a `Document.key` stands for."""
        return next(iter(self._entries("id = ?", key.partition("-")[0])), None)

    def counts(self) -> Counter[State]:
        """Without the reference contracts."""
        return +Counter({state: self.count(state) for state in get_args(State) if state != "reference"})

    def count(self, state: State) -> int:
        return int(self._store.value("SELECT count(*) FROM documents WHERE state = ?", [state]))

    def count_references(self) -> int:
        return self.count("reference")

    def next_to_review(self, after: int | None, count: int = 1) -> list[int]:
        """The documents that follow, and then those from the start that were skipped."""
        sql = "SELECT id FROM documents WHERE state = 'to review' AND id {} ? ORDER BY id LIMIT ?"
        following = self._store.column(sql.format(">"), [after or 0, count])
        return following + self._store.column(sql.format("<"), [after or 0, count - len(following)])
