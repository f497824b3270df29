"""The seq2seq engine: the chance that the model gives each value, and "not present"."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import MappingProxyType

from fieldmark.extraction.answers import Example
from fieldmark.extraction.document import Document
from fieldmark.extraction.engines.interface import ABSENT, Ballot, Lesson, Option
from fieldmark.extraction.engines.seq2seq.reader import Reader
from fieldmark.extraction.engines.seq2seq.teaching import Teaching
from fieldmark.extraction.fields import Field, Schema
from fieldmark.extraction.neural.devices import Device
from fieldmark.extraction.study.study import Studies, Study

_FLOOR = 0.02
"""A small model is sure of its mistakes too, so it rules nothing out by more than this."""


class Seq2Seq:
    trust: Mapping[str, float] = MappingProxyType({"answered": 0.5})

    def __init__(self, reader: Reader) -> None:
        self._reader = reader

    def learn(self, lessons: Sequence[Lesson], pile: Sequence[Document]) -> None:
        self._reader.ranking.learn(lessons)

    def propose(self, study: Study, field: Field, ballot: Ballot) -> None:
        keys, chances, whole = study.candidates(field).keys, dict.fromkeys(ballot, 0.0), 0.0
        for chance, candidates, _ in self._reader.read(study, field):
            if candidates is not None:
                whole += chance
                for key, candidate in {keys[one]: one for one in candidates}.items() or [(ABSENT, None)]:
                    ballot.setdefault(key, Option(candidate))
                    chances[key] = chances.get(key, 0) + chance
        for key, option in ballot.items() if whole else ():
            # An option in the clerk's own spelling stands on the printed words that the model copied.
            chance = max(chances[key], 0 if option.candidate is None else chances.get(keys[option.candidate], 0))
            # Each value of a `many` field stands against "absent" alone, by its odds of being among the answers.
            against = whole - chance + _FLOOR if field.many else 1
            option.evidence["answered"] = 0 if field.many and key == ABSENT else math.log((chance + _FLOOR) / against)


def load(folder: Path, schema: Schema, studies: Studies, device: Device) -> Seq2Seq:
    return Seq2Seq(Reader(folder, schema, studies, device))


def task(sources: Sequence[Path], schema: Schema, examples: Sequence[Example], device: Device) -> Teaching:
    return Teaching(sources[0], schema, examples)
