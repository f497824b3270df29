"""Signs that a candidate is what a field asks for, which hold on any document and so work with nothing confirmed.

Each comes with the weight that it starts from. The ranker adjusts these as it learns.
"""

import numpy as np
from numpy.typing import NDArray

from fieldmark.extraction.engines.ranker import vocabulary
from fieldmark.extraction.engines.ranker.label import Label
from fieldmark.extraction.engines.ranker.signs.labels import label_signs
from fieldmark.extraction.engines.ranker.signs.scene import Scene, Signs
from fieldmark.extraction.engines.ranker.signs.text import text_signs
from fieldmark.extraction.engines.ranker.signs.typed import code_signs, date_signs, number_signs, tick_signs
from fieldmark.extraction.fields import Field
from fieldmark.extraction.layout import Floats
from fieldmark.extraction.study.study import Study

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
        scene = Scene(study, field, label, study.candidates(field), label.matches(study.tokens))
        found = label_signs(scene) | _place_signs(scene) | _BY_TYPE.get(field.type, tick_signs)(scene)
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
