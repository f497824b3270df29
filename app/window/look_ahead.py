"""Has the pictures at hand for her next stops, and the words and pictures for the next documents."""

from collections.abc import Sequence
from itertools import chain

from PySide6.QtCore import QTimer

from fieldmark.app.window.fields.crop import Crop
from fieldmark.app.window.pages.pictures import Pictures
from fieldmark.app.window.pages.view import PageView
from fieldmark.review.desk.desk import Desk
from fieldmark.review.desk.sheet import Sheet, Spot
from fieldmark.review.events import View

AFTER_OPENING = 100
"""Milliseconds. Each opening holds the work back, so that it never comes between a key and the page that it brings."""
MOST_STOPS = 8


class LookAhead:
    def __init__(self, desk: Desk, pictures: Pictures, pages: PageView, crop: Crop) -> None:
        self._desk, self._pictures, self._pages, self._crop = desk, pictures, pages, crop
        self._timer = QTimer(pages, singleShot=True)
        self._timer.timeout.connect(self._prepare)
        desk.opened.listen(lambda: self._timer.start(AFTER_OPENING))

    def again(self) -> None:
        """Call it when waiting documents have been read or predicted."""
        if not self._timer.isActive():
            self._timer.start(0)

    def _prepare(self) -> None:
        desk, views = self._desk, []
        here = None if desk.away else desk.sheet
        self._pictures.want("next stops", self._views_at(here, here.stops()[:MOST_STOPS]) if here else [])
        with desk.attempt():
            upcoming = [] if desk.away else desk.upcoming()
            for sheet in upcoming:
                sheet.prepare()
                views += self._views_at(sheet, [next(iter(sheet.stops()), None)])
            # A lesson that arrives just before she moves on may put the first stop anywhere.
            for sheet in upcoming[:1]:
                views += self._pages.tiles_at(sheet, sheet.spots[:MOST_STOPS])
        self._pictures.want("next documents", views)

    def _views_at(self, sheet: Sheet, spots: Sequence[Spot | None]) -> list[View]:
        crops = (self._crop.views(sheet, sheet.places(spot)) for spot in spots if spot)
        return [*self._pages.tiles_at(sheet, spots), *chain.from_iterable(crops)]
