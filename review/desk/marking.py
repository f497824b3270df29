"""Making fields by marking their values on a document."""

from collections.abc import Sequence
from dataclasses import replace

from fieldmark.extraction.answers import Answer, Value
from fieldmark.extraction.document import Span
from fieldmark.extraction.geometry import Place
from fieldmark.review.desk.desk import Desk
from fieldmark.review.desk.pointing import Pick
from fieldmark.review.desk.sheet import Sheet, Spot
from fieldmark.review.planning.from_page import field_at, spans_at
from fieldmark.review.planning.plan import Plan, Slot
from fieldmark.review.records import Settled
from fieldmark.review.translation import _


class Marking:
    """It has a desk of its own, on which the new fields stand before the project has them."""

    def __init__(self, at: Desk, sheet: Sheet, plan: Plan) -> None:
        self.plan, self._record, self._printed = plan, sheet.record, sheet.printed
        self.marks: dict[Slot, list[Span]] = {}
        self.current: Slot | None = None
        self._picked: dict[tuple[Place, ...], list[Span]] = {}
        self.desk = Desk(at.project, at.background)
        self.desk.marker, self.desk.entry = self, sheet.record.entry
        self._lay_out()

    def pick_word(self, word: int) -> Pick:
        return self._pick(spans_at(self._printed, word))

    def pick_words(self, words: Sequence[int]) -> Pick | None:
        return self._pick(self._printed.document.spans(words)) if words else None

    def _pick(self, spans: list[Span]) -> Pick:
        document = self._printed.document
        value = self._printed.value(document.printed(spans), spans)
        self._picked[value.places] = spans
        return Pick(value.places, tuple(word for span in spans for word in document.words_of(span)), value)

    def take(self, pick: Pick | None) -> None:
        """Marking over an earlier mark changes how far that one goes."""
        if not pick:
            return
        spans = self._picked[pick.places]
        met = (slot for slot, old in self.marks.items() if set(self._words(old)) & set(pick.words))
        slot = next(met, None) or self.plan.add(field_at(self._printed, spans))
        self.marks[slot] = spans
        self.choose(slot)

    def extend(self, words: Sequence[int]) -> None:
        """Adds words to the latest mark, or takes them out of it."""
        if not self.current:
            self.take(self.pick_words(words))
        elif chosen := sorted(set(self._words(self.marks[self.current])) ^ set(words)):
            self.marks[self.current] = self._printed.document.spans(chosen)
            self.choose(self.current)

    def _words(self, spans: Sequence[Span]) -> list[int]:
        return [word for span in spans for word in self._printed.document.words_of(span)]

    def value(self, slot: Slot) -> Value | None:
        """None when what she marked does not read as the field's type."""
        return self._printed.read(slot.final, self.marks[slot])

    def retype(self, slot: Slot, kind: str) -> None:
        self.plan.retype(slot, kind)
        if kind == "choice":
            slot.field = replace(slot.field, choices=(self._printed.document.printed(self.marks[slot]),))

    def unmark(self, slot: Slot) -> None:
        del self.marks[slot]
        self.plan.slots.remove(slot)
        self.choose(next(reversed(self.marks), None))

    def answers(self) -> dict[str, Answer]:
        return {slot.field.name: (value,) for slot in self.marks if (value := self.value(slot))}

    def reading(self, slot: Slot) -> str:
        value, printed = self.value(slot), self._printed.document.printed(self.marks[slot])
        return value.canonical if value else _("“{text}” is not of that kind.").format(text=printed)

    def choose(self, slot: Slot | None) -> None:
        self.current = slot
        self._lay_out()
        self.desk.go_to(Spot(slot.field.name) if slot else None)

    def redraw(self) -> None:
        """After a change of name or type."""
        self._lay_out()
        self.desk.typed.send()

    def _lay_out(self) -> None:
        marked = {name: Settled(answer, "fixed") for name, answer in self.answers().items()}
        record = replace(self._record, fields={**self._record.fields, **marked}, drafts={})
        self.desk.sheet, self.desk.typing = Sheet(self.plan.schema(), record, self._printed), None
