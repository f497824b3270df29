"""Measures how many values are right after so many confirmed documents, and what each engine adds.

    OMP_NUM_THREADS=1 python benchmarks/learning.py CORPUS --after 0 1 10 50 --ablate 10

A corpus is a folder with fields.toml, documents/ and the true values in truth.csv, like the demos. For each of
three shuffles, the first documents are confirmed and the last `--test` are scored. Text counts as right whatever its
case, spaces and punctuation. Each line printed is JSON, and benchmarks/curves.py draws them.
"""

import argparse
import json
import random
import tempfile
import time
from collections import Counter
from collections.abc import Hashable, Sequence
from pathlib import Path

from fieldmark.extraction.answers import SURE, Example, Row
from fieldmark.extraction.extractor import Extractor
from fieldmark.extraction.fields import Field, Schema, load_schema
from fieldmark.extraction.study.candidates import key_of
from fieldmark.review.adding.adding import add_files
from fieldmark.review.documents.lessons import example
from fieldmark.review.documents.queue import Selection
from fieldmark.review.project import Project
from fieldmark.review.spreadsheets.importing import import_values

SHUFFLES = (1, 2, 3)
ENGINES = ("ranker", "template", "consensus", "conventions", "memory")


def load(corpus: Path) -> tuple[Schema, list[Example]]:
    schema = load_schema(corpus / "fields.toml")
    with tempfile.TemporaryDirectory() as folder, Project.create(Path(folder) / "p.fieldmark", schema) as project:
        add_files(project, [corpus / "documents"])
        import_values(project, corpus / "truth.csv")
        ids = project.queue.ids(Selection(order="name"))
        return schema, [example(project.record(id), project.documents.words(id)) for id in ids]


def keys(fields: dict[str, Field], rows: Sequence[Row]) -> Counter[Hashable]:
    return Counter((name, key_of(fields[name], one.canonical)) for row in rows for name in row for one in row[name])


def score(schema: Schema, extractor: Extractor, tested: Sequence[Example]) -> Counter[str]:
    tally: Counter[str] = Counter()

    def count(kind: str, found: Counter[Hashable], wanted: Counter[Hashable]) -> None:
        tally[f"{kind} shared"] += 2 * (found & wanted).total()
        tally[kind] += found.total() + wanted.total()

    for truth in tested:
        predicted = extractor.predict(truth.document)
        for name, answer in truth.fields.items():
            prediction = predicted.fields[name]
            found, wanted = (keys(schema.fields, [{name: one}]) for one in (prediction.answer, answer))
            right, sure = found == wanted, prediction.confidence >= SURE
            tally.update({"fields": 1, "right": right, "sure": sure, "sure right": sure and right})
            count("values", found, wanted)
        for name, rows in truth.tables.items():
            columns = schema.tables[name]
            if all(len(row) == len(columns) for row in rows):
                ours = [{column: cell.answer for column, cell in row.items()} for row in predicted.tables[name].rows]
                count("cells", keys(columns, ours), keys(columns, rows))
    return tally


def measure(schema: Schema, truths: list[Example], after: int, test: int, without: str = "") -> dict[str, object]:
    tally: Counter[str] = Counter()
    for seed in SHUFFLES:
        order = truths.copy()
        random.Random(seed).shuffle(order)
        extractor = Extractor(schema, [without])
        extractor.learn(order[:after], [truth.document for truth in order[-test:]])
        tally += score(schema, extractor, order[-test:])
    shares = {
        "right": ("right", "fields"),
        "f1": ("values shared", "values"),
        "cells_f1": ("cells shared", "cells"),
        "sure": ("sure", "fields"),
        "sure_right": ("sure right", "sure"),
    }
    figures = {name: round(tally[part] / tally[whole], 3) for name, (part, whole) in shares.items() if tally[whole]}
    return {"after": after, "without": without, **figures, "sure_count": tally["sure"]}


def relearning(schema: Schema, truths: list[Example], after: int) -> dict[str, object]:
    """CPU seconds to learn one more document, over ten in a row."""
    extractor, seconds = Extractor(schema), []
    for count in range(after, after + 11):
        start = time.process_time()
        extractor.learn(truths[:count], [truth.document for truth in truths[count:]])
        seconds.append(round(time.process_time() - start, 2))
    return {
        "confirmed": after,
        "all_at_once_s": seconds[0],
        "median_s": sorted(seconds[1:])[5],
        "most_s": max(seconds[1:]),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--after", type=int, nargs="*", default=[0, 1, 10, 50], help="numbers of confirmed documents")
    parser.add_argument("--test", type=int, default=100, help="how many documents to score")
    parser.add_argument("--ablate", type=int, metavar="N", help="leave out each engine in turn, with N confirmed")
    parser.add_argument("--relearn", type=int, nargs="*", default=[], metavar="N", help="time it with N confirmed")
    options = parser.parse_args()
    schema, truths = load(options.corpus)
    if max([*options.after, options.ablate or 0]) + options.test > len(truths):
        parser.error(f"the corpus has only {len(truths)} documents")

    def report(result: dict[str, object]) -> None:
        print(json.dumps({"corpus": options.corpus.name} | result), flush=True)

    for after in options.after:
        report(measure(schema, truths, after, options.test))
    for engine in ENGINES if options.ablate else ():
        report(measure(schema, truths, options.ablate, options.test, engine))
    for after in options.relearn:
        report(relearning(schema, truths, after))


if __name__ == "__main__":
    main()
