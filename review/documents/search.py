"""Full-text search: one row of the index for each document, and the places on a document that a search hits.

Text is cut into terms: runs of letters without case and accents, single characters of scripts that are written without
spaces, and numbers without their separators. So `1234.50` finds `1.234,50`, and `INV-42` finds `inv 0042`.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from fieldmark.extraction.document import Span
from fieldmark.review.storage.packing import page_text
from fieldmark.review.storage.store import Store

LONGEST_END = 24
"""Digits of a number's end that are indexed. It keeps a page full of digits from filling the index."""

_UNSPACED = "\u0e01-\u0e4e\u0e81-\u0ece\u3005\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\uff66-\uff9d"
_SIGNS = "\u0300-\u036f\u05b0-\u05bd\u064b-\u065f\u0900-\u0963\u0981-\u0dff"
"""Accents and vowel signs, which `re` does not count as letters."""
_TERM = re.compile(
    r"(\d+(?:[-.,/'’．，٫٬]\d+|[ \xa0\u202f]\d{2,4}(?!\d))*)"
    rf"|[{_UNSPACED}]|(?:[^\W\d_{_UNSPACED}]|[{_SIGNS}])+"
)
_WITHOUT_STROKES = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "ð": "d", "þ": "th"})
_TYPED_WORD = re.compile(r"(?:\d (?=\d))?\S+")
"""A lone digit belongs to the number after it, as in 1 234,50."""


class _Term(NamedTuple):
    text: str
    digits: str
    """Of a number, with the leading zeros that `text` leaves out."""
    start: int
    end: int


@lru_cache(1 << 14)
def _plain(printed: str) -> str:
    letters = unicodedata.normalize("NFKD", printed).casefold().translate(_WITHOUT_STROKES)
    kept = (one for one in letters if unicodedata.category(one)[0] in "LMN" and not unicodedata.combining(one))
    return "".join(str(unicodedata.decimal(one, one)) for one in kept)


def _terms(text: str) -> Iterator[_Term]:
    for match in _TERM.finditer(text):
        if plain := _plain(match[0]):
            yield _Term((plain.lstrip("0") or "0") if match[1] else plain, plain if match[1] else "", *match.span())


def _wishes(typed: str) -> list[list[list[_Term]]]:
    """For each typed word, its spellings: Müller is also typed Mueller."""
    spellings = ({word, re.sub("(?i)(?<=[aou])e(?=[a-z])", "", word)} for word in _TYPED_WORD.findall(typed))
    wishes = ([list(_terms(spelling)) for spelling in sorted(both, key=len, reverse=True)] for both in spellings)
    return [wish for wish in wishes if wish[0]]


def _phrase(terms: Sequence[_Term], more: str) -> str:
    first, last = terms[0], terms[-1]
    if len(first.digits) > 1:
        inside = f'ends : "{first.digits[:LONGEST_END]}"{more}'
        return f"{inside} AND {_phrase(terms[1:], more)}" if terms[1:] else inside
    # One character is the start of too many words to go through.
    return 'words : "{}"{}'.format(" ".join(term.text for term in terms), more * (len(last.text) > 1))


def query(typed: str, *, whole_words: bool = False) -> str:
    """Asks for every typed word, and is empty if there is none. Nothing typed is taken as FTS5's own syntax.

    FTS5 gathers all hits on the start of a word before it gives one. `whole_words` finds only some, but at once.
    """
    spelled = ([_phrase(terms, "" if whole_words else "*") for terms in wish] for wish in _wishes(typed))
    return " AND ".join("(({}))".format(") OR (".join(phrases)) for phrases in spelled)


def hits(text: str, typed: str) -> list[Span]:
    """Where any of the typed words stands in a document's text. Neighbours on a line are one hit."""
    wishes = _wishes(typed)
    terms = list(_terms(text)) if wishes else []
    spans: list[Span] = []
    for at, term in enumerate(terms):
        for wanted in (spelling for wish in wishes for spelling in wish):
            if _fits(wanted, found := terms[at : at + len(wanted)]):
                if spans and (term.start <= spans[-1].end or text[spans[-1].end : term.start] == " "):
                    spans[-1] = Span(spans[-1].start, max(spans[-1].end, found[-1].end))
                else:
                    spans.append(Span(term.start, found[-1].end))
    return spans


def _fits(wanted: Sequence[_Term], found: Sequence[_Term]) -> bool:
    if len(found) < len(wanted):
        return False
    if len(wanted[0].digits) > 1:
        return wanted[0].digits in found[0].digits and (len(wanted) == 1 or _fits(wanted[1:], found[1:]))
    last = wanted[-1].text
    ends_well = found[-1].text.startswith(last) if len(last) > 1 else found[-1].text == last
    return ends_well and all(one.text == other.text for one, other in zip(wanted[:-1], found, strict=False))


def index(store: Store, document: int) -> None:
    """Call it whenever a document's name or words have changed."""
    name = store.value("SELECT name FROM documents WHERE id = ?", [document])
    pages = store.column(
        """SELECT words FROM documents JOIN pages USING (file_id)
           WHERE id = ? AND number >= first_page AND number < first_page + page_count ORDER BY number""",
        [document],
    )
    terms = list(_terms("\n".join([name, *map(page_text, pages)])))
    numbers = {term.digits for term in terms}
    # FTS5 finds only the start of a term, so a part of a number is found as the start of one of its ends.
    ends = {digits[start : start + LONGEST_END] for digits in numbers for start in range(len(digits) - 1)}
    row = [document, " ".join(term.text for term in terms), " ".join(sorted(ends))]
    store.write("INSERT OR REPLACE INTO search (rowid, words, ends) VALUES (?, ?, ?)", row)


def forget(store: Store, document: int) -> None:
    store.write("DELETE FROM search WHERE rowid = ?", [document])


def purge(store: Store) -> None:
    """FTS5 only notes a deletion, and keeps the words until its segments are merged."""
    store.write("INSERT INTO search (search) VALUES ('optimize')")
