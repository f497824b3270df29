"""What is said about the value that she is on, beside a document and in review by column alike."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from fieldmark.app.window import parts
from fieldmark.app.window.fields.lines import Line, Lines
from fieldmark.review.desk import reasons, steps
from fieldmark.review.desk.completion import Offer
from fieldmark.review.desk.desk import Desk
from fieldmark.review.desk.typing import Typing
from fieldmark.review.translation import _

MOST_REASONS = 2


class Readings(QWidget):
    """Its several values, what is wrong with it, its other readings and its reasons. A subclass lays them out."""

    def __init__(self, desk: Desk, take_offer: Callable[[int], None]) -> None:
        super().__init__()
        self._desk = desk
        self.values = Lines(_("Values"), partial(self._attempt, partial(steps.remove_value, desk)), bold=True)
        self.offers = Lines(_("Other readings"), partial(self._attempt, take_offer))
        self.problem = parts.label(tone="failing", wrap=True)
        self.why = parts.label(scale=0.88, tone="faint", wrap=True)

    def _attempt(self, step: Callable[[int], None], index: int) -> None:
        with self._desk.attempt():
            step(index)

    def show_typing(self, typing: Typing, problems: Sequence[str]) -> None:
        why = reasons.why(typing.sheet, typing.spot)[1:]
        several = typing.sheet.answer(typing.spot) if typing.field.many else ()
        self.values.show_lines([Line(value.canonical, key=_("Remove")) for value in several])
        self.offers.show_lines([_offer_line(typing, offer, n) for n, offer in enumerate(typing.offers)], typing.index)
        for label, lines in ((self.problem, problems), (self.why, [] if typing.touched else why[:MOST_REASONS])):
            label.setText("\n".join(lines))
            label.setVisible(bool(lines))
        self.why.setToolTip(parts.tip(*why))


def _offer_line(typing: Typing, offer: Offer, index: int) -> Line:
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
