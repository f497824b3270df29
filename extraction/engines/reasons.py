"""Why a value was chosen or doubted, in a clerk's words."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping

from fieldmark.extraction.engines.interface import Option
from fieldmark.extraction.engines.likeness import SAME_LAYOUT
from fieldmark.extraction.fields import Field
from fieldmark.extraction.study.study import Study

_LABEL_WORDS = 5


def reasons(
    study: Study, field: Field, option: Option, evidence: Mapping[str, float], likeness: float | None
) -> tuple[str, ...]:
    """`likeness` is to the nearest confirmed document, if there is any."""
    found = defaultdict(float, evidence)
    if option.candidate is None:
        said = [
            (found["place is empty"] > 0.3, "Its place on this form is empty."),
            (found["key is missing"] > 0.3, "The part of the form that holds it is missing."),
            (found["guide has none"] > 0.5, "Confirmed documents like this one had none."),
            (
                found["ranked first"] > 0 or not len(study.candidates(field)),
                "Nothing on the document fits well enough.",
            ),
        ]
    else:
        candidates = study.candidates(field)
        times = int(candidates.repeats[option.candidate]) if field.type != "checkbox" else 1
        label = _label(study, int(candidates.first[option.candidate]))
        said = [
            (bool(label), f"It follows “{label}”."),
            (found["guided"] > 0.3, "It stands where it did on a confirmed document."),
            (found["respelled"] > 0, "The page spells it a little differently. This spelling was confirmed before."),
            (found["known"] > 0 and not found["respelled"], "It was confirmed on another document."),
            (times > 1, "It is printed twice." if times == 2 else f"It is printed {times} times."),
            (found["fits a rule"] > 0.6, "It agrees with a rule."),
            (found["fits the table"] > 0.5, "It agrees with the table."),
            (found["misread"] > 0.15, "The print is hard to read here."),
            (found["ranked"] < math.log(0.6), "Another reading is possible."),
        ]
    said.append((found["sway"] > 1, "The model agrees."))
    said.append((found["sway"] < -1, "The model has doubts."))
    said.append((likeness is None, "This is a guess from the field's name, made before anything was confirmed."))
    said.append((likeness is not None and likeness < SAME_LAYOUT, "No confirmed document looks like this one."))
    return tuple(reason for holds, reason in said if holds)


def _label(study: Study, first: int) -> str:
    tokens = study.tokens
    last = int(study.neighbours.word_left[first])
    if last < 0:
        return ""
    word = max(tokens.word[tokens.line_first[last]], tokens.word[last] - _LABEL_WORDS + 1)
    # A ruled line ends what stands before it.
    pieces = re.split(r"[-_.]{4,}", study.document.text[study.document.starts[word] : tokens.end[last]])
    return next((" ".join(piece.split()) for piece in reversed(pieces) if piece.strip()), "")
