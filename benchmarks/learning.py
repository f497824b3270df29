"""Measures how many values are right after so many confirmed documents, and what each engine adds.

    OMP_NUM_THREADS=1 python benchmarks/learning.py CORPUS --after 0 1 10 50 --ablate 10

corpus.py says what a corpus is, and what counts as right. For each of the shuffles, the first documents are
confirmed and the last `--test` are scored. Each line printed is JSON, and benchmarks/curves.py draws them.
"""

import argparse
import json
import random
import time
from collections import Counter
from pathlib import Path

from corpus import figures, load, score

from fieldmark.extraction.answers import Example
from fieldmark.extraction.extractor import Extractor
from fieldmark.extraction.fields import Schema

ENGINES = ("ranker", "template", "consensus", "conventions", "memory")


def measure(
    schema: Schema, truths: list[Example], seeds: list[int], after: int, test: int, without: str = ""
) -> dict[str, object]:
    tally: Counter[str] = Counter()
    for seed in seeds:
        order = truths.copy()
        if seed:
            random.Random(seed).shuffle(order)
        extractor = Extractor(schema, [without])
        extractor.learn(order[:after], [truth.document for truth in order[-test:]])
        tally += score(schema, ((extractor.predict(truth.document), truth) for truth in order[-test:]))
    return {"after": after, "without": without, **figures(tally)}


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
    parser.add_argument("--shuffles", type=int, nargs="+", default=[1, 2, 3], help="0 keeps the order of the names")
    parser.add_argument("--ablate", type=int, metavar="N", help="leave out each engine in turn, with N confirmed")
    parser.add_argument("--relearn", type=int, nargs="*", default=[], metavar="N", help="time it with N confirmed")
    options = parser.parse_args()
    schema, truths = load(options.corpus)
    if max([*options.after, options.ablate or 0]) + options.test > len(truths):
        parser.error(f"the corpus has only {len(truths)} documents")

    def report(result: dict[str, object]) -> None:
        print(json.dumps({"corpus": options.corpus.name} | result), flush=True)

    for after in options.after:
        report(measure(schema, truths, options.shuffles, after, options.test))
    for engine in ENGINES if options.ablate else ():
        report(measure(schema, truths, options.shuffles, options.ablate, options.test, engine))
    for after in options.relearn:
        report(relearning(schema, truths, after))


if __name__ == "__main__":
    main()
