"""Scripts that the built-in OCR lacks are read by the Tesseract inside PyMuPDF, where its language is installed."""

import math
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
import pymupdf
from numpy.typing import NDArray
from PIL import Image

from fieldmark.extraction.reading.marks import Mark
from fieldmark.extraction.reading.refusals import UnreadableError
from fieldmark.extraction.reading.text_layer import read_text_layer

LANGUAGES = {
    "ko": "kor", "ru": "rus", "uk": "ukr", "bg": "bul", "be": "bel", "mk": "mkd", "sr": "srp", "kk": "kaz",
    "ar": "ara", "fa": "fas", "ur": "urd", "he": "heb", "el": "ell", "vi": "vie", "th": "tha", "km": "khm",
    "lo": "lao", "my": "mya", "hi": "hin", "mr": "mar", "ne": "nep", "bn": "ben", "gu": "guj", "pa": "pan",
    "ta": "tam", "te": "tel", "kn": "kan", "ml": "mal", "si": "sin", "ka": "kat", "hy": "hye", "am": "amh",
}  # fmt: skip
"""Tesseract's name for each language whose letters the built-in OCR lacks."""

SOME_MISSED = 0.15
MOSTLY_MISSED = 0.5
CONFIDENCE = 0.9
"""PyMuPDF does not pass on Tesseract's own."""

_HALF_KNOWN = {"ell": (re.compile("[α-ωΔΘΛΞΠΣΦΨΩ]"), 0.2), "vie": (re.compile("[ơưƠƯ]"), 0.004)}
"""The built-in OCR reads these but drops their accented letters. Telling letters, and the share that tells."""


def languages_for(locale: str, marks: Sequence[Mark], missed: float, refuse: str | None) -> list[str]:
    """None, if the built-in OCR did well: it read `marks`, and `missed` this share of the print.

    With `refuse`, a file's name, it is an error that a language is needed and not installed.
    """
    text = "".join(mark.text for mark in marks)
    own = LANGUAGES.get(re.split("[-_]", locale)[0].lower())
    wanted = [
        language
        for language, (letters, share) in _HALF_KNOWN.items()
        if len(letters.findall(text)) > max(2, share * len(text))
    ]
    if own and (missed > SOME_MISSED or own in _HALF_KNOWN):
        wanted = [own]
    if not wanted and missed < 2 * SOME_MISSED:
        return []
    found = [language for language in wanted or LANGUAGES.values() if language in _installed()]
    if not found and refuse and missed > MOSTLY_MISSED:
        example = wanted[0] if wanted else "kor"
        raise UnreadableError(
            f"{refuse} is too faint to read, or in a script that the built-in OCR lacks, such as Korean, Cyrillic or"
            f" Arabic. For another script, install Tesseract with its language (on Debian or Ubuntu, for example:"
            f" apt install tesseract-ocr-{example}), and add the file again."
        )
    return found


def read_picture(picture: NDArray[np.uint8], angle: float, languages: list[str]) -> list[Mark]:
    """Lengths are in pixels. `angle` is that of the text."""
    level = Image.fromarray(picture).rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
    pixmap = pymupdf.Pixmap(pymupdf.csRGB, level.width, level.height, level.convert("RGB").tobytes(), False)
    pixmap.set_dpi(200, 200)
    language = "+".join(languages + ["eng"] * ("eng" in _installed()))
    page = pymupdf.open("pdf", pixmap.pdfocr_tobytes(compress=False, language=language, tessdata=_folder()))[0]
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    marks = []
    for found in read_text_layer(page).hidden:
        mark = found.scaled(level.width / page.rect.width)
        u, v = mark.x - level.width / 2, mark.y - level.height / 2
        x, y = picture.shape[1] / 2 + u * cos - v * sin, picture.shape[0] / 2 + u * sin + v * cos
        marks.append(mark._replace(x=x, y=y, angle=angle, confidence=CONFIDENCE))
    return marks


@cache
def _folder() -> str | None:
    try:
        return str(pymupdf.get_tessdata())
    except RuntimeError:
        return None


def _installed() -> set[str]:
    folder = _folder()
    return {path.stem for path in Path(folder).glob("*.traineddata")} if folder else set()
