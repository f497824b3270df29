"""The work on a few pages of one document, which is done in a worker."""

import io
import json
from contextlib import closing
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from fieldmark.extraction.document import Document, Page
from fieldmark.extraction.fields import Schema
from fieldmark.review.documents.documents import Documents
from fieldmark.review.documents.rendering import SECONDS_A_PICTURE, renderer_of
from fieldmark.review.labels.facts import Facts
from fieldmark.review.labels.folder import image_name
from fieldmark.review.labels.pages import Tagged
from fieldmark.review.labels.questions import questions
from fieldmark.review.storage.store import ConflictError, Store
from fieldmark.review.workers.processes import time_limit

DPI = 150
LONGER_SIDE = (1000, 2400)
"""The fewest and the most pixels, for a till slip and for a building plan."""
QUALITY = 85


@dataclass(frozen=True, eq=False)
class Subject:
    """A document, as it stood at one moment."""

    project: Path
    schema: Schema
    id: int
    key: str
    name: str
    file: int
    first_page: int
    pages: int
    turns: dict[int, int]
    facts: Facts
    password: str | None = field(repr=False)


class Bundle(NamedTuple):
    images: dict[str, bytes]
    pages: list[bytes]
    questions: list[bytes]


def make_bundle(subject: Subject, pages: range) -> Bundle:
    """A document's questions come with its first page."""
    document = _words(subject.project, subject.id, subject.key, subject.name)
    tagged, bundle = Tagged(document, subject.facts, pages), Bundle({}, [], [])
    for number in pages:
        page, image = document.pages[number], image_name(subject.id, number)
        turns = subject.turns.get(number, page.quarter_turns)
        bundle.images[image], (width, height) = _picture(subject, number, page, turns)
        about = {"document": subject.name, "page": number + 1, "image": image, "width": width, "height": height}
        bundle.pages.append(_line({**about, **tagged.line(number, turns)}))
    if 0 in pages:
        for asked in questions(document, subject.facts, subject.schema):
            bundle.questions.append(_line({"id": f"{subject.id}-{asked['field']}", "document": subject.name, **asked}))
    return bundle


@lru_cache(maxsize=1)
def _words(project: Path, id: int, key: str, name: str) -> Document:
    with closing(Store(project)) as store:
        document = Documents(store).words(id)
    if document.key != key:
        raise ConflictError(f"{name} was split, joined or read again meanwhile. Write the labels once more.")
    return document


def _picture(subject: Subject, number: int, page: Page, turns: int) -> tuple[bytes, tuple[int, int]]:
    from PIL import Image

    points = max(page.width, page.height)
    pixels = min(max(points * DPI / 72, LONGER_SIDE[0]), LONGER_SIDE[1])
    with time_limit(SECONDS_A_PICTURE):
        renderer = renderer_of(subject.project, subject.file, subject.password)
        drawn = renderer.render(subject.first_page + number, max(1, round(page.width * pixels / points)))
    image = Image.frombytes("RGB", (drawn.width, drawn.height), drawn.samples, "raw", "RGB", drawn.stride)
    image, file = image.rotate(90 * turns, expand=True) if turns else image, io.BytesIO()
    image.save(file, "JPEG", quality=QUALITY)
    return file.getvalue(), image.size


def _line(columns: dict[str, Any]) -> bytes:
    return json.dumps(columns, ensure_ascii=False, separators=(",", ":")).encode(errors="replace") + b"\n"
