"""Measures what pretrained and trained models add, through the command line.

    python benchmarks/training.py CORPUS FOLDER --after 150

corpus.py says what a corpus is, and what counts as right. In one shuffle, the first documents are imported and the last
`--test` are scored: first with the quick engines alone, then after `models`, and then after `train`. A line of JSON is
printed for each. The project stays in FOLDER, for layout_speed.py and seq2seq.py.
"""

import argparse
import csv
import json
import os
import random
import shutil
from collections.abc import Collection
from pathlib import Path

from corpus import figures, score, truths
from timing.piles import FIELDMARK
from timing.processes import run

from fieldmark.review.learning.models_in_use import in_use
from fieldmark.review.project import Project


def write_known(corpus: Path, folder: Path, names: Collection[str]) -> Path:
    """The true values of some documents, with their tables."""
    for path in corpus.glob("truth*.csv"):
        with path.open(encoding="utf-8-sig", newline="") as file:
            header, *rows = csv.reader(file)
        with (folder / path.name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([header, *(row for row in rows if row[0] in names)])
    return folder / "truth.csv"


def processor_seconds() -> float:
    return os.times().children_user + os.times().children_system


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("folder", type=Path, help="it must be new")
    parser.add_argument("--after", type=int, default=150, help="documents that are confirmed")
    parser.add_argument("--test", type=int, default=100, help="documents that are scored")
    parser.add_argument("--shuffle", type=int, default=1, metavar="SEED")
    options = parser.parse_args()
    corpus, folder = options.corpus.resolve(), options.folder.resolve()
    files = sorted((corpus / "documents").iterdir())
    if options.after + options.test > len(files):
        parser.error(f"the corpus has only {len(files)} documents")
    random.Random(options.shuffle).shuffle(files)
    taught, tested = files[: options.after], files[-options.test :]

    folder.mkdir(parents=True)
    path = folder / "project.fieldmark"
    run([*FIELDMARK, "new", path, "--fields", corpus / "fields.toml"])
    run([*FIELDMARK, "add", path, *taught, *tested])
    with Project.open(Path(shutil.copy(path, folder / "truth.fieldmark"))) as answers:
        true = truths(answers, corpus)
    if taught:
        run([*FIELDMARK, "import", path, write_known(corpus, folder, {file.name for file in taught})])

    scored, used = {file.name for file in tested}, None
    for command in ("", "models", "train"):
        began = processor_seconds()
        cost = run([*FIELDMARK, command, path]) if command else None
        result = {"corpus": corpus.name, "after": options.after, "command": command}
        if cost and command == "train":
            minutes = round((processor_seconds() - began) / 60, 1)
            result |= {"processor_min": minutes, "clock_min": round(cost.seconds / 60, 1), "mb": round(cost.all_mb)}
        with Project.open(path) as project:
            before, used = used, sorted(in_use(project).models)
        if used != before:
            run([*FIELDMARK, "extract", path])
        with Project.open(path) as project:
            records = (one for one in project.records(list(true)) if one.entry.name in scored)
            tally = score(project.schema, ((one.prediction, true[one.entry.id]) for one in records))
        print(json.dumps(result | {"models": used} | figures(tally)), flush=True)


if __name__ == "__main__":
    main()
