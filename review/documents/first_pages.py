"""Where new documents seem to begin inside one, going also by the first pages of the project's other documents."""

from functools import lru_cache

from fieldmark.extraction.document import Document
from fieldmark.extraction.splitting.leaf import Leaf
from fieldmark.extraction.splitting.proposals import Proposal, propose
from fieldmark.review.storage.packing import unpack_page
from fieldmark.review.storage.store import Store

KNOWN = 30
"""So many of the latest confirmed documents, and as many of those to review, show what first pages look like."""


class FirstPages:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._leaf = lru_cache(4 * KNOWN)(self._load)

    def proposed(self, id: int, document: Document) -> list[Proposal]:
        sql = """SELECT file_id, first_page FROM documents INDEXED BY documents_by_state
                 WHERE state = ? AND id != ? ORDER BY id DESC LIMIT ?"""
        others = (row for state in ("confirmed", "to review") for row in self._store.rows(sql, [state, id, KNOWN]))
        return propose(document.pages, [leaf for place in others for leaf in self._leaf(*place)])

    def _load(self, file: int, number: int) -> list[Leaf]:
        sql = "SELECT words FROM pages WHERE file_id = ? AND number = ?"
        return [Leaf(unpack_page(words)) for words in self._store.column(sql, [file, number])]
