"""Which passages go with a question."""

from collections.abc import Sequence

from fieldmark.extraction.engines.passages.ranking import best_few
from fieldmark.extraction.layout import Floats, Ints

_WORDS = 160
_WORDS_FOR_A_GROUP = 300


def context(chances: Sequence[Floats], words: Ints) -> list[int]:
    """In reading order, from the ranking for each of a question's fields. Every field gets its best one first."""
    ranked = [best_few(one, words, _WORDS) for one in chances]
    chosen: list[int] = []
    for rank, passage in sorted((rank, passage) for best in ranked for rank, passage in enumerate(best)):
        if passage not in chosen and (not rank or words[[*chosen, passage]].sum() <= _WORDS_FOR_A_GROUP):
            chosen.append(passage)
    return sorted(chosen)
