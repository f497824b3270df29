"""Keeps predictions, and lets the machine accept a document where the project has opted in."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import replace

from fieldmark.extraction.answers import Extraction
from fieldmark.extraction.splitting.proposals import propose
from fieldmark.review.decisions.log import Log
from fieldmark.review.decisions.settling import all_settled
from fieldmark.review.decisions.steps import ACCEPTING
from fieldmark.review.documents.documents import Documents
from fieldmark.review.documents.queue import Queue
from fieldmark.review.records import Decided, Entry, Record, Standing
from fieldmark.review.storage.packing import pack
from fieldmark.review.storage.store import Settings, listed

ACCEPT = "accept"
"""The setting that lets the machine accept documents."""
SAMPLE_ONE_IN = 10


class Predictions:
    def __init__(self, log: Log) -> None:
        self._log = log
        self._store = log.store
        self._settings = Settings(log.store)
        self.on_screen: int | None = None
        """The document that keeps the prediction it has, and is not accepted."""

    def editions(self, ids: Iterable[int]) -> dict[int, int]:
        """Taken before predicting, they tell `keep` which documents were split, joined or read again meanwhile."""
        sql = "SELECT id, edition FROM documents WHERE id IN (SELECT value FROM json_each(?))"
        return dict(self._store.rows(sql, [listed(ids)]))

    def keep(self, extractions: Mapping[int, Extraction], lesson: int, editions: Mapping[int, int] = {}) -> list[int]:
        """Gives the documents that took their prediction: those that are still to review."""
        with self._store.writing():
            unchanged = [id for id, now in self.editions(extractions).items() if editions.get(id, now) == now]
            kept = [
                entry.id
                for entry in Queue(self._store).entries([id for id in extractions if id in unchanged])
                if entry.state == "to review" and (entry.id != self.on_screen or entry.doubts is None)
            ]
            for id in kept:
                self._keep(id, extractions[id], lesson)
            return kept

    def _keep(self, id: int, extraction: Extraction, lesson: int) -> None:
        self._store.write("INSERT OR REPLACE INTO predictions VALUES (?, ?)", [id, pack(extraction)])
        self._store.write(
            "UPDATE documents SET predicted = ?, novelty = ?, layout = ? WHERE id = ?",
            [lesson, float(extraction.novelty), extraction.layout, id],
        )
        record = replace(self._log.record(id, predicted=False), prediction=extraction)
        sure = self._log.tally(record) == (0, 0)
        if record.revision:
            return  # A person has had a hand in it, and finishes it too.
        acceptable = sure and bool(self._settings.get(ACCEPT)) and self._ordinary(record)
        sampled = acceptable and self._drawn(id)
        self._store.write("UPDATE documents SET sampled = ? WHERE id = ?", [sampled, id])
        if acceptable and not sampled:
            changes: dict[str | None, Decided] = {None: Standing("accepted")}
            changes.update(all_settled(self._log.schema, record, "accepted").items())
            self._log.append(record, ACCEPTING, changes)

    def _ordinary(self, record: Record) -> bool:
        """A second copy could be paid twice, and a page on which nothing was found may be no invoice at all."""
        found = any(record.answers().values()) or any(record.rows().values())
        entry = Queue(self._store).entry(record.entry.id)
        plain = found and entry.duplicate_of is None and not record.drafts and entry.id != self.on_screen
        return plain and not self._may_hide_more(entry)

    def _may_hide_more(self, entry: Entry) -> bool:
        """Values on an illegible page, or all but one of several documents, would never be posted."""
        pages = Documents(self._store).words(entry.id).pages
        return any(page.illegible for page in pages) or (entry.pages > 1 and bool(propose(pages)))

    def _drawn(self, id: int) -> bool:
        """Each document has one lot, so that predicting it again gives it no second chance to slip through."""
        lot = int.from_bytes(hashlib.sha256(f"{self._settings.get('id')} {id}".encode()).digest())
        sql = "SELECT 1 FROM documents INDEXED BY documents_sampled WHERE sampled AND id != ? LIMIT 1"
        return lot % SAMPLE_ONE_IN == 0 or not self._store.rows(sql, [id])
