"""Turning a page. Boxes are kept on the page as its file has it, so no turn and no new reading moves a decision."""

from fieldmark.extraction.document import Page
from fieldmark.review.documents.files import Files
from fieldmark.review.storage.packing import unpack_page
from fieldmark.review.storage.store import Store


class Turning:
    def __init__(self, store: Store) -> None:
        self._store = store

    def of(self, document: int) -> dict[int, int]:
        """For each page that a person has turned, its `Page.quarter_turns` as she would have it."""
        sql = """SELECT number - first_page, turns FROM documents JOIN pages USING (file_id)
                 WHERE id = ? AND number >= first_page AND number < first_page + page_count AND turns IS NOT NULL"""
        return dict(self._store.rows(sql, [document]))

    def turn(self, document: int, page: int, clockwise: int) -> None:
        """By quarter turns, from how it is shown now."""
        with self._store.writing():
            file, first = Files(self._store).of(document)
            if stored := self.page(file, first + page):
                sql = "UPDATE pages SET turns = ? WHERE file_id = ? AND number = ?"
                self._store.write(sql, [(stored[1] - clockwise) % 4, file, first + page])

    def page(self, file: int, number: int) -> tuple[Page, int] | None:
        """As it was read, and the quarter turns with which it is shown."""
        sql = "SELECT words, turns FROM pages WHERE file_id = ? AND number = ?"
        for words, turns in self._store.rows(sql, [file, number]):
            page = unpack_page(words)
            return page, page.quarter_turns if turns is None else turns
        return None
