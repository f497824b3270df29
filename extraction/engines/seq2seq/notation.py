"""How questions and answers are written for the model, and how its answers are read back.

question: What is the private area? context: [SENT1] Apartment 32, [SENT2] with a private area of 64,020 square meters
[SENT2] [value]: 64.02 [text] 64,020 [SENT2] [unit]: m² [text] square meters
"""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from fieldmark.extraction.engines.seq2seq.questions import Question, Slot
from fieldmark.extraction.values.characters import fold

NOT_PRESENT = "not present"

_MENTION = re.compile(
    r"\s*(?:\[SENT([1-9]\d?)\]\s*)?\[([^][]*)\]\s*:([^][]+)(?:\[\s*text\s*\](?!\s*:)([^][]+))?(?=\[|$)",
)
_LONGEST = 800
"""Characters of a passage. Only one with something like a pasted key or a long address in it has more."""
_UNBRACKETED = str.maketrans("[]<>", "()  ")


class Mention(NamedTuple):
    slot: Slot
    sentinel: int | None
    """Counts the context's passages from 1."""
    canonical: str
    raw: str


def prompt(question: Question, passages: Sequence[str], sentinels: bool) -> str:
    marked = (f"[SENT{number}] " * sentinels + _tame(text[:_LONGEST]) for number, text in enumerate(passages, 1))
    return f"question: {question.text} context: {' '.join(marked)}"


def written(mentions: Sequence[Mention]) -> str:
    """The raw text is left out where it is the canonical value."""
    parts = (
        f"[SENT{sentinel}] " * bool(sentinel)
        + f"[{slot.clue}]: {_tame(canonical)}"
        + f" [text] {_tame(raw)}" * (raw != canonical)
        for slot, sentinel, canonical, raw in mentions
    )
    return " ".join(parts) or NOT_PRESENT


def parsed(answer: str, question: Question, spelled: Callable[[str], str] = str) -> list[Mention] | None:
    """None for an answer that is malformed anywhere. `spelled` gives a text as the model would write it."""
    answer = answer.strip()
    if answer == NOT_PRESENT:
        return []
    slots = {skeleton(spelled(slot.clue)): slot for slot in question.slots}
    mentions, at = [], 0
    while (found := _MENTION.match(answer, at)) and (slot := slots.get(skeleton(found[2]))):
        sentinel, _, canonical, raw = found.groups()
        mentions.append(
            Mention(slot, int(sentinel) if sentinel else None, canonical.strip(), (raw or canonical).strip())
        )
        at = found.end()
    return mentions if mentions and at == len(answer) else None


def skeleton(text: str) -> str:
    """What a tokenizer leaves alone: no case, accents, spaces or punctuation."""
    return "".join(map(_bone, text))


@lru_cache(maxsize=20_000)
def _bone(character: str) -> str:
    return "".join(one for one in fold(character) if one.isalnum() or unicodedata.category(one) in ("Sc", "So"))


def _tame(text: str) -> str:
    """So that nothing in a document passes for a sentinel, a clue or one of the tokenizer's own marks."""
    return text.translate(_UNBRACKETED)
