"""Made-up deeds, and a tiny T5 with random weights that can spell them."""

import random
import re
import string
import textwrap

import torch
import transformers

from fieldmark.extraction.engines.interface import FOLDS, Lesson
from fieldmark.extraction.fields import Field
from tests.engines.pages import example, schema_of, typeset

SCHEMA = schema_of(
    Field("owner", "text", many=True),
    Field("area", "measure", units=("m²", "ha")),
    Field("street", "text", group="address"),
    Field("town", "text", group="Address"),
)
OWNERS = ("Adair", "Baxter", "Conceição", "Dunmore", "Ellery")
STREETS, TOWNS = ("Larkfield", "Saltmarsh", "Heron"), ("Portwick", "Eastmere", "Wexcombe")
FILLER = (
    "The parties have read this deed and understand all of it.",
    "No change to this deed is valid unless it is made in writing.",
    "Any notice under this deed is given by hand or by post.",
    "The seller has paid every tax that was due before today.",
)


def prose(*sentences):
    return typeset(textwrap.fill(" ".join(sentences), 95))


def deed(number, filler=2):
    """One in three gives no area. One in two has a second owner."""
    chance = random.Random(number)
    owners = sorted(chance.sample(OWNERS, 1 + number % 2))
    street, town, size = chance.choice(STREETS), chance.choice(TOWNS), chance.choice((40, 55, 70))
    unit, printed = chance.choice((("m²", "square meters"), ("ha", "hectares")))
    sentences = [
        f"The land is held by {' with '.join(owners)} in full.",
        f"It lies on {street} in {town} today.",
        f"It measures {size} {printed} in all." if number % 3 else f"A road takes {size} {printed} nearby.",
        *(chance.choice(FILLER) for _ in range(filler)),
    ]
    chance.shuffle(sentences)
    area = f"{size} {unit}" if number % 3 else ""
    return example(SCHEMA, prose(*sentences), owner=owners, area=area, street=street, town=town)


def lessons(examples):
    return [Lesson(one, number % FOLDS) for number, one in enumerate(examples)]


def tiny_t5(folder):
    """Like T5's own, its vocabulary has no ã and no ²."""
    text = " ".join(deed(number, 4).document.text for number in range(30)).replace("ção", "cao")
    words = sorted({*re.findall(r"\w+", text), "question:", "context:", "What", "not", "present", "m2", "ha"})
    clues = ["[text]", *(f"[{one}]:" for one in ("owner", "value", "unit", "street", "town"))]
    whole = [*words, *clues, *(f"[{number}]" for number in range(1, 10)), "owner?", "area?", "address?"]
    pieces = [*(f"▁{one}" for one in whole), "▁", *string.ascii_letters, *string.digits, *string.punctuation]
    vocabulary = [(piece, -1.0) for piece in dict.fromkeys(["<pad>", "</s>", "<unk>", *pieces])]
    transformers.T5Tokenizer(vocab=vocabulary, extra_ids=0).save_pretrained(folder)
    torch.manual_seed(0)
    size = {"d_model": 64, "d_kv": 16, "num_heads": 4, "d_ff": 128, "num_layers": 2, "num_decoder_layers": 2}
    config = transformers.T5Config(vocab_size=len(vocabulary) + 3, decoder_start_token_id=0, **size)
    transformers.T5ForConditionalGeneration(config).save_pretrained(folder)
    return folder
