"""The full-text index: one row for each document."""

import re
import unicodedata

from fieldmark.review.store import Store

_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
"""Thai, Japanese, Chinese and Korean, where a word may start at any character."""


def _searchable(text: str) -> str:
    return _UNSPACED.sub(r" \g<0> ", unicodedata.normalize("NFKC", text.replace("\0", " ")))


def query(typed: str) -> str:
    """Asks for every typed word, or a word that starts so. Nothing typed is taken as FTS5's own syntax."""
    phrases = (_searchable(word).replace('"', '""') for word in typed.split())
    return " ".join(f'"{phrase}"*' for phrase in phrases)


def index(store: Store, document: int, text: str) -> None:
    store.write("INSERT OR REPLACE INTO search (rowid, text) VALUES (?, ?)", [document, _searchable(text)])


def purge(store: Store, document: int) -> None:
    store.write("DELETE FROM search WHERE rowid = ?", [document])
    # FTS5 only notes a deletion, and keeps the words until its segments are merged.
    store.write("INSERT INTO search (search) VALUES ('optimize')")
