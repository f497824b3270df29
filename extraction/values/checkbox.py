"""A tick box, or the word that answers a question with yes or no."""

import re
from collections.abc import Iterator
from functools import cache

from fieldmark.extraction.document import TICKED, UNTICKED
from fieldmark.extraction.fields import Field
from fieldmark.extraction.values.characters import WORD_END, WORD_START, any_of, plain
from fieldmark.extraction.values.locales import locale_data
from fieldmark.extraction.values.value_type import Conventions, Found, ValueType

MARKS = {
    **dict.fromkeys((TICKED, "☑", "✓", "✔", "✗", "✘", "■", "⊠", "◉", "[x]", "[ x ]", "(x)", "( x )"), "yes"),
    **dict.fromkeys((UNTICKED, "□", "❑", "○", "[ ]", "[]", "( )"), "no"),
}
WORDS = {
    "yes": "yes true ja wahr oui vrai sí si sì verdadero vero sim verdadeiro waar tak ano да ya evet はい 是 예",
    "no": "no false nein falsch non faux falso não nao nee onwaar nej nei nie ne нет tidak hayır いいえ 否 아니요",
}
"""With what spreadsheets call true and false in their languages."""
PRINTED = {
    "de": "ja nein",
    "es": "sí",
    "fr": "oui non",
    "it": "sì",
    "ja": "はい いいえ",
    "ko": "예 아니요",
    "nl": "ja nee",
    "pt": "sim não",
}
"""The words that are looked for on a page besides the English ones. Others are too often a part of a sentence."""
KEYED = {"y": "yes", "x": "yes", "1": "yes", "n": "no", "0": "no"}

_ANSWERS = MARKS | KEYED | {word: answer for answer, words in WORDS.items() for word in words.split()}


@cache
def _pattern(locale: str) -> re.Pattern[str]:
    words = ["yes", "no", *PRINTED.get(locale_data(locale).language, "").split()]
    return re.compile(rf"{any_of(MARKS)}|{WORD_START}{any_of(words)}{WORD_END}(?!\.? ?[:\d])|(?<!\S)x(?!\S| \d)")


def _find(field: Field, text: str, conventions: Conventions) -> Iterator[Found]:
    for match in _pattern(conventions.locale).finditer(plain(text)):
        yield Found(*match.span(), _ANSWERS[" ".join(match[0].split())])


CHECKBOX = ValueType(
    label="Yes or no",
    about="A tick box, or an answer of yes or no.",
    read=lambda field, text, conventions: _ANSWERS.get(plain(text)),
    expects=lambda field, conventions: "yes or no",
    find=_find,
)
