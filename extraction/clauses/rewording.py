"""Which of a sentence's differences from its usual wording matter. The blanks are learned from what varies."""

from collections import Counter, defaultdict
from collections.abc import Callable, Set
from functools import cached_property

from rapidfuzz.distance import Levenshtein

from fieldmark.extraction.clauses import vocabulary
from fieldmark.extraction.clauses.edits import Edit, described, diff, edits, is_particular, restored
from fieldmark.extraction.clauses.fillings import Fillings
from fieldmark.extraction.clauses.findings import SHOWN, Finding, Kind
from fieldmark.extraction.clauses.masking import BLANK
from fieldmark.extraction.clauses.template import Holder, Slot, alike, usual_of, weight_of
from fieldmark.extraction.clauses.wording import Stretch, Wording, key_of
from fieldmark.extraction.values.characters import bare

RARE = 0.12
"""A wording that a smaller share of the others has is not usual."""
MINORITY = 0.34
"""The same, for one that says the opposite of the rest."""
VARIES = 0.15
"""Where this share of the contracts has another name or number, there is a blank."""
FREE = 0.3
"""Where this share has words of its own, there is a blank for any words."""

OPPOSED, TURNED, CHANGED, RENAMED, SLIGHT = 0.97, 0.9, 0.6, 0.55, 0.25


def is_rare(weight: int, total: int) -> bool:
    """Two contracts may share a mistake. In a large pile, so may a few more."""
    return weight < RARE * total and weight <= 2 + total // 40


class Blanks:
    """Where the contracts that hold a sentence differ from one wording of it."""

    def __init__(self, slot: Slot, usual: Holder) -> None:
        self.usual, self.words, self.total = usual, usual.words, slot.weight
        self.made = [(holders, edits(self.words, holders[0].words)) for holders in slot.wordings.values()]

    @property
    def is_settled(self) -> bool:
        """Enough contracts hold it to show whether a name in it varies."""
        return sum(len(holders) for holders, _ in self.made) >= 5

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


def usual_wording(slot: Slot, said: str) -> Holder:
    """The nearest of the wordings that are usual, where the paper has several."""
    most = max(map(weight_of, slot.wordings.values()))
    usual = [slot.example] + [
        max(holders, key=lambda holder: holder.peer.approved)
        for other, holders in slot.wordings.items()
        if any(holder.peer.approved for holder in holders)
        or (len(holders) >= 3 and (len(holders) >= 0.55 * most or alike(other, slot.said) < 0.8))
    ]
    return max(usual, key=lambda holder: (alike(said, holder.said), holder.peer.approved))


def reworded(
    wording: Wording, stretch: Stretch, slot: Slot, known: Set[str], count: Callable[[str], int], fillings: Fillings
) -> Finding | None:
    """`known` are the words of the paper, and `count` tells how many contracts of the pile hold a wording."""
    said = wording.said(stretch)
    if said == slot.said or (usual := usual_wording(slot, said)).said == said:
        return None
    blanks = Blanks(slot, usual)
    scores = {edit: _score(edit, blanks, wording, known) for edit in edits(blanks.words, wording.words_of(stretch))}
    if not (top := max(scores.values())):
        return None
    undone = [edit for edit, score in scores.items() if score >= min(top, SHOWN)]
    wanted = range(min(edit.at for edit in undone), max(edit.at + len(edit.usual) for edit in undone))
    here, there = wording.printed(stretch), fillings.adapted(usual, slot.holders, wanted)
    suggestion = restored(here, there, undone)
    agreeing = [
        holder
        for holders, made in blanks.made
        if all(_score(edit, blanks, holders[0].peer.wording, known, alone=True) < SHOWN for edit in made)
        for holder in holders
    ]
    known_as = usual_of(suggestion, agreeing, count(usual.said))
    worst = max(undone, key=scores.__getitem__)
    more = f", and differs in {len(undone) - 1} more place{'s' * (len(undone) > 2)}" * (len(undone) > 1)
    return Finding(
        Kind.REWORDED,
        min(0.99, top + 0.005 * min(len(undone) - 1, 4)),
        key_of(blanks.fixed(undone)),
        here.text,
        here.places(),
        f"It {described(worst, here, there)}{more}.",
        wording.heading(stretch),
        suggestion,
        known_as,
        diff(here, suggestion),
        turns_meaning=top >= TURNED,
    )


