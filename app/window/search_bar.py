"""Above the list of documents: the search line, the filter and the order."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial

from PySide6.QtCore import QEvent, QObject, QSettings, Qt, QTimer
from PySide6.QtGui import QActionGroup, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QMenu, QPushButton, QWidget

from fieldmark.app.window import parts, theme
from fieldmark.review.desk.desk import Desk
from fieldmark.review.desk.searching import FILTERS, ORDERS, Searching
from fieldmark.review.documents.queue import Order, Selection
from fieldmark.review.translation import _, ngettext

TYPING_PAUSE = 180
LONGEST_SEARCH = 200
Key = Qt.Key
_STEPS = {Key.Key_Return: 1, Key.Key_Enter: 1, Key.Key_Down: 1, Key.Key_Up: -1}


class SearchBar(QWidget):
    def __init__(self, desk: Desk, searching: Searching) -> None:
        super().__init__()
        self._desk, self._searching = desk, searching
        self.holds_keyboard = False
        """While this is set, a change on the desk leaves the keyboard in the search line."""
        self.search = QLineEdit(clearButtonEnabled=True, maxLength=LONGEST_SEARCH)
        self.search.setPlaceholderText(_("Search ({key})").format(key=parts.key_name("Ctrl+F")))
        self.search.setObjectName("search")
        self.search.setFont(theme.font(0.95))
        self.search.setAccessibleName(_("Search all documents"))
        self.search.setAccessibleDescription(
            _("Enter goes to the next hit, Tab back to the document, and Esc ends the search.")
        )
        self.search.setToolTip(parts.tip(self.search.accessibleDescription()))
        self.search.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.search.installEventFilter(self)
        self._pause = QTimer(self, singleShot=True, interval=TYPING_PAUSE)
        self._pause.timeout.connect(partial(self._do, self._look))
        self.search.textChanged.connect(lambda: self._pause.start())
        self.filter = parts.button("", self.offer_filters, "quiet", focus=False)
        self.order = parts.button("", self.offer_orders, "quiet", focus=False)
        self.found = parts.label(scale=0.85, tone="faint", wrap=True)
        self.found.setIndent(7)
        choices = (parts.row(button, parts.STRETCH) for button in (self.filter, self.order))
        self.setLayout(parts.column(self.search, 3, *choices, self.found, margins=(8, 2)))
        remembered = [order for order in ORDERS if order == QSettings().value("order")]
        desk.lineup.selection = Selection(order=remembered[0]) if remembered else desk.lineup.selection
        desk.lineup.changed.listen(self._refresh)
        self._refresh()

    def begin(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def show_all(self) -> None:
        self.search.clear()
        self._searching.show_all()

    @contextmanager
    def undisturbed(self) -> Iterator[None]:
        before, self.holds_keyboard = self.holds_keyboard, self.search.hasFocus()
        try:
            yield
        finally:
            self.holds_keyboard = before

    def _do(self, work: Callable[[], object]) -> None:
        with self.undisturbed(), self._desk.attempt():
            work()

    def _look(self) -> None:
        self._pause.stop()
        self._searching.look_for(self.search.text())

    def step(self, step: int) -> None:
        self._do(self._look)
        self._do(partial(self._searching.step, step))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() == QEvent.Type.KeyRelease:
            return False
        key, keys = Key(event.key()), event.modifiers()
        leaves = key in (Key.Key_Escape, Key.Key_Tab, Key.Key_Backtab)
        if not (leaves or key in _STEPS) or keys & Qt.KeyboardModifier.AltModifier:
            return False
        event.accept()
        if event.type() == QEvent.Type.KeyPress and leaves:
            if key == Key.Key_Escape:
                self.search.clear()
            self._do(self._look)
            if self._desk.entry:
                self._desk.changed.send()
            else:
                self._desk.open_next()
        elif event.type() == QEvent.Type.KeyPress:
            self.step(-1 if keys & Qt.KeyboardModifier.ShiftModifier else _STEPS[key])
        return True

    def offer_filters(self) -> None:
        self._offer(self.filter, {title: partial(self._searching.narrow, title) for title in FILTERS})

    def offer_orders(self) -> None:
        self._offer(self.order, {title: partial(self._sort, order) for order, title in ORDERS.items()})

    def _sort(self, order: Order) -> None:
        QSettings().setValue("order", order)
        self._searching.sort(order)

    def _offer(self, button: QPushButton, choices: Mapping[str, Callable[[], object]]) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        group = QActionGroup(menu)
        for title, choose in choices.items():
            action = group.addAction(menu.addAction(parts.literal(title)))
            action.setCheckable(True)
            action.triggered.connect(lambda _checked=False, choose=choose: self._do(choose))
            if title in self._titles():
                action.setChecked(True)
                menu.setActiveAction(action)
        menu.popup(button.mapToGlobal(button.rect().bottomLeft()))

    def _titles(self) -> tuple[str, str]:
        return self._searching.filter, ORDERS[self._desk.lineup.selection.order]

    def _refresh(self) -> None:
        lineup, names = self._desk.lineup, (_("Filter: {choice}"), _("Order: {choice}"))
        for button, title, name in zip((self.filter, self.order), self._titles(), names, strict=True):
            button.setText(parts.literal(f"{title} ▾"))
            button.setAccessibleName(name.format(choice=title))
        self.filter.setFont(theme.font(0.92, bold=self._searching.filter != next(iter(FILTERS))))
        if not lineup.ready:
            self.found.setText(_("Looking…"))
        elif lineup.ids:
            self.found.setText(ngettext("{n} document found", "{n} documents found", len(lineup.ids)))
        else:
            self.found.setText(_("Nothing found. Try fewer words, or another filter."))
        self.found.setVisible(lineup.narrowed)
