"""Words, predictions and decisions as the project file holds them: JSON, which runs nothing when it is loaded."""

import json
import zlib
from collections.abc import Callable
from functools import cache
from itertools import zip_longest
from typing import TYPE_CHECKING, Any, TypeVar, cast

from fieldmark.extraction.document import Page, Word
from fieldmark.extraction.geometry import Box

if TYPE_CHECKING:
    from pydantic import TypeAdapter

T = TypeVar("T")

BOX_STEPS = 100_000
"""Boxes are kept as whole numbers of this many to a page: a hundredth of a point, on A4."""


def _new_adapter(kind: type) -> "TypeAdapter[Any]":
    """The processes that read and render start sooner without pydantic."""
    from pydantic import TypeAdapter

    return TypeAdapter(kind)


_adapter: "Callable[[type], TypeAdapter[Any]]" = cache(_new_adapter)


def pack(thing: object) -> str:
    # Engines work in NumPy, whose numbers become Python's through `item`.
    return _adapter(type(thing)).dump_json(thing, exclude_defaults=True, warnings=False, fallback=_plain).decode()


def _plain(number: Any) -> object:
    return number.item()


def unpack(kind: type[T], text: str) -> T:
    return cast(T, _adapter(kind).validate_json(text))


def pack_page(page: Page) -> bytes:
    """Column by column, which compresses to about 11 bytes a word. Half a surrogate pair becomes a `?`."""
    words = page.words
    columns = {
        "width": float(page.width),
        "height": float(page.height),
        "scanned": bool(page.scanned),
        "angle": float(page.angle),
        "illegible": bool(page.illegible),
        "text": [word.text for word in words],
        "box": [[round(word.box[side] * BOX_STEPS) for word in words] for side in range(4)],
        "line": [int(word.line) for word in words],
        "block": [int(word.block) for word in words],
        "confidence": [round(float(word.confidence), 3) for word in words],
        "bold": [bool(word.bold) for word in words],
        "tight": [bool(word.tight) for word in words],
    }
    return zlib.compress(json.dumps(columns, ensure_ascii=False, separators=(",", ":")).encode(errors="replace"), 3)


def unpack_page(packed: bytes) -> Page:
    page = json.loads(zlib.decompress(packed))
    boxes = map(Box, *([steps / BOX_STEPS for steps in side] for side in page["box"]))
    words = map(Word, page["text"], boxes, page["line"], page["block"], page["confidence"], page["bold"], page["tight"])
    return _page(page, tuple(words))


def _page(page: dict[str, Any], words: tuple[Word, ...]) -> Page:
    return Page(page["width"], page["height"], words, page["scanned"], page["angle"], page.get("illegible", False))


def unpack_blank_page(packed: bytes) -> tuple[Page, int]:
    """The page without its words, and how many it has. Only the start and the last column are looked at."""
    text = zlib.decompress(packed)
    last_column = text[text.rindex(b"[") :]
    count = last_column.count(b"true") + last_column.count(b"false")
    return _page(json.loads(text[: text.index(b',"text":')] + b"}"), ()), count


def page_pieces(packed: bytes) -> list[str]:
    """Each word's text with the space after it, as `Document.text` has it, without the work of making the words."""
    page = json.loads(zlib.decompress(packed))
    words = zip_longest(page["text"], page["tight"], page["line"], page["line"][1:])
    return [text + ("" if tight else " " if line == after else "\n") for text, tight, line, after in words]


def page_text(packed: bytes) -> str:
    return "".join(page_pieces(packed))
