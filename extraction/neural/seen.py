"""Which documents a model was trained on, since it may be judged and calibrated only on others."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

from fieldmark.extraction.document import Document

_TRAINED_ON = "trained-on.json"


def fingerprint(document: Document) -> str:
    """Equal for a document and its duplicates, which a model has then seen too."""
    return hashlib.sha256(document.text.encode(errors="replace")).hexdigest()[:16]


def trained_on(folder: Path) -> frozenset[str]:
    """The fingerprints of the documents that a model has learned from. A pretrained one has none."""
    path = folder / _TRAINED_ON
    return frozenset(json.loads(path.read_bytes()) if path.exists() else ())


def note_trained_on(folder: Path, fingerprints: Iterable[str]) -> None:
    draft = folder / f"{_TRAINED_ON}.part"
    draft.write_text(json.dumps(sorted(fingerprints)), encoding="ascii")
    draft.replace(folder / _TRAINED_ON)
