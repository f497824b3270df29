"""Holds an answer against the page. What does not stand in the sentence that it cites is no answer."""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, zip_longest
from typing import NamedTuple

import numpy as np

from fieldmark.extraction.document import Span
from fieldmark.extraction.engines.passages.cutting import passages_of
from fieldmark.extraction.engines.seq2seq.notation import Mention, skeleton
from fieldmark.extraction.fields import Field
from fieldmark.extraction.study.candidates import key_of
from fieldmark.extraction.study.study import Study

_MOST_OF_A_TEXT = 0.8


class _Sentence(NamedTuple):
    text: str
    """Its skeleton, and that of any value's end beyond it, since the stop in "Mt. Vernon" passes for a full stop."""
    values: dict[int, tuple[int, str]]
    """For each candidate that begins in it: where in `text`, and its own skeleton."""


class Grounding:
    """For one field, and the passages that the model was shown."""

    def __init__(self, study: Study, field: Field, shown: Sequence[int], spelled: Callable[[str], str] = str) -> None:
        self._study, self._field, self._shown, self._spelled = study, field, shown, spelled
        self._passages, self._candidates = passages_of(study), study.candidates(field)
        self._sentences: dict[Span, _Sentence] = {}

    def candidates(self, mentions: Sequence[Mention]) -> list[int] | None:
        """Where each of the field's values stands: none for "not present", and None if no value holds up.

        A value is always what the type's own parser reads there, whatever the model made of it.
        """
        own = [mention for mention in mentions if mention.slot.field == self._field.name]
        whole = _measures(own) if self._field.type == "measure" else own
        found = [candidate for mention in whole if (candidate := self._candidate(mention)) is not None]
        if own and not found:
            return None
        return found if self._field.many else found[:1]

    def _candidate(self, mention: Mention) -> int | None:
        cited = self._shown if mention.sentinel is None else self._shown[mention.sentinel - 1 : mention.sentinel]
        raw, fits = skeleton(mention.raw), []
        least = max(1, _MOST_OF_A_TEXT * len(raw) * (self._field.type == "text"))
        for passage in cited:
            (text, values), span = self._sentence(self._passages.sentence_of(passage)), self._passages.span(passage)
            # The model may copy a word too many, as in "the 14th day of August". So the value is to be a part of the
            # raw text where that stands: the 2 of "2 rooms" is no part of a "1,250" further on.
            fits += [
                (len(printed), span.start <= self._candidates.start[one] < span.end, self._agrees(one, mention), -one)
                for one, (at, printed) in values.items()
                if len(printed) >= least
                and printed in raw
                and raw in text[max(0, at + len(printed) - len(raw)) : at + len(raw)]
            ]
        return -max(fits)[-1] if fits else None

    def _agrees(self, candidate: int, mention: Mention) -> bool:
        """Where the page can be read in two ways, as 03/04/2027 can, the model's reading decides."""
        return self._candidates.keys[candidate] == key_of(self._field, mention.canonical)

    def _sentence(self, span: Span) -> _Sentence:
        if span not in self._sentences:
            starts, ends = self._candidates.start, self._candidates.end
            inside = np.flatnonzero((starts >= span.start) & (starts < span.end))
            letters = self._study.document.text[span.start : ends[inside].max(initial=span.end)]
            bones = [skeleton(self._spelled(letter)) for letter in letters]
            places = [0, *accumulate(map(len, bones))]
            values = {
                one: (places[starts[one] - span.start], self._skeleton(self._candidates.spans(one)))
                for one in inside.tolist()
            }
            self._sentences[span] = _Sentence("".join(bones), values)
        return self._sentences[span]

    def _skeleton(self, spans: Sequence[Span]) -> str:
        return skeleton(self._spelled(self._study.document.printed(spans)))


def _measures(mentions: Sequence[Mention]) -> Iterator[Mention]:
    """Each number with its unit, which has to follow it on the page."""
    numbers, units = ([one for one in mentions if one.slot.part == part] for part in ("value", "unit"))
    for number, unit in zip_longest(numbers, units):
        if number and unit:
            yield number._replace(canonical=f"{number.canonical} {unit.canonical}", raw=f"{number.raw} {unit.raw}")
