"""The queue: which documents there are and where they stand, without loading any of them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from fieldmark.review import search
from fieldmark.review.records import Entry, State
from fieldmark.review.store import ConflictError, Store, listed

_ENTRIES = """
SELECT id, name, state, note, page_count, doubts, failures, sampled,
       coalesce(
           (SELECT min(id) FROM documents
            WHERE file_id = this.file_id AND first_page = this.first_page AND id < this.id),
           (SELECT id FROM documents WHERE identity = this.identity AND id != this.id
            AND (id < this.id OR state IN ('accepted', 'confirmed') AND this.state NOT IN ('accepted', 'confirmed'))
            ORDER BY id LIMIT 1))
FROM documents AS this
"""

_ORDERS = {
    "added": "id",
    "name": "name COLLATE NOCASE, id",
    # One document of each layout comes before a second of any, since the first teaches most of what the second would.
    "teaching": """doubts IS NULL, row_number() OVER (PARTITION BY coalesce(layout, id) ORDER BY novelty DESC, id),
                   novelty DESC, id""",
}


@dataclass(frozen=True)
class Selection:
    states: tuple[State, ...] = ()
    """Any state, when empty."""
    doubtful: bool = False
    failing: bool = False
    search: str = ""
    order: Literal["added", "name", "teaching"] = "added"


EVERYTHING = Selection()


def gone() -> ConflictError:
    return ConflictError("That document has been removed from the project. Go on with another one.")


class Queue:
    def __init__(self, store: Store) -> None:
        self._store = store

    def ids(self, selection: Selection = EVERYTHING) -> list[int]:
        conditions = {
            "state IN (SELECT value FROM json_each(:states))": selection.states,
            "doubts > 0": selection.doubtful,
            "failures > 0": selection.failing,
            "id IN (SELECT rowid FROM search WHERE search MATCH :query)": selection.search.strip(),
        }
        where = " AND ".join(condition for condition, wanted in conditions.items() if wanted) or "1"
        return self._store.column(
            f"SELECT id FROM documents WHERE {where} ORDER BY {_ORDERS[selection.order]}",
            {"states": listed(selection.states), "query": search.query(selection.search)},
        )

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
        return Counter(dict(self._store.rows("SELECT state, count(*) FROM documents GROUP BY state")))

    def next_to_review(self, after: int | None, count: int = 1) -> list[int]:
        """The documents that follow, and then those from the start that were skipped."""
        sql = "SELECT id FROM documents WHERE state = 'to review' AND id {} ? ORDER BY id LIMIT ?"
        following = self._store.column(sql.format(">"), [after or 0, count])
        return following + self._store.column(sql.format("<"), [after or 0, count - len(following)])
