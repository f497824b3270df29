"""Differences that nobody drafted: slips of OCR and typing, numbering, and grammar that follows from a blank."""

import re
from collections.abc import Set

from fieldmark.extraction.clauses import vocabulary
from fieldmark.extraction.clauses.masking import BLANK
from fieldmark.extraction.clauses.rewording.edits import Edit, is_particular

_NUMBERING = re.compile(rf"_|[\d.]+|[ivxl]+|([b-z])\1?|{'|'.join(sorted(vocabulary.DIVISIONS))}")

_CONTRACTED = {"can t": "cannot", "shan t": "shall not", "won t": "will not"}


def is_immaterial(edit: Edit, usual: list[str]) -> bool:
    if edit.here and edit.usual:
        respaced = not edit.letters_changed and any(map(str.isalpha, "".join(edit.here)))
        return respaced or _agrees(edit, usual) or _in_full(edit.here) == _in_full(edit.usual)
    if not edit.at:
        return all(_NUMBERING.fullmatch(word) for word in edit.differing)
    pronouns = {usual[edit.at - 1].casefold(), *edit.differing} - {"or"}
    return len(pronouns) > 1 and pronouns <= vocabulary.PRONOUNS  # "he" and "he or she"


def _in_full(words: tuple[str, ...]) -> str:
    """The same for "doesn't" and "does not"."""
    text = " ".join(words).casefold()
    return _CONTRACTED.get(text, text.replace("n t", " not") if text.endswith("n t") else text)


def _agrees(edit: Edit, usual: list[str]) -> bool:
    """It follows from what was filled in: "his" or "her", "a" or "an", "one year" or "two years"."""
    if edit.differing <= vocabulary.PRONOUNS or edit.differing == {"a", "an"}:
        return True
    short, long = sorted(("".join(edit.usual), "".join(edit.here)), key=len)
    return edit.at > 0 and vocabulary.is_number(usual[edit.at - 1]) and long in (short + "s", short + "e", short + "en")


def is_slip(edit: Edit, known: Set[str], *, scanned: bool) -> bool:
    """A misread or mistyped word. `known` are the words of the paper, which are seldom slips for each other."""
    if not edit.here or not edit.usual or edit.reverses or all(map(vocabulary.is_number, edit.usual + edit.here)):
        return False
    here, usual = "".join(edit.here).casefold(), "".join(edit.usual).casefold()
    if (here in vocabulary.TURNING and len(here) > 3) or {here[-2:], usual[-2:]} in ({"er", "ee"}, {"or", "ee"}):
        return False
    strange = [word for word in edit.here if word.casefold() not in known or len(word) == 1]
    changed = edit.letters_changed
    if not scanned:
        return bool(strange) and changed <= 1 and not (edit.opposes and here.isalpha())
    if BLANK in edit.usual and all(word in strange or is_particular(word) for word in edit.here):
        return True
    if strange:
        return changed <= 1 + len(usual) // 5
    return changed <= 1 and (len(usual) <= 3 or len(here) < len(usual))


def is_speck(edit: Edit, beside: list[str]) -> bool:
    """On a scan: a letter or two gained or lost, or the rest of a name or date that a slip kept from being masked."""
    if edit.opposes:
        return False
    if not edit.usual and BLANK in beside and any(map(is_particular, edit.here)):
        return True
    return len("".join(edit.usual + edit.here)) <= 2 and not edit.fills_in
