"""The template engine: the confirmed documents that look most like this one each point at a value."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType

from fieldmark.extraction.document import Document
from fieldmark.extraction.engines.interface import ABSENT, Ballot, Lesson, Option
from fieldmark.extraction.engines.likeness import SAME_LAYOUT, Likeness
from fieldmark.extraction.engines.template.clusters import Clusters, Diff, Sheet
from fieldmark.extraction.engines.template.marks import Mark
from fieldmark.extraction.fields import Field
from fieldmark.extraction.study.study import Studies, Study

_GUIDES = 4
_PEERS = 6
_MARKS = 6
_LEAST_LIKENESS = 0.2
_ADRIFT = 0.3
"""How much an empty place still says where the value stands in a sentence, or its key has moved."""

_Finds = tuple[Diff, dict[Mark, tuple[float, int, float]]]
"""A document's diff against a guide, and what each of the guide's marks finds on it."""


@dataclass(frozen=True)
class _Template:
    clusters: Clusters
    peers: int
    marks: dict[str, list[list[Mark]]]
    """By field, for each of its values, the places where that stands."""


class TemplateEngine:
    trust: Mapping[str, float] = MappingProxyType(
        {
            "guided": 7.0,
            "guided by the nearest": 1.5,
            "place is empty": 10.0,
            "key is missing": 9.0,
            "guide has none": 1.0,
        }
    )

    def __init__(self, fields: Sequence[Field], studies: Studies, likeness: Likeness) -> None:
        self._fields, self._studies, self._likeness = fields, studies, likeness
        self._lessons: dict[str, Lesson] = {}
        self._documents: dict[str, Document] = {}
        self._sheets: dict[str, Sheet] = {}
        self._templates: dict[Lesson, _Template] = {}
        self._diffs: dict[tuple[str, Lesson], _Finds] = {}

    def learn(self, lessons: Sequence[Lesson], pile: Sequence[Document]) -> None:
        self._lessons = {lesson.key: lesson for lesson in lessons}
        self._documents = {document.key: document for document in (*pile, *(one.example.document for one in lessons))}
        self._sheets = {key: sheet for key, sheet in self._sheets.items() if key in self._documents}
        # One that was made before its layout's other documents had been read cannot tell the form from its values.
        self._templates = {
            lesson: template
            for lesson in lessons
            if (template := self._templates.get(lesson))
            and (template.peers == _PEERS or len(self._peers(lesson)) <= template.peers)
        }
        self._diffs = {}

    def propose(self, study: Study, field: Field, ballot: Ballot) -> None:
        known = {key for key, lesson in self._lessons.items() if field.name in lesson.example.fields}
        guides = self._likeness.nearest(study.document, known, _GUIDES)
        guides = {key: like for key, like in guides.items() if like >= _LEAST_LIKENESS}
        whole = sum(like**4 for like in guides.values())
        for rank, (key, like) in enumerate(guides.items()):
            strength = min(1.0, (like / (1.25 * SAME_LAYOUT)) ** 2)
            for (value, kind), (vote, candidate) in self._votes(study, field, self._lessons[key]).items():
                option = ballot.setdefault(value, Option(candidate))
                option.evidence[kind] = option.evidence.get(kind, 0) + vote * strength * like**4 / whole
                if rank == 0 and kind == "guided":
                    option.evidence["guided by the nearest"] = vote * strength
                if option.guide is None and vote * strength > 0.25:
                    option.guide = key

    def _votes(self, study: Study, field: Field, lesson: Lesson) -> dict[tuple[str, str], tuple[float, int | None]]:
        if not lesson.example.fields[field.name]:
            return {(ABSENT, "guide has none"): (1.0, None)}
        template, candidates = self._template(lesson), study.candidates(field)
        diff, finds = self._finds(study, lesson)
        own, truth = study.document.key, None
        if own in self._lessons and (answer := self._lessons[own].example.fields.get(field.name)) is not None:
            truth = {candidates.keys[index] for value in answer for index in study.sightings(field, value)}
        shares: dict[tuple[str, str], float] = defaultdict(float)
        places: dict[str, int] = {}
        # Finding nothing means something only on a document that is plainly the same form.
        # There, most of the guide's other values have something in their places.
        filled = [
            any(finds[mark][0] * finds[mark][2] > 0.3 for mark in marks)
            for name, values in template.marks.items()
            for marks in values
            if marks and name != field.name
        ]
        borne_out = (sum(filled) + 1) / (len(filled) + 1)
        same_form = min(max(min((diff.share - 0.3) / 0.35, (borne_out - 0.4) / 0.3), 0.0), 1.0)
        trusted = min(borne_out / 0.6, 1.0)
        for marks in template.marks[field.name]:
            weights = [mark.standing(own) for mark in marks]
            for mark, weight in zip(marks, weights, strict=True):
                quality, candidate, fit = finds[mark]
                share = weight / sum(weights)
                if fit > 0.05 and (key := candidates.keys[candidate]):
                    shares[key, "guided"] += trusted * share * quality * fit
                    places.setdefault(key, candidate)
                    if truth is not None and quality * fit > 0.3:
                        mark.record[own] = key in truth
                telling = same_form * share * (_ADRIFT if mark.flows or diff.moved.intersection(mark.keys[:1]) else 1)
                shares[ABSENT, "place is empty"] += telling * quality**2 * max(0.0, 1 - 4 * fit)
                shares[ABSENT, "key is missing"] += telling * max(0.0, 1 - 2 * quality) * (not mark.own_key)
        return {(key, kind): (vote, places.get(key)) for (key, kind), vote in shares.items()}

    def _finds(self, study: Study, lesson: Lesson) -> _Finds:
        pair = study.document.key, lesson
        if pair not in self._diffs:
            self._diffs = {other: diff for other, diff in self._diffs.items() if other[0] == pair[0]}
            template, sheet = self._template(lesson), self._sheet(study)
            diff = template.clusters.diff(sheet)
            finds = {
                mark: mark.find(study, sheet, diff, study.candidates(field), field.type)
                for field in self._fields
                for marks in template.marks[field.name]
                for mark in marks
            }
            self._diffs[pair] = diff, finds
        return self._diffs[pair]

    def _sheet(self, study: Study) -> Sheet:
        sheet = study.keep(Sheet, lambda: Sheet.of(study))
        if study.document.key in self._documents:
            self._sheets[study.document.key] = sheet
        return sheet

    def _peers(self, lesson: Lesson) -> tuple[str, ...]:
        return self._likeness.peers(lesson.example.document, _PEERS)

    def _template(self, lesson: Lesson) -> _Template:
        if lesson not in self._templates:
            study = self._studies(lesson.example.document)
            sheet, peers = self._sheet(study), self._peers(lesson)
            sheets = [self._sheets.get(key) or self._sheet(self._studies(self._documents[key])) for key in peers]
            clusters = Clusters(sheet, sheets)
            marks: dict[str, list[list[Mark]]] = {}
            for field in self._fields:
                candidates = study.candidates(field)
                sightings = [study.sightings(field, value) for value in lesson.example.fields.get(field.name, ())]
                marks[field.name] = [
                    [
                        Mark.of(study, sheet, clusters.printed, candidates, index, found[index] ** 2)
                        for index in sorted(found, key=lambda index: -found[index])[:_MARKS]
                    ]
                    for found in sightings
                ]
            self._templates[lesson] = _Template(clusters, len(peers), marks)
        return self._templates[lesson]
