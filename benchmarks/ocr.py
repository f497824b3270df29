"""`fieldmark add` beside RapidOCR at its defaults, Tesseract and pdfplumber, on the same files and cores.

    python benchmarks/ocr.py CORPORA [--receipts 100] [--letters 15] [--adbuys 269]

CORPORA holds the corpora `receipts`, `ndas` and `adbuys`. A count of 0 leaves that work out. Receipts are scored by the
true values found in their text. A letter page is a contract's first page made a scan of 200 dpi, and is scored by the
words of its own text layer. The peers need `pip install onnxruntime pdfplumber`, and Tesseract.
"""

import argparse
import csv
import io
import multiprocessing  # noqa: TID251
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor  # noqa: TID251
from datetime import date
from pathlib import Path
from typing import NamedTuple

# RapidOCR's default runtime would otherwise keep a device id and report its use.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

RECEIPTS, LETTERS = 100, 15


class Row(NamedTuple):
    work: str
    beside: str
    ours: float
    theirs: float
    """Seconds on the clock, with starting up."""
    target: float
    """How many times as fast Fieldmark should be."""
    note: str


def rows(corpora, receipts=RECEIPTS, letters=LETTERS, adbuys=None):
    """With `adbuys` None, all of that corpus."""
    with tempfile.TemporaryDirectory() as folder:
        if receipts:
            yield from receipt_rows(corpora / "receipts", receipts, Path(folder))
        if letters:
            yield from letter_rows(corpora / "ndas", letters, Path(folder))
        if adbuys != 0:
            yield from text_layer_rows(corpora / "adbuys", adbuys, Path(folder))


def receipt_rows(corpus, count, folder):
    truth = rows_of(corpus)[:count]
    paths = [corpus / "documents" / row["file"] for row in truth]
    values = [[value for name, value in row.items() if name != "file" and value not in ("", "?")] for row in truth]

    def found(texts):
        pairs = zip(values, map(bare, texts), strict=True)
        return sum(any(each in text for each in spellings(value)) for own, text in pairs for value in own)

    project = folder / "receipts.fieldmark"
    ours, (theirs, texts) = add(project, corpus, paths), timed(in_new_process, read_with_rapidocr, paths)
    note = f"{found(texts_in(project, paths))} and {found(texts)} of {sum(map(len, values))} true values found"
    yield Row(f"`add` on {len(paths)} receipts", "RapidOCR at its defaults", ours, theirs, 4, note)


def letter_rows(corpus, count, folder):
    import pymupdf

    paths, wanted = [], []
    for number, row in enumerate(rows_of(corpus)[:count]):
        page = pymupdf.open(corpus / "documents" / row["file"])[0]
        paths.append(folder / f"letter{number}.jpg")
        paths[-1].write_bytes(scan_of(page))
        wanted.append(words(page.get_text(flags=0)))

    def right(texts):
        return sum((words(text) & own).total() for text, own in zip(texts, wanted, strict=True))

    project, total = folder / "letters.fieldmark", sum(each.total() for each in wanted)
    ours, own = add(project, corpus, paths), right(texts_in(project, paths))
    for beside, target, (theirs, texts) in (
        ("RapidOCR at its defaults", 4, timed(in_new_process, read_with_rapidocr, paths)),
        ("Tesseract, one process a core", 1, timed(read_with_tesseract, paths)),
    ):
        note = f"{own:,} and {right(texts):,} of {total:,} words right"
        yield Row(f"`add` on {len(paths)} letter pages at 200 dpi", beside, ours, theirs, target, note)


def text_layer_rows(corpus, count, folder):
    paths, project = [corpus / "documents" / row["file"] for row in rows_of(corpus)[:count]], folder / "ads.fieldmark"
    adding, extracting = add(project, corpus, paths), fieldmark("extract", project)
    theirs, pages = timed(in_new_process, read_with_pdfplumber, paths)
    work, note = f"`add` and `extract` on {len(paths)} of adbuys", f"{pages} pages; `add` took {adding:.1f} s"
    yield Row(work, "pdfplumber's words alone, in one process", adding + extracting, theirs, 3, note)


def fieldmark(*arguments):
    command = [sys.executable, "-c", "from fieldmark.app.cli import main; main()", *map(str, arguments)]
    return timed(lambda: subprocess.run(command, check=True, capture_output=True))[0]


def add(project, corpus, paths):
    fieldmark("new", project, "--fields", corpus / "fields.toml")
    return fieldmark("add", project, *paths)


def texts_in(project, paths):
    from fieldmark.review.project import Project

    with Project.open(project) as opened:
        ids = dict(opened.store.rows("SELECT name, id FROM documents WHERE page_count > 0"))
        return [opened.documents.words(ids[path.name]).text if path.name in ids else "" for path in paths]


def read_with_rapidocr(paths):
    """It spreads each picture over all cores by itself."""
    from rapidocr import RapidOCR

    read = RapidOCR(params={"Global.log_level": "error"})
    return ["\n".join(read(path).txts or ()) for path in paths]


def read_with_tesseract(paths):
    from fieldmark.review.workers.processes import cores

    def read(path):
        one_core = os.environ | {"OMP_THREAD_LIMIT": "1"}
        return subprocess.run(["tesseract", path, "-"], check=True, capture_output=True, env=one_core).stdout.decode()

    with ThreadPoolExecutor(cores()) as pool:
        return list(pool.map(read, paths))


def read_with_pdfplumber(paths):
    """Gives the number of pages."""
    import pdfplumber

    pages = 0
    for path in paths:
        with pdfplumber.open(path) as pdf:
            pages += len([page.extract_words() for page in pdf.pages])
    return pages


def in_new_process(function, paths):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, paths).result()


def timed(function, *arguments):
    start = time.perf_counter()
    result = function(*arguments)
    return time.perf_counter() - start, result


def rows_of(corpus):
    with (corpus / "truth.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def scan_of(page):
    scan = io.BytesIO()
    page.get_pixmap(dpi=200, colorspace="gray").pil_save(scan, "JPEG", quality=75, dpi=(200, 200))
    return scan.getvalue()


def bare(text):
    return re.sub(r"[\W_]", "", text.casefold())


def spellings(value):
    if not re.fullmatch(r"\d{4}-\d\d-\d\d", value):
        return [bare(value)]
    forms = ("%d%m%Y", "%d%m%y", "%Y%m%d", "%m%d%Y", "%m%d%y", "%d%b%Y", "%d%b%y", "%b%d%Y")
    return [bare(date.fromisoformat(value).strftime(form)).removeprefix("0") for form in forms]


def words(text):
    return Counter(re.findall(r"\w+", text))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--receipts", type=int, default=RECEIPTS)
    parser.add_argument("--letters", type=int, default=LETTERS)
    parser.add_argument("--adbuys", type=int)
    print("| work | beside | Fieldmark | the other | times as fast | target | |\n|---|---|---|---|---|---|---|")
    for row in rows(**vars(parser.parse_args())):
        times = f"{row.ours:.1f} s | {row.theirs:.1f} s | {row.theirs / row.ours:.1f}"
        print(f"| {row.work} | {row.beside} | {times} | {row.target} | {row.note} |", flush=True)


if __name__ == "__main__":
    main()
