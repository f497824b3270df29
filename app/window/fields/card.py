"""The field that she is on: its editor, the crop, why it is doubted, and the other readings."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from fieldmark.app.window import parts
from fieldmark.app.window.fields.crop import Crop
from fieldmark.app.window.fields.editor import Editor
from fieldmark.app.window.fields.lines import Line, Lines
from fieldmark.app.window.marks import MarkIcon
from fieldmark.app.window.pages.pictures import Pictures
from fieldmark.app.window.parts import Links
from fieldmark.review.desk import reasons, steps
from fieldmark.review.desk.completion import Offer
from fieldmark.review.desk.desk import Desk
from fieldmark.review.desk.typing import Typing
from fieldmark.review.translation import _

MOST_REASONS = 2


class Card(QWidget):
    def __init__(self, desk: Desk, pictures: Pictures, link: Links) -> None:
        super().__init__()
        self._desk = desk
        self._title, self._trust = parts.label(bold=True), parts.label(scale=0.88, tone="faint")
        self._mark = MarkIcon()
        self.values = Lines(_("Values"), lambda index: self._run(steps.remove_value, index), bold=True)
        self.editor, self.crop = Editor(desk, cells=False), Crop(desk, pictures)
        self.problem = parts.label(tone="failing", wrap=True)
        self.why = parts.label(scale=0.88, tone="faint", wrap=True)
        self.offers = Lines(_("Other readings"), lambda index: self._run(steps.take_offer, index))
        self._guide = link("open_guide")
        head = parts.row(self._title, parts.STRETCH, self._trust, self._mark, gap=6)
        body = (self.values, self.editor, self.crop, self.problem, self.offers, self.why)
        parts.styled(
            self, "card", parts.column(head, *body, parts.row(self._guide, parts.STRETCH), margins=(10, 9), gap=6)
        )
        desk.changed.listen(self._refresh)
        desk.typed.listen(self._refresh)

    def _run(self, step: Callable[[Desk, int], None], index: int) -> None:
        with self._desk.attempt():
            step(self._desk, index)

    def _refresh(self) -> None:
        if not (typing := self._desk.typing):
            return
        sheet, spot = typing.sheet, typing.spot
        trust, *why = reasons.why(sheet, spot)
        problems = reasons.problems(typing)
        mark = "failing" if problems else "doubtful" if typing.touched else sheet.mark(spot)
        self._title.setText(reasons.spot_label(sheet, spot))
        self._trust.setText(_("Not confirmed yet") if typing.touched else trust)
        self._mark.show_mark(mark, absent=typing.absent and not sheet.is_end(spot))
        self._mark.setAccessibleName(reasons.mark_name(mark))
        self.editor.setVisible(not spot.in_table)
        several = sheet.answer(spot) if typing.field.many else ()
        self.values.show_lines([Line(value.canonical, key=_("Remove")) for value in several])
        self.offers.show_lines([offer_line(typing, offer, n) for n, offer in enumerate(typing.offers)], typing.index)
        for label, lines in ((self.problem, problems), (self.why, [] if typing.touched else why[:MOST_REASONS])):
            label.setText("\n".join(lines))
            label.setVisible(bool(lines))
        self.why.setToolTip(parts.tip(*why))
        guess = sheet.prediction(spot)
        self._guide.setVisible(bool(guess and guess.guide) and not typing.touched)


def offer_line(typing: Typing, offer: Offer, index: int) -> Line:
    key = parts.key_name("Return" if index == typing.index else f"Ctrl+{index + 1}" if offer.value else "F4")
    if not offer.value:
        return Line(reasons.absence(typing.spot), key=key, faint=True)
    notes = [{"earlier": _("used before"), "typed": _("as typed"), "mended": _("mended")}.get(offer.origin, "")]
    if offer.value.source == "list":
        notes = [_("in your list")]
    if offer.value.places and typing.field.type != "text" and not typing.spot.in_table:
        notes.append(typing.sheet.printed.label_of(offer.value.places[0]))
    if offer.value.places and len(typing.sheet.document.pages) > 1:
        notes.append(_("p. {page}").format(page=offer.value.places[0].page + 1))
    return Line(offer.value.canonical, " · ".join(filter(None, notes)), key)
