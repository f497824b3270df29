"""The blanks of a sentence, learned from what varies among the contracts on one paper."""

from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cached_property

from fieldmark.extraction.clauses import vocabulary
from fieldmark.extraction.clauses.peers import Holder, Slot, weight_of
from fieldmark.extraction.clauses.rewording.edits import Edit, edits, is_particular

VARIES = 0.15
"""Where this share of the contracts has another name or number, there is a blank."""
FREE = 0.3
"""Where this share has words of its own, there is a blank for any words."""
FAR_OUT = 3
"""A period so many times longer or shorter than any other in its blank is not just another filling."""


class Blanks:
    """Where the contracts that hold a sentence differ from one wording of it."""

    def __init__(self, slot: Slot, usual: Holder) -> None:
        self.usual, self.words, self.total = usual, usual.words, slot.weight
        self.made = [(holders, edits(self.words, holders[0].words)) for holders in slot.wordings.values()]

    @property
    def is_settled(self) -> bool:
        """Enough contracts hold it to show whether a name in it varies."""
        return sum(len(holders) for holders, _ in self.made) >= 5

    def beside(self, edit: Edit) -> list[str]:
        """The usual words that it changes, with one more on each side."""
        return self.words[max(0, edit.at - 1) : edit.at + len(edit.usual) + 1]

    def sharing(self, edit: Edit) -> list[Holder]:
        change = edit.change
        return [
            each for holders, made in self.made if any(other.change == change for other in made) for each in holders
        ]

    def varies(self, edit: Edit) -> bool:
        """Names or numbers differ at this spot."""
        weight = sum(
            weight_of(holders)
            for holders, made in self.made
            if any(
                other.at <= edit.at + len(edit.usual)
                and edit.at <= other.at + len(other.usual)
                and any(map(is_particular, other.here))
                for other in made
            )
        )
        return weight >= VARIES * self.total

    def _spots(self, counts: Callable[[Edit], bool], share: float, least: int) -> set[int]:
        """Odd spots are words, and even ones the gaps around them."""
        weights: Counter[int] = Counter()
        fillings: dict[int, set[tuple[str, ...]]] = defaultdict(set)
        for holders, made in self.made:
            for edit in filter(counts, made):
                for spot in range(2 * edit.at, 2 * (edit.at + len(edit.usual)) + 1):
                    weights[spot] += weight_of(holders)
                    fillings[spot].add(edit.here)
        return {
            spot for spot, weight in weights.items() if weight >= share * self.total and len(fillings[spot]) >= least
        }

    @cached_property
    def _free(self) -> set[int]:
        return self._spots(lambda edit: not edit.fills_in and bool(edit.here), FREE, 2)

    @cached_property
    def _blank(self) -> set[int]:
        return self._free | self._spots(lambda edit: edit.fills_in and bool(edit.here), VARIES, 1)

    def is_far_out(self, edit: Edit) -> bool:
        end = edit.at + len(edit.usual)
        if not self.is_settled or vocabulary.PERIODS.isdisjoint(self.words[end : end + 2]):
            return False
        fillings = [other.here for _, made in self.made for other in made if other.at + len(other.usual) == end]
        own, seen = _value(edit.here), list(filter(None, map(_value, [edit.usual, *fillings])))
        return bool(own and seen) and not min(seen) / FAR_OUT <= own <= max(seen) * FAR_OUT

    def is_blank(self, edit: Edit) -> bool:
        return self._blank.issuperset(self._around(edit))

    def is_free(self, edit: Edit) -> bool:
        spots = [2 * (edit.at + index) + 1 for index, word in enumerate(edit.usual) if not is_particular(word)]
        if edit.usual and not edit.here and not spots:
            spots = [2 * edit.at + 1]
        return self._free.issuperset(spots) if spots else not self._free.isdisjoint(self._around(edit))

    @staticmethod
    def _around(edit: Edit) -> range:
        return range(2 * edit.at, 2 * (edit.at + len(edit.usual)) + 1)

    def fixed(self, made: list[Edit]) -> list[str]:
        """The usual wording after those edits, without what is filled in."""
        words = [[] if 2 * at + 1 in self._blank else [word] for at, word in enumerate(self.words)] + [[]]
        for edit in made:
            words[edit.at : edit.at + len(edit.usual)] = [[] for _ in edit.usual]
            words[edit.at] = [*edit.here, *words[edit.at]]
        return [word for group in words for word in group]


def _value(words: tuple[str, ...]) -> int:
    return max((vocabulary.whole_number(word) or 0 for word in words), default=0)
