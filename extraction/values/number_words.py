"""Numbers spelled out, in English and in the locale's language."""

import re
from contextlib import suppress
from functools import cache

from fieldmark.extraction.values.characters import LETTER, UNSPACED, bare
from fieldmark.extraction.values.locales import with_english

SPELLED = (*range(101), 120, 150, 180, 200, 250, 270, 300, 360, 365, 400, 500, 1000)
"""Larger and odder numbers are printed in digits, or in digits as well."""
LONGEST = 48

_STARTS = re.compile(rf"(?<!{LETTER}){LETTER}|[{UNSPACED}]")
_WORDS_AT_END = re.compile(rf"(?:{LETTER}|[ \n-])*")


@cache
def spelled_numbers(locale: str, *, ordinal: bool = False) -> dict[str, int]:
    """By `bare` spelling, in every gender and case."""
    from unicode_rbnf import FormatPurpose, RbnfEngine
    from unicode_rbnf.engine import RbnfError

    numbers: dict[str, int] = {}
    for data in with_english(locale):
        language = {"nb": "no"}.get(data.language, data.language)
        if language not in RbnfEngine.get_supported_languages():
            continue
        engine = RbnfEngine.for_language(language)
        for number in range(1, 32) if ordinal else SPELLED:
            # Some languages have no rules for ordinals.
            with suppress(RbnfError, ValueError):
                spelled = engine.format_number(number, FormatPurpose.ORDINAL if ordinal else FormatPurpose.CARDINAL)
                for words in spelled.text_by_ruleset.values():
                    numbers[bare(words)] = numbers[bare(words.replace("hundred ", "hundred and "))] = number
    numbers.pop("", None)
    return numbers


def spelled_before(text: str, end: int, locale: str, *, ordinal: bool = False) -> tuple[int, int] | None:
    """The start and the value of the longest spelled number that ends at a place in a `plain` text."""
    words = _WORDS_AT_END.match(text[max(0, end - LONGEST) : end][::-1])
    if not words or not words[0]:
        return None
    numbers = spelled_numbers(locale, ordinal=ordinal)
    for word in _STARTS.finditer(text, end - len(words[0]), end):
        if (number := numbers.get(bare(text[word.start() : end]))) is not None:
            return word.start(), number
    return None
