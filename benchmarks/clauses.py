"""Measures how well unusual, reworded and missing clauses are found.

    python benchmarks/clauses.py CORPUS [own] [others] [growth] [--seed N]

The corpus is a folder of real contracts in `documents/`, with their parties in the `party` column of `truth.csv`.
Only findings that are shown by default count. The engine was tuned on seed 0.
"""

import argparse
import csv
import gc
import hashlib
import json
import re
import statistics
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path
from random import Random

from anomalies import families, real
from made_up.paper import scan, scanned_file
from rapidfuzz import fuzz

from fieldmark.extraction.clauses.checking import check
from fieldmark.extraction.clauses.contract import Contract
from fieldmark.extraction.clauses.findings import Finding, Kind
from fieldmark.extraction.clauses.papers import sketch
from fieldmark.extraction.clauses.reference import Reference
from fieldmark.extraction.clauses.structure.outline import read_contract
from fieldmark.extraction.document import Document
from fieldmark.extraction.reading.files import read_file

ROUNDS = 6
"""In each, one real contract in six loses its governing law, and another gains a sentence."""


@cache
def read(path: Path) -> Document:
    return Document(path.name, tuple(read_file(path.read_bytes(), path.name)))


def reference_of(contracts: list[Contract]) -> Reference:
    reference = Reference()
    for number, contract in enumerate(contracts):
        reference.add(number, contract)
    return reference


def shown(contract: Contract, reference: Reference) -> list[Finding]:
    return [finding for finding in check(contract, reference).findings if finding.shown]


def share(counts: list[bool]) -> str:
    return f"{sum(counts)} of {len(counts)} ({sum(counts) / max(len(counts), 1):.1%})"


def plain(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.casefold()))


def is_about(finding: Finding, sentence: str) -> bool:
    """Either may hold the other, with a heading or a neighbour."""
    ours, theirs = plain(finding.text), plain(sentence)
    return len(ours) >= 0.3 * len(theirs) and fuzz.partial_ratio(ours, theirs) >= 85


def restores(finding: Finding, anomaly: families.Anomaly) -> bool:
    """Putting the suggestion in the finding's place gives back every word. A missing one may leave names open."""
    if finding.kind == Kind.MISSING:
        pattern = ".*".join(re.escape(plain(part)) for part in finding.suggestion.split("[…]"))
        return plain(anomaly.before) in plain(finding.suggestion) or bool(re.fullmatch(pattern, plain(anomaly.before)))
    undone = plain(anomaly.after).replace(plain(finding.text), plain(finding.suggestion))
    return plain(anomaly.before) in (undone, plain(finding.suggestion)) or plain(anomaly.before) in plain(
        finding.suggestion
    )


