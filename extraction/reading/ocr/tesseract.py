"""Scripts that the built-in OCR lacks are read by the Tesseract inside PyMuPDF, where its language is installed."""

import math
import re
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
import pymupdf
from PIL import Image

from fieldmark.extraction.reading.marks import Mark
from fieldmark.extraction.reading.ocr.networks import Grey
from fieldmark.extraction.reading.ocr.pages import Reading
from fieldmark.extraction.reading.refusals import UnreadableError
from fieldmark.extraction.reading.scripts import LANGUAGES, language_for, too_faint
from fieldmark.extraction.reading.text_layer import read_text_layer

SOME_MISSED = 0.15
MUCH_UNSURE = 0.25
"""The most worn receipts and faxes stay under this."""
MOSTLY_MISSED = 0.5
FOREIGN = 0.4
"""The share of letters beyond ASCII from which a page is taken to be in another script."""
BANDS, MANY_WORDS = 12, 100
KOREAN_SPACE = 0.47
"""In the inked width of a syllable."""
CONFIDENCE = 0.9
"""PyMuPDF does not pass on Tesseract's own."""

_HANGUL = re.compile("[\uac00-\ud7a3]")
_HALF_KNOWN = {"ell": (re.compile("[α-ωΔΘΛΞΠΣΦΨΩ]"), 0.2), "vie": (re.compile("[ơưƠƯ]"), 0.004)}
"""The built-in OCR reads these but drops their accented letters. Telling letters, and the share that tells."""


def in_any_script(picture: Grey, reading: Reading, locale: str, refuse: str | None) -> tuple[list[Mark], bool]:
    """The built-in OCR's words, or Tesseract's in a script that only it has, and whether much stays illegible.

    With `refuse`, a file's name, it is an error that neither makes out most of the page.
    """
    text = "".join(mark.text for mark in reading.marks)
    wanted = _likely_languages(text, reading, locale)
    if not wanted and reading.unsure < MUCH_UNSURE:
        return reading.marks, False
    languages = [language for language in wanted or LANGUAGES.values() if language in installed()]
    if languages and (wanted or _may_be_foreign(picture, reading, languages)):
        marks = _read(picture, reading.angle, languages)
        # A faded page is missed too, and there Tesseract does worse.
        if _foreign(marks) > (0.05 if wanted else FOREIGN):
            return marks, False
    if refuse and reading.missed > MOSTLY_MISSED:
        raise UnreadableError(f"{refuse} is {too_faint(locale)}, and add the file again.")
    half_known = bool(wanted) and wanted[0] in _HALF_KNOWN and not languages and not text.isascii()
    return reading.marks, half_known or reading.unsure >= MUCH_UNSURE


def _likely_languages(text: str, reading: Reading, locale: str) -> list[str]:
    """Those that the locale or the letters point to, among the ones that the built-in OCR lacks."""
    own = language_for(locale)
    if own and (reading.unsure > SOME_MISSED or own in _HALF_KNOWN):
        return [own]
    return [name for name, (signs, share) in _HALF_KNOWN.items() if len(signs.findall(text)) > 2 + share * len(text)]


def _foreign(marks: list[Mark]) -> float:
    """The share of letters beyond ASCII."""
    letters = [character for mark in marks for character in mark.text if character.isalpha()]
    return sum(not letter.isascii() for letter in letters) / max(1, len(letters))


def _may_be_foreign(picture: Grey, reading: Reading, languages: list[str]) -> bool:
    """Tesseract needs ten seconds for a worn fax. So where most lines were read, it is first shown the worst band."""
    if reading.missed > MUCH_UNSURE or abs(reading.angle) > 10 or len(reading.marks) < MANY_WORDS:
        return True
    bands = np.array_split(picture, BANDS)
    places = [min(BANDS - 1, max(0, int(BANDS * mark.y / len(picture)))) for mark in reading.marks]
    worst = np.bincount(places, [mark.length * (1 - mark.confidence) for mark in reading.marks]).argmax()
    return _foreign(_read(bands[worst], reading.angle, languages)) > FOREIGN / 2


def _read(picture: Grey, angle: float, languages: list[str]) -> list[Mark]:
    level = Image.fromarray(picture).rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
    pixmap = pymupdf.Pixmap(pymupdf.csRGB, level.width, level.height, level.convert("RGB").tobytes(), False)
    pixmap.set_dpi(200, 200)
    language = "+".join(languages + ["eng"] * ("eng" in installed()))
    page = pymupdf.open("pdf", pixmap.pdfocr_tobytes(compress=False, language=language, tessdata=_folder()))[0]
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    marks = []
    found, pixels = read_text_layer(page).hidden, np.asarray(level)
    for mark in (word for each in found for word in _spaced(each.scaled(level.width / page.rect.width), pixels)):
        u, v = mark.x - level.width / 2, mark.y - level.height / 2
        x, y = picture.shape[1] / 2 + u * cos - v * sin, picture.shape[0] / 2 + u * sin + v * cos
        marks.append(mark._replace(x=x, y=y, angle=angle, confidence=CONFIDENCE))
    return marks


def _spaced(mark: Mark, picture: Grey) -> list[Mark]:
    """MuPDF runs a line of Korean together, so its spaces are taken from the gaps in the ink."""
    x0, y0, x1, y1 = (max(0, round(edge)) for edge in mark.box)
    patch = picture[y0:y1, x0:x1]
    if not _HANGUL.search(mark.text) or not patch.size:
        return [mark]
    inked = np.flatnonzero(patch.min(axis=0) <= (int(patch.min()) + int(patch.max())) / 2)
    edges = np.cumsum([0, *(1 if _HANGUL.match(each) else 0.55 for each in mark.text)])
    words = np.split(inked, np.flatnonzero(np.diff(inked) > KOREAN_SPACE * len(inked) / edges[-1]) + 1)
    passed = np.cumsum([0, *(np.ptp(word) + 1 for word in words)])
    cuts = np.abs(edges / edges[-1] - (passed / passed[-1])[:, None]).argmin(axis=1)
    return [
        mark.part(mark.text[start:end], int(word[0]) / patch.shape[1], int(word[-1] + 1) / patch.shape[1], tight=False)
        for word, (start, end) in zip(words, pairwise(cuts), strict=True)
        if start < end
    ]


@cache
def _folder() -> str | None:
    try:
        return str(pymupdf.get_tessdata())
    except RuntimeError:
        return None


def installed() -> set[str]:
    folder = _folder()
    return {path.stem for path in Path(folder).glob("*.traineddata")} if folder else set()
