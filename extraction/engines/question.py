"""The question engine: a model that has learned to point at answers gives the first ones, with nothing confirmed."""

import math
from collections import Counter, OrderedDict, defaultdict
from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np
import torch
from transformers import AutoModelForQuestionAnswering

from fieldmark.extraction.document import Document, Span
from fieldmark.extraction.engines.choice import softmax
from fieldmark.extraction.engines.interface import ABSENT, Ballot, Lesson, Option
from fieldmark.extraction.engines.passages.answers import is_all_of, meant
from fieldmark.extraction.engines.passages.cutting import passages_of
from fieldmark.extraction.engines.passages.ranking import Ranking, best_few
from fieldmark.extraction.engines.seq2seq.questions import predicted, wording
from fieldmark.extraction.fields import Field, Schema
from fieldmark.extraction.layout import Floats
from fieldmark.extraction.neural.devices import Device, Runner
from fieldmark.extraction.neural.kinds import ModelError
from fieldmark.extraction.neural.loading import configuration_of, pretrained, tokenizer_of
from fieldmark.extraction.study.study import Studies, Study

_WORDS = 220
_TOKENS = 256
_LONGEST_ANSWER = 80
_ANSWERS = 20
_REMEMBERED = 10_000
_CAUTION = 2.0
"""The model finds an answer in most passages, and is too sure of it. Its log odds are divided by this."""
_MOST_DENIAL = 1.0
"""Its "no answer" leads by no more than this, since it says so too when a question is not in the page's words."""
_FOREIGN = 1.5
"""Tokens to a word, from which the model does not know the language. Its "no answer" then says nothing."""
_SAMPLE = 200
_FLOOR = 0.03
_OFFERED = 0.1
_SURE_OF_THE_PLACE = 0.3
_UNLISTED, _LISTED = -1.2, 7.8
"""The log odds for one of several values, from the answer not listing it to listing it for certain."""


class _Reply(NamedTuple):
    odds: float
    """That the passage answers the question, as a logarithm."""
    answers: list[tuple[int, int, float]]
    """Where in the passage each starts and ends, and its chance."""


