"""Names and codes that were confirmed before: they are likelier again, and a misread one is offered as it is known."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType

import numpy as np
from rapidfuzz import fuzz, process

from fieldmark.extraction.document import Document
from fieldmark.extraction.engines.interface import ABSENT, Ballot, Lesson, Option
from fieldmark.extraction.engines.likeness import Likeness
from fieldmark.extraction.fields import WORDED, Field
from fieldmark.extraction.study.candidates import other_number, text_key
from fieldmark.extraction.study.study import Study

_LEAST_LIKENESS = 75


@dataclass(frozen=True)
class _Use:
    document: str
    spelling: str
    printed: str
    """Bare, like the key that it is filed under."""


class Memory:
    """Goes after the engines that find values, since it rates and respells what they found."""

    trust: Mapping[str, float] = MappingProxyType(
        {
            "known": 1.0,
            "known well": 0.3,
            "known on its like": 2.5,
            "respelled": 0.0,
            "respelled much": -1.5,
            "respelled digits": -5.0,
            "respelled clear print": -2.0,
            "respelled clean text": -4.0,
            "respelled so before": 3.0,
            "respelled longer": -0.7,
            "respelled shorter": -0.7,
            "misread before": -2.0,
            "unusual form": -3.0,
        }
    )

    def __init__(self, likeness: Likeness) -> None:
        self._likeness = likeness
        self._uses: dict[str, dict[str, list[_Use]]] = {}
        self._read: dict[Lesson, list[tuple[str, str, _Use]]] = {}

    def learn(self, lessons: Sequence[Lesson], pile: Sequence[Document]) -> None:
        self._read = {lesson: self._read.get(lesson) or _uses_in(lesson) for lesson in lessons}
        self._uses = {}
        for uses in self._read.values():
            for name, key, use in uses:
                self._uses.setdefault(name, {}).setdefault(key, []).append(use)

    def propose(self, study: Study, field: Field, ballot: Ballot) -> None:
        if field.type not in WORDED:
            return
        own = study.document.key
        known = {
            key: others
            for key, uses in self._uses.get(field.name, {}).items()
            if (others := [use for use in uses if use.document != own])
        }
        if field.type == "text":
            self._respell(study, field, known, ballot)
        else:
            _compare_forms(known, ballot)
        alike = self._likeness.of(study.document)
        for key in ballot.keys() & known.keys():
            option, uses = ballot[key], known[key]
            option.evidence["known"] = float(field.type == "text")
            option.evidence["known well"] = math.log(len(uses))
            option.evidence["known on its like"] = max(alike[use.document] for use in uses) * (field.type == "text")
            if field.type == "text":
                spellings = Counter(use.spelling for use in reversed(uses))
                assert option.candidate is not None
                printed = study.candidates(field).canonical(option.candidate)
                option.spelling = printed if printed in spellings else spellings.most_common(1)[0][0]

    def _respell(self, study: Study, field: Field, known: dict[str, list[_Use]], ballot: Ballot) -> None:
        read = [key for key in ballot if key != ABSENT]
        forms = list(
            {(form, key): None for key, uses in known.items() for form in (key, *(use.printed for use in uses))}
        )
        if not read or not forms:
            return
        likeness = process.cdist(read, [form for form, _ in forms], scorer=fuzz.ratio, score_cutoff=_LEAST_LIKENESS)
        sources: dict[str, dict[str, float]] = defaultdict(dict)
        for row, column in np.argwhere(likeness).tolist():
            found = sources[forms[column][1]]
            found[read[row]] = max(found.get(read[row], 0), likeness[row, column] / 100)
        found_by = {key: dict(option.evidence) for key, option in ballot.items()}
        for key, likes in sources.items():
            if key in read and len(likes) == 1:
                continue
            # It stands for whichever reading gives it the best chance: itself, or a likelier one that is nearly it.
            source = max(
                likes, key=lambda near: found_by[near].get("ranked", 0) - 15 * (1 - likes[near]) + (near == key)
            )
            if source == key:
                continue
            origin = ballot[source]
            assert origin.candidate is not None
            tokens, candidates = study.tokens, study.candidates(field)
            clear = study.confidence(field, origin.candidate) ** 8
            scanned = study.document.pages[tokens.page[candidates.first[origin.candidate]]].scanned
            times, kept = (sum(use.printed == source for use in known.get(name, ())) for name in (key, source))
            if kept and kept >= times:
                continue
            before = times > 0
            evidence = found_by[source] | {
                "respelled": 1.0,
                "respelled much": 10 * (1 - likes[source]),
                "respelled digits": clear * (not before and other_number(source, key)),
                "respelled clear print": clear * (scanned and not before),
                "respelled clean text": float(not scanned and not before and key not in read),
                "respelled so before": float(before),
                "respelled longer": min(max(len(key) - len(source) - 1, 0), 8) / 4,
                "respelled shorter": min(max(len(source) - len(key) - 1, 0), 8) / 4,
            }
            ballot[key] = Option(origin.candidate, key, evidence, origin.guide)
            if before and source not in known:
                origin.evidence["misread before"] = 1.0


def _form(key: str) -> str:
    return re.sub(r"\d+", "0", re.sub(r"\D+", "a", key))


def _compare_forms(known: dict[str, list[_Use]], ballot: Ballot) -> None:
    """Where the codes so far are alike, such as all digits, one of a new form is suspect."""
    forms = Counter(map(_form, known))
    # The forms that were seen only once tell how often a new one turns up.
    settled = max(0.0, 1 - 3 * (list(forms.values()).count(1) + 1) / (len(known) + 1))
    for key, option in ballot.items():
        if key != ABSENT and _form(key) not in forms:
            option.evidence["unusual form"] = settled


def _uses_in(lesson: Lesson) -> list[tuple[str, str, _Use]]:
    return [
        (name, key, _Use(lesson.key, value.canonical, text_key(value.printed) or key))
        for name, answer in lesson.example.fields.items()
        for value in answer
        if (key := text_key(value.canonical))
    ]
