"""Turns confirmed documents into questions with their answers."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from fieldmark.extraction import values
from fieldmark.extraction.answers import Example
from fieldmark.extraction.engines.interface import FOLDS, Lesson
from fieldmark.extraction.engines.passages.cutting import passages_of
from fieldmark.extraction.engines.passages.ranking import Ranking
from fieldmark.extraction.engines.seq2seq.notation import Mention
from fieldmark.extraction.engines.seq2seq.questions import Question, Slot, predicted, questions_for
from fieldmark.extraction.fields import Field, Schema
from fieldmark.extraction.layout import Floats, Ints
from fieldmark.extraction.study.study import Studies, Study

_WORD_START = re.compile(r"(?<=.)(?<![^\W\d_])[^\s\d.,)-]")


@dataclass(frozen=True)
class Exercise:
    """One question on one document."""

    question: Question
    texts: list[str]
    words: Ints
    chances: list[Floats]
    """Of each passage, for each of the question's fields."""
    mentions: list[tuple[int, Mention]]
    """Each with its passage."""
    telling: set[int]
    """The passages in which any of the values stands."""


def exercises(schema: Schema, examples: Sequence[Example], compound: bool) -> Iterator[Exercise]:
    studies, fields = Studies(schema.locale), predicted(schema)
    ranking, questions = Ranking(fields, studies), questions_for(fields, schema.locale, compound)
    ranking.learn([Lesson(example, number % FOLDS) for number, example in enumerate(examples)])
    for example in examples:
        study = studies(example.document)
        passages = passages_of(study)
        texts = [passages.text(passage) for passage in range(len(passages))]
        for question in questions:
            asked = [schema.fields[name] for name in question.fields]
            if all(_is_on_the_page(study, field, example) for field in asked):
                chances = {field: ranking.chances(study, field) for field in asked}
                answer = _answer(study, example, question, chances)
                yield Exercise(question, texts, passages.words, list(chances.values()), *answer)


def _is_on_the_page(study: Study, field: Field, example: Example) -> bool:
    """A value that was only typed cannot be taught, and "not present" would be wrong."""
    return field.name in example.fields and all(study.sightings(field, one) for one in example.fields[field.name])


def _answer(
    study: Study, example: Example, question: Question, chances: Mapping[Field, Floats]
) -> tuple[list[tuple[int, Mention]], set[int]]:
    """Where a value stands in several places, the likeliest passage is taken to be the one that was meant."""
    mentions, telling = [], set[int]()
    for field, ranked in chances.items():
        starts, read = study.candidates(field).start, []
        passage = passages_of(study).holding(starts).tolist()
        for value in example.fields[field.name]:
            sightings = study.sightings(field, value)
            read.append(-max((weight * ranked[passage[one]], -one) for one, weight in sightings.items())[1])
            telling.update(passage[one] for one in sightings)
        slots = [slot for slot in question.slots if slot.field == field.name]
        in_order = sorted(read, key=starts.tolist().__getitem__)
        mentions += [(passage[one], _mention(study, field, slot, one)) for one in in_order for slot in slots]
    return mentions, telling


def _mention(study: Study, field: Field, slot: Slot, candidate: int) -> Mention:
    """A text is taught as it is printed. The clerk's habits in writing it are another engine's matter."""
    value = study.value(field, candidate)
    if slot.part == "whole":
        return Mention(slot, None, value.canonical, value.printed)
    (number, unit), printed = values.split_measure(value.canonical), value.printed
    # The unit is the longest ending that would do for another number as well.
    cuts = (found.start() for found in _WORD_START.finditer(printed))
    fitting = (at for at in cuts if values.parse_typed(field, f"7 {printed[at:]}", study.conventions) == f"7 {unit}")
    cut = next(fitting, printed.rfind(" "))
    canonical, raw = (number, printed[:cut]) if slot.part == "value" else (unit, printed[cut:])
    return Mention(slot, None, canonical, raw.strip())
