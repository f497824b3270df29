"""The grid of a review by column: for each document its crop, and its value right under it."""

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from fieldmark.app.window import marks, parts, theme
from fieldmark.app.window.fields.crop import crop_frame, paint_crop
from fieldmark.app.window.fields.editor import Editor
from fieldmark.app.window.pages.frames import Frame
from fieldmark.app.window.pages.pictures import Pictures
from fieldmark.extraction.answers import Answer
from fieldmark.review.desk import reasons
from fieldmark.review.desk.by_column import column_steps
from fieldmark.review.desk.by_column.screenful import Screenful, number_of
from fieldmark.review.desk.notice import Notice
from fieldmark.review.desk.sheet import Sheet
from fieldmark.review.events import View
from fieldmark.review.translation import _

NARROWEST, LOWEST_CROP = 290, 66
MOST_ACROSS, MOST_DOWN = 5, 6
"""More than this cannot be taken in at a look, however large the screen."""
LINE = 14
"""Smaller than beside the page, since here the crop alone must show what the value is called."""
GAP, PAD = 8, 8
VALUE_LINES = 3
WRAPPED = int(Qt.TextFlag.TextWordWrap) | int(parts.LEFT)


class Tile(QWidget):
    def __init__(self, tiles: "Tiles", index: int) -> None:
        super().__init__(tiles)
        self._tiles, self._screen, self._index = tiles, tiles.screenful, index

    @property
    def sheet(self) -> Sheet:
        return self._screen.sheets[self._index]

    def refresh(self) -> None:
        account = reasons.account(self.sheet, self._screen.column)
        self.setAccessibleName(f"{self.sheet.record.entry.name}. {account[0]}. {self._standing()}")
        self.setToolTip(parts.tip(self.sheet.record.entry.name, *account))
        self.update()

    def _standing(self) -> str:
        sheet, spot = self.sheet, self._screen.column
        if number_of(sheet) in self._screen.skipped:
            return _("Skipped")
        if spot in sheet.failures:
            return reasons.mark_name("failing")
        return "" if not sheet.cell(spot) else reasons.why(sheet, spot)[0]

    def mousePressEvent(self, event: QMouseEvent) -> None:
        with self._screen.attempt():
            column_steps.go_to(self._screen, self._index)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._tiles.opening.send()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._index >= len(self._screen.sheets):
            return
        sheet, spot, colours = self.sheet, self._screen.column, theme.colours()
        here, skipped = sheet is self._screen.sheet, number_of(sheet) in self._screen.skipped
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            style = Qt.PenStyle.DashLine if skipped else Qt.PenStyle.SolidLine
            painter.setPen(marks.pen(colours.accent if here else colours.line, 1, style))
            painter.setBrush(QColor(colours.wash if here else colours.window if skipped else colours.panel))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)

            head = QRectF(PAD + 2, 2, self.width() - 2 * PAD - 2, self._tiles.crop_area.top() - 2)
            absent = bool(sheet.cell(spot)) and not sheet.answer(spot) and not skipped
            centre = QPointF(head.right() - marks.SIZE / 2, head.center().y())
            marks.paint_mark(painter, centre, "set aside" if skipped else sheet.mark(spot), colours, absent=absent)
            head.adjust(0, 0, -marks.SIZE - 5, 0)
            small = theme.font(0.85)
            head.adjust(0, 0, -parts.write(painter, head, self._standing(), small, colours.faint, parts.RIGHT) - 12, 0)
            parts.write(painter, head, sheet.record.entry.name, small, colours.faint, cut=parts.MIDDLE)

            painter.setOpacity(0.35 if skipped else 1)
            if not here:
                self._paint_value(painter)
            painter.translate(self._tiles.crop_area.topLeft())
            self._paint_crop(painter)

    def _paint_value(self, painter: QPainter) -> None:
        sheet, spot, colours = self.sheet, self._screen.column, theme.colours()
        area, value = self._tiles.value_area.adjusted(8, 0, -4, 0), reasons.shown(sheet.answer(spot))
        if draft := sheet.drafts.get(spot.key):
            note = _("{text} (not confirmed)").format(text=draft)
        else:
            note = "" if value else _("Not on this document") if sheet.cell(spot) else _("Not typed yet")
        if note:
            parts.write(painter, area, note, theme.font(italic=True), colours.faint)
            return
        # She confirms what she sees, so a long value gets smaller type and more lines before it is cut.
        for scale in (1.15, 1, 0.85):
            font = theme.font(scale)
            needed = QFontMetrics(font).boundingRect(area, WRAPPED, value)
            if needed.height() <= area.height() and needed.width() <= area.width():
                break
        else:
            room = area.height() // QFontMetrics(font).lineSpacing() * area.width() * 0.8
            value = QFontMetrics(font).elidedText(value, parts.MIDDLE, int(room))
        evidence, own = self._tiles.evidence(sheet)
        if own and needed.width() < area.width() / 2:
            # Right under the print, the two are compared in one look.
            printed = self._tiles.frame(sheet).rect_of(evidence[-1].places[0].box).left() + PAD
            before = QRect(area)
            area.setLeft(round(max(area.left(), min(printed, area.right() - needed.width() - 2))))
            before.setRight(area.left() - 12)
            # A total's label often stands too far to its left to be in the crop.
            if before.width() > 60 and sheet.field(spot).type != "text":
                label = sheet.printed.label_of(evidence[-1].places[0])
                parts.write(painter, before, label, theme.font(0.85), colours.faint, parts.RIGHT)
        painter.setFont(font)
        painter.setPen(QColor(colours.text))
        painter.drawText(area, WRAPPED, value)

    def _paint_crop(self, painter: QPainter) -> None:
        sheet, tiles, colours = self.sheet, self._tiles, theme.colours()
        area = QRectF(QPointF(), tiles.crop_area.size().toSizeF())
        evidence, own = tiles.evidence(sheet)
        if number_of(sheet) in tiles.pictures.problems:
            note = _("Cannot be shown. Open the document to see why.")
            parts.write(painter, area, note, theme.font(0.85), colours.faint, parts.CENTRE)
            return
        places = evidence[-1].places if evidence else ()
        paint_crop(painter, tiles.pictures, area, tiles.frame(sheet), sheet, places, evidence if own else (), taken=own)
        tiles.note_painted(sheet)
        if not own:
            note, font = _("Not taken") if evidence else _("Top of the first page"), theme.font(0.8)
            metrics = QFontMetrics(font)
            tag = QRectF(4, 4, metrics.horizontalAdvance(note) + 12, metrics.height() + 2)
            painter.setPen(marks.pen(colours.line, 1))
            painter.setBrush(QColor(colours.window))
            painter.drawRoundedRect(tag, 4, 4)
            parts.write(painter, tag, note, font, colours.text, parts.CENTRE)


