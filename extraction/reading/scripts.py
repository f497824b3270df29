"""The scripts that the built-in OCR lacks, and what to say about them. Light enough for any process to import."""

import re
from collections.abc import Sequence

LANGUAGES = {
    "ko": "kor", "ru": "rus", "uk": "ukr", "bg": "bul", "be": "bel", "mk": "mkd", "sr": "srp", "kk": "kaz",
    "ar": "ara", "fa": "fas", "ur": "urd", "he": "heb", "el": "ell", "vi": "vie", "th": "tha", "km": "khm",
    "lo": "lao", "my": "mya", "hi": "hin", "mr": "mar", "ne": "nep", "bn": "ben", "gu": "guj", "pa": "pan",
    "ta": "tam", "te": "tel", "kn": "kan", "ml": "mal", "si": "sin", "ka": "kat", "hy": "hye", "am": "amh",
}  # fmt: skip
"""Tesseract's name for each language whose letters the built-in OCR lacks."""

MOST_NAMED = 10


def language_for(locale: str) -> str | None:
    return LANGUAGES.get(re.split("[-_]", locale)[0].lower())


def too_faint(locale: str) -> str:
    return (
        "too faint to read, handwritten, or in a script that the built-in OCR lacks, such as Korean, Cyrillic, Greek or"
        " Arabic. For another script, install Tesseract with its language (on Debian or Ubuntu, for example:"
        f" apt install tesseract-ocr-{language_for(locale) or 'kor'})"
    )


def illegible(name: str, pages: Sequence[int], locale: str) -> str:
    """`pages` count from 0."""
    numbers = ", ".join(str(page + 1) for page in sorted(pages)[:MOST_NAMED]) + ", …" * (len(pages) > MOST_NAMED)
    which = f"pages {numbers}" if len(pages) > 1 else f"page {numbers}"
    return f"Words are missing from {name}: much of {which} is damaged, {too_faint(locale)}."
