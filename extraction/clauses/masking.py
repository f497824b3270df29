"""A text's words, with a blank for each name, date, amount, address and cross-reference."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from fieldmark.extraction.clauses import vocabulary
from fieldmark.extraction.values.calendars import month_numbers
from fieldmark.extraction.values.characters import UNSPACED

BLANK = "_"
LONGEST_NAME = 5


class Token(NamedTuple):
    word: str
    """In lower case, but for a capital that neither the start of the sentence nor shouting accounts for."""
    start: int
    end: int


def _either(words: Iterable[str]) -> str:
    return "(?:" + "|".join(map(re.escape, sorted(words, key=lambda word: (-len(word), word)))) + ")"


_WORD = re.compile(rf"[{UNSPACED}]|\d+(?:[.,]\d+)*|(?:[^\W\d_{UNSPACED}]|[\u0300-\u036f\u0900-\u0dff])+|%")
_CAPITAL = r"[A-ZÀ-ÖØ-ÞĄ-ŽА-Я][\w’'&-]*"
_PERSON = re.compile(
    rf"(?:\b(?i:{_either(vocabulary.TITLES)})\.? |/s/ ?|\b(?:Name|Attention|Attn|Dear):? )"
    rf"((?:[A-Z]\. |{_CAPITAL} ){{0,3}}{_CAPITAL})(?![\w:])"
)
_DEFINES = re.compile(r"\((?:[^()“\"„«]{0,40})[“\"„«]")
_ITEM = re.compile(
    r"\((?:[a-zA-Z]|[ivx]{2,5})\)|(?<=[;:.] )\d\d?(?:\.\d\d?)*\.(?= )"
    r"|(?:^|(?<=[;:,.] )|(?<=\band )|(?<=\bor ))(?:\(?\d\d?\)|(?:[a-z]|[ivx]{2,4})[.)](?= ))"
)
_NUMBER = r"\d(?:[\d.,'’]|\s(?=\d{3}\b))*(?<![.,])"
_MONEY = r"(?:[$€£¥₹₽]|\b(?:USD|EUR|GBP|CHF|CAD|AUD|JPY|RMB|CNY|BRL|PLN|SEK|[Ee]uros?|[Dd]ollars?|[Pp]ounds)\b|元)"
_REFERENCE = r"(?:\d+(?:\.\d+)*[a-z]?|[IVX]+|[A-Z])\b(?: ?\(\w{1,4}\))*"


@cache
def _particulars() -> re.Pattern[str]:
    month = rf"(?i:{_either(month_numbers('en_US'))})\b\.?"
    day, year = r"\d\d?(?i:st|nd|rd|th|er|º|\.)?", r"(?:,? (?:de |of )?(?:19|20)\d\d\b)"
    town = rf"(?:,? {_CAPITAL}\.?){{1,4}},? \d{{5}}(?:-\d{{4}})?\b|,? \d{{4,5}} {_CAPITAL}"
    street = (
        rf"\d+[A-Za-z]?,? (?:(?:{_CAPITAL}\.?|\d+(?:st|nd|rd|th)) ){{1,4}}(?=[A-Z])(?i:{_either(vocabulary.STREETS)})\b"
        rf"|(?:\d+,? (?i:{_either(vocabulary.STREETS_FIRST)})|(?=[A-Z])(?i:{_either(vocabulary.STREETS_FIRST)}))"
        rf" (?:(?:de|du|des|la|del|della|da|do) ){{0,2}}{_CAPITAL}(?: {_CAPITAL}){{0,2}}(?:,? \d{{1,3}}\b)?"
        rf"|{_CAPITAL}(?: ?[Ss]tra(?:ße|sse|at)|str\.|weg|platz|gasse|allee|laan) \d+[a-z]?\b|P\.? ?O\.? Box \d+"
    )
    after_a_space = (
        rf"{day} (?i:day of |of |de )?{month}{year}|{day} (?i:day of |of |de )?(?!may){month}",
        rf"{month} {day}(?!\w){year}?|{month}{year}",
        r"\d\d?[./-]\d\d?[./-]\d{2,4}\b|\d{4}-\d\d-\d\d\b|(?:19|20)\d\d\b(?![.,]\d)",
        rf"(?:{street})(?:\.?,? (?:Suite|Floor|Unit|Apt\.?) \w+)?(?:\.?(?:{town}))?",
        rf"{_NUMBER}(?:,-+)? ?{_MONEY}",
        rf"(?i:{_either(vocabulary.DIVISIONS | vocabulary.ANNEXES)})\.? (?P<reference>{_REFERENCE}"
        rf"(?:(?:,|,? (?:and|or|through|to|und|bis|et|y)) (?=\d){_REFERENCE}(?! (?:days|months|years)))*)",
        r"[\w.+-]{1,64}@[\w.-]+\w|(?:https?://|www\.)\S+\w",
        r"\+?\(?\d{2,4}\)?[ .-]\d{3,4}[ .-]\d{4}\b|[A-Z]{0,4}[-/]?\d{5,}[\w/-]*",
    )
    anywhere = (
        rf"(?:US|R|C|A)?{_MONEY} ?{_NUMBER}(?: (?:million|billion)\b)?",
        rf"§+ ?{_REFERENCE}|\d{{4}}年\d\d?月\d\d?日|_{{2,}}|\.{{5,}}|\[[^\[\]]{{0,30}}\]",
    )
    return re.compile(rf"(?<![^\W{UNSPACED}])(?:{'|'.join(after_a_space)})|{'|'.join(anywhere)}")


def find_names(texts: Sequence[str], opening: int) -> tuple[str, ...]:
    """Companies, people, and the parties that the first `opening` texts introduce, also by their short names."""
    ordinary = {word for text in texts for word in _WORD.findall(text) if word.islower()}
    # Roles, such as "Tenant", are not names: to put one for another turns the meaning.
    roles = {role.casefold() for text in texts for role in re.findall(r"\b(?i:the|der|die|le|el) (\w+)", text)}
    names: set[str] = set()
    for index, text in enumerate(texts):
        names.update(name for name in _PERSON.findall(text) if not set(name.casefold().split()) & (ordinary | roles))
        for name, is_company in _named(text.split(), ordinary, is_opening=index < opening):
            words = name.casefold().replace(",", "").split()
            if is_company or not set(words) & (ordinary | roles):
                names.add(name)
            if is_company:
                names.add(short := name.rsplit(" ", 1)[0].rstrip(","))
                if len(words) == 2 and words[0] in ordinary | roles:
                    names.remove(short)
                elif words[0] not in ordinary | roles:
                    names.add(short.split()[0].rstrip(","))
    return tuple(sorted(name for name in names if len(name) > 2))


def _named(words: list[str], ordinary: set[str], *, is_opening: bool) -> Iterator[tuple[str, bool]]:
    """Runs of capitalised words that end in a legal form, or before the term that stands for them."""
    for last, word in enumerate(words):
        if not word[0].isupper():
            continue
        is_company = word.replace(".", "").rstrip(',;:)”"').removesuffix("’s").casefold() in vocabulary.LEGAL_FORMS
        if not is_company and not (is_opening and _DEFINES.match(" ".join(words[last + 1 : last + 8]))):
            continue
        first = last
        while first > max(0, last - LONGEST_NAME):
            before = words[first - 1].lstrip('(“"')
            known = before.casefold() in (ordinary if before.isupper() or first == 1 else vocabulary.STOP_WORDS)
            closed = before[-1:] in ";:)”" or (before[-1:] == "," and not (is_company and first == last))
            if not (before[:1].isupper() or before == "&") or known or closed:
                break
            first -= 1
            if before != words[first]:
                break
        if first < last and words[first - 1] not in ("a", "an"):
            yield " ".join(words[first : last + 1]).lstrip('(“"').rstrip('.,;:)”"'), is_company


@lru_cache(64)
def _spellings(names: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile(rf"\b(?=[^a-z])(?i:{_either(names)})(?!\w)" if names else "(?!)")


def mask(text: str, names: tuple[str, ...]) -> list[Token]:
    """Punctuation and the numbers of a list's items are left out. Blanks that follow each other are one."""
    hidden = [(*found.span(), BLANK) for found in _spellings(names).finditer(text)]
    hidden += [(*found.span(found.lastgroup or 0), BLANK) for found in _particulars().finditer(text)]
    hidden += [(*found.span(), "") for found in _ITEM.finditer(text)]
    shouted = sum(map(str.isupper, text)) > len(text) / 2
    tokens: list[Token] = []
    done = 0
    for start, end, word in [*sorted(hidden), (len(text), len(text), "")]:
        for found in _WORD.finditer(text, done, max(done, start)):
            plain = unicodedata.normalize("NFKC", found[0]).casefold().replace(" ", "")
            capital = found[0][0].isupper() and tokens and not shouted and plain.capitalize().casefold() == plain
            capital = capital and not (found[0].isupper() and plain in vocabulary.NEGATIONS)
            tokens.append(Token(plain.capitalize() if capital else plain, *found.span()))
        done = max(done, end)
        if word and tokens and tokens[-1].word == BLANK:
            tokens[-1] = tokens[-1]._replace(end=done)
        elif word:
            tokens.append(Token(BLANK, start, done))
    return tokens
