"""How a T5 learns the exercises."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch

from fieldmark.extraction.answers import Example
from fieldmark.extraction.engines.seq2seq.context import context
from fieldmark.extraction.engines.seq2seq.exercises import Exercise, exercises
from fieldmark.extraction.engines.seq2seq.notation import prompt, written
from fieldmark.extraction.engines.seq2seq.questions import Syllabus
from fieldmark.extraction.engines.seq2seq.search import padded, t5_of
from fieldmark.extraction.engines.seq2seq.spelling import Spelling
from fieldmark.extraction.fields import Schema
from fieldmark.extraction.neural.kinds import ModelError
from fieldmark.extraction.neural.loading import tokenizer_of

RATE = 6e-4
EPOCHS = 8
_FEWEST_ITEMS = 1500
"""It takes about so many questions to learn the form of the answers, so a few documents get up to twice the epochs."""
_SHAKE = 1.5
"""How far the ranking is shaken in each epoch, so that answers come with other neighbours and other sentinels."""
_WITHHELD = 0.08
"""The share of questions that are put without the passage that answers them."""
_LONGEST_ANSWER = 256


class Item(NamedTuple):
    prompt: list[int]
    answer: list[int]


class Teaching:
    batch_tokens = 1000
    cpu_minutes = 24.0

    def __init__(
        self, source: Path, schema: Schema, examples: Sequence[Example], compound: bool = True, sentinels: bool = True
    ) -> None:
        self.model = t5_of(source)
        # The vocabulary is up to half of a small T5's weights, and has nothing to learn from so few documents.
        for vocabulary in (self.model.get_input_embeddings(), self.model.get_output_embeddings()):
            vocabulary.requires_grad_(False)
        self._spelling, self._sentinels = Spelling(tokenizer_of(source)), sentinels
        if self._spelling.spelled("[:]") != "[:]":
            raise ModelError(f"The model in {source} cannot write the brackets in its answers. Name another T5.")
        self._exercises = list(exercises(schema, examples, compound))
        if not any(exercise.mentions for exercise in self._exercises):
            raise ModelError("No confirmed value stands in the text of its document. Confirm more, and try again.")
        self.epochs = min(max(EPOCHS, _FEWEST_ITEMS // len(self._exercises)), 2 * EPOCHS)

    def groups(self) -> list[dict[str, Any]]:
        return [{"params": [one for one in self.model.parameters() if one.requires_grad], "lr": RATE}]

    def items(self, epoch: int) -> list[Item]:
        random = np.random.default_rng(epoch)
        items = (self._item(exercise, random) for exercise in self._exercises)
        return [item for item in items if item and len(item.answer) <= _LONGEST_ANSWER]

    def length(self, item: Item) -> int:
        return len(item.prompt) + len(item.answer)

    def loss(self, batch: list[Item], device: torch.device) -> torch.Tensor:
        """By answer and not by token, or "not present" would hardly count beside a long name."""
        prompts, answers = zip(*batch, strict=True)
        labels = padded(answers, -100, device)
        said = self.model(
            padded(prompts, self.model.config.pad_token_id, device),
            attention_mask=padded([[1] * len(one) for one in prompts], 0, device),
            decoder_input_ids=self.model.prepare_decoder_input_ids_from_labels(labels),
            use_cache=False,
        )
        total = torch.nn.functional.cross_entropy(said.logits.flatten(0, 1), labels.flatten(), reduction="sum")
        return total / len(batch)

    def save(self, folder: Path) -> None:
        self.model.save_pretrained(folder)
        self._spelling.tokenizer.save_pretrained(folder)
        questions = dict.fromkeys(exercise.question for exercise in self._exercises if exercise.mentions)
        longest = max((len(item.answer) for item in self.items(0)), default=_LONGEST_ANSWER)
        Syllabus(tuple(questions), self._sentinels, longest).save(folder)

    def _item(self, exercise: Exercise, random: np.random.Generator) -> Item | None:
        chances = [one * np.exp(_SHAKE * random.gumbel(size=len(one))) for one in exercise.chances]
        shown = set(context([one / max(one.sum(), 1e-300) for one in chances], exercise.words))
        if random.random() < _WITHHELD and shown.difference(exercise.telling):
            passages, mentions = sorted(shown.difference(exercise.telling)), []
        else:
            passages = sorted(shown.union(passage for passage, _ in exercise.mentions))
            mentions = [
                mention._replace(sentinel=passages.index(passage) + 1 if self._sentinels else None)
                for passage, mention in exercise.mentions
            ]
        if not passages:
            return None
        asked = prompt(exercise.question, [exercise.texts[passage] for passage in passages], self._sentinels)
        return Item(self._spelling.encode(asked), self._spelling.encode(written(mentions)))
