"""Fieldmark's OCR beside RapidOCR at its defaults and Tesseract, on the same pictures and cores.

    python benchmarks/ocr.py CORPUS [--count 100] [--readers fieldmark rapidocr tesseract]

CORPUS holds `documents/` and `truth.csv`. Pictures are scored by the true values found in their text. Of a PDF, the
first page is made a scan of 200 dpi, and is scored by the words of its own text layer.
"""

import argparse
import csv
import io
import multiprocessing
import os
import re
import subprocess
import time
from collections import Counter
from datetime import date
from functools import cache
from pathlib import Path

# RapidOCR's default runtime would otherwise keep a device id and report its use.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"


def read_with_fieldmark(data):
    from fieldmark.extraction.document import Document
    from fieldmark.extraction.reading.files import read_file

    return Document("", tuple(read_file(data, "scan"))).text


@cache
def rapidocr():
    from rapidocr import RapidOCR

    return RapidOCR(params={"Global.log_level": "error"})


def read_with_rapidocr(data):
    return "\n".join(rapidocr()(data).txts or ())


def read_with_tesseract(data):
    one_core = os.environ | {"OMP_THREAD_LIMIT": "1"}
    return subprocess.run(["tesseract", "-", "-"], input=data, capture_output=True, env=one_core).stdout.decode()


# RapidOCR spreads one picture over all cores by itself.
READERS = {
    "fieldmark": (read_with_fieldmark, os.cpu_count()),
    "rapidocr": (read_with_rapidocr, 1),
    "tesseract": (read_with_tesseract, os.cpu_count()),
}


def bare(text):
    return re.sub(r"[\W_]", "", text.casefold())


def spellings(value):
    if not re.fullmatch(r"\d{4}-\d\d-\d\d", value):
        return [bare(value)]
    forms = ("%d%m%Y", "%d%m%y", "%Y%m%d", "%m%d%Y", "%m%d%y", "%d%b%Y", "%d%b%y", "%b%d%Y")
    return [bare(date.fromisoformat(value).strftime(form)).removeprefix("0") for form in forms]


def words(text):
    return Counter(re.findall(r"\w+", text))


def case(corpus, row):
    """A picture's bytes, and a function from the text read to how much of how many is right."""
    path = corpus / "documents" / row["file"]
    if path.suffix.lower() != ".pdf":
        values = [value for name, value in row.items() if name != "file" and value not in ("", "?")]

        def found(text):
            return sum(any(each in bare(text) for each in spellings(value)) for value in values), len(values)

        return path.read_bytes(), found
    import pymupdf

    page, scan = pymupdf.open(path)[0], io.BytesIO()
    page.get_pixmap(dpi=200, colorspace=pymupdf.csGRAY).pil_save(scan, "JPEG", quality=75, dpi=(200, 200))
    wanted = words(page.get_text(flags=0))
    return scan.getvalue(), lambda text: ((words(text) & wanted).total(), wanted.total())


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--readers", nargs="+", choices=READERS, default=list(READERS))
    options = parser.parse_args()
    with (options.corpus / "truth.csv").open(encoding="utf-8-sig", newline="") as file:
        cases = [case(options.corpus, row) for row in list(csv.DictReader(file))[: options.count]]
    print("| reader | seconds | processor seconds | right |\n|---|---|---|---|")
    for name in options.readers:
        read, processes = READERS[name]
        start, before = time.perf_counter(), os.times()
        with multiprocessing.get_context("spawn").Pool(processes) as pool:
            texts = pool.map(read, [data for data, _ in cases], chunksize=1)
            pool.close()
            pool.join()
        seconds, after = time.perf_counter() - start, os.times()
        used = after.children_user + after.children_system - before.children_user - before.children_system
        right, total = map(sum, zip(*(score(text) for (_, score), text in zip(cases, texts, strict=True)), strict=True))
        print(f"| {name} | {seconds:.1f} | {used:.1f} | {right} of {total} |", flush=True)


if __name__ == "__main__":
    main()
