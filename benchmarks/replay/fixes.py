"""The ways in which the window lets her put one value right, and what each costs."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QPlainTextEdit
from rapidfuzz.distance import Levenshtein

from fieldmark.extraction.answers import Value
from fieldmark.review.desk import picking
from fieldmark.review.desk.desk import Desk
from fieldmark.review.desk.sheet import Spot
from fieldmark.review.desk.typing import Typing
from replay.eyes import Eyes
from replay.hands import CLICK, DRAG, PLAIN, Hands
from replay.truth import alike, letters

CTRL, SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier
MOST_PRINTS = 12


class Way(NamedTuple):
    cost: int
    name: str
    do: Callable[[], object]


class Fix:
    """`prints` are the runs of words at which she may point."""

    def __init__(self, desk: Desk, hands: Hands, eyes: Eyes, spot: Spot, wanted: str, prints: Sequence[range]) -> None:
        self._desk, self._hands, self._eyes, self._wanted = desk, hands, eyes, wanted
        self._trial, self._prints = eyes.trial(spot), prints[:MOST_PRINTS]
        self._field = self._trial.field

    def cheapest(self) -> Way | None:
        """Of ways that cost the same, the one that needs the least foresight."""
        ways = [*self._readings(), *self._pointing(), *self._editing()]
        most = min((way.cost for way in ways), default=len(self._wanted) + 20)
        return min([*ways, *self._typing(most - 2)], key=lambda way: way.cost, default=None)

    def _fits(self, value: Value | None) -> bool:
        return bool(value and alike(self._field, [value.canonical], [self._wanted]))

    def _offered(self, typing: Typing | None) -> int | None:
        return next((n for n, offer in enumerate(typing.offers if typing else ()) if self._fits(offer.value)), None)

    def _take(self) -> None:
        typing = self._desk.typing
        if typing and (index := self._offered(typing)) is not None:
            self._hands.press("Return" if index == typing.index else f"Ctrl+{index + 1}")
        else:
            self._hands.press("Esc")

    def _readings(self) -> Iterator[Way]:
        if self._offered(self._trial) is not None:
            yield Way(1, "other reading", self._take)

    def _pointing(self) -> Iterator[Way]:
        eyes, hands, trial = self._eyes, self._hands, self._trial
        standing = {word for place in trial.places for word in eyes.printed.words_under(place)}

        def read(words: Sequence[int]) -> Value | None:
            return eyes.printed.read(self._field, eyes.document.spans(words)) if words else None

        def add_or_drop(word: int) -> None:
            hands.click_page(eyes.point(word), SHIFT)
            hands.press("Return")

        for run in self._prints:
            for word in {*run, *(standing ^ set(run))}:
                point = eyes.point(word)
                if (screens := hands.screens_to(point)) is None or eyes.under_chip(point):
                    continue
                cost, readings = CLICK + abs(screens), trial.sheet.readings(trial.spot)
                if word in run and self._fits(
                    picking.whole_value(eyes.printed, self._field, word, readings, trial.earlier)
                ):
                    yield Way(cost, "click", partial(hands.click_page, point, PLAIN))
                elif word in run and self._fits(read([word])):
                    yield Way(cost, "click", partial(hands.click_page, point, CTRL))
                elif not (trial.spot.in_table or self._field.many) and self._fits(read(sorted(standing ^ {word}))):
                    yield Way(cost + 1, "click", partial(add_or_drop, word))
            ends = eyes.point(run[0]), eyes.point(run[-1])
            screens = hands.screens_to(*ends)
            if screens is not None and self._fits(read(picking.words_between(eyes.printed, run[0], run[-1]))):
                yield Way(DRAG + abs(screens), "drag", partial(hands.drag, *ends))

    def _spellings(self) -> Iterator[tuple[str, bool]]:
        """What she might begin to type, and whether it is one word of a longer value."""
        document, wanted = self._eyes.document, self._wanted
        yield wanted, False
        if self._field.type == "text":
            shown = letters(self._trial.answer[0].canonical).casefold() if self._trial.answer else ""
            yield from ((word, True) for word in wanted.replace(",", " ").split() if letters(word) not in shown)
            return
        if self._field.type in ("amount", "number", "measure"):
            yield wanted.replace(".", ","), False
        if self._field.type == "date":
            year, month, day = wanted[:4], wanted[5:7], wanted[8:]
            for one, other in ((day, month), (month, day)):
                yield f"{one.lstrip('0')}/{other.lstrip('0')}", False
                yield f"{one}{other}{year[2:]}", False
        yield from {(document.printed(document.spans(run)), False): None for run in self._prints}

    def _typing(self, most: int) -> Iterator[Way]:
        """She types until the list under the editor shows the value."""

        def type_and_take(text: str) -> None:
            self._hands.type(text)
            self._take()

        for text, one_word in self._spellings():
            for length in range(1, min(len(text), most) + 1):
                self._trial.type(text[:length])
                if (index := self._offered(self._trial)) is not None:
                    origin = self._trial.offers[index].origin
                    name = (
                        "mending"
                        if origin == "mended" and one_word
                        else "typing"
                        if origin == "typed"
                        else "completion"
                    )
                    yield Way(length + 1, name, partial(type_and_take, text[:length]))
                    most = length - 1
                    break
            self._trial.type(None)

    def _editing(self) -> Iterator[Way]:
        """Correcting letters in the editor, in the value that stands or in a reading that Down brings there."""
        trial = self._trial
        if self._field.type not in ("text", "code") or self._field.many:
            return
        others = [] if trial.spot.in_table else [offer.value for offer in trial.offers]
        for downs, value in enumerate([trial.answer[0] if trial.answer else None, *others]):
            if value and (slips := _slips(value.canonical, self._wanted)):
                cost = sum(CLICK + end - start + len(right) for start, end, right in slips)
                at_the_end = slips[0][1] == len(value.canonical)
                yield Way(downs + cost - at_the_end + 1, "editing", partial(self._edit, downs, slips))

    def _edit(self, downs: int, slips: Sequence[tuple[int, int, str]]) -> None:
        self._hands.press("Down", downs)
        editor = QApplication.focusWidget()
        assert isinstance(editor, QPlainTextEdit)
        for start, end, right in slips:
            self._caret_to(editor, end)
            self._hands.press("Backspace", end - start)
            self._hands.type(right)
        self._take()

    def _caret_to(self, editor: QPlainTextEdit, position: int) -> None:
        caret = editor.textCursor()
        near = not caret.hasSelection() and abs(caret.position() - position) < CLICK
        caret.setPosition(position)
        point = editor.cursorRect(caret).center()
        if position < len(editor.toPlainText()) and not near and editor.viewport().rect().contains(point):
            self._hands.click(editor.viewport(), point)
        elif editor.textCursor().hasSelection():
            self._hands.press("Ctrl+End")
        steps = position - editor.textCursor().position()
        self._hands.press("Right" if steps > 0 else "Left", abs(steps))


def _slips(shown: str, wanted: str) -> list[tuple[int, int, str]]:
    """The stretches of a text to replace, and with what, last first. Case and punctuation are let be."""
    ours, theirs = ([at for at, character in enumerate(text) if letters(character)] for text in (shown, wanted))
    spelt = [[letters(text[at]) for at in places] for text, places in ((shown, ours), (wanted, theirs))]
    slips: list[tuple[int, int, str]] = []
    for change in Levenshtein.opcodes(*spelt):
        if change.tag == "equal":
            continue
        gone, new = ours[change.src_start : change.src_end], theirs[change.dest_start : change.dest_end]
        after = ours[change.src_start - 1] + 1 if change.src_start else 0
        start, end = (gone[0], gone[-1] + 1) if gone else (after, after)
        right = wanted[new[0] : new[-1] + 1] if new else ""
        if right and not gone and change.dest_start:
            right = wanted[theirs[change.dest_start - 1] + 1 : new[-1] + 1]
        if slips and slips[-1][1] == start:
            start, _, before = slips.pop()
            right = before + right
        slips.append((start, end, right))
    return slips[::-1]
