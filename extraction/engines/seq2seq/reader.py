"""Puts the questions to a trained model on a document's best passages, and holds its answers against the page."""

import math
from collections import OrderedDict
from collections.abc import Sequence
from functools import partial
from itertools import product
from pathlib import Path
from typing import NamedTuple

from fieldmark.extraction.engines.passages.cutting import passages_of
from fieldmark.extraction.engines.passages.ranking import Ranking
from fieldmark.extraction.engines.seq2seq.context import context
from fieldmark.extraction.engines.seq2seq.grounding import Grounding
from fieldmark.extraction.engines.seq2seq.notation import Mention, parsed, prompt
from fieldmark.extraction.engines.seq2seq.questions import Question, Syllabus, predicted
from fieldmark.extraction.engines.seq2seq.search import search, t5_of
from fieldmark.extraction.engines.seq2seq.spelling import Spelling
from fieldmark.extraction.fields import Field, Schema
from fieldmark.extraction.neural.devices import Device, Runner
from fieldmark.extraction.neural.loading import tokenizer_of
from fieldmark.extraction.study.study import Studies, Study

_REMEMBERED = 20_000


class Reading(NamedTuple):
    """One well-formed answer for a field."""

    chance: float
    candidates: list[int] | None
    """Empty for "not present". None where the page does not bear the answer out."""
    cited: list[int]
    """The passages that its sentinels name."""


class Reader:
    def __init__(self, folder: Path, schema: Schema, studies: Studies, device: Device) -> None:
        self._fields = {field.name: field for field in predicted(schema)}
        self.ranking = Ranking(list(self._fields.values()), studies)
        self.syllabus = Syllabus.of(folder)
        self.spelling, self.model = Spelling(tokenizer_of(folder)), t5_of(folder)
        self._runner = Runner(self.model, device)
        self._said: OrderedDict[str, list[tuple[float, str]]] = OrderedDict()
        """The model's answers with their chances, by prompt."""

    def read(self, study: Study, field: Field) -> list[Reading]:
        """The likeliest first. There are none for a field that the model was not taught, or with nothing to read."""
        own = [question for question in self.syllabus.questions if field in self._asked_by(question)]
        if not own or not (shown := self._shown(study, own[0])):
            return []
        prompts = [self._prompt(study, question, shown) for question in own]
        if not self._said.keys() >= set(prompts):
            self._ask_all(study)
        grounding, readings = Grounding(study, field, shown, self.spelling.spelled), []
        for answers in product(*map(self._answers, own, prompts)):
            mentions = [mention for _, mentions in answers for mention in mentions if mention.slot.field == field.name]
            cited = [shown[one.sentinel - 1] for one in mentions if one.sentinel and one.sentinel <= len(shown)]
            readings.append(Reading(math.prod(chance for chance, _ in answers), grounding.candidates(mentions), cited))
        return sorted(readings, key=lambda reading: -reading.chance)

    def _asked_by(self, question: Question) -> list[Field]:
        """A field may have been removed since the training, given another type, or allowed several values."""
        slots = ((self._fields.get(slot.field), slot) for slot in question.slots)
        fitting = (
            field for field, slot in slots if field and field.type == slot.type and not (field.many and slot.single)
        )
        return list(dict.fromkeys(fitting))

    def _shown(self, study: Study, question: Question) -> list[int]:
        chances = [self.ranking.chances(study, field) for field in self._asked_by(question)]
        return context(chances, passages_of(study).words)

    def _prompt(self, study: Study, question: Question, shown: Sequence[int]) -> str:
        return prompt(question, [passages_of(study).text(passage) for passage in shown], self.syllabus.sentinels)

    def _ask_all(self, study: Study) -> None:
        """Writing answers side by side takes hardly longer than writing one."""
        contexts = ((question, self._shown(study, question)) for question in self.syllabus.questions)
        prompts = [self._prompt(study, question, shown) for question, shown in contexts if shown]
        new = [one for one in prompts if one not in self._said]
        encoded, longest = [self.spelling.encode(one) for one in new], 2 * self.syllabus.longest
        # Each counts as the longest, so that they share a batch: padding costs less than another round of writing.
        length = max(map(len, encoded))
        found = self._runner.map(partial(search, self.model, longest), encoded, lambda _: length)
        for asked, answers in zip(new, found, strict=True):
            self._said[asked] = [(answer.chance, self.spelling.decode(answer.tokens)) for answer in answers]
        for asked in prompts:
            self._said.move_to_end(asked)
        while len(self._said) > _REMEMBERED:
            self._said.popitem(last=False)

    def _answers(self, question: Question, asked: str) -> list[tuple[float, list[Mention]]]:
        found = ((chance, parsed(text, question, self.spelling.spelled)) for chance, text in self._said[asked])
        return [(chance, mentions) for chance, mentions in found if mentions is not None]
