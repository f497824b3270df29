"""From a document to a contract: preamble, chapters, clauses, sentences and annexes."""

import re
from collections.abc import Iterator
from hashlib import blake2b
from itertools import accumulate, pairwise
from typing import NamedTuple

from fieldmark.extraction.clauses import vocabulary
from fieldmark.extraction.clauses.contract import Chapter, Clause, Contract, Part, Passage, Role, pack
from fieldmark.extraction.clauses.masking import find_names, mask
from fieldmark.extraction.clauses.papers import sketch
from fieldmark.extraction.clauses.structure.lines import body_lines, printed
from fieldmark.extraction.clauses.structure.paragraphs import LONGEST_HEADING, Paragraph, is_title, paragraphs
from fieldmark.extraction.document import Document, Word
from fieldmark.extraction.reading.running_text import ends_sentence

LONGEST_PREAMBLE = 8
"""In sentences. A letter may have no number or heading to show where its terms begin."""
OPENING = 12
"""The parties are introduced within so many passages."""

_ANNEX = re.compile(rf"(?i:{'|'.join(sorted(vocabulary.ANNEXES))})(?: ?[“\"]?(?:[A-Z]|[IVX]+|[\d.]+)\b|$)")
_STRAY_NUMBER = re.compile(r"\(?(?:\d\d?(?:\.\d\d?)*[.)]|\d\d?(?:\.\d\d?)+|[a-z]\)|[ivx]{1,4}\))")

Words = list[tuple[int, Word]]


class _Split(NamedTuple):
    """A paragraph as a heading, which may be empty, and what follows it."""

    number: str
    heading: Words
    sentences: list[Words]


def read_contract(document: Document) -> Contract:
    splits = [_split(paragraph) for paragraph in paragraphs(body_lines(document))]
    outline = _Outline()
    pieces: list[tuple[bool, int, Words]] = []
    for index, split in enumerate(splits):
        is_heading = outline.enter(split, splits[index + 1 : index + 2])
        clause = len(outline.clauses) - 1
        pieces += [(is_heading, clause, split.heading)] if split.heading else []
        pieces += [(False, clause, sentence) for sentence in split.sentences]
    texts = [_text(words) for _, _, words in pieces]
    names = find_names(texts, OPENING)
    passages = []
    for (is_heading, clause, words), text in zip(pieces, texts, strict=True):
        if masked := [token.word for token in mask(text, names)]:
            role = Role.HEADING if is_heading else Role.SENTENCE if _is_prose(text, masked) else Role.LABEL
            passages.append(Passage(role, clause, text, " ".join(masked), _boxes(words)))
    said = " ".join(sorted(re.findall(r"\w+", " ".join(texts).casefold())))
    return Contract(
        tuple(outline.chapters),
        tuple(outline.clauses),
        tuple(passages),
        names,
        any(page.scanned for page in document.pages),
        blake2b(said.encode(errors="replace"), digest_size=12).hexdigest(),
        sketch(" ".join(passage.masked for passage in passages).casefold().split()),
    )


def _text(words: Words) -> str:
    return printed([word for _, word in words])


def _boxes(words: Words) -> bytes:
    starts = accumulate((len(word.text) + (not word.tight) for _, word in words), initial=0)
    return pack(
        (start + len(word.text), page, word.line, word.box) for start, (page, word) in zip(starts, words, strict=False)
    )


def _is_prose(text: str, masked: list[str]) -> bool:
    small = sum(word.isalpha() and not word[0].isupper() for word in masked[1:])
    if text[0] == "[" and text.rstrip(".")[-1] == "]":
        return small >= 15  # "[Signature page follows]"
    if text.count(":") > 1 + len(masked) / 8 or "/s/" in text:
        return small >= 12
    closed = text.rstrip('”"’)')[-1:] in ".;:,!?。；"
    if not closed and sum(letter.isupper() or letter.isdigit() for letter in text) > len(text) / 4:
        return small >= 20
    return small >= (2 if closed else 5) and len(masked) >= 4 and (not text.isupper() or len(masked) >= 7)


def _split(paragraph: Paragraph) -> _Split:
    words = paragraph.words
    cut = _heading_length([word for _, word in words], numbered=bool(paragraph.number))
    return _Split(paragraph.number, words[:cut], list(_sentences(words[cut:])))


