"""The neural engines, and the pretrained models that they start from. `--help` reads this, so it imports little."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from fieldmark.extraction.errors import FieldmarkError

if TYPE_CHECKING:
    from fieldmark.extraction.answers import Example
    from fieldmark.extraction.document import Document

DEVICES = ("auto", "cuda", "mps", "cpu")
FEWEST = 30
"""With fewer confirmed documents, too few can be kept back to tell whether a model helps."""
ENOUGH = 100
"""From here on training is likely to pay, and is offered."""

Config = Mapping[str, Any]
"""A pretrained model's config.json."""
Models = Mapping[str, Path]
"""The folder of each model in use, by its kind."""


class ModelError(FieldmarkError):
    """A model cannot be had or cannot be used."""


class NoMemoryError(ModelError):
    """The model itself is sound."""

    def __init__(self, message: str = "There is too little memory for the model. Close other programs, and try again."):
        super().__init__(message)


class Role(NamedTuple):
    """A place for one pretrained model, which the user may fill with another."""

    default: str | None
    """A name on the hub."""
    wanted: str
    fits: Callable[[Config], bool]
    help: str


class Kind(NamedTuple):
    title: str
    module: str
    """In `extraction/engines`. It has `load`, which gives the engine, and `task` if the kind is trained."""
    roles: Mapping[str, Role]
    """In the order in which `task` takes their folders."""
    for_prose: bool
    trained: bool = True
    gives_way_to: str | None = None
    """A kind beside which it does more harm than good."""

    def suits(self, document: "Document") -> bool:
        from fieldmark.extraction.study.prose import is_prose

        return is_prose(document) == self.for_prose

    def learns_from(self, example: "Example") -> bool:
        return bool((example.fields or example.tables) and example.document.words) and self.suits(example.document)

    def engine_module(self) -> Any:
        """This imports torch."""
        from importlib import import_module

        return import_module(f"fieldmark.extraction.engines.{self.module}")


def _of_type(*types: str) -> Callable[[Config], bool]:
    return lambda config: config["model_type"] in types


def _answers_questions(config: Config) -> bool:
    return any(name.endswith("ForQuestionAnswering") for name in config.get("architectures") or ())


_LAYOUT = Role(
    "microsoft/layoutlm-base-uncased",
    "a LayoutLM or LiLT model",
    _of_type("layoutlm", "lilt"),
    "The LayoutLM or LiLT model to train on forms and tables",
)
_TEXT = Role(
    None,
    "a BERT or RoBERTa model",
    _of_type("bert", "roberta", "xlm-roberta", "camembert", "electra"),
    "For LiLT only: a text model of your language",
)
_T5 = Role("google-t5/t5-small", "a T5 model", _of_type("t5", "mt5", "umt5"), "The T5 model to train on prose")
_QUESTION = Role(
    "deepset/tinyroberta-squad2",
    "a model trained for extractive question answering",
    _answers_questions,
    "The question-answering model that gives first answers in prose",
)

KINDS = {
    "layout": Kind("model for forms and tables", "layout.engine", {"layout": _LAYOUT, "text": _TEXT}, for_prose=False),
    "seq2seq": Kind("model for prose", "seq2seq.engine", {"seq2seq": _T5}, for_prose=True),
    "question": Kind(
        "model for first answers in prose",
        "question",
        {"question": _QUESTION},
        for_prose=True,
        trained=False,
        gives_way_to="seq2seq",
    ),
}
ROLES = {name: role for kind in KINDS.values() for name, role in kind.roles.items()}


def kinds_with(roles: Mapping[str, str | None]) -> list[str]:
    """The kinds for which a model is named in some role."""
    return [name for name, kind in KINDS.items() if any(map(roles.get, kind.roles))]
