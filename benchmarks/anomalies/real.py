"""Other people's paper: real contracts, with a sentence put among the words read from them, or taken out."""

import re
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from random import Random

from fieldmark.extraction.document import Document
from fieldmark.extraction.reading.running_text import RunningText

OFF_TOPIC = (Path(__file__).parent / "off_topic.txt").read_text(encoding="utf-8").splitlines()
"""Made up. The weights were set on the first, third, fifth and so on."""
GOVERNING_LAW = re.compile(
    r"\bgovern(ed|s)?\b.{0,150}\blaws?\b|\blaws?\b.{0,150}\bgoverns?\b"
    r"|(construed|interpreted|enforced)\b.{0,80}\blaws? of",
    re.IGNORECASE,
)


def without_governing_law(document: Document, random: Random) -> Document | None:
    """Half keep the heading. What they say about courts stays. None if there is no such clause."""
    sentences = [(words, document.printed(document.spans(words))) for words in RunningText(document).sentences]
    gone = [words for words, text in sentences if GOVERNING_LAW.search(text)]
    if not gone:
        return None
    if random.random() < 0.5:
        gone += [words for words, text in sentences if len(text) < 60 and re.search(r"(?i)\b(governing|of) law", text)]
    indexes = {index for words in gone for index in words}
    return _with_words(document, lambda index, word: [] if index in indexes else [word])


def with_off_topic(document: Document, sentence: str, random: Random) -> tuple[Document, str]:
    """It follows a sentence of the contract, in the same paragraph, and may name one of its parties."""
    roles = re.findall(r"\b[Tt]he (Company|Employee|Executive|Recipient|Receiving Party)\b", document.text)
    sentence = sentence.format(party=f"The {random.choice(roles)}" if roles else "Each party")
    ends = [words[-1] for words in RunningText(document).sentences if len(words) >= 10]
    end = random.choice([index for index in ends if re.search(r"[a-z]{4}\.$", document.words[index].text)])

    def words(index, word):
        return [word, *(word._replace(text=text, bold=False) for text in sentence.split() if index == end)]

    return _with_words(document, words), sentence


def _with_words(document: Document, words) -> Document:
    pages = list(document.pages)
    for page, indexes in groupby(range(len(document.words)), document.page_of.__getitem__):
        new = (each for index in indexes for each in words(index, document.words[index]))
        pages[page] = replace(pages[page], words=tuple(new))
    return Document(document.key, tuple(pages))
