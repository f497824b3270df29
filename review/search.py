"""The full-text index: one row for each document, with its name and its words."""

import re
import unicodedata

from fieldmark.review.store import Store

_WORD_START = re.compile(r"(?=[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af])|(?<=\D)(?=\d)|(?<=\d)(?=\D)")
"""In Thai, Japanese, Chinese and Korean a word may start at any character, and 412 is to be found in scan412.pdf."""


def _searchable(text: str) -> str:
    return _WORD_START.sub(" ", unicodedata.normalize("NFKC", text.replace("\0", " ")))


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
