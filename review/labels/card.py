"""The README that tells `datasets.load_dataset` which files a folder of labels has, and the type of each column."""

import hashlib
import re
from pathlib import Path

PAGES, QUESTIONS, IMAGES, CARD = "pages.jsonl", "questions.jsonl", "images", "README.md"

# Left to itself, Arrow makes timestamps of values that are all dates, even where they are declared to be strings.
# What is declared to be JSON comes back exactly as it was written.
_COLUMNS = {
    PAGES: {
        "document": "dtype: string",
        "page": "dtype: int64",
        "image": "dtype: string",
        "width": "dtype: int64",
        "height": "dtype: int64",
        "words": "list: string",
        "boxes": "list: {list: int64}",
        "tags": "list: string",
        "rows": "list: int64",
        "states": "list: string",
        "known": "list: string",
        "values": "list: json",
    },
    QUESTIONS: {
        "id": "dtype: string",
        "document": "dtype: string",
        "field": "dtype: string",
        "state": "dtype: string",
        "question": "dtype: string",
        "context": "dtype: string",
        "is_impossible": "dtype: bool",
        "answers": "dtype: json",
    },
}
_WORDS = """
# Training labels from Fieldmark

`datasets.load_dataset(FOLDER)` gives the pages, and `datasets.load_dataset(FOLDER, "questions")` the questions, if
there are any. Fieldmark's manual describes the columns in `docs/labels.md`.

These files hold the documents' full text and pictures. Keep them as private as the documents themselves.
"""
_DIGEST = re.compile(rb"(?<=description: sha256-)[0-9a-f]+")


def card(folder: Path) -> bytes:
    """`datasets` keeps a copy by the folder's name and its README alone, so the README has to change with the files."""
    digest = hashlib.sha256()
    for name in PAGES, QUESTIONS:
        if (folder / name).exists():
            with (folder / name).open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return _card((folder / QUESTIONS).exists(), digest.hexdigest()[:16])


def is_unchanged(written: bytes) -> bool:
    return _DIGEST.sub(b"", written) in (_card(True, ""), _card(False, ""))


def renewed(changed: bytes, new: bytes) -> bytes:
    """A README that someone has changed, with the digest of a new one."""
    return _DIGEST.sub(_DIGEST.findall(new)[0], changed)


def _card(questions: bool, digest: str) -> bytes:
    """A file without lines is neither written nor named, since `datasets` refuses it."""
    configs, types = ["configs:"], ["dataset_info:"]
    for file in [PAGES, QUESTIONS] if questions else [PAGES]:
        heading = f"- config_name: {file.removesuffix('.jsonl')}"
        configs += [heading, f"  data_files: {file}", f"  description: sha256-{digest}"]
        configs += ["  default: true"] * (file == PAGES)
        types += [heading, "  features:", *(f"  - {{name: {name}, {kind}}}" for name, kind in _COLUMNS[file].items())]
    return "\n".join(["---", *configs, *types, "---", _WORDS]).encode()
