"""The field that she is on: its editor, the crop, why it is doubted, and the other readings."""

from functools import partial

from fieldmark.app.window import parts
from fieldmark.app.window.fields.crop import Crop
from fieldmark.app.window.fields.editor import Editor
from fieldmark.app.window.fields.readings import Readings
from fieldmark.app.window.marks import MarkIcon
from fieldmark.app.window.pages.pictures import Pictures
from fieldmark.app.window.parts import Links
from fieldmark.review.desk import reasons, steps
from fieldmark.review.desk.desk import Desk
from fieldmark.review.translation import _


class Card(Readings):
    def __init__(self, desk: Desk, pictures: Pictures, link: Links) -> None:
        super().__init__(desk, partial(steps.take_offer, desk))
        self._title, self._trust = parts.label(bold=True), parts.label(scale=0.88, tone="faint")
        self._mark = MarkIcon()
        self.editor, self.crop = Editor(desk, cells=False), Crop(desk, pictures)
        self._guide = link("open_guide")
        head = parts.row(self._title, parts.STRETCH, self._trust, self._mark, gap=6)
        body = (self.values, self.editor, self.crop, self.problem, self.offers, self.why)
        parts.styled(
            self, "card", parts.column(head, *body, parts.row(self._guide, parts.STRETCH), margins=(10, 9), gap=6)
        )
        desk.changed.listen(self._refresh)
        desk.typed.listen(self._refresh)

    def _refresh(self) -> None:
        if not (typing := self._desk.typing):
            return
        sheet, spot = typing.sheet, typing.spot
        problems = reasons.problems(typing)
        mark = "failing" if problems else "doubtful" if typing.touched else sheet.mark(spot)
        self._title.setText(reasons.spot_label(sheet, spot))
        self._trust.setText(_("Not confirmed yet") if typing.touched else reasons.why(sheet, spot)[0])
        self._mark.show_mark(mark, absent=typing.absent and not sheet.is_end(spot))
        self._mark.setAccessibleName(reasons.mark_name(mark))
        self.editor.setVisible(not spot.in_table)
        self.show_typing(typing, problems)
        guess = sheet.prediction(spot)
        self._guide.setVisible(bool(guess and guess.guide) and not typing.touched)
