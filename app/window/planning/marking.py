"""Marking values on a document, each of which becomes a field."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from fieldmark.app.window import parts, theme
from fieldmark.app.window.pages.cursor import WordCursor
from fieldmark.app.window.pages.mouse import Mouse
from fieldmark.app.window.pages.view import ZOOM_STEP, PageView
from fieldmark.app.window.planning.frame import Screen, chooser, key, keyed_button, line, scrolling
from fieldmark.app.window.workbench import Workbench
from fieldmark.review.desk.marking import Marking
from fieldmark.review.planning import keys
from fieldmark.review.planning.faults import faults, slot_faults
from fieldmark.review.planning.plan import Slot
from fieldmark.review.translation import _


class MarkCard(QWidget):
    def __init__(self, marking: Marking, slot: Slot) -> None:
        super().__init__()
        self._marking, self._slot = marking, slot
        self.name = line(self._rename)
        self.name.setText(slot.field.label)
        self.name.setFont(theme.font(bold=True))
        self.name.setAccessibleName(_("Name of the field"))
        self.kind = chooser({kind: words for kind, (words, _note) in keys.kinds().items()}, lambda kind: None)
        self.kind.setCurrentIndex(self.kind.findData(slot.field.type))
        self.kind.currentIndexChanged.connect(self._retype)
        self.kind.setAccessibleName(_("Kind"))
        self.reading = parts.label(wrap=True)
        remove = parts.button(_("Remove"), lambda: marking.unmark(slot), "quiet")
        top, bottom = parts.row(self.name, remove, gap=6), parts.row(self.reading, self.kind)
        top.setStretch(0, 1)
        bottom.setStretch(0, 1)
        parts.styled(self, "card", parts.column(top, bottom, margins=(10, 8), gap=4))
        self.setTabOrder(self.name, self.kind)

    def refresh(self) -> None:
        fault = next(slot_faults(self._marking.plan, self._slot), "")
        self.reading.setText(fault or self._marking.reading(self._slot))
        self.name.setAccessibleDescription(self.reading.text())
        parts.restyle(self.reading, "tone", "failing" if fault or not self._marking.value(self._slot) else "")

    def _rename(self, label: str) -> None:
        self._marking.plan.relabel(self._slot, label)
        self._marking.redraw()

    def _retype(self) -> None:
        self._marking.retype(self._slot, self.kind.currentData())
        self._marking.redraw()


class MarkingScreen(Screen):
    """It lives as long as the bench, whose pictures it listens to."""

    def __init__(self, bench: Workbench, marking: Marking) -> None:
        super().__init__(bench, _("Mark the values that you need"), _("Done"))
        self._marking, desk = marking, marking.desk
        self.cards: dict[Slot, MarkCard] = {}
        self.pages = PageView(desk, bench.pictures)
        self.word_cursor = WordCursor(self.pages, desk)
        Mouse(self.pages, desk)
        self._empty = parts.label(
            _("Nothing is marked yet. Click a value, such as a date or a name."), tone="faint", wrap=True
        )
        self._list = parts.column(self._empty, parts.STRETCH, margins=(10, 10), gap=8)
        self._scroll = scrolling(self._list)
        self._hint = parts.label(scale=0.9, tone="faint", wrap=True)
        self._by_keys = keyed_button(self, _("Choose words with the arrow keys (F2)"), "F2", self.word_cursor.begin)
        side = QWidget()
        side.setLayout(parts.column(self._scroll, self._hint, self._by_keys, gap=8))
        side.setFixedWidth(380)
        for keys_, factor in (("Ctrl++", ZOOM_STEP), ("Ctrl+=", ZOOM_STEP), ("Ctrl+-", 1 / ZOOM_STEP)):
            key(self, keys_, partial(self.pages.zoom_by, factor))
        advice = _("Click a value, or drag over its words. Its name and kind are guessed, and you can change both.")
        self.lay_out(advice, parts.row(self.pages, side, gap=12), size=(bench.width() - 40, bench.height()))
        desk.changed.listen(self._changed)
        desk.typed.listen(self._refresh)
        desk.said.listen(lambda message: self._hint.setText(message.text))
        desk.opened.send()
        self._by_keys.setFocus()

    def _changed(self) -> None:
        marks, spot = self._marking.marks, self._marking.desk.spot
        for slot in [slot for slot in self.cards if slot not in marks]:
            self.cards[slot].hide()
            self.cards.pop(slot).deleteLater()
        for slot in (slot for slot in marks if slot not in self.cards):
            self.cards[slot] = card = MarkCard(self._marking, slot)
            self._list.insertWidget(self._list.count() - 1, card)
            card.show()
        self._empty.setVisible(not marks)
        self._hint.setText(_("Type another name if you like. Enter goes back to the page.") if marks else "")
        self._refresh()
        self._by_keys.setFocus()
        for slot, card in self.cards.items():
            if spot and spot.name == slot.field.name:
                self._marking.current = slot
                card.name.setFocus()
                card.name.selectAll()
                parts.soon(card, partial(self._scroll.ensureWidgetVisible, card), 0)()

    def _refresh(self) -> None:
        self.problem.clear()
        for card in self.cards.values():
            card.refresh()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.word_cursor.begin()
        else:
            super().keyPressEvent(event)

    def hindrance(self) -> str:
        if not self._marking.marks:
            return _("Mark a value first.")
        unread = [slot for slot in self._marking.marks if not self._marking.value(slot)]
        texts = [*(fault.text for fault in faults(self._marking.plan)), *map(self._marking.reading, unread)]
        return texts[0] if texts else ""

    def reject(self) -> None:
        question, detail = _("Drop what you have marked?"), _("These fields have not been saved.")
        if not self._marking.marks or parts.tell(self, question, detail, go_on=_("Drop them")):
            super().reject()
