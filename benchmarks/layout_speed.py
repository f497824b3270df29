"""Times extraction with a project's trained layout model, beside plain transformers inference over whole documents.

    python benchmarks/layout_speed.py PROJECT [--documents 20]

Fieldmark's time is all of predicting a document that it has not met, the quick engines included. The plain time is the
pretrained model as a token classifier, in single precision, on every page in windows of 512 tokens. Both use the same
threads. Each device that is here gets a line, which also says how far its values agree with the processor's.
"""

import argparse
import json
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForTokenClassification

from fieldmark.extraction.answers import MOST_EXAMPLES
from fieldmark.extraction.document import Document
from fieldmark.extraction.extractor import Extractor
from fieldmark.extraction.neural import hub
from fieldmark.extraction.neural.devices import available
from fieldmark.extraction.neural.loading import pretrained, tokenizer_of
from fieldmark.review.documents.lessons import example
from fieldmark.review.learning.model_choices import Choices
from fieldmark.review.learning.models_in_use import in_use
from fieldmark.review.project import Project


def plain(folder: Path, device: str) -> Callable[[Document], object]:
    model, tokenizer = pretrained(AutoModelForTokenClassification, folder).to(device).eval(), tokenizer_of(folder)

    def tag(document: Document) -> object:
        tags = []
        for page in (page for page in document.pages if page.words):
            words, boxes = [word.text for word in page.words], [[int(1000 * x) for x in w.box] for w in page.words]
            windows = tokenizer(
                words, is_split_into_words=True, truncation=True, max_length=512, return_overflowing_tokens=True
            )
            for number, ids in enumerate(windows["input_ids"]):
                places = [[0] * 4 if word is None else boxes[word] for word in windows.word_ids(number)]
                with torch.no_grad():
                    output = model(torch.tensor([ids], device=device), bbox=torch.tensor([places], device=device))
                tags += output.logits.argmax(-1).tolist()
        return tags

    return tag


def timed(work: Callable[[Document], Any], documents: Sequence[Document]) -> tuple[float, list[Any]]:
    """Milliseconds a document. The first warms up."""
    work(documents[0])
    start = time.perf_counter()
    results = [work(document) for document in documents[1:]]
    return 1000 * (time.perf_counter() - start) / len(results), results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("project", type=Path)
    parser.add_argument("--documents", type=int, default=20)
    options = parser.parse_args()
    with Project.open(options.project) as project:
        models, words = in_use(project).models, project.documents.words
        if "layout" not in models or not (source := hub.here(Choices(project).name("layout") or "")):
            parser.error("the project has no layout model in use, or its pretrained model is not here")
        examples = [
            example(one, words(one.entry.id)) for one in project.records(project.lessons.teachers(MOST_EXAMPLES))
        ]
        documents = [words(id) for id in project.lessons.pile(options.documents + 1)]
    on_processor = None
    for device in reversed(available()):
        extractor = Extractor(project.schema)
        extractor.use(models, device)
        extractor.learn(examples, [])
        ours, found = timed(extractor.predict, documents)
        theirs, _ = timed(plain(source.folder, device), documents)
        answers = [prediction.answer for one in found for prediction in one.fields.values()]
        on_processor = on_processor or answers
        agree = sum(one == other for one, other in zip(answers, on_processor, strict=True)) / len(answers)
        times = {"fieldmark_ms": round(ours), "plain_ms": round(theirs), "ratio": round(theirs / ours, 1)}
        print(json.dumps({"device": device, "threads": torch.get_num_threads(), **times, "agree": round(agree, 3)}))


if __name__ == "__main__":
    main()
