"""A project's lists, and what they say about a document's values."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from fieldmark.extraction.answers import Answer, Value
from fieldmark.extraction.document import Document, Span
from fieldmark.extraction.fields import Schema
from fieldmark.extraction.values import conventions, find, parse_typed, same
from fieldmark.review.storage.store import Store

if TYPE_CHECKING:
    from fieldmark.review.lists.listing import Listing, Match


class Link(NamedTuple):
    fills: Mapping[str, str]
    """The heading that each other field is filled from."""
    listing: "Listing"


class Lists:
    """A list is loaded when it is first needed. They change only along with the fields."""

    def __init__(self, store: Store, schema: Schema) -> None:
        self._store, self._schema = store, schema
        self._loaded: dict[str, Listing] = {}
        self.fills: dict[str, dict[str, str]] = {
            name: {other: heading for other, heading in json.loads(fills).items() if other in schema.fields}
            for name, fills in store.rows("SELECT name, fills FROM lists")
            if name in schema.fields
        }
        """By the name of each field that has a list."""

    def listing(self, name: str) -> "Listing":
        from fieldmark.review.lists.listing import Listing

        if name not in self._loaded:
            try:
                listing = Listing(**json.loads(self._store.value("SELECT listing FROM lists WHERE name = ?", [name])))
            except (ValueError, TypeError) as error:
                raise self._store.damaged() from error
            listing.prepare()
            self._loaded[name] = listing
        return self._loaded[name]

    def load(self) -> None:
        for name in self.fills:
            self.listing(name)

    def __getstate__(self) -> dict[str, object]:
        """They travel to a worker whole, and without the project."""
        self.load()
        return {**vars(self), "_store": None}

    def replace_all(self, links: Mapping[str, Link]) -> bool:
        """Says whether anything has changed."""
        rows = [(name, json.dumps(link.fills), _packed(link.listing)) for name, link in sorted(links.items())]
        with self._store.writing():
            if rows == self._store.rows("SELECT name, fills, listing FROM lists ORDER BY name"):
                return False
            self._store.write("DELETE FROM lists")
            for row in rows:
                self._store.write("INSERT INTO lists VALUES (?, ?, ?)", row)
        return True

    def match(self, name: str, text: str) -> "Match | None":
        """A code has to be right in every character."""
        return self.listing(name).match(text, slips=self._schema.fields[name].type == "text")

    def going_with(self, name: str, answer: Answer, document: Document) -> dict[str, list[Value]]:
        """For each field that the list fills, the values that it has for this answer."""
        listing = self.listing(name)
        entry = listing.exactly(answer[0].canonical) if answer else None
        return {
            other: list(self._values(other, listing, heading, entry, document)) if entry else []
            for other, heading in self.fills[name].items()
        }

    def _values(self, name: str, listing: "Listing", heading: str, entry: str, document: Document) -> Iterator[Value]:
        """Each with its place, where it is printed too."""
        field, locale = self._schema.fields[name], self._schema.locale
        habits = listing.habits(heading, locale)
        for canonical in filter(None, (parse_typed(field, text, habits) for text in listing.beside(entry, heading))):
            value = Value(canonical, source="list")
            found = () if field.keyed else find(field, document.text, conventions(locale, document.text))
            spans = [Span(hit.start, hit.end) for hit in found if same(field, hit.canonical, canonical)]
            if (
                field.type == "text"
                and not field.keyed
                and (at := document.text.replace("\n", " ").find(canonical)) >= 0
            ):
                spans = [Span(at, at + len(canonical))]
            yield replace(value, printed=document.printed(spans[:1]), places=document.places(spans[:1]))


def _packed(listing: "Listing") -> str:
    keys = ("file", "heading", "columns", "keys", "cores")
    return json.dumps({key: getattr(listing, key) for key in keys}, separators=(",", ":"))
