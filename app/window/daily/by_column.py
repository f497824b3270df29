"""Review by column: one field across many documents, confirmed a screenful at a time."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QComboBox, QStackedWidget, QWidget

from fieldmark.app.window import parts
from fieldmark.app.window.daily.beside import Beside
from fieldmark.app.window.daily.pile_view import Key, PileView
from fieldmark.app.window.daily.tiles import Tiles
from fieldmark.app.window.marks import MarkIcon
from fieldmark.app.window.workbench import Workbench
from fieldmark.review import columns
from fieldmark.review.desk import document_steps, steps
from fieldmark.review.desk.by_column import column_steps
from fieldmark.review.desk.by_column.screenful import Screenful, number_of
from fieldmark.review.records import State
from fieldmark.review.translation import _, ngettext

PAINT_FIRST = 40
"""Milliseconds before the next screenful is loaded, on a thread that would slow the painting of this one."""
LOOK_AGAIN = 700
"""Milliseconds after which new predictions reach the next screenful."""


def _reading(number: int) -> Key:
    return Key("", f"Ctrl+{number}", lambda view: column_steps.take_offer(view.screenful, number - 1))


KEYS = {
    "enter": Key(_("Confirm the screenful"), "Return Ctrl+Return", lambda view: view.enter()),
    "next": Key("", "Tab", lambda view: column_steps.tab(view.screenful, 1), repeats=True),
    "previous": Key("", "Shift+Tab", lambda view: column_steps.tab(view.screenful, -1), repeats=True),
    "left": Key("", "Left", lambda view: view.sideways(-1), repeats=True),
    "right": Key("", "Right", lambda view: view.sideways(1), repeats=True),
    "up": Key("", "Up", lambda view: column_steps.arrow(view.screenful, -1, view.tiles.across), repeats=True),
    "down": Key("", "Down", lambda view: column_steps.arrow(view.screenful, 1, view.tiles.across), repeats=True),
    **{f"reading_{number}": _reading(number) for number in range(1, 10)},
    "absent": Key("", "F4", lambda view: column_steps.mark_absent(view.screenful)),
    "skip": Key(_("Skip"), "F8", lambda view: column_steps.skip(view.screenful)),
    "skip_all": Key(_("Skip the screenful"), "PgDown", lambda view: column_steps.skip_all(view.screenful)),
    "open": Key(_("Open the document"), "F2", lambda view: view.open_document()),
    "next_field": Key(_("Next field"), "Ctrl+PgDown Alt+Down", lambda view: view.next_field(1)),
    "previous_field": Key("", "Ctrl+PgUp Alt+Up", lambda view: view.next_field(-1)),
    "undo": Key("", "Ctrl+Z", lambda view: view.reverse(redo=False)),
    "redo": Key("", "Ctrl+Shift+Z Ctrl+Y", lambda view: view.reverse(redo=True)),
    "escape": Key("", "Esc", lambda view: view.escape()),
}
"""Those without a title do what they do on a document, and are not listed again."""


class ByColumn(PileView):
    def __init__(self, bench: Workbench) -> None:
        screen = Screenful(bench.desk, bench.in_background)
        super().__init__(bench, KEYS, screen)
        self.screenful, self._resuming, self._arranged_for = screen, False, ""
        self.tiles = Tiles(screen, bench.pictures)
        self.tiles.editor.installEventFilter(self)
        self.tiles.opening.listen(lambda: self.run(KEYS["open"]))
        self.beside = Beside(self.tiles, self.link("skip"), self.link("open"))
        self.fields = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.fields.setAccessibleName(_("Field"))
        self.fields.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        for name, field in screen.project.schema.fields.items():
            self.fields.addItem(field.label, name)
        self.fields.activated.connect(self._choose)
        self.progress, self.hint = parts.label(tone="faint"), parts.label(scale=0.92, tone="faint")
        self.confirm = parts.button("", lambda: self.run(KEYS["enter"]), "main", focus=False)
        self._skip_all = self.link("skip_all")

        self._mark = MarkIcon(scale=3)
        self.headline, self.advice = parts.label(scale=1.6, bold=True, wrap=True), parts.label(tone="faint", wrap=True)
        for label in (self.headline, self.advice):
            label.setAlignment(parts.CENTRE)
        words = parts.row(parts.STRETCH, self._mark, parts.STRETCH), self.headline, self.advice
        self._empty = parts.styled(
            QWidget(), "panel", parts.column(parts.STRETCH, *words, parts.STRETCH, margins=(80, 0), gap=14)
        )
        self._full = QWidget()
        self._full.setLayout(parts.row(self.tiles, self.beside, gap=0))
        self._middle = QStackedWidget()
        for part in (self._full, self._empty):
            self._middle.addWidget(part)

        title = parts.label(_("Review by column"), bold=True)
        back = self.link("escape", _("Back to the documents"))
        head = parts.row(
            title, 6, self.fields, 6, self.progress, parts.STRETCH, self.link("next_field"), back, margins=(12, 4)
        )
        foot = parts.row(self.hint, parts.STRETCH, self._skip_all, self.confirm, margins=(12, 5))
        layout = parts.column(parts.styled(QWidget(), "strip", head), self._middle, foot)
        layout.setStretchFactor(self._middle, 1)
        self.setLayout(layout)
        for notice in (screen.changed, screen.typed, screen.looked_ahead):
            notice.listen(self._refresh)
        screen.opened.listen(self._count)
        screen.opened.listen(parts.soon(self, screen.look_ahead, PAINT_FIRST))
        screen.queue_changed.listen(parts.soon(self, self._catch_up, LOOK_AGAIN))

    def start(self, name: str | None) -> None:
        """At the field that she is on, or where she was when she went to look at a document."""
        screen = self.screenful
        self.come_up()
        screen.printed.cache_clear()
        screen.earlier.cache_clear()
        if self._resuming:
            self._resuming = False
            screen.reload()
            return
        counts = columns.count_open(screen.project)
        wanted = [one for one in (name, screen.name, *counts) if one in counts]
        self._begin(next((one for one in wanted if counts[one]), wanted[0]))

    def _choose(self, index: int) -> None:
        with self.screenful.attempt():
            self._begin(self.fields.itemData(index))
            self._count()

    def _begin(self, name: str) -> None:
        if column_steps.take_typed(self.screenful):
            self.screenful.begin(name)

    def next_field(self, step: int) -> None:
        self._begin(column_steps.following_field(self.screenful, step, open_only=False))

    def enter(self) -> None:
        screen = self.screenful
        if screen.sheets:
            column_steps.enter(screen, self.tiles.drawn)
        elif name := column_steps.following_field(screen, 1, open_only=True):
            if screen.ahead and not screen.to_come():
                screen.begin(name)
        else:
            self.leave()

    def sideways(self, step: int) -> bool:
        """Left and right belong to the text while she edits it."""
        screen, editor = self.screenful, self.tiles.editor
        if screen.typing and (
            screen.typing.text is not None or editor.textCursor().selectedText() != editor.toPlainText()
        ):
            return False
        column_steps.go_to(screen, screen.at + step)
        return True

    def open_document(self) -> None:
        if sheet := self.screenful.sheet:
            self.screenful.keep_draft()
            self._resuming = True
            self.bench.desk.open(number_of(sheet), self.screenful.name)
            self.bench.desk.say(_("{key} takes you back to the column.").format(key=parts.key_name("Ctrl+L")))

    def reverse(self, *, redo: bool) -> None:
        if not column_steps.reverse(self.screenful, redo):
            (document_steps.redo if redo else document_steps.undo)(self.bench.desk)

    def escape(self) -> None:
        if self.screenful.typing and self.screenful.typing.touched:
            steps.revert(self.screenful)
        else:
            super().escape()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self.screenful.keep_draft()
            self.screenful.typing = None
            self.bench.pictures.want("screenful", [])
            self.bench.pictures.want("next screenful", [])

    def _catch_up(self) -> None:
        if self.isVisible():
            with self.screenful.attempt():
                self._count()
                self.screenful.look_ahead()

    def _count(self) -> None:
        screen = self.screenful
        counts = columns.count_open(screen.project)
        for index, (name, field) in enumerate(screen.project.schema.fields.items()):
            self.fields.setItemText(index, f"{field.label} ({counts[name]})")
        if screen.name != self._arranged_for:
            self._arranged_for = screen.name
            self.tiles.arrange()
        self.fields.setCurrentIndex(self.fields.findData(screen.name))

    def _refresh(self) -> None:
        screen = self.screenful
        if not self.isVisible():
            return
        self._middle.setCurrentWidget(self._full if screen.sheets else self._empty)
        self._skip_all.setVisible(bool(screen.sheets))
        (self.tiles.editor if screen.sheets else self).setFocus()
        field, to_come = screen.project.schema.fields[screen.name], screen.to_come()
        doubtful = sum(confidence < field.threshold for confidence in to_come)
        more = _("{count} more to come, {doubtful} of them doubtful")
        if screen.ahead and not screen.ahead.whole:
            more = _("{doubtful} of the next {count} are doubtful")
        more = more.format(count=len(to_come), doubtful=doubtful)
        self.progress.setText(
            "" if not (screen.ahead and screen.sheets) else more if to_come else _("The last screenful")
        )
        if not screen.sheets:
            mark, headline, advice, action = self._about_nothing()
            self._mark.show_mark(mark)
            self.headline.setText(headline)
            self.advice.setText(advice)
            self.setAccessibleName(f"{headline}. {advice}")
        elif screen.typing and screen.typing.touched:
            action = _("Take this value")
        elif count := len(column_steps.to_confirm(screen)):
            action = ngettext("Confirm {n} value", "Confirm {n} values", count)
        else:
            action = _("Go on")
        self.hint.setText(_("Move to a wrong value with the arrows, and type the right one.") if screen.sheets else "")
        self.confirm.setText(parts.literal(f"{action} ({KEYS['enter'].key})"))
        self.confirm.setVisible(bool(action))

    def _about_nothing(self) -> tuple[State, str, str, str]:
        """The sign, the headline, the advice, and what Enter does."""
        screen, fields = self.screenful, self.screenful.project.schema.fields
        if not screen.ahead or screen.to_come():
            return "unread", _("Getting the crops"), _("The least sure values come first."), ""
        counts, label = screen.project.queue.counts(), fields[screen.name].label
        left = columns.count_open(screen.project)[screen.name]
        following = column_steps.following_field(screen, 1, open_only=True)
        go_on = (
            _("Go on with {field}").format(field=fields[following].label) if following else _("Back to the documents")
        )
        if not counts.total():
            return "to review", _("No documents yet"), _("Drop some here, and come back when they are read."), go_on
        if left > len(screen.skipped) or counts["unread"]:
            return "unread", _("Looking for values…"), _("More crops are shown as soon as they are found."), go_on
        if left:
            advice = ngettext("You skipped {n} document.", "You skipped {n} documents.", left)
            return "set aside", _("That was all of {field}").format(field=label), advice, go_on
        if following:
            advice = _("A document is confirmed as soon as all its fields are settled and its rules hold.")
            return "confirmed", _("{field} is done").format(field=label), advice, go_on
        advice = ngettext(
            "{n} document still needs a look of its own, as for line items or a rule that fails.",
            "{n} documents still need a look of their own, as for line items or a rule that fails.",
            counts["to review"],
        )
        return (
            "confirmed",
            _("Every column is done"),
            advice if counts["to review"] else _("Nothing left to review"),
            go_on,
        )