def _heading_length(words: list[Word], *, numbered: bool) -> int:
    """A heading has a paragraph to itself, or runs in ahead of the first sentence."""
    for length, (word, after) in enumerate(pairwise(words[: LONGEST_HEADING + 1]), 1):
        head = words[:length]
        if after.text[0].islower():
            continue
        if ends_sentence(word, after) or (word.text[-1] == ":" and (numbered or word.bold)):
            if is_title(head) or (numbered and len(mask(printed(head), ())) <= 4 and length <= 3):
                return length
            break
        set_off = all(each.bold for each in head) and not after.bold and word.text[0] not in '“"„«'
        if set_off and after.text[0].isupper() and word.text[-1] not in ',”"':
            return length
    if not words or words[-1].text[-1] in ";," or words[-1].text in ("and", "or"):
        return 0
    short = numbered and len(words) <= 8 and words[0].text[0].isupper() and words[-1].text[-1] not in ".:"
    return len(words) if short or is_title(words) else 0


def _sentences(words: Words) -> Iterator[Words]:
    first = 0
    for index, ((_, word), (_, after)) in enumerate(pairwise(words)):
        if index == first and _STRAY_NUMBER.fullmatch(word.text):
            first += 1
        elif ends_sentence(word, after):
            yield words[first : index + 1]
            first = index + 1
    if words[first:]:
        yield words[first:]


class _Outline:
    """Numbers of one style are of one level. A style not met before goes one level down."""

    def __init__(self) -> None:
        self.chapters = [Chapter(Part.PREAMBLE, "", "")]
        self.clauses: list[Clause] = []
        self._levels: list[tuple[str, str]] = []
        """The style and heading of each numbered clause that is open."""
        self._last_letter = ""
        self._sentences = 0

    def enter(self, split: _Split, following: list[_Split]) -> bool:
        """Whether what looks like its heading is one, rather than a name or a title."""
        heading, part = _text(split.heading).rstrip(".:"), self.chapters[-1].part
        prose = [words for each in (split, *following) for words in each.sentences if len(words) >= 8]
        leads = any(each.number for each in following) or any(not words[0][1].text.islower() for words in prose[:1])
        leads = leads and ": " not in heading
        if not split.number and not split.sentences and self._sentences >= 5 and _ANNEX.match(heading):
            self.chapters.append(Chapter(Part.ANNEX, "", heading))
            self._levels = []
        elif split.number:
            style = self._style(split.number)
            styles = [each for each, _ in self._levels]
            # Recitals and lists may be lettered before the first chapter is numbered.
            restarts = style[0] in "1§" and styles[:1] and styles[0][0] not in "1§I"
            del self._levels[0 if restarts else styles.index(style) if style in styles else len(styles) :]
            if not self._levels and (heading or style[0] in "1§I"):
                self.chapters.append(Chapter(Part.ANNEX if part == Part.ANNEX else Part.BODY, split.number, heading))
            self._levels.append((style, heading))
        elif heading and leads and self._sentences and part != Part.ANNEX:
            self.chapters.append(Chapter(Part.BODY, "", heading))
            self._levels = []
        elif part == Part.PREAMBLE and self._sentences >= LONGEST_PREAMBLE:
            self.chapters.append(Chapter(Part.BODY, "", heading := ""))
        elif not leads:
            heading = ""
        above = [each for _, each in self._levels if each]
        inherited = heading or (above[-1] if above else self.chapters[-1].heading)
        self.clauses.append(Clause(len(self.chapters) - 1, split.number, inherited))
        self._sentences += sum(len(words) >= 8 for words in split.sentences)
        return bool(heading)

    def _style(self, number: str) -> str:
        first = number.split()[0]
        if first[0] in "§第" or first.casefold().rstrip(".") in vocabulary.DIVISIONS:
            return "§" + ".1" * len(re.findall(r"\.\d", number))
        if not any(map(str.isalnum, first)):
            return "•"
        body = first.strip("().")
        if body[0].isdigit():
            style = "1" + ".1" * body.removesuffix(".0").count(".")
        else:
            follows = len(body) == len(self._last_letter) == 1 and ord(body) == ord(self._last_letter) + 1
            style = "i" if set(body.lower()) <= set("ivxl") and not follows else "a"
            self._last_letter = body if style == "a" else self._last_letter
            style = style.upper() if body.isupper() else style
        return f"({style})" if first[0] == "(" else style + ")" * (first[-1] == ")")
