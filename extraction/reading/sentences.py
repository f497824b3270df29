"""A document's text in sentences. Light enough for any process to import."""

import re
from itertools import pairwise

from fieldmark.extraction.document import Document, Span, Word

_END = re.compile(r"[.!?。！？؟][\"'”’)\]」]*$")
_NOT_AN_END = re.compile(
    r"[(\[\"“„«']*(?:(?:[^\W\d]\.)+|(?:mrs?|ms|dr|prof|st|nos?|nr|art|sec|para|vs?|cf|approx|ca|bzw|ggf|inkl|zzgl|abs|str|sra?"
    r"|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec|tel|ref|fig|messrs|mme"
    r"|av|avda|trav|rod|apto|n[º°]|fls?|dra|srta|profa|exm[oa]|sto|sta)\.)",
    re.IGNORECASE,
)
_COMPANY = re.compile(r"(?:inc|ltd|co|corp|bhd|sdn|pty|jr|etc)\.", re.IGNORECASE)
_OPENERS = frozenset({"The", "This", "These", "It", "In", "If", "A", "An", "Each", "Any", "All", "No", "We", "You"})
_NUMBERING = re.compile(r"\(?(?:\d{1,2}(?:\.\d{1,2})*|[a-z]|[ivx]{1,4})[.)]", re.IGNORECASE)


def sentences(document: Document) -> list[Span]:
    """Every word is in exactly one. A heading, a cell or an address is a sentence too."""
    words, pages = document.words, document.page_of
    spans, first = [], 0
    for index, (word, after) in enumerate(pairwise(words)):
        same_block = word.block == after.block and pages[index] == pages[index + 1]
        if index == first and _NUMBERING.fullmatch(word.text) and pages[index] == pages[index + 1]:
            continue
        if ends_sentence(word, after) if same_block else not _runs_on(word, after, index - first):
            spans.append(document.span(first, index))
            first = index + 1
    return [*spans, document.span(first, len(words) - 1)] if words else []


def ends_sentence(word: Word, after: Word) -> bool:
    if not _END.search(word.text) or after.text[0].islower():
        return False
    if _COMPANY.fullmatch(word.text) or _NOT_AN_END.fullmatch(word.text):
        return after.text in _OPENERS and len(word.text) > 2 and word.text.lower() not in ("mr.", "no.")
    return True


def _runs_on(word: Word, after: Word, length: int) -> bool:
    """Into the next column or page."""
    return length >= 4 and not _END.search(word.text) and after.text[0].islower() and not _NUMBERING.match(after.text)
