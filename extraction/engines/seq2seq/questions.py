"""The questions that stand for a project's fields. Related fields share one, and clues tell its answers apart."""

import json
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

from fieldmark.extraction.fields import Field, Schema

_FILE = "questions.json"

Part = Literal["whole", "value", "unit"]


@dataclass(frozen=True)
class Slot:
    """What follows one clue in an answer."""

    clue: str
    field: str
    type: str
    part: Part
    single: bool = False
    """The model has learned to stop after one value."""


@dataclass(frozen=True)
class Question:
    text: str
    slots: tuple[Slot, ...]

    @property
    def fields(self) -> list[str]:
        return list(dict.fromkeys(slot.field for slot in self.slots))


@dataclass(frozen=True)
class Syllabus:
    """What a model was taught. It is kept with the model, which knows no other wording than this."""

    questions: tuple[Question, ...]
    sentinels: bool = True
    longest: int = 0
    """Tokens in the longest answer."""

    def save(self, folder: Path) -> None:
        (folder / _FILE).write_text(json.dumps(asdict(self), ensure_ascii=False, indent=1), encoding="utf-8")

    @classmethod
    def of(cls, folder: Path) -> "Syllabus":
        kept = json.loads((folder / _FILE).read_bytes())
        questions = (Question(one["text"], tuple(Slot(**slot) for slot in one["slots"])) for one in kept["questions"])
        return cls(tuple(questions), kept["sentinels"], kept["longest"])


def predicted(schema: Schema) -> list[Field]:
    return [field for field in schema.fields.values() if not field.keyed]


def questions_for(fields: Sequence[Field], locale: str, compound: bool = True) -> list[Question]:
    """Without `compound`, each field has its own question, and so has a measure's unit."""
    groups: dict[tuple[str, str], list[Field]] = {}
    for field in fields:
        group = " ".join(field.group.casefold().split()) if compound else ""
        groups.setdefault((group, "" if group else field.name), []).append(field)
    questions = []
    for (group, _), members in groups.items():
        text = wording(members[0], locale) if len(members) == 1 else _asking_for(group, locale)
        slots = tuple(slot for field in members for slot in _slots(field, alone=len(members) == 1))
        if compound or len(slots) == 1:
            questions.append(Question(text, slots))
        else:
            questions += [Question(f"{text} [{slot.clue}]", (slot,)) for slot in slots]
    return questions


def wording(field: Field, locale: str) -> str:
    return field.question.strip() or _asking_for(field.label, locale)


def _asking_for(label: str, locale: str) -> str:
    label = label if label[:2].isupper() else label[:1].lower() + label[1:]
    return f"What is the {label}?" if locale.startswith("en") else f"{label}?"


def _slots(field: Field, alone: bool) -> list[Slot]:
    name = " ".join(re.findall(r"[^\W_]+", field.name.lower()))
    if field.type != "measure":
        return [Slot(name, field.name, field.type, "whole", not field.many)]
    parts: tuple[Part, ...] = ("value", "unit")
    return [Slot(part if alone else f"{name} {part}", field.name, field.type, part, not field.many) for part in parts]
