"""Splitting a document at pages, and joining its parts again. Each is one step, which can be undone."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from fieldmark.extraction.errors import FieldmarkError
from fieldmark.review.decisions.log import KINDS, Log
from fieldmark.review.decisions.rulings import Rulings
from fieldmark.review.decisions.splitting import pieces
from fieldmark.review.decisions.splitting.names import named_part, part_name
from fieldmark.review.decisions.splitting.pieces import Piece, Shelved
from fieldmark.review.documents import search
from fieldmark.review.documents.documents import Documents
from fieldmark.review.documents.files import Files
from fieldmark.review.records import READ, Decided, Record, Settled, SettledTable, Standing
from fieldmark.review.storage.packing import pack, unpack
from fieldmark.review.storage.store import ConflictError, listed

_NEW_PART = """INSERT INTO documents (name, file_name, file_id, added_at, state, whole_id)
               SELECT '', file_name, file_id, added_at, 'to review', coalesce(whole_id, id)
               FROM documents WHERE id = ?"""


class SplittingError(FieldmarkError):
    """The pages cannot be split or joined in that way."""


@dataclass(frozen=True)
class _Recut:
    before: tuple[Piece, ...]
    after: tuple[Piece, ...]


class Splitting:
    """The first part is still the document that it was, with its history. The others come and go."""

    def __init__(self, log: Log) -> None:
        self._log, self._store = log, log.store

    def split(self, document: int, starts: Iterable[int]) -> list[int]:
        """`starts` are the pages, counted from the document's first, at which new ones begin. Gives all parts."""
        with self._store.writing():
            whole, wanted = self._piece(document), sorted(set(starts))
            if not wanted or not 0 < wanted[0] <= wanted[-1] < whole.end - whole.first:
                raise SplittingError("A new document can begin on any page but the first. Go to that page, and split.")
            return self._step("split", [document], pieces.split(whole, [whole.first + start for start in wanted]))

    def join(self, documents: Sequence[int]) -> list[Shelved]:
        """Takes neighbouring parts in their order, and gives the values that had to give way."""
        with self._store.writing():
            if not documents[1:] or any(self.before(b) != a for a, b in pairwise(documents)):
                raise SplittingError("Only parts of one file that follow each other can be joined.")
            joined = pieces.join([self._piece(document) for document in documents], self._log.schema)
            self._step("join", documents, [joined])
            return pieces.displaced(joined)

    def parts(self, document: int) -> list[int]:
        """All that were split from the same document, in the order of their pages."""
        sql = """SELECT id FROM documents WHERE whole_name = (SELECT whole_name FROM documents WHERE id = ?)
                 ORDER BY first_page"""
        return self._store.column(sql, [document]) or [document]

    def before(self, document: int) -> int | None:
        """The part that ends where this one begins."""
        sql = """SELECT other.id FROM documents AS this JOIN documents AS other USING (whole_name)
                 WHERE this.id = ? AND other.first_page + other.page_count = this.first_page"""
        part: int | None = self._store.value(sql, [document])
        return part

    def split_as_named(self, names: Iterable[str]) -> list[str]:
        """Splits the untouched documents whose parts a spreadsheet names, and gives their names."""
        cuts: dict[str, dict[str, range]] = defaultdict(dict)
        for name in names:
            if (part := named_part(name)) and not self._store.rows("SELECT 1 FROM documents WHERE name = ?", [name]):
                cuts[part[0]][name] = part[1]
        sql = """SELECT id, page_count FROM documents
                 WHERE name = ? AND whole_name IS NULL AND state = 'to review' AND revision = 0"""
        done = []
        for whole, named in cuts.items():
            for document, total in self._store.rows(sql, [whole]):
                ranges = [pages for name, pages in named.items() if pages and part_name(whole, pages, total) == name]
                edges = {edge for pages in ranges for edge in (pages.start, pages.stop)}
                apart = not any(pages.start < edge < pages.stop for pages in ranges for edge in edges)
                if apart and all(0 <= edge <= total for edge in edges) and (starts := edges - {0, total}):
                    with self._store.writing():
                        self._lay_out("split", [document], pieces.split(self._piece(document), sorted(starts)))
                    done.append(whole)
        return done

    def reverse(self, step: int, document: int, *, redo: bool) -> bool:
        """Puts all as it was before the step, or after it. Says no if the parts have been changed since."""
        recut = unpack(_Recut, self._store.value("SELECT pieces FROM recuts WHERE step_id = ?", [step]))
        start, end = (recut.before, recut.after) if redo else (recut.after, recut.before)
        parts = [id for id in self.parts(document) if start[0].first <= Files(self._store).of(id)[1] < start[-1].end]
        if tuple(map(self._piece, parts)) != start or self._gone_out(parts[1:]):
            # Earlier steps would bring back values on pages that it no longer has.
            self._log.steps.forbid_undo_on(document)
            return False
        self._lay_out("redo" if redo else "undo", parts, end)
        return True

    def _piece(self, document: int) -> Piece:
        """With the decisions on fields that the project no longer has, and without what the machine accepted."""
        entry = self._log.record(document, predicted=False).entry
        if entry.state not in READ:
            raise ConflictError(f"{entry.name} has not been read. Split or join it when it has.")
        _, first = Files(self._store).of(document)
        decided = self._decided(document).items()
        shelved = self._store.rows("SELECT name, value FROM shelved WHERE document_id = ? ORDER BY rowid", [document])
        return Piece(
            first,
            first + entry.pages,
            pieces.TO_REVIEW if entry.state == "accepted" else Standing(entry.state, entry.note),
            {name: pieces.moved(one, first) for name, one in decided if one.how != "accepted"},
            tuple(replace(unpack(Shelved, value), name=name) for name, value in shelved),
        )

    def _decided(self, document: int) -> dict[str, Settled | SettledTable]:
        sql = "SELECT kind, answers.name, after FROM answers JOIN decisions ON id = decision_id WHERE document_id = ?"
        decided = {name: unpack(KINDS[kind], after) for kind, name, after in self._store.rows(sql, [document])}
        return {name: one for name, one in decided.items() if not isinstance(one, Standing)}

    def _gone_out(self, documents: Sequence[int]) -> list[str]:
        sql = """SELECT name FROM documents WHERE id IN (SELECT value FROM json_each(?))
                 AND EXISTS (SELECT 1 FROM exported WHERE document_id = documents.id)"""
        return self._store.column(sql, [listed(documents)])

    def _step(self, action: str, documents: Sequence[int], after: Sequence[Piece]) -> list[int]:
        for name in self._gone_out(documents[1:]):
            raise SplittingError(
                f"{name} has gone out in an export, and would be posted twice if it were joined to another document. "
                "Leave it as it is, or remove it."
            )
        recut = _Recut(tuple(map(self._piece, documents)), tuple(after))
        step = self._log.steps.add(documents[0], action)
        self._store.write("INSERT INTO recuts VALUES (?, ?)", [step, pack(recut)])
        self._log.steps.allow_undo(step)
        return self._lay_out(action, documents, after)

    def _lay_out(self, action: str, documents: Sequence[int], after: Sequence[Piece]) -> list[int]:
        first, *others = documents
        for other in others:
            self._dissolve(other, into=first)
        [(whole, total)] = self._store.rows(
            """SELECT coalesce(whole_name, name), files.page_count
               FROM documents JOIN files ON files.id = file_id WHERE documents.id = ?""",
            [first],
        )
        parts: list[int] = []
        for piece in after:
            pages = range(piece.first, piece.end)
            parts.append(self._store.write(_NEW_PART, [first]) if parts else first)
            self._store.write(
                """UPDATE documents SET name = '', first_page = ?, page_count = ?, whole_name = ?,
                   revision = revision + (id = ?) WHERE id = ?""",
                [pages.start, len(pages), whole if len(pages) < total else None, first, parts[-1]],
            )
            name = Files(self._store).free_name(part_name(whole, pages, total))
            self._store.write("UPDATE documents SET name = ? WHERE id = ?", [name, parts[-1]])
            Documents(self._store).renew(parts[-1])
            self._settle(action, parts[-1], piece)
        Rulings(self._store).follow_pages(parts)
        return parts

    def _dissolve(self, document: int, into: int) -> None:
        """Its history goes on as that of the document that it is joined to, and so does what she has typed."""
        self._log.steps.forbid_undo_on(document)
        for table in ("steps", "rulings"):
            self._store.write(f"UPDATE {table} SET document_id = ? WHERE document_id = ?", [into, document])
        sql = "UPDATE OR IGNORE drafts SET document_id = ? WHERE document_id = ? AND key NOT LIKE '%/%'"
        self._store.write(sql, [into, document])
        self._store.write("DELETE FROM documents WHERE id = ?", [document])
        search.forget(self._store, document)

    def _settle(self, action: str, document: int, piece: Piece) -> None:
        record, decided = self._log.record(document), self._decided(document)
        fields = {name: one for name, one in decided.items() if isinstance(one, Settled)}
        tables = {name: one for name, one in decided.items() if isinstance(one, SettledTable)}
        changes: dict[str | None, Decided | None] = dict.fromkeys(decided)
        changes.update((name, pieces.moved(one, -piece.first)) for name, one in piece.decisions.items())
        changes[None] = piece.standing
        if not self._log.append(Record(record.entry, record.revision, None, fields, tables), action, changes):
            self._log.tally(record)
        for id, rows in self._store.rows("SELECT id, decided FROM withheld WHERE document_id = ?", [document]):
            if max(pieces.pages_of(unpack(SettledTable, rows)), default=0) >= piece.end - piece.first:
                self._store.write("DELETE FROM withheld WHERE id = ?", [id])
        self._store.write("DELETE FROM shelved WHERE document_id = ?", [document])
        for one in piece.shelved:
            self._store.write("INSERT INTO shelved VALUES (?, ?, ?)", [document, one.name, pack(one)])