class QuestionEngine:
    trust: Mapping[str, float] = MappingProxyType({"pointed at": 0.6, "listed": 1.0})

    def __init__(self, model: Any, tokenizer: Any, schema: Schema, studies: Studies, device: Device) -> None:
        self._model, self._tokenizer, self._locale = model, tokenizer, schema.locale
        self._runner, self._ranking = Runner(model, device), Ranking(predicted(schema), studies)
        self._replies: OrderedDict[tuple[str, str], _Reply] = OrderedDict()

    def learn(self, lessons: Sequence[Lesson], pile: Sequence[Document]) -> None:
        self._ranking.learn(lessons)

    def propose(self, study: Study, field: Field, ballot: Ballot) -> None:
        """A yes or a no is not something to point at."""
        if field.type == "checkbox" or not len(candidates := study.candidates(field)):
            return
        passages, likely = passages_of(study), self._likely(study, field, ballot)
        shown = best_few(likely, passages.words, _WORDS)
        replies = self._ask(wording(field, self._locale), [passages.text(passage) for passage in shown])
        scores = np.array([reply.odds for reply in replies]) / _CAUTION + np.log(likely[shown])
        if scores.max() < 0 and self._is_foreign(study.document):
            return
        shares = softmax(np.append(min(0, scores.max() + _MOST_DENIAL), scores))
        chances: dict[str, float] = defaultdict(float, {ABSENT: shares[0]})
        places: dict[str, Counter[int]] = defaultdict(Counter)
        for offsets, reply, share in zip(map(passages.offsets, shown), replies, shares[1:], strict=True):
            for start, end, chance in reply.answers:
                answer = Span(offsets[start], offsets[end])
                for key, candidate in {candidates.keys[one]: one for one in meant(study, field, answer)}.items():
                    chances[key] += share * chance
                    places[key][candidate] += share * chance
                    # Any part of a worded answer may be the value, and the quick engines know best which.
                    if chances[key] > _OFFERED and (field.many or is_all_of(study, field, candidate, answer)):
                        ballot.setdefault(key, Option(candidate))
        _move(ballot, places)
        for key, option in ballot.items():
            chance = chances[key if option.candidate is None else candidates.keys[option.candidate]]
            if not field.many:
                option.evidence["pointed at"] = math.log(chance + _FLOOR)
            elif key != ABSENT:
                option.evidence["listed"] = _UNLISTED + (_LISTED - _UNLISTED) * math.sqrt(chance)

    def _is_foreign(self, document: Document) -> bool:
        """Names and figures are spelled in pieces in any language."""
        words = list(
            islice((word.text for word in document.words if word.text.isalpha() and word.text.islower()), _SAMPLE)
        )
        return len(self._tokenizer.tokenize(" ".join(words))) > _FOREIGN * len(words)

    def _likely(self, study: Study, field: Field, ballot: Ballot) -> Floats:
        """Half by the ranking of passages, and half by where the quick engines' options stand."""
        chances, starts = self._ranking.chances(study, field), study.candidates(field).start
        favoured = np.zeros(len(chances))
        for option in ballot.values():
            if option.candidate is not None:
                passage = passages_of(study).holding(starts[option.candidate])
                favoured[passage] += math.exp(option.evidence.get("ranked", 0))
        return (chances + favoured / favoured.sum()) / 2 if favoured.any() else chances

    def _ask(self, question: str, passages: Sequence[str]) -> list[_Reply]:
        pairs = [(question, passage) for passage in passages]
        new = [pair for pair in pairs if pair not in self._replies]
        self._replies.update(
            zip(new, self._runner.map(self._read, new, lambda pair: len("".join(pair)) // 4), strict=True)
        )
        for pair in pairs:
            self._replies.move_to_end(pair)
        while len(self._replies) > _REMEMBERED:
            self._replies.popitem(last=False)
        return [self._replies[pair] for pair in pairs]

    def _read(self, pairs: list[tuple[str, str]], device: torch.device) -> list[_Reply]:
        encoded = self._tokenizer(
            [question for question, _ in pairs],
            [passage for _, passage in pairs],
            padding=True,
            truncation=True,
            max_length=_TOKENS,
            return_offsets_mapping=True,
            return_tensors="pt",
        )
        offsets = encoded.pop("offset_mapping").tolist()
        said = self._model(**encoded.to(device))
        replies = []
        for row, (starts, ends) in enumerate(
            zip(said.start_logits.float().cpu(), said.end_logits.float().cpu(), strict=True)
        ):
            inside = torch.tensor([part == 1 for part in encoded.sequence_ids(row)])
            allowed = (inside[:, None] & inside).triu().tril(_LONGEST_ANSWER)
            # The first token stands for "no answer".
            scores = (starts[:, None] + ends - starts[0] - ends[0]).masked_fill(~allowed, -1e4).flatten()
            chances, best = scores.softmax(0).topk(min(_ANSWERS, int(allowed.sum())))
            places = (divmod(one, len(ends)) for one in best.tolist())
            answers = [
                (offsets[row][first][0], offsets[row][last][1], chance)
                for (first, last), chance in zip(places, chances.tolist(), strict=True)
            ]
            replies.append(_Reply(float(scores.logsumexp(0)), answers))
        return replies


def _move(ballot: Ballot, places: Mapping[str, Counter[int]]) -> None:
    """A value that is printed several times is shown in the sentence that answers the question.

    The state whose law governs is also the state of the courts, and of a party's address.
    """
    for key, option in ballot.items():
        for candidate, chance in places[key].most_common(1):
            if chance > _SURE_OF_THE_PLACE and not option.guide:
                option.candidate = candidate


def load(folder: Path, schema: Schema, studies: Studies, device: Device) -> QuestionEngine:
    if not any(name.endswith("ForQuestionAnswering") for name in configuration_of(folder).architectures or ()):
        raise ModelError(f"The model in {folder} has not learned to answer questions. Name one that has.")
    model = pretrained(AutoModelForQuestionAnswering, folder)
    return QuestionEngine(model, tokenizer_of(folder, padding_side="right"), schema, studies, device)
