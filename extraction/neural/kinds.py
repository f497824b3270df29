"""The neural engines, described without importing torch."""

import hashlib
import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from fieldmark.extraction.answers import Example
from fieldmark.extraction.document import Document
from fieldmark.extraction.errors import FieldmarkError
from fieldmark.extraction.study.prose import is_prose

DEVICES = ("auto", "cuda", "mps", "cpu")
FEWEST = 30
"""With fewer confirmed documents, too few can be kept back to tell whether a model helps."""
ENOUGH = 100
"""From here on training is likely to pay, and is offered."""

VOCABULARY = re.compile(r"(tokenizer|vocab)\.json|vocab\.txt|(spiece|sentencepiece\.bpe|spm|tokenizer)\.model")
"""The names of the files in which tokenizers keep their words."""
_TRAINED_ON = "trained-on.json"

Models = Mapping[str, Path]
"""The folder of each model in use, by its kind."""


class ModelError(FieldmarkError):
    """A model cannot be had or cannot be used."""


class NoMemoryError(ModelError):
    """The model itself is sound."""

    def __init__(self, message: str = "There is too little memory for the model. Close other programs, and try again."):
        super().__init__(message)


@dataclass(frozen=True)
class Kind:
    name: str
    title: str
    default: str
    """The pretrained model's name on the hub."""
    module: str
    """Has `load`, which gives the engine, and for a kind that is trained `task`, which says how."""
    suits: Callable[[Document], bool]
    trained: bool = True
    gives_way_to: str | None = None
    """A kind beside which it does more harm than good."""


_ENGINES = "fieldmark.extraction.engines"
KINDS = {
    kind.name: kind
    for kind in (
        Kind(
            "layout",
            "model for forms and tables",
            "microsoft/layoutlm-base-uncased",
            f"{_ENGINES}.layout.engine",
            lambda document: not is_prose(document),
        ),
        Kind("seq2seq", "model for prose", "google-t5/t5-small", f"{_ENGINES}.seq2seq.engine", is_prose),
        Kind(
            "question",
            "model for first answers in prose",
            "deepset/tinyroberta-squad2",
            f"{_ENGINES}.question",
            is_prose,
            trained=False,
            gives_way_to="seq2seq",
        ),
    )
}


def has_tokenizer(files: Iterable[str]) -> bool:
    return any(map(VOCABULARY.fullmatch, files))


def suited(kind: str, examples: Sequence[Example]) -> list[Example]:
    """The examples that a kind of model can learn from."""
    return [
        one for one in examples if (one.fields or one.tables) and one.document.words and KINDS[kind].suits(one.document)
    ]


def fingerprint(document: Document) -> str:
    """Equal for a document and its duplicates, which a model has then seen too."""
    return hashlib.sha256(document.text.encode(errors="replace")).hexdigest()[:16]


def trained_on(folder: Path) -> frozenset[str]:
    """The fingerprints of the documents that a model has learned from. A pretrained one has none."""
    path = folder / _TRAINED_ON
    return frozenset(json.loads(path.read_bytes()) if path.exists() else ())


def note_trained_on(folder: Path, fingerprints: Iterable[str]) -> None:
    draft = folder / f"{_TRAINED_ON}.part"
    draft.write_text(json.dumps(sorted(fingerprints)), encoding="ascii")
    draft.replace(folder / _TRAINED_ON)
