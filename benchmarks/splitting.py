"""Measures the first pages that are proposed for a PDF that holds many documents.

    python benchmarks/splitting.py CORPUS...

A corpus's PDFs are shuffled and joined into PDFs of 30, which are read like any other file. The right first pages are
those at which a source file begins. The weights were set on the files whose name has an even CRC-32, so only the
others are measured unless `--all` is given.
"""

import argparse
import json
import random
import time
import zlib
from collections import Counter
from itertools import accumulate, pairwise
from pathlib import Path

import pymupdf

from fieldmark.extraction.reading.files import read_file
from fieldmark.extraction.splitting.proposals import propose, worth_offering

SCAN_DPI = 150


def joined(files: list[Path], scan: bool) -> tuple[bytes, list[int]]:
    """One PDF, and where each file begins and the last one ends."""
    whole, counts = pymupdf.open(), []
    for file in files:
        with pymupdf.open(file) as part:
            for page in part if scan else ():
                picture = page.get_pixmap(dpi=SCAN_DPI, colorspace=pymupdf.csGRAY).tobytes("jpeg", jpg_quality=70)
                whole.new_page(width=page.rect.width, height=page.rect.height).insert_image(page.rect, stream=picture)
            if not scan:
                whole.insert_pdf(part)
            counts.append(len(part))
    return whole.tobytes(), list(accumulate(counts, initial=0))


def measure(files: list[Path], size: int, scan: bool) -> dict[str, float]:
    tally: Counter[str] = Counter()
    seconds = 0.0
    for start in range(0, len(files), size):
        data, edges = joined(files[start : start + size], scan)
        pages, right = read_file(data, "pile.pdf"), set(edges[1:-1])
        began = time.process_time()
        found = {proposal.page for proposal in propose(pages)}
        seconds += time.process_time() - began
        tally.update(pages=len(pages), cuts=len(right), proposed=len(found), right=len(found & right))
        tally.update(between_pages=len(pages) - 1)
        alone = [pages[first:end] for first, end in pairwise(edges) if end - first > 1]
        tally.update(longer=len(alone), offered_alone=sum(worth_offering(propose(document)) for document in alone))
    return {
        "documents": len(files),
        **tally,
        "precision": round(tally["right"] / max(1, tally["proposed"]), 3),
        "recall": round(tally["right"] / max(1, tally["cuts"]), 3),
        "precision_of_every_page": round(tally["cuts"] / max(1, tally["between_pages"]), 3),
        "ms_a_page": round(1000 * seconds / max(1, tally["pages"]), 1),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", nargs="+", type=Path, help="folders that hold `documents`")
    parser.add_argument("--size", type=int, default=30, help="documents in one PDF")
    parser.add_argument("--shuffle", type=int, default=1)
    parser.add_argument("--all", action="store_true", help="also the files that the weights were set on")
    parser.add_argument("--scan", action="store_true", help="turn each page into a picture, which is read by OCR")
    options = parser.parse_args()
    for corpus in options.corpora:
        files = sorted((corpus / "documents").glob("*.pdf"))
        files = [file for file in files if options.all or zlib.crc32(file.name.encode()) % 2]
        random.Random(options.shuffle).shuffle(files)
        print(json.dumps({"corpus": corpus.name, **measure(files, options.size, options.scan)}), flush=True)


if __name__ == "__main__":
    main()