def _score(edit: Edit, blanks: Blanks, wording: Wording, known: Set[str], *, alone: bool = False) -> float:
    """With `alone`, it is no excuse that others make the same edit."""
    ours, theirs = bare("".join(edit.here)), bare("".join(edit.usual))
    if (ours == theirs and ours and not ours.isdigit()) or _agrees(edit, blanks.words):
        return 0
    scanned = wording.contract.scanned or blanks.usual.peer.wording.contract.scanned
    if _is_slip(edit, ours, theirs, known, scanned=scanned):
        return 0 if scanned else SLIGHT
    opposes = edit.opposes
    if not alone and (sharing := blanks.sharing(edit)):
        weight = weight_of(sharing)
        rare = weight < MINORITY * blanks.total if opposes else is_rare(weight, blanks.total)
        if not rare or any(holder.peer.approved for holder in sharing):
            return 0
    if opposes:
        return OPPOSED if len(edit.differing) <= 3 else SLIGHT if blanks.is_free(edit) else TURNED
    if blanks.is_free(edit):
        return 0
    if edit.fills_in:
        return _filled_in(edit, blanks, wording, known)
    if edit.differing & vocabulary.TURNING and len(edit.usual + edit.here) <= 2:
        return RENAMED if edit.usual and edit.here and edit.differing <= vocabulary.DUTIES else TURNED
    if scanned and len(ours + theirs) <= 2:
        return SLIGHT
    return _changed(edit)


def _changed(edit: Edit) -> float:
    words = edit.differing
    turning = words & vocabulary.TURNING - {"and", "or"}
    return CHANGED + 0.04 * min(len(words - vocabulary.STOP_WORDS), 5) + 0.06 * bool(turning)


def _agrees(edit: Edit, usual: list[str]) -> bool:
    """It only follows from what was filled in: "his" or "her", "a" or "an", "one year" or "two years"."""
    if not edit.usual or not edit.here:
        return (
            edit.at > 0
            and {usual[edit.at - 1].casefold(), *edit.differing - {"or"}} <= vocabulary.PRONOUNS
            and edit.differing != {"or"}
        )
    if edit.differing <= vocabulary.PRONOUNS or edit.differing == {"a", "an"}:
        return True
    short, long = sorted(("".join(edit.usual), "".join(edit.here)), key=len)
    return edit.at > 0 and vocabulary.is_number(usual[edit.at - 1]) and long in (short + "s", short + "e", short + "en")


def _is_slip(edit: Edit, ours: str, theirs: str, known: Set[str], *, scanned: bool) -> bool:
    """A misread or mistyped word, which the paper does not have."""
    if not ours or not theirs or all(word.casefold() in known for word in edit.here if len(word) > 1 or not scanned):
        return (
            scanned and bool(ours) and len(edit.here) > len(edit.usual) > 0 and Levenshtein.distance(ours, theirs) <= 1
        )
    if all(map(vocabulary.is_number, (*edit.usual, *edit.here))):
        return False
    if any(prefix + one == other for prefix in vocabulary.OPPOSITES for one, other in ((ours, theirs), (theirs, ours))):
        return False
    if edit.differing & vocabulary.NEGATIONS and ours.isalpha() and not scanned:
        return False
    return Levenshtein.distance(ours, theirs) <= (1 + len(theirs) // 5 if scanned else 1 + len(theirs) // 8)


def _filled_in(edit: Edit, blanks: Blanks, wording: Wording, known: Set[str]) -> float:
    """Names, numbers and terms in capitals, for each other or for nothing."""
    both = edit.usual + edit.here
    # A term is in every contract of the paper. A name is in one.
    terms = all(word.casefold() in known and word.casefold() in wording.vocabulary for word in both)
    numbers = any(map(vocabulary.is_number, both))
    if edit.usual and edit.here:
        if BLANK in both or blanks.is_blank(edit) or (blanks.varies(edit) and (numbers or not terms)):
            return 0
        if numbers or terms:
            return TURNED
        return RENAMED if blanks.is_settled else SLIGHT
    beside = blanks.words[max(0, edit.at - 1) : edit.at + len(edit.usual) + 1]
    if blanks.varies(edit) and (numbers or not terms or BLANK in both):
        return 0
    if len(edit.here) == 1 and edit.here[0].isdigit() and len(edit.here[0]) <= 2:
        return SLIGHT  # The number of a page, a clause or a footnote.
    if set(both) == {BLANK}:
        return SLIGHT if edit.here else RENAMED
    named = not terms and any(word[0].isupper() for word in both) and (edit.here or not blanks.is_settled)
    return 0 if named and (BLANK in beside or BLANK in both) else _changed(edit)
