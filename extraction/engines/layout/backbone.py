"""The pretrained layout transformer: LayoutLM, or LiLT, which can be joined to a text model of any language."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModel

from fieldmark.extraction.neural.kinds import ModelError
from fieldmark.extraction.neural.loading import configuration_of, pretrained, tokenizer_of

_SHAPE = ("hidden_size", "num_hidden_layers", "num_attention_heads", "intermediate_size")
_QUICK = {"attention_probs_dropout_prob": 0.0}
"""Dropout there keeps torch from its fused attention."""
_OF_THE_TEXT = ("vocab_size", "type_vocab_size", "pad_token_id", "layer_norm_eps", "hidden_act")


def backbone(sources: Sequence[Path]) -> tuple[Any, Any]:
    """The transformer and its tokenizer. A second source is the text model that takes the place of LiLT's own."""
    kind = configuration_of(sources[0]).model_type
    if kind not in ("layoutlm", "lilt"):
        raise ModelError(f"The model in {sources[0]} is of the type {kind}. Forms and tables need LiLT or LayoutLM.")
    if len(sources) > 1 and kind != "lilt":
        raise ModelError("Only LiLT can be joined to a text model. Name a LiLT model, or no text model.")
    joining = len(sources) > 1
    model = pretrained(AutoModel, sources[0], lambda name: "layout" in name or not joining, **_QUICK)
    model, tokenizer = _joined(model, sources[1]) if joining else model, tokenizer_of(sources[-1])
    marks = tokenizer.pad_token_id, tokenizer.cls_token_id, tokenizer.sep_token_id
    if None in marks or max(tokenizer.vocab_size - 1, *marks) >= model.config.vocab_size:
        raise ModelError(f"The tokenizer in {sources[-1]} does not fit its model. Choose another model.")
    return model, tokenizer


def _joined(lilt: Any, folder: Path) -> Any:
    """LiLT's text flow has the names and shapes of BERT's and RoBERTa's, and its layout flow knows no language."""
    text, config = pretrained(AutoModel, folder, lambda name: True), lilt.config
    weights = text.state_dict()
    wanted = {name for name in lilt.state_dict() if "layout" not in name and not name.startswith("pooler")}
    alike = all(getattr(text.config, key, 0) == getattr(config, key) for key in _SHAPE)
    # ELECTRA's embeddings may be narrower than its layers.
    if not (alike and wanted <= weights.keys() and text.get_input_embeddings().embedding_dim == config.hidden_size):
        raise ModelError(f"The text model in {folder} does not fit LiLT. Name a BERT or RoBERTa of the same size.")
    # LiLT counts positions from after the padding token's id, as RoBERTa does. BERT counts from 0.
    first, old_first = text.config.pad_token_id + 1, config.pad_token_id + 1
    own_first = first if hasattr(text.embeddings, "padding_idx") else 0
    positions = weights["embeddings.position_embeddings.weight"][own_first:]
    weights = lilt.state_dict() | {name: weights[name] for name in wanted}
    places = weights["layout_embeddings.box_position_embeddings.weight"][old_first:]
    count = min(len(positions), len(places))
    for name, rows in (("embeddings.position", positions), ("layout_embeddings.box_position", places)):
        weights[f"{name}_embeddings.weight"] = torch.cat([rows.new_zeros(first, rows.shape[1]), rows[:count]])
    config.update({key: getattr(text.config, key) for key in _OF_THE_TEXT} | {"max_position_embeddings": first + count})
    joined = AutoModel.from_config(config)
    joined.load_state_dict(weights)
    return joined