class Tiles(QWidget):
    def __init__(self, screenful: Screenful, pictures: Pictures) -> None:
        super().__init__()
        self.screenful, self.pictures = screenful, pictures
        self.across, self.crop_area, self.value_area = 1, QRect(), QRect()
        self.opening: Notice[[]] = Notice()
        self.tiles = [Tile(self, index) for index in range(MOST_ACROSS * MOST_DOWN)]
        self.editor = Editor(screenful, cells=False)
        self.editor.setParent(self)
        self.setAccessibleName(_("Crops"))
        self.setMinimumSize(NARROWEST, 150)
        self._painted: set[int] = set()
        screenful.opened.listen(self._painted.clear)
        screenful.changed.listen(self._refresh)
        screenful.typed.listen(self._refresh)
        screenful.looked_ahead.listen(self._ask_for_pictures)
        pictures.arrived.listen(self._repaint_document)

    def evidence(self, sheet: Sheet) -> tuple[Answer, bool]:
        """The value to show, and whether it is the document's own. To trust an absence she must see what lost."""
        screen, spot = self.screenful, self.screenful.column
        answer = screen.typing.answer if screen.typing and sheet is screen.sheet else None
        answer = sheet.answer(spot) if answer is None else answer
        if placed := tuple(value for value in answer if value.places):
            return placed, True
        return tuple(value for value in sheet.readings(spot) if value.places)[:1], False

    def frame(self, sheet: Sheet) -> Frame:
        size, ratio = self.crop_area.size(), self.devicePixelRatioF()
        if evidence := self.evidence(sheet)[0]:
            return crop_frame(sheet, evidence[-1].places, size, ratio, LINE)
        return Frame(0, sheet.printed.shown.pages[0], QPointF(), size.width(), ratio)

    def _views(self, sheet: Sheet) -> list[View]:
        return self.frame(sheet).view(number_of(sheet), QRectF(QPointF(), self.crop_area.size().toSizeF()))

    def drawn(self, sheet: Sheet) -> bool:
        """A second Enter that comes before the screenful was painted confirms nothing."""
        return number_of(sheet) in self._painted

    def note_painted(self, sheet: Sheet) -> None:
        if self.pictures.holds(self._views(sheet)):
            self._painted.add(number_of(sheet))

    def _ask_for_pictures(self) -> None:
        if self.isVisible():
            screen = self.screenful
            self.pictures.want("screenful", [view for sheet in screen.sheets for view in self._views(sheet)])
            self.pictures.want("next screenful", [view for sheet in screen.following() for view in self._views(sheet)])

    def _repaint_document(self, document: int) -> None:
        screen = self.screenful
        for tile, sheet in zip(self.tiles, screen.sheets, strict=False):
            if number_of(sheet) == document:
                tile.update()
                if document in self.pictures.problems:
                    self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.arrange()

    def arrange(self) -> None:
        screen = self.screenful
        field = screen.project.schema.fields.get(screen.name)
        line = QFontMetrics(theme.font(0.85)).lineSpacing()
        head = line + 10
        typed = QFontMetrics(self.editor.font()).height()
        value = typed + 14
        if field and (field.type == "text" or field.many):
            value = max(value + typed, VALUE_LINES * line)
        width, height = self.width() - GAP, self.height() - GAP
        self.across = max(1, min(MOST_ACROSS, width // (NARROWEST + GAP)))
        down = max(1, min(MOST_DOWN, height // (head + LOWEST_CROP + value + PAD + GAP)))
        size = QSize(width // self.across - GAP, height // down - GAP)
        self.crop_area = QRect(PAD, head, size.width() - 2 * PAD, size.height() - head - value - PAD - 2)
        self.value_area = QRect(PAD, self.crop_area.bottom() + 5, self.crop_area.width(), value)
        for index, tile in enumerate(self.tiles):
            row, column = divmod(index, self.across)
            tile.setGeometry(
                GAP + column * (size.width() + GAP), GAP + row * (size.height() + GAP), size.width(), size.height()
            )
        screen.make_room(self.across * down)
        self._refresh()

    def _refresh(self) -> None:
        screen = self.screenful
        for sheet in screen.sheets:
            if number_of(sheet) in self.pictures.problems and screen.name not in sheet.record.fields:
                screen.skipped.add(number_of(sheet))
        for index, tile in enumerate(self.tiles):
            tile.setVisible(index < len(screen.sheets))
            if index < len(screen.sheets):
                tile.refresh()
        self.editor.setFixedWidth(self.value_area.width())
        self.editor.move(self.tiles[screen.at].pos() + self.value_area.topLeft())
        self._ask_for_pictures()
