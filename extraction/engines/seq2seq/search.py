"""Finds every answer to which a T5 gives a real chance, with that chance."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForSeq2SeqLM

from fieldmark.extraction.neural.loading import pretrained

_LEAST = 0.01
_WIDEST = 5


class Answer(NamedTuple):
    prompt: int
    tokens: tuple[int, ...]
    chance: float


def t5_of(folder: Path) -> Any:
    """On a processor, dropout takes a quarter of the training, and fused attention is slow with T5's position bias."""
    return pretrained(AutoModelForSeq2SeqLM, folder, dropout_rate=0.0, attn_implementation="eager")


def padded(rows: Sequence[Sequence[int]], padding: int, device: torch.device) -> torch.Tensor:
    return pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=padding).to(device)


def search(model: Any, longest: int, prompts: list[list[int]], device: torch.device) -> list[list[Answer]]:
    """For each prompt its finished answers, the likeliest first.

    This is a beam search that drops unlikely beams. The library's keeps them going, which takes several times as long.
    """
    config = model.config
    mask = padded([[1] * len(prompt) for prompt in prompts], 0, device)
    read = model.get_encoder()(padded(prompts, config.pad_token_id, device), attention_mask=mask).last_hidden_state
    beams, cache = [Answer(index, (config.decoder_start_token_id,), 1.0) for index in range(len(prompts))], None
    finished: list[list[Answer]] = [[] for _ in prompts]
    for _ in range(longest):
        last = torch.tensor([beam.tokens[-1:] for beam in beams], device=device)
        said = model(encoder_outputs=(read,), attention_mask=mask, decoder_input_ids=last, cache=cache, use_cache=True)
        chances, tokens = (one.tolist() for one in said.logits[:, -1].float().softmax(-1).topk(_WIDEST))
        longer = [
            (beam.chance * chance, row, token)
            for row, beam in enumerate(beams)
            for chance, token in zip(chances[row], tokens[row], strict=True)
        ]
        kept, taken = [], Counter[int]()
        for chance, row, token in sorted(longer, reverse=True):
            prompt = beams[row].prompt
            if taken[prompt] < _WIDEST and chance >= _LEAST:
                taken[prompt] += 1
                if token == config.eos_token_id:
                    finished[prompt].append(Answer(prompt, beams[row].tokens[1:], chance))
                else:
                    kept.append((row, Answer(prompt, (*beams[row].tokens, token), chance)))
        if not kept:
            break
        kept.sort()
        rows, cache = [row for row, _ in kept], said.cache
        if rows != list(range(len(beams))):
            order = torch.tensor(rows, device=device)
            cache.reorder_cache(order)
            read, mask = read[order], mask[order]
        beams = [beam for _, beam in kept]
    return [sorted(answers, key=lambda answer: -answer.chance) for answers in finished]
