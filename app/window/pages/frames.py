"""Where pages lie on screen. This is the one place in which a page's boxes become pixels."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from statistics import median

from PySide6.QtCore import QPoint, QPointF, QRectF, QSize, QSizeF
from PySide6.QtGui import QTransform

from fieldmark.extraction.document import Document, Page
from fieldmark.extraction.geometry import Box, Place, around, upright
from fieldmark.review.events import View

MARGIN = 14
TILE = 1024
LARGEST_TEXT = 20
"""A narrow receipt is widened only until its words are this many pixels high."""
MEASURED = 10
"""Later pages are sized like the one of these that has the smallest print, so that their words can stay packed."""
BLANK_TOP = 0.15
"""A document opens with at most this share of the window above its first print."""
SLIP, SLIP_TEXT = 0.6, 17
"""Print that takes less of its page's width is a slip on a scanner's glass. It is enlarged to words of this height."""


def aspect(page: Page) -> float:
    """Height over width, with the text upright."""
    return page.width / page.height if page.quarter_turns % 2 else page.height / page.width


def slant(page: Page) -> float:
    """Degrees by which a skewed scan's lines still slope down to the right, once it is upright."""
    return page.angle - 90 * round(page.angle / 90)


def line_height(width: float, height: float, degrees: float) -> float:
    """Of the sloping line in a box, which is taller than its line by its width times the slope."""
    return max(height - width * math.tan(math.radians(abs(degrees))), height / 4)


