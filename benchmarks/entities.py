"""Measures the layout engine alone on entities with word boxes, as the LOFI paper does on FUNSD and CORD.

    python benchmarks/entities.py TRAIN.jsonl TEST.jsonl

Each line is a page: {"width", "height", "entities": [{"label", "group", "words": [{"text", "box"}]}]}. The words are
shuffled and put in order by Fieldmark's own reader, so their order tells nothing. An entity counts as found when its
label and all its words are right. The label "other" marks words that are in no entity.
"""

import argparse
import json
import random
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from fieldmark.extraction.document import Document
from fieldmark.extraction.engines.layout.engine import LayoutEngine
from fieldmark.extraction.engines.layout.pieces import Pieces
from fieldmark.extraction.engines.layout.targets import Targets
from fieldmark.extraction.engines.layout.task import LayoutTask
from fieldmark.extraction.neural import hub
from fieldmark.extraction.neural.devices import choose
from fieldmark.extraction.neural.fitting import fit
from fieldmark.extraction.neural.kinds import DEVICES, ROLES
from fieldmark.extraction.reading.arranging import arrange
from fieldmark.extraction.reading.marks import Mark


class Sample(NamedTuple):
    document: Document
    entities: list[tuple[str, list[int]]]
    """Each label with the document's words."""


def sample(line: str) -> Sample:
    page = json.loads(line)
    marks = [[_mark(word) for word in one["words"] if word["text"].strip()] for one in page["entities"]]
    shuffled = [mark for some in marks for mark in some]
    random.Random(0).shuffle(shuffled)
    numbered = [mark._replace(run=run) for run, mark in enumerate(shuffled)]
    read = arrange(numbered, [], page["width"], page["height"], scanned=True)
    centres = np.array([word.box.centre for word in read.words]) * (page["width"], page["height"])
    entities = [
        (one["label"], list({int(np.abs(centres - (mark.x, mark.y)).sum(1).argmin()): None for mark in some}))
        for one, some in zip(page["entities"], marks, strict=True)
        if some and one["label"] != "other"
    ]
    return Sample(Document(page["id"], (read,)), entities)


def _mark(word: dict[str, Any]) -> Mark:
    x0, y0, x1, y1 = word["box"]
    return Mark(word["text"].strip(), (x0 + x1) / 2, (y0 + y1) / 2, max(1, x1 - x0), max(1, y1 - y0), 0, 0)


def targets_of(one: Sample, labels: list[str], tokenizer: Any) -> Targets:
    targets = Targets(pieces := Pieces(one.document, tokenizer), len(labels))
    for label, words in one.entities:
        targets.mark(labels.index(label), tokens := pieces.of(one.document.spans(words)))
        targets.anchors += [tokens[:1].tolist()] if len(tokens) else []
    return targets


def f1(engine: LayoutEngine, labels: list[str], samples: list[Sample]) -> float:
    shared = count = 0
    for one in samples:
        reading = engine.reading(one.document)
        entities = sorted(reading.entities(range(len(reading.pieces.windows))), key=lambda entity: entity.odds)
        # Here a word is in one entity at most, so its likeliest label stands.
        by_start = {int(entity.tokens[0]): entity for entity in entities}
        found = {(labels[label], frozenset(reading.pieces.word[tokens])) for label, tokens, _ in by_start.values()}
        shared += 2 * len(found & {(label, frozenset(words)) for label, words in one.entities})
        count += len(found) + len(one.entities)
    return shared / count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("train", type=Path)
    parser.add_argument("test", type=Path)
    parser.add_argument("--model", default=ROLES["layout"].default, help="a name on the hub, or a folder's whole path")
    parser.add_argument("--device", choices=DEVICES, default="auto")
    options = parser.parse_args()
    taught, tested = ([*map(sample, path.read_bytes().splitlines())] for path in (options.train, options.test))
    labels = sorted({label for one in taught for label, _ in one.entities})
    device, start = choose(options.device), time.monotonic()
    found = hub.look_up(options.model)
    source = found.folder or hub.fetch(found, lambda size: None).folder
    task = LayoutTask([source], labels, lambda by: [targets_of(one, labels, by) for one in taught], device)
    with tempfile.TemporaryDirectory() as folder:
        fit(task, device, Path(folder), lambda progress: None)
    minutes = round((time.monotonic() - start) / 60, 1)
    score = round(100 * f1(LayoutEngine(task.model, device), labels, tested), 2)
    print(json.dumps({"trained on": len(taught), "device": device.title, "minutes": minutes, "entity_f1": score}))


if __name__ == "__main__":
    main()