def own_pile(options: argparse.Namespace) -> list[tuple[Document, list[families.Anomaly]]]:
    """Two in five of each family are untouched. The others have one to three anomalies."""
    random, pile = Random(options.seed), []
    with (options.corpus / "truth.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["party"] not in ("", "?")]
    random.shuffle(rows)
    bases = []
    while len(bases) <= options.families:
        row = rows.pop()
        clauses = families.clauses_of(base := read(options.corpus / "documents" / row["file"]))
        sentences = [clauses[clause][1][index] for clause, index in families.whole_sentences(clauses)]
        if len(sentences) >= 15 and len(base.words) <= options.longest:
            bases.append((base, row["party"].split(" | "), sentences))
    for base, parties, own in bases[:-1]:
        elsewhere = [text for *_, sentences in bases for text in sentences if text not in own]
        for index in range(options.size):
            kinds = random.sample(families.KINDS, random.randint(1, 3)) if index % 5 >= 2 else []
            member = families.member(base, parties, elsewhere, kinds, random)
            scanned = index < options.scans
            pdf = scanned_file(scan(member.pdf, Random(index)), ".pdf") if scanned else member.pdf
            pile.append((Document("", tuple(read_file(pdf, "contract.pdf"))), member.anomalies))
    return pile


def own_paper(options: argparse.Namespace) -> dict[str, object]:
    pile = own_pile(options)
    contracts = [read_contract(document) for document, _ in pile]
    reference = reference_of(contracts)
    found: dict[str, list[bool]] = {kind: [] for kind in families.KINDS}
    restored, first, false, besides = [], [], [], []
    for number, (contract, (_, anomalies)) in enumerate(zip(contracts, pile, strict=True)):
        findings = shown(contract, reference)
        left = list(findings)
        for anomaly in anomalies:
            hits = [
                finding
                for finding in findings
                if is_about(finding, anomaly.after or anomaly.before)
                and (finding.kind == Kind.MISSING) != bool(anomaly.after)
            ]
            left = [finding for finding in left if finding not in hits]
            found[anomaly.kind].append(bool(hits))
            if hits and anomaly.before:
                restored.append(any(restores(finding, anomaly) for finding in hits))
            if hits and anomaly.kind == "meaning turned":
                first.append(hits[0].turns_meaning)
            if options.errors and (not hits or (anomaly.before and not restored[-1])):
                print(
                    number,
                    "NOT RESTORED" if hits else "MISSED",
                    anomaly,
                    *(each.suggestion for each in hits),
                    sep="\n  ",
                )
        (besides if anomalies else false).append(len(left))
        for finding in left if options.errors else ():
            print(number, "FALSE", finding.kind, finding.reason, finding.text)
    return {
        "found": share([hit for hits in found.values() for hit in hits]),
        **{kind: share(hits) for kind, hits in found.items()},
        "marked as turning the meaning": share(first),
        "suggestions that restore the wording": share(restored),
        "false findings per untouched contract": f"{sum(false)} in {len(false)} ({statistics.fmean(false):.3f})",
        "false findings per altered contract": f"{sum(besides)} in {len(besides)} ({statistics.fmean(besides):.3f})",
    }


def lacks_law(findings: list[Finding]) -> bool:
    return any(each.kind == Kind.MISSING and real.GOVERNING_LAW.search(each.suggestion) for each in findings)


def others_paper(options: argparse.Namespace) -> dict[str, object]:
    random, paths = Random(options.seed), sorted((options.corpus / "documents").iterdir())
    random.shuffle(paths)
    off_topic = real.OFF_TOPIC[bool(options.seed) :: 2]
    counts, kinds, intact, removed, planted = [], Counter(), [], [], []
    size = options.pile or len(paths)
    for start in range(0, min(len(paths) - size + 1, options.piles * size), size):
        documents = [read(path) for path in paths[start : start + size]]
        contracts = [read_contract(document) for document in documents]
        lawless = [real.without_governing_law(document, random) for document in documents]
        reference = reference_of(contracts)
        for contract, without in zip(contracts, lawless, strict=True):
            findings = shown(contract, reference)
            counts.append(len(findings))
            kinds.update(finding.kind for finding in findings)
            intact += [not lacks_law(findings)] * bool(without)
        for turn in range(options.rounds):
            altered, sentences = list(contracts), {}
            cut = [index for index in range(turn, size, ROUNDS) if lawless[index]]
            for index in cut:
                altered[index] = read_contract(lawless[index])
            for index in range((turn + 1) % ROUNDS, size, ROUNDS):
                document, sentences[index] = real.with_off_topic(documents[index], random.choice(off_topic), random)
                altered[index] = read_contract(document)
            reference = reference_of(altered)
            for index in cut:
                removed.append(lacks_law(shown(altered[index], reference)))
                if options.errors and not removed[-1]:
                    print("NOT MISSED", documents[index].key, check(altered[index], reference).summary)
            for index, sentence in sentences.items():
                planted.append(any(is_about(finding, sentence) for finding in shown(altered[index], reference)[:5]))
                if options.errors and not planted[-1]:
                    print("NOT IN THE TOP FIVE", documents[index].key, sentence)
    return {
        "off-topic sentence in the top five": share(planted),
        "removed governing law reported": share(removed),
        "intact governing law not reported": share(intact),
        "findings per untouched contract": {
            "median": statistics.median(counts),
            "mean": round(statistics.fmean(counts), 2),
        },
        "their kinds": kinds,
    }


def growth(options: argparse.Namespace) -> dict[str, object]:
    """Piles that large are made from contracts already read: one paper over and over, or halves and thirds of many."""
    random = Random(options.seed)
    reals = [read_contract(read(path)) for path in sorted((options.corpus / "documents").iterdir())]
    paper = [read_contract(document) for document, _ in own_pile(argparse.Namespace(**vars(options) | {"families": 1}))]

    def on_one_paper() -> Contract:
        return replace(random.choice(paper), digest=hashlib.sha1(random.randbytes(8)).hexdigest())

    def on_many_papers() -> Contract:
        frame, passages = random.choice(reals), []
        for part in range(8):
            source = random.choice(reals).passages
            passages += source[part * len(source) // 8 : (part + 1) * len(source) // 8]
        clauses = [index * len(frame.clauses) // len(passages) for index in range(len(passages))]
        return replace(
            frame,
            passages=tuple(passage._replace(clause=clause) for passage, clause in zip(passages, clauses, strict=True)),
            digest=hashlib.sha1(random.randbytes(8)).hexdigest(),
            sketch=sketch(" ".join(passage.masked for passage in passages).casefold().split()),
        )

    return {"one paper": _times(on_one_paper, paper[:20]), "many papers": _times(on_many_papers, reals[:20])}


def _times(another: Callable[[], Contract], new: list[Contract]) -> dict[int, dict[str, float]]:
    reference, times = Reference(), {}
    for size in 500, 5000:
        while len(reference) < size:
            reference.add(len(reference), another())
        gc.collect()
        began = time.process_time()
        check(new[0], reference)
        first, checks, added = time.process_time() - began, [], []
        for seconds, adds in (checks, False), (added, True):
            for contract in new:
                began = time.process_time()
                if adds:
                    reference.add(-1, contract)
                check(contract, reference)
                seconds.append(time.process_time() - began)
        reference.remove(-1)
        means = {"first check": first, "check": statistics.fmean(checks), "add and check": statistics.fmean(added)}
        times[size] = {name: round(seconds, 3) for name, seconds in means.items()}
    return times


PARTS = {"own": own_paper, "others": others_paper, "growth": growth}


def parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; all if none is given")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--families", type=int, default=6)
    parser.add_argument("--size", type=int, default=25, help="of a family")
    parser.add_argument("--longest", type=int, default=4000, help="words in a contract that a family is made from")
    parser.add_argument("--scans", type=int, default=0, help="how many of each family are scanned")
    parser.add_argument("--pile", type=int, help="deal the real contracts into piles of this size")
    parser.add_argument("--piles", type=int, default=6, help="how many of those to measure")
    parser.add_argument("--rounds", type=int, default=ROUNDS, choices=range(1, ROUNDS + 1))
    parser.add_argument("--errors", action="store_true", help="print each miss and each false finding")
    return parser


if __name__ == "__main__":
    chosen = parser().parse_args()
    print(json.dumps({part: PARTS[part](chosen) for part in chosen.parts or PARTS}, indent=2))
