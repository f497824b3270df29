"""The list of fields. The one that she is on opens into the card."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent, QStaticText, QTextOption
from PySide6.QtWidgets import QAbstractButton, QFrame, QScrollArea, QSizePolicy, QWidget

from fieldmark.app.window import marks, parts, theme
from fieldmark.app.window.fields.card import Card
from fieldmark.app.window.pages.pictures import Pictures
from fieldmark.app.window.parts import Links
from fieldmark.review.desk import reasons
from fieldmark.review.desk.desk import Desk
from fieldmark.review.desk.sheet import Mark, Sheet, Spot
from fieldmark.review.translation import _, ngettext

MOST_LINES = 5
PAD = 7


class FieldLine(QAbstractButton):
    """A field or a table that she is not on. A long value wraps, since she may confirm it without opening it."""

    def __init__(self, desk: Desk, name: str, label: str) -> None:
        super().__init__()
        self.name, self.label, self.value = name, label, ""
        self.mark: Mark = "doubtful"
        self._note, self._absent = "", False
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self._heights: dict[int, int] = {}
        """By width. One layout asks for it dozens of times."""
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.clicked.connect(lambda: desk.go_to(self._first_spot(desk.sheet)) if desk.sheet else None)

    def _first_spot(self, sheet: Sheet) -> Spot:
        return next(spot for spot in (*sheet.stops(), *sheet.spots) if spot.name == self.name)

    def refresh(self, sheet: Sheet) -> None:
        before = self.value
        if self.name in sheet.grids:
            self.mark = sheet.table_mark(self.name)
            rows = len(sheet.grids[self.name])
            known = rows or sheet.record.prediction or self.name in sheet.record.tables
            self.value, self._note = (ngettext("{n} row", "{n} rows", rows), "") if known else ("", "…")
            account = [self.label, reasons.mark_name(self.mark)]
        else:
            spot = Spot(self.name)
            self.mark, self.value = sheet.mark(spot), reasons.shown(sheet.answer(spot))
            self._absent = bool(sheet.cell(spot)) and not self.value
            self._note = _("Not on this document") if self._absent else "" if self.value else "…"
            if draft := sheet.drafts.get(spot.key):
                self.mark, self.value, self._absent = "doubtful", "", False
                self._note = _("{text} (not confirmed)").format(text=draft)
            account = reasons.account(sheet, spot)
        self.setToolTip(parts.tip(*account))
        self.setAccessibleName(f"{self.label}: {self.value or self._note}, {reasons.mark_name(self.mark)}")
        if self.value != before:
            self._heights.clear()
            self.updateGeometry()
        self.update()

    def _value_area(self, width: int) -> QRectF:
        """Of its first line."""
        metrics, right = QFontMetrics(theme.font()), width - 18 - marks.SIZE
        left = 10 + min(metrics.horizontalAdvance(self.label) + 1, (right - 10) * 0.55) + 12
        return QRectF(left, PAD, right - left, metrics.height())

    def _wrapped(self, width: float) -> QStaticText:
        metrics = QFontMetrics(theme.font())
        # Breaking between words leaves a part of each line empty.
        text = QStaticText(metrics.elidedText(self.value, parts.MIDDLE, int(0.8 * MOST_LINES * width)))
        text.setTextFormat(Qt.TextFormat.PlainText)
        option = QTextOption(Qt.AlignmentFlag.AlignRight)
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        text.setTextOption(option)
        text.setTextWidth(width)
        text.prepare(font=theme.font())
        return text

    def heightForWidth(self, width: int) -> int:
        if width not in self._heights:
            area = self._value_area(width)
            self._heights[width] = round(max(area.height(), self._wrapped(area.width()).size().height())) + 2 * PAD
        return self._heights[width]

    def sizeHint(self) -> QSize:
        return QSize(0, QFontMetrics(theme.font()).height() + 2 * PAD)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, area = theme.colours(), QRectF(self.rect())
        with QPainter(self) as painter:
            if self.underMouse():
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(colours.wash))
                painter.drawRoundedRect(area, 6, 6)
            value = self._value_area(self.width())
            centre = QPointF(area.right() - 10 - marks.SIZE / 2, value.center().y())
            marks.paint_mark(painter, centre, self.mark, colours, absent=self._absent)
            parts.write(
                painter, QRectF(10, PAD, value.left() - 22, value.height()), self.label, theme.font(), colours.faint
            )
            if self.value:
                painter.setPen(QColor(colours.text))
                painter.drawStaticText(value.topLeft(), self._wrapped(value.width()))
            else:
                parts.write(painter, value, self._note, theme.font(italic=True), colours.faint, parts.RIGHT)


class FieldsPanel(QWidget):
    def __init__(self, desk: Desk, pictures: Pictures, link: Links) -> None:
        super().__init__()
        self._desk, schema = desk, desk.project.schema
        labels = {name: field.label for name, field in schema.fields.items()}
        labels |= {name: reasons.table_label(name) for name in schema.tables}
        self.lines = {name: FieldLine(desk, name, label) for name, label in labels.items()}
        self.card = Card(desk, pictures, link)
        changing = parts.row(link("fields"), link("mark"), parts.STRETCH, gap=0)
        self._list = parts.column(*self.lines.values(), self.card, changing, parts.STRETCH, margins=(8, 8), gap=2)
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setFrameShape(QFrame.Shape.NoFrame)
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroll.setWidget(parts.styled(QWidget(), "panel", self._list))
        self.hint = parts.label(scale=0.92, tone="faint", wrap=True)
        self._confirm = link("confirm_document")
        self._confirm.setProperty("kind", "")
        buttons = parts.row(link("set_aside"), parts.STRETCH, self._confirm)
        foot = parts.column(self.hint, buttons, margins=(12, 10), gap=8)
        parts.styled(self, "panel", parts.column(self._scroll, foot))
        self.setAccessibleName(_("Fields"))
        self.setMinimumWidth(300)
        self._reveal = parts.soon(self, lambda: self._scroll.ensureWidgetVisible(self.card, 0, 8), 0)
        desk.changed.listen(self._refresh)

    def _refresh(self) -> None:
        sheet, spot = self._desk.sheet, self._desk.spot
        if not sheet:
            return
        for name, line in self.lines.items():
            line.refresh(sheet)
            line.setVisible(spot != Spot(name))
        self.card.setVisible(spot is not None)
        if spot:
            self._list.removeWidget(self.card)
            self._list.insertWidget(list(self.lines).index(spot.name) + 1, self.card)
            self._reveal()
        self.hint.setText(reasons.what_enter_does(sheet, spot))
        self.setAccessibleDescription(self.hint.text())
        parts.restyle(self._confirm, "kind", "" if sheet.stops() else "main")
