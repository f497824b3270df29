"""Mends OCR slips by the rest of the pile: other copies of one letterhead are seldom misread in the same place."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from types import MappingProxyType

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from fieldmark.extraction.document import Document
from fieldmark.extraction.engines.interface import Ballot, Lesson, Option
from fieldmark.extraction.engines.likeness import Likeness
from fieldmark.extraction.fields import Field
from fieldmark.extraction.study.candidates import other_number, text_key
from fieldmark.extraction.study.study import Study

_PEERS = 8
_LEAST_LIKENESS = 0.2
_MENDED = 3
_SHORTEST, _LONGEST = 12, 200
"""In a shorter text, too little else agrees to show that two documents mean the same."""
_AGREEMENT = 86
_SEARCHED = 3000


class Consensus:
    """Goes after the engines that find values."""

    trust: Mapping[str, float] = MappingProxyType(
        {"read so elsewhere": -0.5, "read so often": 1.0, "read so for a poor print": 3.0}
    )

    def __init__(self, likeness: Likeness) -> None:
        self._likeness = likeness
        self._documents: dict[str, Document] = {}

    def learn(self, lessons: Sequence[Lesson], pile: Sequence[Document]) -> None:
        self._documents = {document.key: document for document in (*pile, *(one.example.document for one in lessons))}

    def propose(self, study: Study, field: Field, ballot: Ballot) -> None:
        if field.type != "text" or not any(page.scanned for page in study.document.pages):
            return
        peers = self._likeness.nearest(study.document, self._documents, _PEERS)
        texts = [
            self._documents[key].text[:_SEARCHED].replace("\n", " ")
            for key, like in peers.items()
            if like >= _LEAST_LIKENESS
        ]
        candidates = study.candidates(field)
        likeliest = sorted(ballot.values(), key=lambda option: -option.evidence.get("ranked", 0))
        for origin in likeliest[:_MENDED]:
            if (
                origin.candidate is None
                or not study.document.pages[study.tokens.page[candidates.first[origin.candidate]]].scanned
            ):
                continue
            read = origin.spelling or candidates.canonical(origin.candidate)
            mended, lead = _mended(read, texts) if _SHORTEST <= len(read) <= _LONGEST else (read, 0)
            if (key := text_key(mended)) not in ballot:
                doubt = 1 - study.confidence(field, origin.candidate)
                evidence = {
                    "read so elsewhere": 1.0,
                    "read so often": min(lead, 4) / 2,
                    "read so for a poor print": doubt,
                }
                ballot[key] = Option(origin.candidate, mended, origin.evidence | evidence, origin.guide)


def _mended(read: str, others: Sequence[str]) -> tuple[str, int]:
    """The text with each word as most others have it, and the narrowest lead by which any was changed."""
    words, votes = read.split(), defaultdict[int, Counter[str]](Counter)
    for other in others:
        found = fuzz.partial_ratio_alignment(read, other, score_cutoff=_AGREEMENT)
        if found is None:
            continue
        start, end = other.rfind(" ", 0, found.dest_start + 1) + 1, other.find(" ", found.dest_end - 1)
        theirs = other[start:end].split()
        for step in Levenshtein.opcodes(words, theirs):
            if step.tag in ("equal", "replace"):
                for index in range(step.src_start, step.src_end):
                    votes[index][theirs[step.dest_start + index - step.src_start]] += 1
    leads = []
    for index, counts in votes.items():
        word, (usual, times) = text_key(words[index]), counts.most_common(1)[0]
        lead = times - 1 - sum(count for other, count in counts.items() if text_key(other) == word)
        slip = len(word) > 2 and Levenshtein.distance(word, text_key(usual)) <= 1 + len(word) // 6
        if lead > 0 and slip and not other_number(word, text_key(usual)):
            words[index] = usual
            leads.append(lead)
    return " ".join(words), min(leads, default=0)
