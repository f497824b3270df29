"""Pictures of pages: asked for from the background, kept within a budget, and painted."""

from collections import OrderedDict
from collections.abc import Sequence
from typing import Literal, get_args

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from fieldmark.app.window.pages.frames import Frame
from fieldmark.extraction.geometry import Box
from fieldmark.review.background.background import Background
from fieldmark.review.desk.notice import Notice
from fieldmark.review.events import NotRendered, Rendered, View

BUDGET = 50_000_000
"""Bytes. What is on screen or soon will be is kept even beyond it."""

Need = Literal[
    "spread", "pages", "crop", "screenful", "its page", "next stops", "next documents", "next screenful", "nearby"
]
URGENCY: tuple[Need, ...] = get_args(Need)


class Pictures:
    def __init__(self, background: Background) -> None:
        self._background = background
        self._images: OrderedDict[View, QImage] = OrderedDict()
        self._wanted: dict[Need, Sequence[View]] = dict.fromkeys(URGENCY, ())
        self._asked: list[View] = []
        self.problems: dict[int, NotRendered] = {}
        """By document."""
        self.arrived: Notice[[int]] = Notice()
        """A picture of this document has come, or the reason why none will."""

    def want(self, need: Need, views: Sequence[View]) -> None:
        self._wanted[need] = views
        wanted = dict.fromkeys(view for need in URGENCY for view in self._wanted[need])
        missing = [view for view in wanted if view not in self._images and view.document not in self.problems]
        if missing != self._asked:
            self._asked = missing
            self._background.render(missing)

    def has(self, *needs: Need) -> bool:
        return all(self.holds(self._wanted[need]) for need in needs)

    def holds(self, views: Sequence[View]) -> bool:
        return all(view in self._images for view in views)

    def try_again(self, document: int) -> None:
        self.problems.pop(document, None)
        self._asked = []

    def forget(self, document: int) -> None:
        self._images = OrderedDict(item for item in self._images.items() if item[0].document != document)

    def clear(self) -> None:
        self._images.clear()

    def hear(self, event: Rendered | NotRendered) -> None:
        if isinstance(event, NotRendered) and event.view not in self._asked:
            return  # It may date from before she gave the password.
        self._asked = [view for view in self._asked if view != event.view]
        if isinstance(event, NotRendered):
            self.problems[event.view.document] = event
        else:
            picture = event.picture
            image = QImage(picture.samples, picture.width, picture.height, picture.stride, QImage.Format.Format_RGB888)
            self._images[event.view] = image.convertToFormat(QImage.Format.Format_RGB32)
            self._trim()
        self.arrived.send(event.view.document)

    def _trim(self) -> None:
        wanted = {view for views in self._wanted.values() for view in views}
        size = sum(image.sizeInBytes() for image in self._images.values())
        for view in [view for view in self._images if view not in wanted]:
            if size <= BUDGET:
                break
            size -= self._images.pop(view).sizeInBytes()

    def paint(self, painter: QPainter, frame: Frame, views: Sequence[View]) -> None:
        """Until the sharp pictures come, those of any other size stand in for them."""
        painter.fillRect(frame.rect, Qt.GlobalColor.white)
        sharp = [view for view in views if view in self._images]
        stand_ins = []
        if len(sharp) < len(views):
            page = (views[0].document, frame.number)
            stand_ins = [view for view in self._images if (view.document, view.page) == page]
        painter.save()
        # At a scale such as 150% a page may begin in the middle of a pixel, which would open seams between its tiles.
        device = painter.deviceTransform()
        painter.translate(-(device.dx() % 1) / device.m11(), -(device.dy() % 1) / device.m22())
        painter.setTransform(frame.to_screen, combine=True)
        for view in (*sorted(stand_ins, key=lambda view: view.width), *sharp):
            box = view.clip or Box(0, 0, 1, 1)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, view not in sharp)
            painter.drawImage(QRectF(box.x0, box.y0, box.width, box.height), self._images[view])
            self._images.move_to_end(view)
        painter.restore()
