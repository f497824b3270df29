"""A document as one reads it aloud: in sentences, past its headers and footers. Light enough for any process."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator

from fieldmark.extraction.document import Document, Word
from fieldmark.extraction.reading.furniture import furniture

_FULL_LINE = 8
"""A line of a paragraph has at least so many words, and a heading fewer."""
_END = re.compile(r"[.!?。！？؟][\"'”’)\]」]*$")
_ABBREVIATION = re.compile(
    r"[(\[\"“„«']*(?:(?:[^\W\d]\.)+|(?:mrs?|ms|dr|prof|st|nos?|nr|art|sec|para|vs?|cf|approx|ca|bzw|ggf|inkl|zzgl|abs|str|sra?"
    r"|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec|tel|ref|regs?|treas|fig|messrs|mme|ph\.d|esq"
    r"|av|avda|trav|rod|apto|n[º°]|fls?|dra|srta|profa|exm[oa]|sto|sta)\.)"
    r"|(?:inc|ltd|co|corp|bhd|sdn|pty|jr|etc)\.",
    re.IGNORECASE,
)
_OPENERS = frozenset({"The", "This", "These", "It", "In", "If", "A", "An", "Each", "Any", "All", "No", "We", "You"})
"""After one of these, an abbreviation's stop is the sentence's too."""
_ITEM = re.compile(r"\(?(?:\d{1,2}(?:\.\d{1,2})*|[a-z]|[ivx]{1,4})[.)]", re.IGNORECASE)
_CLAUSE_NUMBER = re.compile(r"\d+(?:\.\d+)*\.|\d+(?:\.\d+)+")


class RunningText:
    """Words are numbered as in the document."""

    def __init__(self, document: Document) -> None:
        self.furniture = furniture(document)
        self.sentences: list[list[int]] = []
        """The words of each. A heading, a cell or an address is a sentence too. Headers and footers are in none."""
        for word in range(len(document.words)):
            if word not in self.furniture:
                if not self.sentences or not _goes_on(document, self.sentences[-1], word):
                    self.sentences.append([])
                self.sentences[-1].append(word)

    def sentence(self, word: int) -> list[int]:
        if word in self.furniture:
            return []
        return self.sentences[bisect_right(self.sentences, word, key=lambda words: words[0]) - 1]

    def holding(self, words: Iterable[int]) -> Iterator[list[int]]:
        """Each sentence that holds any of the words, once."""
        sentence: list[int] = []
        for word in sorted(words):
            if (not sentence or word > sentence[-1]) and (sentence := self.sentence(word)):
                yield sentence


def ends_sentence(word: Word, after: Word) -> bool:
    if not _END.search(word.text) or after.text[0].islower():
        return False
    if _ABBREVIATION.fullmatch(word.text):
        return after.text in _OPENERS and len(word.text) > 2 and word.text.lower() not in ("mr.", "no.")
    return True


def is_ended(word: str) -> bool:
    """By a stop, or by the colon before a list."""
    return bool(_END.search(word)) or word.endswith(":")


def _goes_on(document: Document, sentence: list[int], index: int) -> bool:
    """Whether the word at the index belongs to the sentence before it."""
    word, after = document.words[sentence[-1]], document.words[index]
    same_page = document.page_of[sentence[-1]] == document.page_of[index]
    if same_page and len(sentence) == 1 and _ITEM.fullmatch(word.text):
        return True
    if same_page and word.block == after.block:
        return not ends_sentence(word, after) and not (
            word.line != after.line and _is_heading(document, sentence, after)
        )
    if len(sentence) > 4 and after.text[0].islower() and not _END.search(word.text) and not _ITEM.match(after.text):
        return True
    return not same_page and _breaks_off(document, sentence) and not _CLAUSE_NUMBER.fullmatch(after.text)


def _is_heading(document: Document, sentence: list[int], after: Word) -> bool:
    """Short and bold, above a line that is not."""
    set_off = len(sentence) < _FULL_LINE and not after.bold and after.text[0].isupper()
    return set_off and all(document.words[word].bold for word in sentence)


def _breaks_off(document: Document, sentence: list[int]) -> bool:
    """At the foot of a page, in the middle of a paragraph. The next page may well begin with a name or a figure."""
    last = [document.words[word] for word in sentence[-_FULL_LINE:]]
    in_paragraph = len(last) == _FULL_LINE and last[0].block == last[-1].block
    return in_paragraph and not is_ended(last[-1].text) and any(word.text.islower() for word in last)
