"""Puts the layout model's values on the ballot, and advises the table engine."""

from collections import OrderedDict
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import MappingProxyType

import numpy as np
from scipy.special import log_softmax

from fieldmark.extraction.answers import Example
from fieldmark.extraction.document import Document, Span
from fieldmark.extraction.engines.interface import ABSENT, Ballot, Lesson, Option
from fieldmark.extraction.engines.layout.network import Network
from fieldmark.extraction.engines.layout.pieces import Pieces
from fieldmark.extraction.engines.layout.reading import Reading
from fieldmark.extraction.engines.layout.targets import column_label, labels_of, targets_of
from fieldmark.extraction.engines.layout.task import LayoutTask
from fieldmark.extraction.engines.tables.advice import Advice
from fieldmark.extraction.fields import Field, Schema
from fieldmark.extraction.layout import Ints
from fieldmark.extraction.neural.devices import Device, Runner
from fieldmark.extraction.study.candidates import Candidates
from fieldmark.extraction.study.study import Studies, Study

_WINDOWS_ON_CPU, _WINDOWS_ON_GPU = 2, 32
"""For one field."""
_PLAUSIBLE = -5.0
"""On a processor, no window is read for an option that the ranker gives a lower log chance."""
_PROPOSED = -2.0
_NONE = -4.0
"""The log odds that a value has to beat."""
_FLOOR = -8.0
_KEPT_BYTES = 120 << 20


def task(sources: Sequence[Path], schema: Schema, examples: Sequence[Example], device: Device) -> LayoutTask:
    return LayoutTask(
        sources,
        labels_of(schema),
        lambda tokenizer: [targets_of(one, schema, Pieces(one.document, tokenizer)) for one in examples],
        device,
    )


def load(folder: Path, schema: Schema, studies: Studies, device: Device) -> "LayoutEngine":
    return LayoutEngine(Network.load(folder), device)


class LayoutEngine:
    trust: Mapping[str, float] = MappingProxyType({"decoded": 0.3, "tagged": 0.2})

    def __init__(self, network: Network, device: Device) -> None:
        self._network, self._runner, self._sparing = network, Runner(network, device), device.name == "cpu"
        self._readings: OrderedDict[str, Reading] = OrderedDict()

    def learn(self, lessons: Sequence[Lesson], pile: Sequence[Document]) -> None:
        """It learns only in training."""

    def reading(self, document: Document) -> Reading:
        """Kept, since a document is predicted again after each confirmation."""
        if document.key not in self._readings:
            while sum(reading.size for reading in self._readings.values()) > _KEPT_BYTES:
                self._readings.popitem(last=False)
            pieces = Pieces(document, self._network.tokenizer)
            self._readings[document.key] = Reading(pieces, self._network, self._runner)
        self._readings.move_to_end(document.key)
        return self._readings[document.key]

    def propose(self, study: Study, field: Field, ballot: Ballot) -> None:
        candidates = study.candidates(field)
        if field.name not in self._network.labels or not len(candidates):
            return
        label, reading = self._network.labels.index(field.name), self.reading(study.document)
        if not (windows := self._windows(reading.pieces, candidates, ballot)):
            return
        for entity in reading.entities(windows, _PROPOSED):
            found = _candidate_at(reading.pieces, candidates, entity.tokens) if entity.label == label else None
            if found is not None and candidates.keys[found] != ABSENT:
                ballot.setdefault(candidates.keys[found], Option(found))
        odds = np.array([_odds(reading, label, candidates, option, windows) for option in ballot.values()])
        logs = (odds - odds[0]).clip(max=-_FLOOR) if field.many else log_softmax(odds, axis=0)
        for option, (decoded, tagged) in zip(ballot.values(), logs.clip(_FLOOR).tolist(), strict=True):
            option.evidence |= {"decoded": decoded, "tagged": tagged}

    def _windows(self, pieces: Pieces, candidates: Candidates, ballot: Ballot) -> list[int]:
        """Those around the quick engines' best options. A graphics card has time for the others too."""
        options = sorted(ballot.values(), key=lambda option: -option.evidence.get("ranked", 0))
        placed = [(one, pieces.of(candidates.spans(one.candidate))) for one in options if one.candidate is not None]
        near = [
            pieces.window_for(tokens)
            for rank, (option, tokens) in enumerate(placed)
            if len(tokens) and (rank < 2 or not self._sparing or option.evidence.get("ranked", 0) > _PLAUSIBLE)
        ]
        others = () if self._sparing and near else range(len(pieces.windows))
        return list(dict.fromkeys([*near, *others]))[: _WINDOWS_ON_CPU if self._sparing else _WINDOWS_ON_GPU]

    def advise(self, document: Document, table: str, columns: Sequence[Field], spans: Sequence[Span]) -> Advice | None:
        labels = [column_label(table, column.name) for column in columns]
        if not set(labels) <= set(self._network.labels) or not len((reading := self.reading(document)).pieces):
            return None
        inside = reading.inside()[:, [self._network.labels.index(label) for label in labels]]
        tokens = [reading.pieces.of([span]) for span in spans]
        odds = np.array([inside[some].mean(0) if len(some) else np.zeros(len(labels)) for some in tokens])

        def together(upper: Sequence[int], lower: Sequence[int]) -> float:
            some, others = (np.concatenate([tokens[index] for index in side]) for side in (upper, lower))
            return reading.together(some, others) if len(some) and len(others) else 0.0

        return Advice(odds, together)


def _odds(
    reading: Reading, label: int, candidates: Candidates, option: Option, windows: list[int]
) -> tuple[float, float]:
    """Of the option's best sighting in the windows."""
    if option.candidate is None:
        return _NONE, _NONE
    pieces = reading.pieces
    sightings = (pieces.of(candidates.spans(one)) for one in candidates.by_key[candidates.keys[option.candidate]])
    read = [reading.odds(label, some) for some in sightings if len(some) and pieces.window_for(some) in windows]
    decoded, tagged = np.max(read or [(2 * _NONE, 2 * _NONE)], axis=0).tolist()
    return decoded, tagged


def _candidate_at(pieces: Pieces, candidates: Candidates, tokens: Ints) -> int | None:
    """The candidate that begins and ends most nearly where the tokens do. No other value could be parsed or shown."""
    start, end = pieces.start[tokens[0]], pieces.end[tokens[-1]]
    off = np.abs(candidates.start - start) + np.abs(candidates.end - end)
    return int(off.argmin()) if off.min() <= (pieces.end - pieces.start)[tokens].sum() / 4 else None
