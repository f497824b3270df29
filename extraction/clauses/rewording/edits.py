"""How one wording of a sentence differs from another, word by word."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from fieldmark.extraction.clauses import vocabulary
from fieldmark.extraction.clauses.findings import Change
from fieldmark.extraction.clauses.masking import BLANK
from fieldmark.extraction.clauses.wording import Printed, spell
from fieldmark.extraction.values.characters import UNSPACED, bare

_PIECE = re.compile(rf"[{UNSPACED}]|[^\s{UNSPACED}]+")


class Edit(NamedTuple):
    """Words of the usual wording, and those that stand in their place. Either may be none."""

    at: int
    usual: tuple[str, ...]
    here_at: int
    here: tuple[str, ...]

    @property
    def change(self) -> tuple[int, int, str]:
        """The same for every wording that makes it."""
        return self.at, len(self.usual), spell(self.here)

    @property
    def fills_in(self) -> bool:
        return all(_particulars(side) == len(side) for side in (self.usual, self.here))

    @property
    def differing(self) -> set[str]:
        return {word.casefold() for word in self.usual} ^ {word.casefold() for word in self.here}

    @property
    def letters_changed(self) -> int:
        """Spaces and accents do not count, and "rn" is "m"."""
        usual, here = (bare("".join(side)).replace("rn", "m") for side in (self.usual, self.here))
        return Levenshtein.distance(usual, here)

    @property
    def reverses(self) -> bool:
        """It makes "lawful" of "unlawful", or "exclude" of "include"."""
        usual, here = (
            {word.casefold().removeprefix(prefix) for word in side for prefix in vocabulary.OPPOSITES}
            for side in (self.usual, self.here)
        )
        return any(len(root) > 3 for root in usual & here) and len(self.differing) == 2

    @property
    def opposes(self) -> bool:
        """It adds or drops a negation, or changes what must be done into what may."""
        words = {word for word in set(self.usual) ^ set(self.here) if not word[0].isupper()}
        if len(words & vocabulary.NEGATIONS) % 2:
            return True
        if len(modals := words & vocabulary.MODALS) >= 2:
            return not modals <= vocabulary.DUTIES
        return self.reverses


def is_particular(word: str) -> bool:
    """It could be part of a name, a date or a number."""
    return word[0].isupper() or word in (BLANK, "%") or vocabulary.is_number(word)


def _particulars(words: Sequence[str]) -> int:
    """How many of the first words could be one name or number."""
    count = 0
    for index, word in enumerate(words):
        if is_particular(word):
            count = index + 1
        elif not count or word not in vocabulary.LINKS:
            break
    return count


def edits(usual: Sequence[str], here: Sequence[str]) -> list[Edit]:
    steps = SequenceMatcher(None, spell(usual), spell(here), autojunk=False).get_opcodes()
    return [
        part
        for step, at, end, here_at, here_end in steps
        if step != "equal"
        for part in _apart(Edit(at, tuple(usual[at:end]), here_at, tuple(here[here_at:here_end])))
    ]


def _apart(edit: Edit) -> Iterator[Edit]:
    """Another name and a changed word beside it are two edits, of which only the second is a finding."""
    at, usual, here_at, here = edit
    if edit.letters_changed <= 2 * (len(usual) != len(here)):
        yield edit
        return
    left, here_left = _particulars(usual), _particulars(here)
    if left and here_left:
        yield Edit(at, usual[:left], here_at, here[:here_left])
        at, usual, here_at, here = at + left, usual[left:], here_at + here_left, here[here_left:]
    right, here_right = _particulars(usual[::-1]), _particulars(here[::-1])
    end, here_end = (len(usual) - right, len(here) - here_right) if right and here_right else (len(usual), len(here))
    if end or here_end:
        yield Edit(at, usual[:end], here_at, here[:here_end])
    if right and here_right:
        yield Edit(at + end, usual[end:], here_at + here_end, here[here_end:])


def restored(here: Printed, usual: Printed, undone: Sequence[Edit]) -> str:
    """The sentence with those edits undone, and its own names and dates left in."""
    pieces, done = [], 0
    for edit in sorted(undone):
        start, end = _between(here, edit.here_at, len(edit.here))
        low, high = _between(usual, edit.at, len(edit.usual))
        if start < done:
            # It joins on to the edit before, which brought the space between them.
            low = usual.spans[edit.at][0] if edit.usual else high
        pieces += [here.text[done:start], usual.text[low:high]]
        done = end
        letter = usual.text[high : high + 1]
        if not edit.at and letter and letter.lower() == here.text[done : done + 1].lower():
            # The word that began the sentence, or now begins it, takes its case from the usual wording.
            pieces.append(letter)
            done += 1
    return "".join([*pieces, here.text[done:]])


def _between(printed: Printed, at: int, count: int) -> tuple[int, int]:
    """Some words, with the spaces and punctuation on both sides."""
    start = printed.spans[at - 1][1] if at else 0
    return start, printed.spans[at + count][0] if at + count < len(printed.spans) else len(printed.text)


def diff(here: Printed, usual: str) -> tuple[Change, ...]:
    ours, theirs = list(_PIECE.finditer(here.text)), list(_PIECE.finditer(usual))
    matcher = SequenceMatcher(None, [word[0] for word in ours], [word[0] for word in theirs], autojunk=False)
    changes = []
    for step, first, end, other_first, other_end in matcher.get_opcodes():
        start, stop = (ours[first].start(), ours[end - 1].end()) if first < end else (0, 0)
        other = usual[theirs[other_first].start() : theirs[other_end - 1].end()] if other_first < other_end else ""
        text = here.text[start:stop]
        changes.append(Change(text, text) if step == "equal" else Change(text, other, here.places(start, stop)))
    return tuple(changes)


def described(edit: Edit, here: Printed, usual: Printed) -> str:
    ours, theirs = _quoted(here, edit.here_at, len(edit.here)), _quoted(usual, edit.at, len(edit.usual))
    if ours and theirs:
        return f"says {ours} for {theirs}"
    return f"adds {ours}" if ours else f"leaves out {theirs}"


def _quoted(printed: Printed, at: int, count: int) -> str:
    if not count:
        return ""
    text = printed.text[printed.spans[at][0] : printed.spans[at + min(count, 8) - 1][1]]
    return f"“{text}{')' * (text.count('(') > text.count(')'))}{'…' * (count > 8)}”"
