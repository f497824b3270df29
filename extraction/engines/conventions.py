"""The clerk's habits with text: words that she leaves off either end, and words that she writes another way."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from fieldmark.extraction.answers import Value
from fieldmark.extraction.document import Document
from fieldmark.extraction.engines.interface import Ballot, Lesson, Option
from fieldmark.extraction.fields import Field
from fieldmark.extraction.study.candidates import text_key
from fieldmark.extraction.study.study import Study

_FAR_BEHIND = 3.0
_FIRST, _LAST, _ANY = "first", "last", "any"


class _Habit(NamedTuple):
    field: str
    where: str
    word: str
    instead: str | None
    """What she wrote for it: nothing, or another word. None where she kept it."""


class Conventions:
    """Goes after the engines that find values, and offers each as she would have written it."""

    trust: Mapping[str, float] = MappingProxyType({"her way": 0.0, "her way mostly": 1.5})

    def __init__(self, fields: Sequence[Field]) -> None:
        self._names = [field.name for field in fields if field.type == "text"]
        self._seen: dict[Lesson, Counter[_Habit]] = {}
        self._own: dict[str, Counter[_Habit]] = {}
        self._all: Counter[_Habit] = Counter()
        self._changes: dict[tuple[str, str, str], list[_Habit]] = {}

    def learn(self, lessons: Sequence[Lesson], pile: Sequence[Document]) -> None:
        self._seen = {lesson: self._seen.get(lesson) or Counter(self._habits(lesson)) for lesson in lessons}
        self._own = {lesson.key: habits for lesson, habits in self._seen.items()}
        self._all = Counter(habit for habits in self._seen.values() for habit in habits.elements())
        self._changes = {}
        for habit in self._all:
            if habit.instead is not None:
                self._changes.setdefault(habit[:3], []).append(habit)

    def propose(self, study: Study, field: Field, ballot: Ballot) -> None:
        if field.type != "text" or not self._changes:
            return
        candidates, own = study.candidates(field), self._own.get(study.document.key, Counter())
        for origin in list(ballot.values()):
            if origin.candidate is None:
                continue
            words = candidates.canonical(origin.candidate).split()
            for index, word in enumerate(words if len(words) > 1 else ()):
                for where in _positions(index, words):
                    for habit in self._changes.get((field.name, where, _shape(word)), ()):
                        kept = habit._replace(instead=None)
                        if done := self._all[habit] - own[habit]:
                            odds = math.log(done / (self._all[kept] - own[kept] + 0.5))
                            changed = " ".join([*words[:index], habit.instead or "", *words[index + 1 :]])
                            _offer(study, field, ballot, origin, " ".join(changed.split()).rstrip(","), odds)

    def _habits(self, lesson: Lesson) -> Iterator[_Habit]:
        for name in self._names:
            for value in lesson.example.fields.get(name, ()):
                printed, written = _with_edges(lesson.example.document, value), value.canonical.split()
                for step in Levenshtein.opcodes(
                    [text_key(word) for word in printed], [text_key(word) for word in written]
                ):
                    for index in range(step.src_start, step.src_end):
                        word = _shape(printed[index])
                        if step.tag == "equal":
                            yield from (_Habit(name, where, word, None) for where in _positions(index, printed))
                        elif step.tag == "delete" and step.src_end - step.src_start == 1:
                            yield from (_Habit(name, where, word, "") for where in _positions(index, printed)[1:])
                        elif step.tag == "replace" and word.isalpha() and len(word) > 2:
                            instead = written[step.dest_start + index - step.src_start]
                            if (
                                text_key(instead).isalpha()
                                and Levenshtein.distance(word, text_key(instead))
                                <= abs(len(word) - len(text_key(instead))) + 1
                            ):
                                yield _Habit(name, _ANY, word, instead)


def _offer(study: Study, field: Field, ballot: Ballot, origin: Option, text: str, odds: float) -> None:
    if odds < -1.5 or not (key := text_key(text)):
        return
    evidence = origin.evidence | {"her way": 1.0, "her way mostly": min(odds, 3.0)}
    if own := ballot.get(key):
        # It has the better of its own evidence and the printed form's, unless that form is hardly in the running.
        if own.evidence.get("ranked", 0) > evidence.get("ranked", 0) + _FAR_BEHIND:
            return
        evidence |= {name: max(amount, evidence.get(name, amount)) for name, amount in own.evidence.items()}
    candidates = study.candidates(field)
    assert origin.candidate is not None
    first, last = candidates.first[origin.candidate], candidates.last[origin.candidate]
    within = (one for one in candidates.by_key.get(key, ()) if first <= candidates.first[one] <= last)
    ballot[key] = Option(next(within, origin.candidate), text, evidence, origin.guide)


def _positions(index: int, words: Sequence[str]) -> list[str]:
    return [_ANY, *[_FIRST] * (index == 0), *[_LAST] * (index == len(words) - 1)]


def _shape(word: str) -> str:
    """All numbers are alike, so that a habit with one account number in brackets holds for the next."""
    return re.sub(r"\d+", "0", word.casefold().strip(".,;"))


def _with_edges(document: Document, value: Value) -> list[str]:
    """The printed words, with a lone word that was left out before or after them on their line."""
    found = document.words_at(value.places)
    if not found:
        return []
    text, span = document.text, document.span(found[0], found[-1])
    before = text[text.rfind("\n", 0, span.start) + 1 : span.start].rpartition(":")[2].split()
    after = text[span.end : text.find("\n", span.end)].split()
    return [*before * (len(before) == 1), *value.printed.split(), *after * (len(after) == 1)]
