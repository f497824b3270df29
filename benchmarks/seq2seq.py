"""Measures the seq2seq engine alone: exact match, F1, its sentinels, and its speed.

    OMP_NUM_THREADS=1 python benchmarks/seq2seq.py CORPUS MODEL [--no-compound] [--no-sentinels]

A corpus is a folder as corpus.py describes. MODEL is a folder with a pretrained T5, which is then trained on the first
`--after` documents, or one that `fieldmark train` made, which is taken as it is. The last `--test` are scored.
As in the paper, exact match and F1 compare each field's words without case or punctuation, and "not present" is an
answer like any other. It prints a line of JSON.
"""

import argparse
import json
import random
import re
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
from corpus import load

from fieldmark.extraction.answers import Example
from fieldmark.extraction.engines.interface import FOLDS, Lesson
from fieldmark.extraction.engines.passages.cutting import passages_of
from fieldmark.extraction.engines.seq2seq.notation import prompt
from fieldmark.extraction.engines.seq2seq.questions import predicted
from fieldmark.extraction.engines.seq2seq.reader import Reader
from fieldmark.extraction.engines.seq2seq.search import padded
from fieldmark.extraction.engines.seq2seq.teaching import Teaching
from fieldmark.extraction.fields import Field, Schema
from fieldmark.extraction.neural.devices import Device, Runner, choose
from fieldmark.extraction.neural.fitting import fit
from fieldmark.extraction.neural.seen import fingerprint, trained_on
from fieldmark.extraction.study.candidates import key_of
from fieldmark.extraction.study.study import Studies, Study

WINDOW = 512


def words(texts: Sequence[str]) -> list[str]:
    tidy = sorted(re.sub(r"[^\w\s]", "", text.casefold().replace("&", "and")) for text in texts)
    return " ".join(tidy).split()


def score(reader: Reader, study: Study, field: Field, truth: Example) -> dict[str, float]:
    readings, candidates, passages = reader.read(study, field), study.candidates(field), passages_of(study)
    best = next((one.candidates for one in readings if one.candidates is not None), [])
    found = list({candidates.keys[one]: candidates.canonical(one) for one in best}.values())
    wanted = [value.canonical for value in truth.fields[field.name]]
    ours, theirs = words(found), words(wanted)
    shared = (Counter(ours) & Counter(theirs)).total()
    keys = [{key_of(field, one) for one in side} for side in (found, wanted)]
    right = {
        passages.sentence[passages.holding(candidates.start[one])]
        for value in truth.fields[field.name]
        for one in study.sightings(field, value)
    }
    # The sentinels of the model's own first answer, before it is held against the page.
    cited = [passages.sentence[one] for one in readings[0].cited] if readings and right else []
    return {
        "fields": 1,
        "exact": ours == theirs,
        "f1": 2 * shared / len(ours + theirs) if ours + theirs else 1,
        "values shared": 2 * len(keys[0] & keys[1]),
        "values": len(keys[0]) + len(keys[1]),
        "sentinels": len(cited),
        "sentinels right": sum(one in right for one in cited),
        "refused": bool(readings) and readings[0].candidates is None,
    }


def windows(reader: Reader, study: Study, room: int) -> Iterator[list[str]]:
    """They do not overlap, which favours this way of reading."""
    passages, window, used = passages_of(study), list[str](), 0
    for text in map(passages.text, range(len(passages))):
        tokens = len(reader.spelling.encode(text)) + 2
        if window and used + tokens > room:
            yield window
            window, used = [], 0
        window.append(text)
        used += tokens
    yield window


