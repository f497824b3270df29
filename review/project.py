"""A project: one file with the fields, the documents, the predictions and the decisions."""

import logging
import sqlite3
import uuid
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Self

from fieldmark.extraction.fields import Schema
from fieldmark.extraction.fields_file import check_schema
from fieldmark.review.batches import Batches
from fieldmark.review.decisions.decisions import Decisions
from fieldmark.review.decisions.history import History
from fieldmark.review.decisions.log import EDITION, Log
from fieldmark.review.decisions.predictions import Predictions
from fieldmark.review.decisions.rulings import Rulings
from fieldmark.review.decisions.splitting.splitting import Splitting
from fieldmark.review.documents import removal
from fieldmark.review.documents.documents import Documents
from fieldmark.review.documents.files import Files
from fieldmark.review.documents.lessons import Lessons
from fieldmark.review.documents.queue import Queue
from fieldmark.review.documents.turning import Turning
from fieldmark.review.lists.catalogue import Lists
from fieldmark.review.records import Record
from fieldmark.review.storage import backups
from fieldmark.review.storage.store import FORMAT, ConflictError, Settings, StorageError, Store

FIELDS_TO_MARK = "fields to mark"

logger = logging.getLogger(__name__)


class Project:
    """Any thread may use it."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.path = store.path
        self.settings = Settings(store)
        with store.reading():
            # Someone else's file is held to the rules for a fields file, since its tables' names become files' names.
            self.schema = check_schema(self.settings.get("fields"), store.path.name)
            self.edition = int(self.settings.get(EDITION, 0))
            self.lists = Lists(store, self.schema)
        self._log = Log(store, self.schema, self.edition)
        self.files = Files(store)
        self.documents = Documents(store)
        self.queue = Queue(store)
        self.lessons = Lessons(store)
        self.predictions = Predictions(self._log)
        self.decisions = Decisions(self._log)
        self.rulings = Rulings(store)
        self.history = History(self._log)
        self.splitting = Splitting(self._log)
        self.turning = Turning(store)
        self.batches = Batches(self._log)
        self._closed = False

    @classmethod
    def create(cls, path: Path, schema: Schema) -> Self:
        Store.create(path, {"id": uuid.uuid4().hex, "fields": schema.described()})
        return cls.open(path)

    @classmethod
    def open(cls, path: Path) -> Self:
        backups.refuse_in_place(path.absolute())
        store = Store(path.absolute())
        with ExitStack() as on_failure:
            on_failure.callback(store.close)
            try:
                store.check()
                if store.format < FORMAT:
                    backups.back_up(store.path, f"before-format-{FORMAT}")
                    store.migrate()
                project = cls(store)
            except (sqlite3.Error, ValueError, TypeError, AttributeError) as error:
                raise store.damaged() from error
            on_failure.pop_all()
        return project

    @property
    def has_fields(self) -> bool:
        return bool(self.schema.fields or self.schema.tables)

    @property
    def only_clauses(self) -> bool:
        """It has no fields, and none are waiting to be marked on its first document."""
        return not self.has_fields and not self.settings.get(FIELDS_TO_MARK)

    def outdated(self) -> bool:
        """The fields were changed since it was opened. It then refuses to give or change any record."""
        return self._log.outdated()

    def record(self, id: int) -> Record:
        return self._log.record(id)

    def records(self, ids: Iterable[int], *, predicted: bool = True) -> Iterator[Record]:
        """One at a time, less any that were removed meanwhile."""
        for id in ids:
            with suppress(ConflictError):
                yield self._log.record(id, predicted=predicted)

    def remove(self, id: int) -> None:
        """Overwrites a document's bytes, words and decisions, here and in the backups, and deletes its models."""
        removal.remove(self.store, id)

    def back_up(self) -> None:
        """Writes today's backup, if anything was decided since the last one."""
        latest = self.history.latest_step()
        if latest is not None and latest != self.settings.get("backed up"):
            backups.back_up_today(self.path, uuid.UUID(self.settings.get("id")).hex[:8])
            self.settings.set("backed up", latest)

    def close(self) -> None:
        if self._closed:
            return
        self._closed = True
        try:
            self.back_up()
            removal.scrub(self.store)
        except StorageError as error:
            logger.warning("%s", error)
        finally:
            self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
