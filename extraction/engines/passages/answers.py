"""Which of a field's values are meant when a model points at a stretch of a passage."""

import re
from collections.abc import Iterator

import numpy as np

from fieldmark.extraction.document import Span
from fieldmark.extraction.engines.interface import ABSENT
from fieldmark.extraction.engines.ranker import vocabulary
from fieldmark.extraction.fields import Field
from fieldmark.extraction.study.candidates import text_key
from fieldmark.extraction.study.study import Study
from fieldmark.extraction.study.tokens import split
from fieldmark.extraction.values.characters import fold

_BETWEEN_ITEMS = re.compile(r"\([^()]*[“\"a-z][^()]*\)?|;|,(?= [a-zà-ÿ])")
_AND = re.compile(rf"\s(?:{'|'.join(sorted(vocabulary.AND))})\s")


def meant(study: Study, field: Field, answer: Span) -> Iterator[int]:
    """The candidates that an answer may stand for."""
    candidates = study.candidates(field)
    touched = (candidates.start < answer.end) & (candidates.end > answer.start)
    if field.type != "text":
        return iter(np.flatnonzero(touched).tolist())
    # The model may leave out the full stop of "Inc."
    within = np.flatnonzero(touched & (candidates.start >= answer.start) & (candidates.end <= answer.end + 1)).tolist()
    printed, label = study.document.printed([answer]), _gist(field.label)
    # Asked for the landlord, it may well answer "the Landlord".
    names = {text_key(one) for one in (_listed(printed) if field.many else [printed]) if _gist(one) != label} - {ABSENT}
    return (one for one in within if (candidates.keys[one] in names if field.many else names))


def _listed(answer: str) -> list[str]:
    """The names in a list. "Acme, Inc., a Texas corporation (the “Seller”), and Ann Lee" has two, and describes one."""
    names = []
    for item in _BETWEEN_ITEMS.split(answer):
        start = 0
        for link in _AND.finditer(item):
            if not _is_one_firm(item[start : link.start()], _AND.split(item[link.end() :])[0]):
                names.append(item[start : link.start()])
                start = link.end()
        names.append(item[start:])
    return [name for name in (one.strip(" ,") for one in names) if not name[:1].islower()]


def _is_one_firm(before: str, after: str) -> bool:
    """As are "Eli Gray and Company" and "Brandt and Keller LLP", whose first part is too short to be a name."""
    first, forms = before.split(), [text_key(word) in vocabulary.ORGANISATION for word in after.split()]
    return bool(first and forms) and first[-1][0].isupper() and (all(forms) or (len(first) == 1 and forms[-1]))


def _gist(text: str) -> set[str]:
    words = (word for word in map(fold, split(text)) if word.isalnum() and word not in vocabulary.FILLERS)
    return {word.removesuffix("s") for word in words}


def is_all_of(study: Study, field: Field, candidate: int, answer: Span) -> bool:
    return field.type != "text" or study.candidates(field).keys[candidate] == text_key(study.document.printed([answer]))