def ask_everywhere(reader: Reader, runner: Runner, study: Study) -> None:
    """Every question on every window, in batches, with the library's greedy search."""

    def answer(batch: list[list[int]], device: torch.device) -> list[list[int]]:
        ids = padded(batch, reader.model.config.pad_token_id, device)
        mask = padded([[1] * len(one) for one in batch], 0, device)
        return list(reader.model.generate(ids, attention_mask=mask, max_new_tokens=reader.syllabus.longest).tolist())

    questions, sentinels = reader.syllabus.questions, reader.syllabus.sentinels
    room = WINDOW - max(len(reader.spelling.encode(prompt(one, [], sentinels))) for one in questions)
    prompts = [prompt(one, window, sentinels) for window in windows(reader, study, room) for one in questions]
    runner.map(answer, [reader.spelling.encode(one) for one in prompts], len)


def measure(
    folder: Path, schema: Schema, taught: Sequence[Example], tested: Sequence[Example], timed: int, device: Device
) -> dict[str, float]:
    studies, fields = Studies(schema.locale), predicted(schema)
    reader = Reader(folder, schema, studies, device)
    reader.ranking.learn([Lesson(one, number % FOLDS) for number, one in enumerate(taught)])
    for field in fields:
        reader.read(studies(taught[0].document), field)
    runner, seen, tally = Runner(reader.model, device), trained_on(folder), Counter[str]()
    tested = [one for one in tested if fingerprint(one.document) not in seen]
    for number, truth in enumerate(tested):
        study = studies(truth.document)
        for field in fields:
            study.candidates(field)  # The quick engines find these in any case.
        start = time.perf_counter()
        for field in fields:
            reader.read(study, field)
        if number < timed:
            middle = time.perf_counter()
            ask_everywhere(reader, runner, study)
            tally.update({"timed": 1, "ours": middle - start, "everywhere": time.perf_counter() - middle})
        for field in fields:
            if field.name in truth.fields:
                tally.update(score(reader, study, field, truth))
    shares = {
        "exact_match": ("exact", "fields"),
        "f1": ("f1", "fields"),
        "values_f1": ("values shared", "values"),
        "sentinel_right": ("sentinels right", "sentinels"),
        "first_answer_refused": ("refused", "fields"),
        "seconds_a_document": ("ours", "timed"),
        "seconds_on_every_window": ("everywhere", "timed"),
        "times_as_quick": ("everywhere", "ours"),
    }
    found = {name: round(tally[part] / tally[whole], 3) for name, (part, whole) in shares.items() if tally[whole]}
    return {"tested": len(tested), **found}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("model", type=Path)
    parser.add_argument("--after", type=int, default=150, help="documents that are confirmed")
    parser.add_argument("--test", type=int, default=100, help="documents that are scored")
    parser.add_argument("--timed", type=int, default=10, help="documents that are also read window by window")
    parser.add_argument("--shuffle", type=int, default=1, metavar="SEED", help="0 keeps the order of the names")
    parser.add_argument("--epochs", type=int, help="by default as many as `fieldmark train` takes")
    parser.add_argument("--compound", action=argparse.BooleanOptionalAction, default=True)
    parser.add_argument("--sentinels", action=argparse.BooleanOptionalAction, default=True)
    parser.add_argument("--device", default="auto")
    options = parser.parse_args()
    if trained_on(options.model) and not (options.compound and options.sentinels):
        parser.error("a model that is trained already keeps the questions that it learned; give a pretrained one")
    schema, examples = load(options.corpus)
    if options.after + options.test > len(examples):
        parser.error(f"the corpus has only {len(examples)} documents")
    if options.shuffle:
        random.Random(options.shuffle).shuffle(examples)
    taught, device, folder = examples[: options.after], choose(options.device), options.model
    with tempfile.TemporaryDirectory() as scratch:
        start = time.perf_counter()
        if not trained_on(folder):
            teaching, folder = Teaching(folder, schema, taught, options.compound, options.sentinels), Path(scratch)
            teaching.epochs = options.epochs or teaching.epochs
            fit(teaching, device, folder, lambda progress: None)
        training = round(time.perf_counter() - start)
        result = measure(folder, schema, taught, examples[-options.test :], options.timed, device)
    print(json.dumps({"compound": options.compound, "sentinels": options.sentinels, **result, "training_s": training}))


if __name__ == "__main__":
    main()
