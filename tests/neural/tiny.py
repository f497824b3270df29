"""Tiny models of the real architectures, with random weights, saved as a hub would give them."""

import string

import torch
import transformers
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

SIZE = {"hidden_size": 48, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 96}


def tokenizer(folder, words=(), specials=("[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]")):
    """It spells every word that it does not know."""
    letters = string.ascii_lowercase + string.digits
    pieces = [*specials, *letters, *string.punctuation, *(f"##{one}" for one in letters), *map(str.lower, words)]
    vocabulary = {piece: number for number, piece in enumerate(dict.fromkeys(pieces))}
    made = Tokenizer(models.WordPiece(vocabulary, unk_token="[UNK]"))
    made.normalizer, made.pre_tokenizer = normalizers.BertNormalizer(), pre_tokenizers.BertPreTokenizer()
    names = {f"{name}_token": f"[{name.upper()}]" for name in ("pad", "unk", "cls", "sep", "mask")}
    transformers.BertTokenizer(tokenizer_object=made, vocab=vocabulary, **names).save_pretrained(folder)
    return {"vocab_size": len(vocabulary), "pad_token_id": vocabulary["[PAD]"]}


def model(folder, kind="layoutlm", words=(), **changes):
    """`kind` is a model type of transformers, such as layoutlm, lilt, bert or roberta."""
    torch.manual_seed(len(kind))
    specials = ("[CLS]", "[PAD]", "[SEP]", "[UNK]", "[MASK]") if kind in ("lilt", "roberta") else None
    vocabulary = tokenizer(folder, words, specials) if specials else tokenizer(folder, words)
    config = transformers.AutoConfig.for_model(kind, **SIZE | vocabulary | changes)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    return folder
