"""Signs that a candidate is what a field asks for, which hold on any document and so work with nothing confirmed.

Each comes with the weight that it starts from. The ranker adjusts these as it learns.
"""

import numpy as np
from numpy.typing import NDArray

from fieldmark.extraction.engines.ranker import vocabulary
from fieldmark.extraction.engines.ranker.captions import captions
from fieldmark.extraction.engines.ranker.label import Label
from fieldmark.extraction.engines.ranker.signs.labels import label_signs
from fieldmark.extraction.engines.ranker.signs.places import FILLS, caption_signs
from fieldmark.extraction.engines.ranker.signs.scene import Scene, Signs
from fieldmark.extraction.engines.ranker.signs.text import text_signs
from fieldmark.extraction.engines.ranker.signs.typed import code_signs, date_signs, number_signs, tick_signs
from fieldmark.extraction.fields import Field
from fieldmark.extraction.layout import Floats
from fieldmark.extraction.study.study import Study

_LOOKS = ("lower case", "lines", "few letters", "no letters", "numbers", "short", "no digits", "is a date")
_BY_TYPE = {
    "text": text_signs,
    "code": code_signs,
    "date": date_signs,
    "amount": number_signs,
    "number": number_signs,
    "measure": number_signs,
}


def signs(study: Study, field: Field, label: Label) -> tuple[Floats, NDArray[np.float32]]:
    """The starting weights, and a row of signs for each candidate."""

    def build() -> tuple[Floats, NDArray[np.float32]]:
        matches = label.matches(study.tokens)
        for caption in captions(study, label):
            if caption.trails:
                # Such a label says nothing about what follows it.
                matches[caption.words.first : caption.words.last + 1] = 0
        scene = Scene(study, field, label, study.candidates(field), matches)
        found = (
            label_signs(scene)
            | caption_signs(scene)
            | _place_signs(scene)
            | _BY_TYPE.get(field.type, tick_signs)(scene)
        )
        if not label.names_a_party:
            # What fills its label's place is the value, however little it looks like a name.
            loose = 1 - np.minimum(1.5 * found[FILLS][1].astype(float), 1)
            found |= {name: (found[name][0], found[name][1] * loose) for name in _LOOKS if name in found}
        elif field.type == "text":
            # The letterhead is only a guess for where no label says who is meant.
            weight, heads = found["heads the page"]
            named = found[FILLS][1].astype(float) * found["names a firm"][1]
            found["heads the page"] = weight, heads * (1 - named.max(initial=0))
        weights, columns = zip(*found.values(), strict=True)
        return np.array(weights), np.stack(columns, axis=1, dtype=np.float32, casting="unsafe")

    return study.keep((signs, field.name), build)


def _place_signs(scene: Scene) -> Signs:
    tokens, first = scene.study.tokens, scene.candidates.first
    # Most values come early, but sums and the closing terms of a contract do not.
    late = scene.field.type == "amount" or scene.label.means(vocabulary.LAW)
    size = (tokens.y1[first] - tokens.y0[first]) / scene.study.layout.text_height
    return {
        "later page": (0.0 if late else -1.0, np.log1p(tokens.page[first])),
        "far down": (0.0 if late else -1.5, np.log1p(tokens.row[first]) / 3),
        "large": (
            1.8 if scene.label.means(vocabulary.SELLER) else 0.7,
            np.clip(np.log2(np.maximum(size, 0.1)), -0.5, 1),
        ),
        # A value gains from each of its sightings, which would favour what every row of a table repeats.
        "repeated": (
            {"amount": -0.5, "checkbox": 0.0}.get(scene.field.type, -0.8),
            np.log(scene.candidates.repeats) / 2,
        ),
        "crowded": (-1.0, np.full(len(first), np.log(max(len(first), 1)) / 2)),
    }
