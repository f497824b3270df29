"""Which of a sentence's differences from its usual wording matter."""

from collections.abc import Set

from fieldmark.extraction.clauses import vocabulary
from fieldmark.extraction.clauses.findings import SHOWN, Finding, Kind
from fieldmark.extraction.clauses.masking import BLANK
from fieldmark.extraction.clauses.peers import Holder, Slot, alike, usual_of, weight_of
from fieldmark.extraction.clauses.rewording.blanks import Blanks
from fieldmark.extraction.clauses.rewording.edits import Edit, described, diff, edits, restored
from fieldmark.extraction.clauses.rewording.fillings import Fillings
from fieldmark.extraction.clauses.rewording.slips import is_immaterial, is_slip, is_speck
from fieldmark.extraction.clauses.wording import Count, Stretch, Wording, key_of, spell

RARE = 0.12
"""A wording that a smaller share of the others has is not usual."""
MINORITY = 0.34
"""The same, for one that says the opposite of the rest."""

OPPOSED, TURNED, CHANGED, MINOR, SLIGHT = 0.97, 0.9, 0.6, 0.55, 0.25
"""Scores. Only a slight difference is not shown."""


def is_rare(weight: int, total: int) -> bool:
    """Two contracts may share a mistake. In a large pile, so may a few more."""
    return weight < RARE * total and weight <= 2 + total // 40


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
    wording: Wording, stretch: Stretch, slot: Slot, known: Set[str], count: Count, fillings: Fillings
) -> Finding | None:
    """`known` are the words of the paper."""
    said = wording.said(stretch)
    if said == slot.said or (usual := usual_wording(slot, said)).said == said:
        return None
    blanks = Blanks(slot, usual)
    made = [
        edit for edit in edits(blanks.words, wording.words_of(stretch)) if not _only_cut(edit, wording, stretch, usual)
    ]
    scores = {edit: _score(edit, blanks, wording, known) for edit in made}
    scores |= {edit: CHANGED for edit in made if scores[edit] == SLIGHT and _is_proposed(edit, wording, stretch)}
    if not (top := max(scores.values(), default=0)):
        return None
    undone = [edit for edit, score in scores.items() if score >= min(top, SHOWN)]
    wanted = range(min(edit.at for edit in undone), max(edit.at + len(edit.usual) for edit in undone))
    here, there = wording.printed(stretch), fillings.adapted(usual, slot.holders, wanted)
    suggestion = restored(here, there, undone)
    agreeing = [
        holder
        for holders, theirs in blanks.made
        if all(_score(edit, blanks, holders[0].peer.wording, known, alone=True) < SHOWN for edit in theirs)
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


def _only_cut(edit: Edit, wording: Wording, stretch: Stretch, usual: Holder) -> bool:
    """Both have these words at that end of the sentence, but one has them outside it, as it may have a heading."""
    sides = (edit.usual, wording, stretch), (edit.here, usual.peer.wording, usual.stretch)
    if not edit.at and not edit.here_at:
        return all(other.spelled.endswith(spell(words), 0, start) for words, other, (start, _) in sides)
    at_end = edit.at + len(edit.usual) == len(usual.said)
    return at_end and all(other.spelled.startswith(spell(words), end) for words, other, (_, end) in sides)


def _is_proposed(edit: Edit, wording: Wording, stretch: Stretch) -> bool:
    """Square brackets are masked as a blank to fill in. Where the paper has no blank, they hold a drafter's words."""
    if edit.usual or edit.here != (BLANK,):
        return False
    here = wording.printed(stretch)
    text = here.text[slice(*here.spans[edit.here_at])]
    return text[0] == "[" and text.split()[0].islower()


def _ends_a_name(edit: Edit, usual: list[str], known: Set[str]) -> bool:
    """Of "Eva von Stein", only the first word may have been masked."""
    if edit.usual or len(edit.here) < 2 or usual[edit.at - 1 : edit.at] != [BLANK]:
        return False
    *particles, name = edit.here
    return vocabulary.PARTICLES.issuperset(particles) and name[0].isupper() and name.casefold() not in known


def _score(edit: Edit, blanks: Blanks, wording: Wording, known: Set[str], *, alone: bool = False) -> float:
    """With `alone`, it is no excuse that others make the same edit."""
    if is_immaterial(edit, blanks.words) or _ends_a_name(edit, blanks.words, known):
        return 0
    scanned = wording.contract.scanned or blanks.usual.peer.wording.contract.scanned
    if is_slip(edit, known, scanned=scanned):
        return 0 if scanned else SLIGHT
    opposes = edit.opposes
    if not alone and (sharing := blanks.sharing(edit)):
        weight = weight_of(sharing)
        rare = weight < MINORITY * blanks.total if opposes else is_rare(weight, blanks.total)
        if not rare or any(holder.peer.approved for holder in sharing):
            return 0
    if scanned and is_speck(edit, blanks.beside(edit)):
        return SLIGHT
    if blanks.is_far_out(edit):
        return TURNED
    if opposes:
        return OPPOSED if len(edit.differing) <= 3 else SLIGHT if blanks.is_free(edit) else TURNED
    if blanks.is_free(edit):
        return 0
    if edit.fills_in:
        return _filled_in(edit, blanks, wording, known)
    if edit.differing & vocabulary.TURNING and len(edit.usual + edit.here) <= 2:
        return MINOR if edit.usual and edit.here and edit.differing <= vocabulary.DUTIES else TURNED
    return _changed(edit)


def _changed(edit: Edit) -> float:
    words = edit.differing
    turning = words & vocabulary.TURNING - {"and", "or"}
    return CHANGED + 0.04 * min(len(words - vocabulary.STOP_WORDS), 5) + 0.06 * bool(turning)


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
        return MINOR if blanks.is_settled else SLIGHT
    if blanks.varies(edit) and (numbers or not terms or BLANK in both):
        return 0
    if len(edit.here) == 1 and edit.here[0].isdigit() and len(edit.here[0]) <= 2:
        return SLIGHT  # The number of a page, a clause or a footnote.
    if set(both) == {BLANK}:
        return SLIGHT if edit.here else MINOR
    named = not terms and any(word[0].isupper() for word in both) and (edit.here or not blanks.is_settled)
    return 0 if named and BLANK in (*blanks.beside(edit), *edit.here) else _changed(edit)
