"""Trains a model on most of the confirmed documents, and judges it on the rest."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from fieldmark.extraction.answers import Example
from fieldmark.extraction.document import Document
from fieldmark.extraction.engines.advisers import MOST_HEARD
from fieldmark.extraction.extractor import Extractor
from fieldmark.extraction.fields import Schema
from fieldmark.extraction.neural.devices import choose
from fieldmark.extraction.neural.fitting import Progress, fit
from fieldmark.extraction.neural.kinds import KINDS, Models
from fieldmark.extraction.neural.seen import fingerprint, note_trained_on, trained_on

KEPT_BACK = 0.2
MOST_TRAINED = 2000
"""The latest documents that a model learns from. More would not be seen even once in the time that it has."""
_CLEARER = 0.97
"""With as many mistakes as before, a model has to bring the doubt about the true values down to this share."""


class Comparison(NamedTuple):
    documents: int
    values: int
    wrong_before: int
    wrong_after: int
    better: bool


def train(
    kind: str,
    sources: Sequence[Path],
    schema: Schema,
    examples: Sequence[Example],
    folder: Path,
    device: str,
    progress: Callable[[Progress], None],
) -> None:
    """`sources` are the pretrained folders, and `examples` all that are known, the oldest first."""
    examples = list(filter(KINDS[kind].learns_from, examples))[-MOST_TRAINED:]
    folder.mkdir(parents=True, exist_ok=True)
    prints = [fingerprint(example.document) for example in examples]
    # Going by fingerprint keeps much the same documents back each time, on which two models can then be compared.
    # They are among the latest, since the combiner hears no others.
    earlier, latest = trained_on(folder), set(prints[-int(MOST_HEARD / KEPT_BACK) :])
    kept_back = set(sorted(latest - earlier)[: round(KEPT_BACK * len(latest))])
    note_trained_on(folder, earlier | set(prints) - kept_back)
    taught = [example for example, mark in zip(examples, prints, strict=True) if mark not in kept_back]
    chosen = choose(device)
    fit(KINDS[kind].engine_module().task(sources, schema, taught, chosen), chosen, folder, progress)


def compare(
    schema: Schema, examples: Sequence[Example], pile: Sequence[Document], before: Models, after: Models, device: str
) -> Comparison:
    """All engines together, on the confirmed documents that neither the earlier nor the later models trained on."""
    changed = [kind for kind in KINDS if before.get(kind) != after.get(kind)]
    seen = {
        mark for models in (before, after) for kind in changed if kind in models for mark in trained_on(models[kind])
    }
    unseen = [one.document for one in examples if fingerprint(one.document) not in seen]
    keys = [one.key for one in unseen if any(KINDS[kind].suits(one) for kind in changed)][-MOST_HEARD:]
    # A model is heard only on the latest documents that are new to it, and the earlier model must be heard on these.
    examples = sorted(examples, key=lambda one: one.document.key in keys)
    extractor, grades = Extractor(schema), []
    for models in (before, after):
        extractor.use(models, device)
        extractor.learn(examples, pile)
        grades.append(extractor.grade(keys))
    for kind in extractor.broken.keys() & changed:
        raise extractor.broken[kind]
    old, new = grades
    better = new.wrong < old.wrong or (new.wrong == old.wrong and new.doubt < _CLEARER * old.doubt)
    return Comparison(len(keys), old.values, old.wrong, new.wrong, better)