def text_height(page: Page) -> float:
    """Of a usual word, as a share of the upright page's width."""
    sample = page.words[:: len(page.words) // 15 + 1]
    boxes = [upright(word.box, page.quarter_turns) for word in sample]
    # On a page that she has turned sideways, a word's height runs across.
    heights = [min(box.height * aspect(page), box.width) for box in boxes]
    return max(median(heights), 1e-3) if heights else 1e-3


class Frame:
    """A page, turned upright, at a size and a position."""

    def __init__(self, number: int, page: Page, corner: QPointF, width: float, ratio: float) -> None:
        self.number, self.page = number, page
        # Whole device pixels, so that the picture is never resampled.
        width = max(1, round(width * ratio)) / ratio
        left, top = round(corner.x() * ratio) / ratio, round(corner.y() * ratio) / ratio
        self.rect = QRectF(left, top, width, max(1, round(width * aspect(page) * ratio)) / ratio)
        self._ratio = ratio

    def moved(self, by: QPointF) -> "Frame":
        return Frame(self.number, self.page, self.rect.topLeft() + by, self.rect.width(), self._ratio)

    @property
    def _size(self) -> QSizeF:
        return self.rect.size().transposed() if self.page.quarter_turns % 2 else self.rect.size()

    @property
    def pixels(self) -> QSize:
        """The size of the page's picture, which is not turned."""
        return (self._size * self._ratio).toSize()

    @cached_property
    def to_screen(self) -> QTransform:
        turned = QTransform().translate(self.rect.center().x(), self.rect.center().y())
        turned.rotate(-90 * self.page.quarter_turns)
        return turned.scale(self._size.width(), self._size.height()).translate(-0.5, -0.5)

    @cached_property
    def _to_page(self) -> QTransform:
        return self.to_screen.inverted()[0]

    def rect_of(self, box: Box) -> QRectF:
        return self.to_screen.mapRect(QRectF(box.x0, box.y0, box.width, box.height))

    def box_of(self, area: QRectF) -> Box:
        inside = self._to_page.mapRect(area)
        return Box(
            *(min(1.0, max(0.0, edge)) for edge in (inside.left(), inside.top(), inside.right(), inside.bottom()))
        )

    def point_of(self, point: QPointF) -> QPointF:
        return self._to_page.map(point)

    def view(self, document: int, area: QRectF, step: int = 1) -> list[View]:
        """The pictures that cover an area: one that just fits it or, with a step, squares of that many pixels."""
        box, width, height = self.box_of(area), self.pixels.width(), self.pixels.height()

        def cuts(low: float, high: float, size: int) -> list[tuple[float, float]]:
            if step == 1:
                return [(round(low * size) / size, round(high * size) / size)]
            starts = range(int(low * size) // step * step, round(high * size), step)
            return [(start / size, min(size, start + step) / size) for start in starts]

        return [
            View(document, self.number, width, Box(x0, y0, x1, y1))
            for y0, y1 in cuts(box.y0, box.y1, height)
            for x0, x1 in cuts(box.x0, box.x1, width)
        ]


class Stack:
    """A document's pages, one below the other."""

    def __init__(self, document: Document, window: QSize, zoom: float, ratio: float) -> None:
        self.window = window
        room = max(100, window.width() - 2 * MARGIN)
        heights = [text_height(page) for page in document.pages[:MEASURED]]
        heights += [min(heights, default=0)] * (len(document.pages) - len(heights))
        widths = [min(room, LARGEST_TEXT / height) * zoom for height in heights]
        first = document.pages[0] if document.pages else None
        ink = upright(around(word.box for word in first.words), first.quarter_turns) if first and first.words else None
        slip = ink if ink and len(widths) == 1 and ink.width < SLIP else None
        if slip:
            widths = [max(widths[0], min(SLIP * room / slip.width, SLIP_TEXT / heights[0]) * zoom)]
        self.width = max(window.width(), round(max(widths, default=0)) + 2 * MARGIN)
        self.frames: list[Frame] = []
        top = float(MARGIN)
        for number, (page, width) in enumerate(zip(document.pages, widths, strict=True)):
            self.frames.append(Frame(number, page, QPointF((self.width - width) / 2, top), width, ratio))
            top = self.frames[-1].rect.bottom() + MARGIN
        self.height = round(top)
        left = self.width * slip.centre[0] - window.width() / 2 if slip else 0
        blank = self.frames[0].rect.height() * ink.y0 - BLANK_TOP * window.height() if ink else 0
        self.home = self._within(round(left), round(blank))
        """Where the scroll position starts."""
        self._all_in_view = bool(slip and slip.width * widths[0] <= room)

    def _within(self, x: int, y: int) -> QPoint:
        width, height = self.window.width(), self.window.height()
        return QPoint(max(0, min(x, self.width - width)), max(0, min(y, self.height - height)))

    def room_for_chips(self, frame: Frame) -> QRectF:
        """Nobody scrolls sideways over the empty glass beside a slip."""
        left, width = (self.home.x(), self.window.width()) if self._all_in_view else (0, self.width)
        return QRectF(left, frame.rect.top(), width, frame.rect.height())

    def frame_at(self, y: float) -> Frame:
        return self.frames[max(0, bisect_right(self.frames, y, key=lambda frame: frame.rect.top()) - 1)]

    def frames_in(self, area: QRectF) -> list[Frame]:
        near = self.frames[self.frame_at(area.top()).number : self.frame_at(area.bottom()).number + 1]
        return [frame for frame in near if frame.rect.intersects(area)]

    def rect_of(self, place: Place) -> QRectF:
        return self.frames[place.page].rect_of(place.box)

    def tiles(self, document: int, area: QRectF) -> list[View]:
        return [view for frame in self.frames_in(area) for view in frame.view(document, area, TILE)]

    def scroll_to(self, places: Sequence[Place], now: QPoint) -> QPoint:
        """The scroll position that shows the places. The page stays still if they are well in view already."""
        target = QRectF()
        for place in places:
            if place.page == places[0].page:
                target |= self.rect_of(place)
        x, y, width, height = now.x(), now.y(), self.window.width(), self.window.height()
        if places and not y + height * 0.06 <= target.top() <= target.bottom() <= y + height * 0.9:
            y = round(min(target.top() - MARGIN, target.center().y() - height * 0.42))
        if places and not x <= target.left() <= target.right() <= x + width:
            x = round(min(target.left() - MARGIN, target.center().x() - width / 2))
        return self._within(x, y)
